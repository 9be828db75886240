// CUDA's runtime, under the names that backends/gpu/vendor_runtime.cpp uses.
#pragma once

#include <cohort/backends/gpu/vendor.hpp>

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

inline cudaError_t allow_shared(const void* kernel, int bytes) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}

/// Fills in what the vendors report differently.
inline cudaError_t describe(int /*device*/, const Properties& properties, DeviceInfo& info) {
  info.limits.blocks_per_multiprocessor = properties.maxBlocksPerMultiProcessor;
  info.limits.registers_per_multiprocessor = properties.regsPerMultiprocessor;
  info.limits.shared_per_block = properties.sharedMemPerBlockOptin;
  info.limits.shared_per_multiprocessor = properties.sharedMemPerMultiprocessor;
  info.limits.reserved_shared_per_block = properties.reservedSharedMemPerBlock;
  // Without this, the host may not touch managed memory until the kernel has really ended.
  info.can_poll = properties.concurrentManagedAccess != 0;
  return cudaSuccess;
}

}  // namespace cohort::detail::vendor::cuda

#define COHORT_API_NAMESPACE cuda
