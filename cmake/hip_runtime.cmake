# Defines cohort::hip_runtime: HIP's headers, and on AMD its library. Installed with Cohort.
# ROCm's own package is not used, as it differs between versions and insists on its own compiler.

if(COHORT_HIP_PLATFORM STREQUAL "amd" AND NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "Cohort's HIP backend needs clang as the C++ compiler, not "
    "${CMAKE_CXX_COMPILER}. In a new build folder, pass "
    "-DCMAKE_CXX_COMPILER=/opt/rocm/llvm/bin/clang++, or clang++-19 on Debian 12.")
endif()

if(NOT TARGET cohort::hip_runtime)
  find_path(COHORT_ROCM_PATH include/hip/hip_runtime_api.h REQUIRED
    HINTS ${ROCM_PATH} ENV ROCM_PATH ${CMAKE_PREFIX_PATH} ${cohort_rocm_hint} /opt/rocm /usr
    DOC "The folder that ROCm is installed in")
  add_library(cohort::hip_runtime INTERFACE IMPORTED)
  target_include_directories(cohort::hip_runtime INTERFACE "${COHORT_ROCM_PATH}/include")
  if(COHORT_HIP_PLATFORM STREQUAL "amd")
    find_library(COHORT_HIP_LIBRARY amdhip64 HINTS "${COHORT_ROCM_PATH}/lib" REQUIRED)
    target_link_libraries(cohort::hip_runtime INTERFACE "${COHORT_HIP_LIBRARY}")
    target_compile_definitions(cohort::hip_runtime INTERFACE __HIP_PLATFORM_AMD__)
  else()
    target_compile_definitions(cohort::hip_runtime INTERFACE __HIP_PLATFORM_NVIDIA__)
  endif()
endif()
