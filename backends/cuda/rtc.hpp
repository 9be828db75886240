// NVRTC and CUDA's loader, under the names that backends/gpu/rtc/runtime_kernel.cpp uses.
// The runtime's library calls (CUDA 12.8) spare programs a link to the driver.
#pragma once

#include <cohort/backends/gpu/runtime/native_kernel.hpp>

#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <string>

#define COHORT_RTC(name) nvrtc##name

namespace cohort::detail::vendor::rtc {

inline constexpr const char* compiler = "NVRTC";
inline constexpr const char* architecture_option = "--gpu-architecture=";
inline constexpr const char* architecture_prefix = "sm_";
inline constexpr nvrtcResult success = NVRTC_SUCCESS;
inline constexpr auto get_code_size = nvrtcGetCUBINSize;
inline constexpr auto get_code = nvrtcGetCUBIN;
using Module = cudaLibrary_t;

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  fail("cohort: CUDA failed to %s: %s.", action, cudaGetErrorString(status));
}

inline std::string architecture_of(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "describe the device");
  return format_text("sm_%d%d", properties.major, properties.minor);
}

inline Module load(int device, const std::string& code) {
  Module module = nullptr;
  check(cudaSetDevice(device), "select the device");
  check(cudaLibraryLoadData(&module, code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
        "load a kernel that was compiled at run time");
  return module;
}

inline void unload(Module module) { check(cudaLibraryUnload(module), "unload a kernel"); }

/// The runtime takes a cudaKernel_t wherever it takes a __global__ function.
inline NativeKernel find_kernel(int device, Module module, const std::string& symbol) {
  cudaKernel_t kernel = nullptr;
  check(cudaLibraryGetKernel(&kernel, module, symbol.c_str()),
        "find a __global__ function that was compiled at run time");
  return {kernel, prepare_kernel(device, kernel)};
}

}  // namespace cohort::detail::vendor::rtc
