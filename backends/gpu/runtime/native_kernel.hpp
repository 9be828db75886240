// What native launches ask of the compiled library.
#pragma once

#include <cohort/backends/gpu/runtime/launch.hpp>
#include <cohort/core/plan/native_planner.hpp>

#include <cstddef>
#include <string_view>

namespace cohort::detail {

/// A kernel that the runtime has loaded, and that may use all the shared memory there is.
struct NativeKernel {
  const void* handle = nullptr;
  KernelFacts facts;
  /// Unless the policy says otherwise.
  std::size_t shared_bytes = 0;
  /// HIP has another call for a kernel that was compiled at run time.
  void (*launch)(vendor::Stream, const vendor::KernelCall&, void**) = vendor::launch;
};

/// What a NativeBlock holds.
struct BlockScratch {
  BufferTable table;
  /// The first block's pool, or null if level 1 lies on chip.
  char* level1;
  /// From one block's pool to the next; or, on chip, from level 0 to level 1.
  std::size_t level1_distance;
};

/// The runtime's facts about a kernel, as the planner needs them for a native one.
KernelFacts as_native(KernelFacts facts);

/// Asks the runtime about a __global__ function, once for each device.
const NativeKernel& find_native_kernel(int device, const void* function);

struct NativeLaunches {
  template <class... Parameters>
  static const NativeKernel& find(GpuInstance* instance, void (*function)(Parameters...)) {
    return find_native_kernel(gpu_id(instance), reinterpret_cast<const void*>(function));
  }

  template <class Compiled>
    requires requires(const Compiled& compiled) { loaded_kernel(compiled, 0); }
  static const NativeKernel& find(GpuInstance* instance, const Compiled& compiled) {
    return loaded_kernel(compiled, gpu_id(instance));
  }

  /// Throws unless the plan fits. `arguments` is as for launch_native.
  static void run(GpuInstance* instance, std::string_view label, const LaunchPlan& plan,
                  const NativeKernel& kernel, bool takes_block, void** arguments);
};

}  // namespace cohort::detail
