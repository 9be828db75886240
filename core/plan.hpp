// The one planner: policy + kernel facts + device limits -> LaunchPlan. Every query and every
// launch reads its answer, so they cannot disagree. It needs no device.
#pragma once

#include <cohort/core/buffer_list.hpp>
#include <cohort/core/function_ref.hpp>
#include <cohort/core/recommendations.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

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

/// How a team kernel would run. On a host, the thread pool is the one multiprocessor.
struct LaunchPlan {
  std::int64_t league_size = 0;
  int team_size = 0;
  int vector_length = 0;
  /// Above 1 when teams of a warp or less are packed, which a program has to ask for.
  int teams_per_block = 1;
  int blocks = 0;
  /// Each block runs teams one after another until the league is done.
  bool takes_turns = false;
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

namespace detail {

/// When several AUTO teams may share a block, which a kernel's own CUDA code can see.
enum class Packing : std::uint8_t { never, on_request, always };

struct DeviceLimits {
  bool is_gpu = false;
  Packing packing = Packing::on_request;
  /// A lane that waits for a lock does not hold up the rest of its warp.
  bool lanes_run_alone = false;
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

struct TeamRequest {
  std::int64_t league_size = 0;
  std::int64_t team_size = 0;
  int vector_length = 1;
  bool auto_team_size = true;
  bool auto_vector_length = false;
  /// These make the two above TUNED.
  bool tunes_team_size = false;
  bool tunes_vector_length = false;
  bool one_team_per_block = false;
  /// The typical length of the inner loop, or 0.
  std::int64_t work_hint = 0;
  /// The program gave a work hint or TUNED, which Kokkos lacks. Only then may the launch differ
  /// from Kokkos's in ways that a kernel can see: packed teams, and level 1 on chip.
  bool is_relaxed = false;
  Recommendations recommended;
  ScratchRequest scratch[2];
  /// The functor's team_shmem_size, if it has one.
  FunctionRef<std::size_t(int)> functor_bytes;
  BufferList buffers;

  bool operator==(const TeamRequest&) const = default;
};

/// The workspace has two halves, each with room for 16 bytes from each of up to 32 warps.
inline constexpr std::size_t least_workspace_bytes = 1024;
inline constexpr std::size_t most_workspace_bytes = 4096;

/// A team's size and vector length, or a flat block's threads.
struct LaunchShape {
  int threads = 1;
  int lanes = 1;

  bool operator==(const LaunchShape&) const = default;
};

/// With `shape` in place of the request's own sizes.
LaunchPlan plan_shape(const TeamRequest& request, const KernelFacts& kernel,
                      const DeviceLimits& device, LaunchShape shape);

/// With the request's sizes, and a choice for each that is AUTO.
LaunchPlan plan_teams(const TeamRequest& request, const KernelFacts& kernel,
                      const DeviceLimits& device);

/// The same answer, but quicker for a launch that the calling thread has planned before.
LaunchPlan plan_launch(const TeamRequest& request, const KernelFacts& kernel,
                       const DeviceLimits& device);

/// Where the plan puts its layout's buffers.
BufferTable buffer_table(const LaunchPlan& plan);

/// Whether each team is one warp of threads with a lane each.
inline bool has_warp_teams(const LaunchPlan& plan, const DeviceLimits& device) {
  return plan.team_size == device.warp_size && plan.vector_length == 1;
}

/// Blocks of a native kernel have their level 1 pools a multiple of this apart.
inline constexpr std::size_t native_level1_step = 128;

struct NativeRequest {
  /// With `auto_block`, the block is ignored.
  NativeShape shape;
  bool auto_block = false;
  std::size_t shared_bytes = 0;
  BufferList buffers;
};

/// Checks the extents, and leaves the rest to plan_launch.
LaunchPlan plan_native(const NativeRequest& request, const KernelFacts& kernel,
                       const DeviceLimits& device);

/// The grid of a flat GPU kernel.
struct GridPlan {
  int blocks = 0;
  int threads = 0;
  std::size_t workspace_bytes = 0;
  /// As in a LaunchPlan.
  std::size_t array_bytes = 0;
};

/// A block has `threads` if it can. With 0, they are chosen from the kernel's occupancy.
GridPlan plan_grid(std::uint64_t items, const KernelFacts& kernel, const DeviceLimits& device,
                   int threads = 0);
/// For a for over a range. It leaves few enough items for plan_grid to give each a thread.
std::uint64_t iterations_per_thread(std::uint64_t iterations, const DeviceLimits& device);
/// A power of two.
int most_block_threads(const KernelFacts& kernel, const DeviceLimits& device);

// The queries. Each searches over plan_teams, ignores the league, and gives 0 if nothing fits.

/// The most bytes that `which` part of the request at `level` can be set to.
std::size_t most_scratch(TeamRequest request, const KernelFacts& kernel, const DeviceLimits& device,
                         int level, std::size_t ScratchRequest::* which, int resident_teams);
int most_team_size(TeamRequest request, const KernelFacts& kernel, const DeviceLimits& device);
int recommended_team_size(TeamRequest request, const KernelFacts& kernel,
                          const DeviceLimits& device);
std::size_t most_shared(const NativeRequest& request, const KernelFacts& kernel,
                        const DeviceLimits& device, int resident_teams);
int most_block_size(const NativeRequest& request, const KernelFacts& kernel,
                    const DeviceLimits& device);
/// What is safe for any value without the opt-in, and fits an int.
int portable_scratch(DeviceLimits device, int level);

/// The facts to assume when the functor is not known.
KernelFacts any_kernel(int launch_bound);

/// Returns `level`, or throws unless it is 0 or 1.
int checked_level(int level);

/// Throws the Error that says why `plan` does not fit.
[[noreturn]] void refuse_launch(std::string_view label, const LaunchPlan& plan);

}  // namespace detail
}  // namespace cohort
