# Makes whatever links cohort::cohort compile as HIP. The library's own sources stay plain C++.

include("${CMAKE_CURRENT_LIST_DIR}/hip_runtime.cmake")
target_link_libraries(cohort PUBLIC cohort::hip_runtime)

if(COHORT_HIP_PLATFORM STREQUAL "nvidia")
  option(COHORT_HIP_NVIDIA_SHIM "Let the headers of HIP 5 compile against CUDA 13" OFF)
  if(COHORT_HIP_NVIDIA_SHIM)
    set(shim hip_nvidia_shim.hpp)
    target_compile_options(cohort PUBLIC
      "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:--include=${CMAKE_CURRENT_LIST_DIR}/${shim}>>"
      "$<INSTALL_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:--include=$<INSTALL_PREFIX>/${cohort_package_dir}/${shim}>>")
    install(FILES cmake/${shim} DESTINATION "${cohort_package_dir}")
  endif()
  return()
endif()

set(architectures ${CMAKE_HIP_ARCHITECTURES})
if(NOT architectures)
  execute_process(COMMAND "${COHORT_ROCM_PATH}/bin/rocm_agent_enumerator"
    OUTPUT_VARIABLE cards ERROR_QUIET)
  # Neither the CPU, gfx000, nor a family such as gfx11-generic.
  string(REGEX MATCHALL "gfx[1-9][0-9a-f][0-9a-f]+" architectures "${cards}")
  list(REMOVE_DUPLICATES architectures)
endif()
if(NOT architectures)
  set(architectures gfx90a)
endif()
message(STATUS "Cohort: ROCm in ${COHORT_ROCM_PATH}, for architectures ${architectures}")
set(cohort_gpu_architectures ${architectures})

set(COHORT_HIP_FLAGS "" CACHE STRING "More flags for every source that is compiled as HIP")
list(TRANSFORM architectures PREPEND --offload-arch=)
list(JOIN architectures " " targets)
target_compile_options(cohort INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:--rocm-path=${COHORT_ROCM_PATH}>"
  "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-x hip ${targets} ${COHORT_HIP_FLAGS}>")
