// How profilers know HIP.
#include <cohort/core/backend_hooks.hpp>

namespace cohort::detail {

GpuProfiler find_gpu_profiler() {
  return {.space_code = 3, .device = "HIP", .pinned = "HIPHostPinned", .managed = "HIPManaged"};
}

}  // namespace cohort::detail
