// How profilers know the emulated GPU: as CUDA, since tools stop at a space that is new to them.
#include <cohort/backends/gpu/vendor/runtime.hpp>
#include <cohort/core/backend/runtime.hpp>

namespace cohort::detail::vendor {

GpuProfiler find_profiler() { return {}; }

}  // namespace cohort::detail::vendor
