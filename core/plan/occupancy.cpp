#include <cohort/core/plan/occupancy.hpp>

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/scratch/scratch_space.hpp>

#include <algorithm>
#include <bit>
#include <climits>

namespace cohort::detail {

Occupancy occupancy(int threads, std::size_t shared_bytes, int registers,
                    const DeviceLimits& device) {
  constexpr std::size_t register_step = 8;
  const int warps = divide_up(threads, device.warp_size);
  Occupancy result{device.threads_per_multiprocessor / (warps * device.warp_size)};
  const auto limit = [&](std::size_t blocks, OccupancyLimit cause) {
    if (blocks < static_cast<std::size_t>(result.blocks)) {
      result = {std::max(1, static_cast<int>(blocks)), cause};
    }
  };
  if (!device.is_gpu) return result;
  limit(device.blocks_per_multiprocessor, OccupancyLimit::blocks);
  if (registers > 0 && device.registers_per_multiprocessor > 0) {
    const std::size_t per_warp = round_up(registers, register_step) * device.warp_size;
    limit(device.registers_per_multiprocessor / schedulers / per_warp * schedulers / warps,
          OccupancyLimit::registers);
  }
  if (const std::size_t taken = shared_bytes + device.reserved_shared_per_block; taken > 0) {
    // round_up needs a power of two, and some AMD cards have a step of 1280.
    const std::size_t allocated = divide_up(taken, device.shared_step) * device.shared_step;
    limit(device.shared_per_multiprocessor / allocated, OccupancyLimit::scratch);
  }
  return result;
}

const char* name_of(OccupancyLimit limit) {
  switch (limit) {
    case OccupancyLimit::threads:
      return "threads";
    case OccupancyLimit::blocks:
      return "blocks";
    case OccupancyLimit::registers:
      return "registers";
    case OccupancyLimit::scratch:
      return "scratch";
  }
  return "";
}

int block_threads_among(int resident, const DeviceLimits& device) {
  constexpr int least_blocks = 6;
  return static_cast<int>(
      std::bit_floor<unsigned>(std::max(resident / least_blocks, schedulers * device.warp_size)));
}

int thread_limit(const KernelFacts& kernel, const DeviceLimits& device) {
  int limit = device.threads_per_block;
  if (device.is_gpu && kernel.max_threads > 0) limit = std::min(limit, kernel.max_threads);
  if (device.is_gpu && kernel.launch_bound > 0) limit = std::min(limit, kernel.launch_bound);
  return limit;
}

std::size_t workspace_for(const KernelFacts& kernel, const DeviceLimits& device) {
  if (!device.is_gpu || kernel.is_native) return 0;
  // It does not depend on the team size, so that taking all scratch never forces narrow teams.
  return std::clamp(multiply_sizes(kernel.value_bytes, 32), least_workspace_bytes,
                    most_workspace_bytes);
}

bool has_arrays_for_chip(const KernelFacts& kernel, const DeviceLimits& device) {
  return device.is_gpu && kernel.array_bytes > 0 && kernel.array_alignment <= scratch_alignment;
}

std::uint64_t blocks_within(std::size_t share, std::size_t bytes, const DeviceLimits& device) {
  return bytes == 0 ? INT_MAX : std::max<std::size_t>(1, device.memory_bytes / share / bytes);
}

}  // namespace cohort::detail
