// How profilers know the emulated GPU.
#include <cohort/backends/gpu/vendor/runtime.hpp>
#include <cohort/core/backend/runtime.hpp>

namespace cohort::detail::vendor {

GpuProfiler find_profiler() {
  return {.device = "Emulated", .pinned = "EmulatedHostPinned", .managed = "EmulatedManaged"};
}

}  // namespace cohort::detail::vendor
