// CUDA's runtime, under the names that backends/gpu/vendor/runtime.cpp uses.
#pragma once

#include <cohort/backends/gpu/vendor/runtime.hpp>

#include <cuda_runtime_api.h>

#define COHORT_API(name) cuda##name

namespace cohort::detail::vendor::cuda {

inline constexpr const char* name = "CUDA";
inline constexpr cudaError_t out_of_memory = cudaErrorMemoryAllocation;
using Properties = cudaDeviceProp;

inline cudaError_t allocate_pinned(void** pointer, std::size_t bytes) {
  return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

inline cudaError_t free_pinned(void* pointer) { return cudaFreeHost(pointer); }

inline cudaError_t allocate_managed(void** pointer, std::size_t bytes, int /*device*/) {
  return cudaMallocManaged(pointer, bytes, cudaMemAttachGlobal);
}

inline cudaError_t free_managed(void* pointer, std::size_t /*bytes*/, int /*device*/) {
  return cudaFree(pointer);
}

inline cudaError_t exchange_capture_mode(cudaStreamCaptureMode& mode) {
  return cudaThreadExchangeStreamCaptureMode(&mode);
}

inline cudaError_t allow_shared(const void* kernel, int bytes) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}

/// Calls a function of the driver, which programs then need not link.
template <class... Arguments>
cudaError_t call_driver(const char* function, Arguments... arguments) {
  void* address = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t status =
      cudaGetDriverEntryPointByVersion(function, &address, 12000, cudaEnableDefault);
#else
  const cudaError_t status = cudaGetDriverEntryPoint(function, &address, cudaEnableDefault);
#endif
  if (status != cudaSuccess) return status;
  if (address == nullptr) return cudaErrorNotSupported;
  // The driver's codes have the runtime's numbers.
  return static_cast<cudaError_t>(reinterpret_cast<int (*)(Arguments...)>(address)(arguments...));
}

/// The runtime's own call needs CUDA 12.8, and refuses a stream that is being captured.
inline cudaError_t find_device(cudaStream_t stream, int& device) {
  void* context = nullptr;
  if (const cudaError_t status = call_driver("cuStreamGetCtx", stream, &context)) return status;
  if (const cudaError_t status = call_driver("cuCtxPushCurrent", context)) return status;
  const cudaError_t found = call_driver("cuCtxGetDevice", &device);
  const cudaError_t popped = call_driver("cuCtxPopCurrent", &context);
  return found != cudaSuccess ? found : popped;
}

/// `user` is the current device. It reaches another's memory if the program has allowed that.
inline cudaError_t locate(int user, const void* address, Location& location) {
  cudaPointerAttributes found{};
  if (const cudaError_t status = cudaPointerGetAttributes(&found, address)) return status;
  if (found.type == cudaMemoryTypeDevice) {
    location = {found.device, found.device == user || found.devicePointer != nullptr};
  }
  return cudaSuccess;
}

inline cudaError_t find_pageable_end(const void* to, const void* from, PageableEnd& end) {
  cudaPointerAttributes target{};
  cudaPointerAttributes source{};
  if (const cudaError_t status = cudaPointerGetAttributes(&target, to)) return status;
  if (const cudaError_t status = cudaPointerGetAttributes(&source, from)) return status;
  if (target.type == cudaMemoryTypeUnregistered && source.type == cudaMemoryTypeDevice) {
    end = PageableEnd::to;
  } else if (target.type == cudaMemoryTypeDevice && source.type == cudaMemoryTypeUnregistered) {
    end = PageableEnd::from;
  }
  return cudaSuccess;
}

/// Code for an earlier architecture lacks the instruction that waits, even on a later card.
inline bool can_start_early(const cudaFuncAttributes& attributes) {
  return attributes.ptxVersion >= 90;
}

inline cudaError_t launch(const KernelCall& call, dim3 grid, dim3 block, void** arguments,
                          cudaStream_t stream) {
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{grid,   block,  call.shared_bytes,
                                  stream, &early, call.starts_early ? 1U : 0U};
  return cudaLaunchKernelExC(&config, call.kernel, arguments);
}

/// Fills in what the vendors report differently.
inline cudaError_t describe(int /*device*/, const Properties& properties, DeviceInfo& info) {
  info.limits.blocks_per_multiprocessor = properties.maxBlocksPerMultiProcessor;
  info.limits.registers_per_multiprocessor = properties.regsPerMultiprocessor;
  info.limits.shared_per_block = properties.sharedMemPerBlockOptin;
  info.limits.shared_per_multiprocessor = properties.sharedMemPerMultiprocessor;
  info.limits.reserved_shared_per_block = properties.reservedSharedMemPerBlock;
  info.limits.shared_step = properties.major < 8 ? 256 : 128;
  info.limits.has_independent_lanes = properties.major >= 7;
  // Without this, the host may not touch managed memory until the kernel has really ended.
  info.can_poll = properties.concurrentManagedAccess != 0;
  return cudaSuccess;
}

}  // namespace cohort::detail::vendor::cuda

#define COHORT_API_NAMESPACE cuda
