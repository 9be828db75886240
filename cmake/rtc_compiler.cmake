# Defines cohort::rtc_compiler, which is NVRTC or hipRTC, if it is there. Installed with Cohort.

if(TARGET cohort::rtc_compiler)
  return()
endif()

if(cohort_uses_nvcc)
  # Not CUDA::nvrtc, which would link the driver library too. Loading without that needs 12.8.
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    find_library(COHORT_RTC_LIBRARY nvrtc HINTS "${CUDAToolkit_LIBRARY_DIR}")
  endif()
else()
  # Early releases of ROCm 5 have hipRTC inside the runtime, and ROCm 7 only outside it.
  cmake_path(GET COHORT_HIP_LIBRARY PARENT_PATH cohort_hip_folder)
  find_library(COHORT_RTC_LIBRARY NAMES hiprtc amdhip64 HINTS "${cohort_hip_folder}" NO_DEFAULT_PATH)
endif()

if(COHORT_RTC_LIBRARY)
  add_library(cohort::rtc_compiler INTERFACE IMPORTED)
  target_link_libraries(cohort::rtc_compiler INTERFACE "${COHORT_RTC_LIBRARY}")
endif()
