// How profilers know HIP.
#include <cohort/backends/gpu/vendor.hpp>
#include <cohort/core/backend_hooks.hpp>

namespace cohort::detail::vendor {

GpuProfiler find_profiler() {
  return {.space_code = 3, .device = "HIP", .pinned = "HIPHostPinned", .managed = "HIPManaged"};
}

}  // namespace cohort::detail::vendor
