// What every planner is told of the device and of the kernel.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cohort::detail {

/// When several AUTO teams may share a block, which a kernel's own CUDA code can see.
enum class Packing : std::uint8_t { never, on_request, always };

struct DeviceLimits {
  bool is_gpu = false;
  Packing packing = Packing::on_request;
  /// A lane that waits for a lock does not hold up the rest of its warp.
  bool has_independent_lanes = false;
  int warp_size = 1;
  int multiprocessors = 1;
  int threads_per_block = 1;
  int threads_per_multiprocessor = 1;
  int blocks_per_multiprocessor = 1;
  int registers_per_multiprocessor = 0;
  /// Shared memory for a block, without and with the opt-in.
  std::size_t default_shared_per_block = 0;
  std::size_t shared_per_block = 0;
  std::size_t shared_per_multiprocessor = 0;
  /// What the driver takes for each resident block.
  std::size_t reserved_shared_per_block = 0;
  /// A block's shared memory is allocated in multiples of this.
  std::size_t shared_step = 128;
  /// Total, never free, memory: a plan must not depend on what else is allocated.
  std::size_t memory_bytes = 0;
  int grid_extents[3] = {};
  int block_extents[3] = {};
  /// The most threads along one axis of a grid, or 0 if only its blocks are counted.
  std::uint32_t threads_per_axis = 0;

  bool operator==(const DeviceLimits&) const = default;
};

struct KernelFacts {
  int registers = 0;
  /// The same, for the kernel that runs when has_warp_teams.
  int warp_team_registers = 0;
  /// The runtime's limit on a block of this kernel, or 0 if it has none of its own.
  int max_threads = 0;
  /// The policy's LaunchBounds, or 0.
  int launch_bound = 0;
  std::size_t static_bytes = 0;
  /// The size of the value that collectives pass, or 0.
  std::size_t value_bytes = 0;
  /// From one thread's accumulator to the next, where those are arrays in memory.
  std::size_t array_bytes = 0;
  std::size_t array_alignment = 1;
  bool reduces = false;
  /// The user's own __global__ function, which has no workspace and is never packed.
  bool is_native = false;
  /// It was compiled to wait for earlier kernels itself, and so may start while they end.
  bool starts_early = false;

  bool operator==(const KernelFacts&) const = default;
};

/// The workspace has two halves, each with room for 16 bytes from each of up to 32 warps.
inline constexpr std::size_t least_workspace_bytes = 1024;
inline constexpr std::size_t most_workspace_bytes = 4096;

}  // namespace cohort::detail
