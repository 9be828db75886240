# The CMake functions that Kokkos gives to programs.
cmake_policy(VERSION 3.25)

# kokkos_compilation([GLOBAL] [PROJECT] [DIRECTORY ...] [TARGET ...] [SOURCE ...])
# In Kokkos, this sends the targets in a scope that link Kokkos to its compiler. Linking Cohort
# does that in every scope, which leaves nothing to do.
function(kokkos_compilation)
endfunction()

# kokkos_check([DEVICES ...] [ARCH ...] [OPTIONS ...] [TPLS ...] [RETURN_VALUE <variable>])
# Tests that each name, in any letter case, is in its Kokkos_<keyword> list. A missing name stops
# the configuration, unless RETURN_VALUE asks for the answer.
function(kokkos_check)
  set(keywords DEVICES ARCH OPTIONS TPLS)
  cmake_parse_arguments(wanted "" RETURN_VALUE "${keywords}" ${ARGN})
  if(DEFINED wanted_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "kokkos_check: '${wanted_UNPARSED_ARGUMENTS}' must follow one of ${keywords}.")
  endif()

  set(all_found TRUE)
  foreach(keyword IN LISTS keywords)
    string(TOUPPER "${wanted_${keyword}}" missing)
    list(REMOVE_ITEM missing ${Kokkos_${keyword}})
    if(missing STREQUAL "")
      continue()
    endif()
    set(all_found FALSE)
    if(NOT wanted_RETURN_VALUE)
      message(FATAL_ERROR "kokkos_check: this build of Cohort lacks ${keyword} '${missing}'; it has "
        "'${Kokkos_${keyword}}'. Its devices are chosen with -DCOHORT_BACKEND when it is built.")
    endif()
  endforeach()

  if(wanted_RETURN_VALUE)
    set(${wanted_RETURN_VALUE} ${all_found} PARENT_SCOPE)
  endif()
endfunction()

# cohort_raise_standard(<target>)
# A compile command that a program writes from the target's options has the project's own standard,
# which CMake is not there to raise.
function(cohort_raise_standard target)
  if(NOT CMAKE_CXX_STANDARD MATCHES "^(11|14|17)$")
    return()
  endif()
  set(dialect gnu++20)
  if(DEFINED CMAKE_CXX_EXTENSIONS AND NOT CMAKE_CXX_EXTENSIONS)
    set(dialect c++20)
  endif()
  target_compile_options(${target} INTERFACE
    "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-std=${dialect}>>")
endfunction()
