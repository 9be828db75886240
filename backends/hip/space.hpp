// The public names of the HIP backend.
#pragma once

#include <cohort/backends/gpu/backend.hpp>
#include <cohort/backends/gpu/native.hpp>
#include <cohort/backends/gpu/space.hpp>

#include <hip/hip_runtime_api.h>

// Only the algorithms that select include it, since it is slow to compile.
#define COHORT_VENDOR_SELECT_HEADER "cohort/backends/hip/select.hpp"

namespace cohort {

template <>
inline constexpr detail::GpuNames detail::gpu_names<HIP>{"HIP", "HIPHostPinned", "HIPManaged"};

using HIPSpace = detail::GpuMemory<HIP, detail::MemoryKind::device>;
using HIPHostPinnedSpace = detail::GpuMemory<HIP, detail::MemoryKind::pinned>;
using HIPManagedSpace = detail::GpuMemory<HIP, detail::MemoryKind::managed>;
using SharedHostPinnedSpace = HIPHostPinnedSpace;
using SharedSpace = HIPManagedSpace;

class HIP : public detail::GpuExecutionSpace<HIP> {
 public:
  HIP() = default;
  /// Runs on the caller's stream, which stays theirs to destroy.
  explicit HIP(hipStream_t users_stream) : GpuExecutionSpace(users_stream) {}

  hipStream_t hip_stream() const { return static_cast<hipStream_t>(stream()); }
  int hip_device() const { return detail::gpu_id(instance_of(*this)); }
  static const hipDeviceProp_t& hip_device_prop() {
    return *static_cast<const hipDeviceProp_t*>(detail::gpu_properties());
  }
};

template <>
struct detail::Backend<HIP> : detail::GpuBackend<HIP> {
  using Native = NativeLaunches;
  using NativeGraph = hipGraph_t;
  using NativeExecutable = hipGraphExec_t;
};

}  // namespace cohort
