if(COHORT_SOURCE)
  add_subdirectory("${COHORT_SOURCE}" cohort)
else()
  find_package(cohort 0.1 REQUIRED)
endif()

add_library(kernels STATIC $<$<BOOL:ON>:${CMAKE_CURRENT_SOURCE_DIR}/kernels.cpp>)
target_link_libraries(kernels PUBLIC cohort::cohort)
target_include_directories(kernels PUBLIC .)
