// LaunchPlan: how a team kernel would run, as the planner tells a program.
#pragma once

#include <cohort/core/scratch/buffer_list.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace cohort {

/// The bytes that a policy asks for at one level.
struct ScratchRequest {
  std::size_t per_team = 0;
  std::size_t per_thread = 0;

  bool operator==(const ScratchRequest&) const = default;
};

/// What keeps more teams from being resident on a multiprocessor.
enum class OccupancyLimit : std::uint8_t { threads, blocks, registers, scratch };

/// Why a launch cannot run.
enum class Refusal : std::uint8_t {
  none,
  league_size,
  team_size,
  vector_length,
  device_threads,
  launch_bounds,
  registers,
  level0,
  level1,
  grid_extent,
  block_extent
};

/// The shape of a native launch, in which a team is a block.
struct NativeShape {
  std::int64_t grid[3] = {};
  std::int64_t block[3] = {};
  /// For a refused extent: which one, and the most that it can be.
  int refused_axis = 0;
  std::int64_t axis_limit = 0;
};

/// A policy's TeamShape and league. All are 0 for a policy that has no TeamShape.
struct PlannedShape {
  int items = 0;
  int dimensions = 0;
  const int* extents = nullptr;
  int league_dimensions = 0;
  std::int64_t league_extents[3] = {};

  bool operator==(const PlannedShape&) const = default;
};

/// How a team kernel would run. On a host, the thread pool is the one multiprocessor.
struct LaunchPlan {
  std::int64_t league_size = 0;
  int team_size = 0;
  int vector_length = 0;
  PlannedShape shape;
  /// Above 1 when teams of a warp or less are packed, which a program has to ask for.
  int teams_per_block = 1;
  int blocks = 0;
  /// Each block runs teams one after another until the league is done.
  bool is_persistent = false;
  /// The most threads, lanes included on a GPU, that a team of this kernel can have.
  int thread_limit = 0;
  int registers = 0;

  /// The policy's request at each level.
  ScratchRequest scratch[2];
  /// From the functor's team_shmem_size.
  std::size_t functor_bytes = 0;
  /// The kernel's own __shared__ variables.
  std::size_t static_bytes = 0;
  /// What the block's reductions, scans and broadcasts use.
  std::size_t workspace_bytes = 0;
  /// The block's accumulators, in a reduce into an array that has them on chip.
  std::size_t array_bytes = 0;
  /// What a team can carve at each level: the requests above, without a layout's buffers.
  std::size_t carved_bytes[2] = {};
  /// One team's whole pool at each level.
  std::size_t pool_bytes[2] = {};
  /// The most that one team's pool can hold at each level.
  std::size_t pool_limit[2] = {};
  /// The block's dynamic shared memory: the workspace, the arrays, then its teams' pools.
  std::size_t dynamic_bytes = 0;
  /// Level 1 was small enough to live beside level 0.
  bool level1_on_chip = false;
  /// The level 1 pools that are not on chip: for how many blocks at once, and their bytes in all.
  int level1_blocks = 0;
  std::size_t level1_total_bytes = 0;

  int resident_teams = 0;
  OccupancyLimit limited_by = OccupancyLimit::threads;
  Refusal refusal = Refusal::none;

  bool is_native = false;
  NativeShape native;

  bool fits() const { return refusal == Refusal::none; }

  /// The buffers of the policy's ScratchLayout, in the order of their declaration.
  int buffer_count() const { return buffers.size(); }
  PlannedBuffer buffer(int index) const;
  detail::BufferList buffers;
};

/// A small table, which ends with the reason if the launch would be refused.
std::string to_string(const LaunchPlan& plan);
std::ostream& operator<<(std::ostream& out, const LaunchPlan& plan);

}  // namespace cohort
