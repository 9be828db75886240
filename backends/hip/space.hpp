// The public names of the HIP backend.
#pragma once

#include <cohort/backends/gpu/backend.hpp>
#include <cohort/backends/gpu/native.hpp>
#include <cohort/backends/gpu/space.hpp>

#include <hip/hip_runtime_api.h>

// Only the algorithms that select include it, since it is slow to compile.
#define COHORT_VENDOR_SELECT_HEADER "cohort/backends/hip/select.hpp"

namespace cohort {
namespace detail {

struct HIPNames {
  using execution_space = HIP;
  static constexpr const char* device = "HIP";
  static constexpr const char* pinned = "HIPHostPinned";
  static constexpr const char* managed = "HIPManaged";
};

}  // namespace detail

using HIPSpace = detail::GpuMemory<detail::HIPNames, detail::MemoryKind::device>;
using HIPHostPinnedSpace = detail::GpuMemory<detail::HIPNames, detail::MemoryKind::pinned>;
using HIPManagedSpace = detail::GpuMemory<detail::HIPNames, detail::MemoryKind::managed>;
using SharedHostPinnedSpace = HIPHostPinnedSpace;
using SharedSpace = HIPManagedSpace;

class HIP : public detail::GpuExecutionSpace<HIP, detail::HIPNames> {
 public:
  HIP() = default;
  /// Runs on the caller's stream, which stays theirs to destroy.
  explicit HIP(hipStream_t users_stream) : GpuExecutionSpace(users_stream) {}

  hipStream_t hip_stream() const { return static_cast<hipStream_t>(stream()); }
  int hip_device() const { return detail::gpu_id(instance_of(*this)); }
};

template <>
struct detail::Backend<HIP> : detail::GpuBackend<HIP> {
  using Native = NativeLaunches;
};

}  // namespace cohort
