cmake_minimum_required(VERSION 3.25)
project(cohort VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Team-parallel kernels that run unchanged on CPUs and GPUs")

include(GNUInstallDirs)
include(cmake/options.cmake)
include(cmake/library.cmake)
include(cmake/rtc.cmake)
include(cmake/install.cmake)
include(porting/package.cmake)

if(COHORT_BUILD_TESTS)
  enable_testing()
  include(cmake/testing.cmake)
  include(cmake/doc_examples.cmake)
  add_subdirectory(unit_tests)
  add_subdirectory(examples)
endif()

if(COHORT_BUILD_BENCHMARKS)
  add_subdirectory(perf_tests)
endif()
