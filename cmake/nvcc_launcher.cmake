# Puts nvcc_launcher.sh in front of a project's compile and link commands. Installed with Cohort.
#
# CMake cannot pass a language through a target, and a source's LANGUAGE property would drop its
# C++ flags. So cohort::cohort carries a marker flag, which the launcher looks for.
include_guard(GLOBAL)
cmake_policy(VERSION 3.25)

function(cohort_use_nvcc_launcher nvcc)
  get_property(in_use GLOBAL PROPERTY COHORT_LAUNCHER_ARGUMENTS SET)
  if(in_use)
    return()
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "Cohort reaches nvcc through a launcher, which the generator "
      "'${CMAKE_GENERATOR}' ignores. Use Ninja or Unix Makefiles.")
  endif()

  # With CXX="ccache g++", CMake takes the first word for the compiler.
  set(cxx "${CMAKE_CXX_COMPILER}")
  if(CMAKE_CXX_COMPILER_ARG1 MATCHES "^ *([^- ][^ ]*)")
    set(cxx "${CMAKE_MATCH_1}")
  endif()
  set_property(GLOBAL PROPERTY COHORT_LAUNCHER_ARGUMENTS "\"${nvcc}\" \"${cxx}\"")

  # Wait for the end of the project, which may yet set launchers of its own.
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL cohort_prepend_launcher_below .)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL cohort_prepend_launcher GLOBAL)
endfunction()

# The arguments name a property scope. A launcher of a directory or a target hides the global one.
function(cohort_prepend_launcher scope)
  get_property(arguments GLOBAL PROPERTY COHORT_LAUNCHER_ARGUMENTS)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/nvcc_launcher.sh")
  foreach(step IN ITEMS compile link)
    string(TOUPPER RULE_LAUNCH_${step} property)
    get_property(existing ${scope} ${ARGN} PROPERTY ${property})
    if(existing OR scope STREQUAL "GLOBAL")
      set_property(${scope} ${ARGN} PROPERTY
        ${property} "bash \"${script}\" ${step} ${arguments} ${existing}")
    endif()
  endforeach()
endfunction()

# Innermost scopes first: one with no launcher of its own reads its parent's.
function(cohort_prepend_launcher_below directory)
  # CMake finds a directory by its source or its build folder. So a child whose sources are in a
  # build folder is taken for the owner of that folder, which may be its own parent.
  get_property(build_folder DIRECTORY "${directory}" PROPERTY BINARY_DIR)
  get_property(visited GLOBAL PROPERTY COHORT_LAUNCHER_VISITED)
  if(build_folder IN_LIST visited)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY COHORT_LAUNCHER_VISITED "${build_folder}")

  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    cohort_prepend_launcher(TARGET ${target})
  endforeach()
  get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    cohort_prepend_launcher_below("${child}")
  endforeach()
  cohort_prepend_launcher(DIRECTORY "${directory}")
endfunction()
