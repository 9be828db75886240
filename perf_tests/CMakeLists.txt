# One benchmark for two libraries: part of Cohort's build, or a project of its own that takes
# whichever package find_package(Kokkos) finds.
cmake_minimum_required(VERSION 3.25)
project(cohort_bench LANGUAGES CXX)

if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos 4.7 REQUIRED)
endif()
find_package(benchmark REQUIRED)

set(COHORT_BENCH_PROGRAMS "" CACHE STRING
  "Build only the benchmark programs whose names match this regular expression")
# Not for timing: a compiler inlines less in a large translation unit.
option(COHORT_BENCH_UNITY "Compile the benchmark's files in batches, which is quicker" OFF)

file(GLOB sources CONFIGURE_DEPENDS *.cpp shapes/*.cpp)
file(GLOB direct_sources CONFIGURE_DEPENDS cohort_only/*.cpp)
if(TARGET cohort::cohort AND (Kokkos_ENABLE_CUDA OR COHORT_ENABLE_CUDA))
  file(GLOB cuda_sources CONFIGURE_DEPENDS cohort_only/cuda/*.cpp)
  find_package(CUDAToolkit REQUIRED)
  set(cuda_libraries CUDA::cublas CUDA::cusparse)
endif()

function(add_bench name)
  cmake_parse_arguments(PARSE_ARGV 1 bench "" "" "SOURCES;DEFINITIONS;LIBRARIES")
  if(NOT name MATCHES "${COHORT_BENCH_PROGRAMS}")
    return()
  endif()
  add_executable(${name} ${bench_SOURCES})
  target_compile_definitions(${name} PRIVATE ${bench_DEFINITIONS})
  target_link_libraries(${name} PRIVATE ${bench_LIBRARIES})
  set_target_properties(${name} PROPERTIES
    CXX_STANDARD 20
    CXX_EXTENSIONS OFF
    UNITY_BUILD ${COHORT_BENCH_UNITY}
    UNITY_BUILD_BATCH_SIZE 12
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}"
    BUILD_RPATH "$ORIGIN")  # So that it can move to another machine, with libbenchmark beside it.
  if(COMMAND cohort_warnings)
    cohort_warnings(${name})
  endif()
endfunction()

foreach(real IN ITEMS double float)
  add_bench(bench_${real} SOURCES ${sources}
    DEFINITIONS BENCH_REAL=${real} LIBRARIES Kokkos::kokkos benchmark::benchmark)
  if(TARGET cohort::cohort)
    add_bench(bench_direct_${real} SOURCES ${sources} ${direct_sources} ${cuda_sources}
      DEFINITIONS BENCH_REAL=${real} BENCH_DIRECT
      LIBRARIES cohort::cohort benchmark::benchmark ${cuda_libraries})
  endif()
endforeach()

# These are timed as they compile.
add_bench(one_kernel SOURCES compile_time/one_kernel.cpp LIBRARIES Kokkos::kokkos)
if(TARGET cohort::cohort)
  add_bench(one_kernel_direct SOURCES compile_time/one_kernel.cpp
    DEFINITIONS BENCH_DIRECT LIBRARIES cohort::cohort)
endif()
