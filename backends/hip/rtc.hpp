// hipRTC and HIP's loader, under the names that backends/gpu/rtc/runtime_kernel.cpp uses.
#pragma once

#ifdef __HIP_PLATFORM_NVIDIA__
// There hipRTC is NVRTC, and HIP's module calls would need CUDA's driver library.
#include <cohort/backends/cuda/rtc.hpp>
#else

#include <cohort/backends/gpu/runtime/native_kernel.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include <string>

#define COHORT_RTC(name) hiprtc##name

namespace cohort::detail::vendor::rtc {

inline constexpr const char* compiler = "hipRTC";
inline constexpr const char* architecture_option = "--gpu-architecture=";
inline constexpr const char* architecture_prefix = "gfx";
inline constexpr hiprtcResult success = HIPRTC_SUCCESS;
inline constexpr auto get_code_size = hiprtcGetCodeSize;
inline constexpr auto get_code = hiprtcGetCode;
using Module = hipModule_t;

inline void check(hipError_t status, const char* action, std::string_view label = {}) {
  if (status == hipSuccess) return;
  static_cast<void>(hipGetLastError());
  fail("cohort: HIP failed to %s%s: %s.", action,
       label.empty() ? "" : (" " + in_quotes(label)).c_str(), hipGetErrorString(status));
}

/// With its features, as in "gfx90a:sramecc+:xnack-".
inline std::string architecture_of(int device) {
  hipDeviceProp_t properties{};
  check(hipGetDeviceProperties(&properties, device), "describe the device");
  return properties.gcnArchName;
}

inline Module load(int device, const std::string& code) {
  Module module = nullptr;
  check(hipSetDevice(device), "select the device");
  check(hipModuleLoadData(&module, code.data()), "load a kernel that was compiled at run time");
  return module;
}

inline void unload(Module module) { check(hipModuleUnload(module), "unload a kernel"); }

inline void launch_from_module(Stream stream, const KernelCall& call, void** arguments) {
  check(hipSetDevice(stream.device), "select the device");
  check(hipModuleLaunchKernel(static_cast<hipFunction_t>(const_cast<void*>(call.kernel)),
                              call.grid.x, call.grid.y, call.grid.z, call.block.x, call.block.y,
                              call.block.z, static_cast<unsigned>(call.shared_bytes),
                              static_cast<hipStream_t>(stream.handle), arguments, nullptr),
        "launch the kernel", call.label);
}

inline NativeKernel find_kernel(int device, Module module, const std::string& symbol) {
  check(hipSetDevice(device), "select the device");
  hipFunction_t function = nullptr;
  check(hipModuleGetFunction(&function, module, symbol.c_str()), "find the __global__ function",
        symbol);
  const auto ask = [&](hipFunction_attribute attribute) {
    int value = 0;
    check(hipFuncGetAttribute(&value, attribute, function), "describe the kernel", symbol);
    return value;
  };
  return {.handle = function,
          .facts = {.registers = ask(HIP_FUNC_ATTRIBUTE_NUM_REGS),
                    .max_threads = ask(HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                    .static_bytes =
                        static_cast<std::size_t>(ask(HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES))},
          .launch = launch_from_module};
}

}  // namespace cohort::detail::vendor::rtc

#endif
