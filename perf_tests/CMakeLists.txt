# One benchmark for two libraries: part of Cohort's build, or a project of its own that takes
# whichever package find_package(Kokkos) finds.
cmake_minimum_required(VERSION 3.25)
project(cohort_bench LANGUAGES CXX)

if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos 4.7 REQUIRED)
endif()
find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(TARGET cohort::cohort)
  file(GLOB cohort_only_sources CONFIGURE_DEPENDS cohort_only/*.cpp)
  if(Kokkos_ENABLE_CUDA OR COHORT_ENABLE_CUDA)
    file(GLOB cuda_sources CONFIGURE_DEPENDS cohort_only/cuda/*.cpp)
    list(APPEND cohort_only_sources ${cuda_sources})
  endif()
endif()

# Not for timing: a compiler inlines less in a large translation unit.
option(COHORT_BENCH_UNITY "Compile the benchmark's files in batches, which is quicker" OFF)

add_executable(cohort_bench ${sources} ${cohort_only_sources})
target_link_libraries(cohort_bench PRIVATE Kokkos::kokkos benchmark::benchmark)
if(cuda_sources)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(cohort_bench PRIVATE CUDA::cusparse)
endif()

set_target_properties(cohort_bench PROPERTIES
  CXX_STANDARD 20
  CXX_EXTENSIONS OFF
  UNITY_BUILD ${COHORT_BENCH_UNITY}
  UNITY_BUILD_BATCH_SIZE 9
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}"
  BUILD_RPATH "$ORIGIN")  # So that it can move to another machine, with libbenchmark beside it.
if(COMMAND cohort_warnings)
  cohort_warnings(cohort_bench)
endif()
