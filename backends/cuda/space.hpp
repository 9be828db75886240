// The public names of the CUDA backend.
#pragma once

#include <cohort/backends/gpu/backend.hpp>
#include <cohort/backends/gpu/native.hpp>
#include <cohort/backends/gpu/space.hpp>

#include <cuda_runtime_api.h>

// Only the algorithms that select include it, since it is slow to compile.
#define COHORT_VENDOR_SELECT_HEADER "cohort/backends/cuda/select.hpp"

namespace cohort {

template <>
inline constexpr detail::GpuNames detail::gpu_names<Cuda>{"Cuda", "CudaHostPinned", "CudaUVM"};

using CudaSpace = detail::GpuMemory<Cuda, detail::MemoryKind::device>;
using CudaHostPinnedSpace = detail::GpuMemory<Cuda, detail::MemoryKind::pinned>;
using CudaUVMSpace = detail::GpuMemory<Cuda, detail::MemoryKind::managed>;
using SharedHostPinnedSpace = CudaHostPinnedSpace;
using SharedSpace = CudaUVMSpace;

class Cuda : public detail::GpuExecutionSpace<Cuda> {
 public:
  Cuda() = default;
  /// Runs on the caller's stream, which stays theirs to destroy.
  explicit Cuda(cudaStream_t users_stream) : GpuExecutionSpace(users_stream) {}

  cudaStream_t cuda_stream() const { return static_cast<cudaStream_t>(stream()); }
  int cuda_device() const { return detail::gpu_id(instance_of(*this)); }
  static const cudaDeviceProp& cuda_device_prop() {
    return *static_cast<const cudaDeviceProp*>(detail::gpu_properties());
  }
  /// The GPU's compute capability, in the form of __CUDA_ARCH__.
  static size_type device_arch() {
    return 100 * cuda_device_prop().major + 10 * cuda_device_prop().minor;
  }
};

template <>
struct detail::Backend<Cuda> : detail::GpuBackend<Cuda> {
  using Native = NativeLaunches;
  using NativeGraph = cudaGraph_t;
  using NativeExecutable = cudaGraphExec_t;
};

}  // namespace cohort
