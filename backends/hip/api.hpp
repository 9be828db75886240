// HIP's runtime, under the names that backends/gpu/vendor/runtime.cpp uses.
#pragma once

#include <cohort/backends/gpu/vendor/runtime.hpp>

#include <hip/hip_runtime_api.h>

#ifdef __HIP_PLATFORM_NVIDIA__
#include <cohort/backends/cuda/api.hpp>
#undef COHORT_API
#undef COHORT_API_NAMESPACE
#endif

#define COHORT_API(name) hip##name

namespace cohort::detail::vendor::hip {

inline constexpr const char* name = "HIP";
inline constexpr hipError_t out_of_memory = hipErrorOutOfMemory;
using Properties = hipDeviceProp_t;

/// Coarse-grained, since an AMD card's floating-point atomics are lost on fine-grained memory.
inline hipError_t allocate_pinned(void** pointer, std::size_t bytes) {
  return hipHostMalloc(pointer, bytes, hipHostMallocNonCoherent);
}

inline hipError_t free_pinned(void* pointer) { return hipHostFree(pointer); }

/// Cohort's own staging has been timed only against CUDA's.
inline hipError_t find_pageable_end(const void* /*to*/, const void* /*from*/,
                                    PageableEnd& /*end*/) {
  return hipSuccess;
}

inline bool can_start_early(const hipFuncAttributes& /*attributes*/) { return false; }

inline hipError_t launch(const KernelCall& call, dim3 grid, dim3 block, void** arguments,
                         hipStream_t stream) {
  return hipLaunchKernel(call.kernel, grid, block, arguments, call.shared_bytes, stream);
}

#ifdef __HIP_PLATFORM_NVIDIA__

inline hipError_t allocate_managed(void** pointer, std::size_t bytes, int device) {
  return hipCUDAErrorTohipError(cuda::allocate_managed(pointer, bytes, device));
}

inline hipError_t free_managed(void* pointer, std::size_t /*bytes*/, int /*device*/) {
  return hipFree(pointer);
}

inline hipError_t exchange_capture_mode(hipStreamCaptureMode& mode) {
  return hipCUDAErrorTohipError(cuda::exchange_capture_mode(mode));
}

inline hipError_t allow_shared(const void* kernel, int bytes) {
  return hipFuncSetAttribute(kernel, hipFuncAttributeMaxDynamicSharedMemorySize, bytes);
}

inline hipError_t find_device(hipStream_t stream, int& device) {
  return hipCUDAErrorTohipError(cuda::find_device(stream, device));
}

inline hipError_t locate(int user, const void* address, Location& location) {
  return hipCUDAErrorTohipError(cuda::locate(user, address, location));
}

/// HIP's properties leave out the opt-in limit, so this asks CUDA.
inline hipError_t describe(int device, const Properties& /*properties*/, DeviceInfo& info) {
  cudaDeviceProp properties{};
  const cudaError_t status = cudaGetDeviceProperties(&properties, device);
  cuda::describe(device, properties, info);
  info.can_poll = false;
  return hipCUDAErrorTohipError(status);
}

#else

/// Coarse-grained, as pinned memory is.
inline hipError_t allocate_managed(void** pointer, std::size_t bytes, int device) {
  hipError_t status = hipMallocManaged(pointer, bytes, hipMemAttachGlobal);
  if (status != hipSuccess) return status;
  status = hipMemAdvise(*pointer, bytes, hipMemAdviseSetCoarseGrain, device);
  if (status != hipSuccess) static_cast<void>(hipFree(*pointer));
  return status;
}

/// The advice belongs to the addresses, and would pass to whatever gets them next.
inline hipError_t free_managed(void* pointer, std::size_t bytes, int device) {
  static_cast<void>(hipMemAdvise(pointer, bytes, hipMemAdviseUnsetCoarseGrain, device));
  return hipFree(pointer);
}

inline hipError_t exchange_capture_mode(hipStreamCaptureMode& mode) {
  return hipThreadExchangeStreamCaptureMode(&mode);
}

/// A block on an AMD card gets all of the local data share without asking.
inline hipError_t allow_shared(const void* /*kernel*/, int /*bytes*/) { return hipSuccess; }

inline hipError_t find_device(hipStream_t stream, int& device) {
  if (stream != hipStreamPerThread) device = hipGetStreamDeviceId(stream);
  return hipSuccess;
}

/// HIP does not tell whether the program has allowed peer access, only whether it could.
inline hipError_t locate(int user, const void* address, Location& location) {
  hipPointerAttribute_t found{};
  if (const hipError_t status = hipPointerGetAttributes(&found, address)) return status;
#if HIP_VERSION_MAJOR >= 6
  const hipMemoryType type = found.type;
#else
  const hipMemoryType type = found.memoryType;
#endif
  if (type != hipMemoryTypeDevice || found.isManaged != 0) return hipSuccess;
  int is_peer = 1;
  const hipError_t status =
      found.device == user ? hipSuccess : hipDeviceCanAccessPeer(&is_peer, user, found.device);
  location = {found.device, is_peer != 0, found.device == user};
  return status;
}

/// Fills in what the vendors report differently.
inline hipError_t describe(int /*device*/, const Properties& properties, DeviceInfo& info) {
  info.limits.blocks_per_multiprocessor =
      properties.maxThreadsPerMultiProcessor / properties.warpSize;
  // regsPerBlock is not the size of the register file, so registers are left out of occupancy.
  info.limits.registers_per_multiprocessor = 0;
  info.limits.shared_per_block = properties.sharedMemPerBlock;
  // On RDNA a multiprocessor is by default a pair of compute units, with 64 or more wavefronts, but
  // HIP reports the local data share of one. ROCm 6's sharedMemPerMultiprocessor is the whole
  // card's.
  const bool is_pair = properties.major >= 10 && properties.sharedMemPerBlock == 65536 &&
                       info.limits.blocks_per_multiprocessor >= 64;
  info.limits.shared_per_multiprocessor = properties.sharedMemPerBlock * (is_pair ? 2 : 1);
  // gfx950 has 160 KiB, in steps of 320 words. RDNA 2 and later round up to 256 words.
  info.limits.shared_step = properties.sharedMemPerBlock > 65536 ? 1280
                            : properties.major >= 10             ? 1024
                                                                 : 512;
  info.limits.threads_per_axis = UINT32_MAX;
  return hipSuccess;
}

#endif

}  // namespace cohort::detail::vendor::hip

#define COHORT_API_NAMESPACE hip
