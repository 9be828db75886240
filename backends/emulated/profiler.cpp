// How profilers know the emulated GPU: as CUDA, since tools stop at a space that is new to them.
#include <cohort/core/backend_hooks.hpp>

namespace cohort::detail {

GpuProfiler find_gpu_profiler() { return {}; }

}  // namespace cohort::detail
