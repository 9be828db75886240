# What the tests and the examples share: finding their files, and running them under CTest.

# Lists the files that match the patterns and whose names match COHORT_TEST_FILTER.
function(cohort_test_files result)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${ARGN})
  if(NOT COHORT_TEST_FILTER STREQUAL "")
    list(FILTER files INCLUDE REGEX "${COHORT_TEST_FILTER}")
  endif()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

function(cohort_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE cohort::cohort)
  cohort_warnings(${name})
endfunction()

# cohort_add_run(<name> COMMAND <command>... [ENVIRONMENT <variable=value>...])
# Four threads give real teams even on a small machine, where waiting must not spin.
# Exit code 77 means that there is no device.
function(cohort_add_run name)
  cmake_parse_arguments(PARSE_ARGV 1 run "" "" "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${run_COMMAND})
  set(environment OMP_NUM_THREADS=4 OMP_WAIT_POLICY=passive ${run_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

# As cohort_add_run, but once for each device that the emulated GPU imitates.
function(cohort_add_device_runs name)
  cmake_parse_arguments(PARSE_ARGV 1 run "" "" "COMMAND;ENVIRONMENT")
  if(NOT COHORT_ENABLE_EMULATED)
    cohort_add_run(${name} ${ARGN})
    return()
  endif()
  foreach(device IN ITEMS h100 mi250x)
    cohort_add_run(${name}.${device} COMMAND ${run_COMMAND}
      ENVIRONMENT COHORT_EMULATED_DEVICE=${device} ${run_ENVIRONMENT})
  endforeach()
endfunction()

# Adds the test message.<name>: `source` must fail to compile, with just the errors that it lists.
#
#   // backends: cuda hip          optional; all backends without it
#   // error: part of a message    once for each static_assert that must fail
function(cohort_add_message_test source)
  cmake_path(GET source STEM name)
  cmake_path(ABSOLUTE_PATH source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  file(STRINGS "${source}" backends REGEX "^// backends:")
  if(backends AND NOT backends MATCHES "${COHORT_BACKEND}")
    return()
  endif()
  add_library(message_${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(message_${name} PRIVATE cohort::cohort)
  set_target_properties(message_${name} PROPERTIES OPTIMIZE_DEPENDENCIES ON)
  add_test(NAME message.${name} COMMAND "${CMAKE_COMMAND}" "-DBUILD=${CMAKE_BINARY_DIR}"
    -DTARGET=message_${name} "-DSOURCE=${source}"
    -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/expect_errors.cmake")
  set_tests_properties(message.${name} PROPERTIES RESOURCE_LOCK build_tree)
endfunction()
