# One suite for every backend, in one process: starting a GPU is slow.
include(../cmake/testing.cmake)
find_package(GTest CONFIG REQUIRED)

set(patterns *_test.cpp)
if(COHORT_ENABLE_CUDA OR COHORT_ENABLE_HIP)
  list(APPEND patterns native/*_test.cpp)
elseif(COHORT_ENABLE_EMULATED)
  list(APPEND patterns emulated/*_test.cpp)
endif()
cohort_test_files(sources ${patterns})

if(sources)
  cohort_add_program(cohort_tests main.cpp ${sources})
  target_link_libraries(cohort_tests PRIVATE GTest::gmock GTest::gtest)
  target_include_directories(cohort_tests PRIVATE .)
  cohort_add_device_runs(suite COMMAND cohort_tests --gtest_brief=1)

  # A missing barrier may show in only one order of the threads.
  if(COHORT_ENABLE_EMULATED)
    foreach(order IN ITEMS reverse 1 2)
      cohort_add_device_runs(suite.order_${order}
        COMMAND cohort_tests --gtest_brief=1
          "--gtest_filter=Collective*:Scratch*:Team*:*/Collective*:*/Scratch*:*/Team*"
        ENVIRONMENT COHORT_EMULATED_ORDER=${order})
    endforeach()
  endif()
endif()

# Tests that need a process to themselves have their own main.
cohort_test_files(sources standalone/*_test.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  cohort_add_program(${name} ${source})
  target_link_libraries(${name} PRIVATE GTest::gmock GTest::gtest)
  target_include_directories(${name} PRIVATE .)
  cohort_add_run(${name} COMMAND ${name} --gtest_brief=1)
endforeach()
