# The optional library cohort::rtc, which compiles native kernels at run time.

if(DEFINED COHORT_ENABLE_RTC AND NOT COHORT_ENABLE_RTC)
  return()
endif()
if(COHORT_ENABLE_CUDA OR COHORT_ENABLE_HIP)
  include("${CMAKE_CURRENT_LIST_DIR}/rtc_compiler.cmake")
endif()
if(NOT TARGET cohort::rtc_compiler)
  if(COHORT_ENABLE_RTC)
    message(FATAL_ERROR "COHORT_ENABLE_RTC is ON, but it needs the cuda or hip backend, and NVRTC "
      "from CUDA 12.8 or later or hipRTC. Install that, or pass -DCOHORT_ENABLE_RTC=OFF.")
  endif()
  return()
endif()

add_library(cohort_rtc backends/gpu/rtc/runtime_kernel.cpp backends/gpu/rtc/signature.cpp)
add_library(cohort::rtc ALIAS cohort_rtc)
set_target_properties(cohort_rtc PROPERTIES
  EXPORT_NAME rtc
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
cohort_warnings(cohort_rtc)

# Its own sources are plain C++, so they take what Cohort's take, and not the flags of its users.
get_target_property(cohort_dependencies cohort LINK_LIBRARIES)
target_link_libraries(cohort_rtc
  INTERFACE cohort
  PRIVATE $<BUILD_INTERFACE:$<LINK_ONLY:cohort>> ${cohort_dependencies} cohort::rtc_compiler)
target_compile_features(cohort_rtc PRIVATE cxx_std_20)
target_include_directories(cohort_rtc PRIVATE "${cohort_include_dir}")
target_compile_definitions(cohort_rtc PRIVATE
  "COHORT_VENDOR_RTC_HEADER=\"cohort/backends/${COHORT_BACKEND}/rtc.hpp\"")
