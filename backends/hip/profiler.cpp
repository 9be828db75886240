// How profilers know HIP.
#include <cohort/backends/gpu/vendor/runtime.hpp>
#include <cohort/core/backend/runtime.hpp>

namespace cohort::detail::vendor {

GpuProfiler find_profiler() {
  return {.device = "HIP", .pinned = "HIPHostPinned", .managed = "HIPManaged"};
}

}  // namespace cohort::detail::vendor
