#include <cohort/core/plan/grid_planner.hpp>

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/plan/occupancy.hpp>
#include <cohort/core/scratch/scratch_space.hpp>

#include <algorithm>
#include <bit>
#include <climits>

namespace cohort::detail {
namespace {

std::size_t fixed_bytes(const KernelFacts& kernel, const DeviceLimits& device) {
  return round_up(kernel.static_bytes, scratch_alignment) +
         (kernel.reduces ? workspace_for(kernel, device) : 0);
}

/// How many threads' arrays a block can have on chip. Too few to use every scheduler count as none.
std::size_t arrays_on_chip(const KernelFacts& kernel, const DeviceLimits& device) {
  if (!has_arrays_for_chip(kernel, device)) return 0;
  const std::size_t taken = std::min(fixed_bytes(kernel, device), device.shared_per_block);
  const std::size_t arrays = (device.shared_per_block - taken) / kernel.array_bytes;
  return arrays >= std::size_t{schedulers} * device.warp_size ? arrays : 0;
}

std::size_t array_bytes(int threads, const KernelFacts& kernel, const DeviceLimits& device) {
  return arrays_on_chip(kernel, device) > 0 ? threads * kernel.array_bytes : 0;
}

int resident_blocks(int threads, const KernelFacts& kernel, const DeviceLimits& device) {
  const std::size_t bytes = fixed_bytes(kernel, device) + array_bytes(threads, kernel, device);
  return occupancy(threads, bytes, kernel.registers, device).blocks;
}

int chosen_threads(std::uint64_t items, const KernelFacts& kernel, const DeviceLimits& device) {
  // A warp for each scheduler wastes no registers, so it shows how many threads can be resident.
  const int narrow = schedulers * device.warp_size;
  const int resident = resident_blocks(narrow, kernel, device) * narrow;
  // Each block of a reduce leaves a value to join, so fewer and wider ones do better there.
  int threads =
      block_threads_among(kernel.reduces ? device.threads_per_multiprocessor : resident, device);
  // With 168 registers, blocks of 256 would leave a third of the 384 possible threads unused.
  constexpr double least_resident_share = 0.875;
  const auto wastes_registers = [&] {
    return resident_blocks(threads, kernel, device) * threads < least_resident_share * resident;
  };
  const auto leaves_some_idle = [&] {
    return !kernel.reduces && items < std::uint64_t{1} * threads * device.multiprocessors;
  };
  while (threads > narrow && (wastes_registers() || leaves_some_idle())) threads /= 2;
  return threads;
}

}  // namespace

int most_block_threads(const KernelFacts& kernel, const DeviceLimits& device) {
  const std::size_t on_chip = arrays_on_chip(kernel, device);
  const std::uint64_t arrays =
      on_chip > 0 ? on_chip : blocks_within(array_share, kernel.array_bytes, device);
  return static_cast<int>(
      std::bit_floor(std::min<std::uint64_t>(thread_limit(kernel, device), arrays)));
}

std::uint64_t iterations_per_thread(std::uint64_t iterations, const DeviceLimits& device) {
  // A few iterations share the cost of starting a thread, while enough waves remain to end evenly.
  constexpr std::uint64_t least_waves = 16;
  constexpr std::uint64_t most_shared = 4;
  const std::uint64_t wave =
      std::uint64_t{1} * device.threads_per_multiprocessor * device.multiprocessors;
  return std::max(std::clamp<std::uint64_t>(iterations / (least_waves * wave), 1, most_shared),
                  divide_up(iterations, INT_MAX / 2));
}

std::size_t shared_bytes_for_occupancy(int percent, int threads, std::size_t dynamic_bytes,
                                       const KernelFacts& kernel, const DeviceLimits& device) {
  const int block = divide_up(threads, device.warp_size) * device.warp_size;
  const int wanted =
      std::max(1, (device.threads_per_multiprocessor * percent / 100 + block / 2) / block);
  const std::size_t fixed = kernel.static_bytes;
  if (occupancy(threads, fixed + dynamic_bytes, kernel.registers, device).blocks <= wanted) {
    return dynamic_bytes;
  }
  // The least with which one more block does not fit, so that the cache keeps the rest.
  const std::size_t steps =
      device.shared_per_multiprocessor / (wanted + 1) / device.shared_step + 1;
  const std::size_t bytes = steps * device.shared_step - device.reserved_shared_per_block;
  return std::max(std::min(bytes, device.shared_per_block), fixed + dynamic_bytes) - fixed;
}

GridPlan plan_grid(std::uint64_t items, const KernelFacts& kernel, const DeviceLimits& device,
                   int threads) {
  GridPlan plan;
  plan.threads = std::min(threads > 0 ? threads : chosen_threads(items, kernel, device),
                          most_block_threads(kernel, device));
  // Runtimes count a grid's threads in 32 bits.
  std::uint64_t most_blocks = INT_MAX / plan.threads;
  if (kernel.reduces) {
    plan.workspace_bytes = workspace_for(kernel, device);
    plan.array_bytes = array_bytes(plan.threads, kernel, device);
    most_blocks = std::min(
        std::uint64_t{1} * resident_blocks(plan.threads, kernel, device) * device.multiprocessors,
        blocks_within(array_share, multiply_sizes(kernel.array_bytes, plan.threads), device));
  }
  plan.blocks = static_cast<int>(std::clamp<std::uint64_t>(divide_up(items, plan.threads),
                                                           kernel.reduces ? 1 : 0, most_blocks));
  return plan;
}

}  // namespace cohort::detail
