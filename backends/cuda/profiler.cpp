// How profilers know CUDA, and NVTX ranges for NVIDIA's own.
#include <cohort/backends/gpu/vendor/runtime.hpp>
#include <cohort/core/backend/runtime.hpp>

#include <nvtx3/nvToolsExt.h>

namespace cohort::detail::vendor {

GpuProfiler find_profiler() {
  GpuProfiler profiler;
  // Nsight Systems and Nsight Compute attach through this variable.
  if (!environment_text("NVTX_INJECTION64_PATH").empty()) {
    profiler.push_range = [](const char* name) { nvtxRangePushA(name); };
    profiler.pop_range = [] { nvtxRangePop(); };
  }
  return profiler;
}

}  // namespace cohort::detail::vendor
