// How profilers know the emulated GPU: as CUDA, since tools stop at a space that is new to them.
#include <cohort/backends/gpu/vendor.hpp>
#include <cohort/core/backend_hooks.hpp>

namespace cohort::detail::vendor {

GpuProfiler find_profiler() { return {}; }

}  // namespace cohort::detail::vendor
