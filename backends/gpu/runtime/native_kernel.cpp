#include <cohort/backends/gpu/runtime/native_kernel.hpp>

#include <cohort/backends/gpu/profile/stream_timer.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <map>
#include <mutex>
#include <utility>

namespace cohort::detail {
namespace {

vendor::Dim3 dim3_of(const std::int64_t (&extents)[3]) {
  return {static_cast<unsigned>(extents[0]), static_cast<unsigned>(extents[1]),
          static_cast<unsigned>(extents[2])};
}

}  // namespace

KernelFacts as_native(KernelFacts facts) {
  facts.warp_team_registers = facts.registers;
  facts.is_native = true;
  return facts;
}

const NativeKernel& find_native_kernel(int device, const void* function) {
  if (function == nullptr) fail("cohort: a native kernel is a null pointer.");
  static std::mutex mutex;
  // Never destroyed, since a static object's destructor may launch.
  static auto& known = *new std::map<std::pair<int, const void*>, NativeKernel>;
  const std::lock_guard lock(mutex);
  const std::pair key(device, function);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  const NativeKernel kernel{function, as_native(vendor::prepare_kernel(device, function))};
  return known.emplace(key, kernel).first->second;
}

void NativeLaunches::run(GpuInstance* instance, std::string_view label, const LaunchPlan& plan,
                         const NativeKernel& kernel, bool takes_block, void** arguments) {
  if (!plan.fits()) refuse_launch(label, plan);
  if (plan.buffer_count() > 0 && !takes_block) {
    fail(
        "cohort: the kernel %s cannot run: its policy has a ScratchLayout, which only a kernel "
        "whose first parameter is a NativeBlock can reach. Add that parameter or, for a kernel "
        "compiled at run time, use SharedMemBytes.",
        in_quotes(label).c_str());
  }
  if (plan.league_size == 0) return;

  const vendor::KernelCall call{label, kernel.handle, dim3_of(plan.native.grid),
                                dim3_of(plan.native.block), plan.dynamic_bytes};
  const vendor::Stream stream = stream_of(instance);
  const auto enqueue = [&](void** own_arguments) {
    const StreamTimer timer(instance, call, kernel.facts);
    kernel.launch(stream, call, own_arguments);
  };
  if (!takes_block) return enqueue(arguments + 1);

  const auto launch_with = [&](char* level1, std::size_t distance) {
    BlockScratch scratch{buffer_table(plan), level1, distance};
    arguments[0] = &scratch;
    enqueue(arguments);
  };
  if (plan.level1_total_bytes == 0) {
    return launch_with(nullptr, round_up(plan.pool_bytes[0], scratch_alignment));
  }
  with_level1(instance, plan.level1_total_bytes, label, [&](char* level1) {
    launch_with(level1, plan.level1_total_bytes / plan.league_size);
  });
}

}  // namespace cohort::detail
