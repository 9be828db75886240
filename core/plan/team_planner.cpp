// Works out what a team launch of one shape takes, and whether that fits.
#include <cohort/core/plan/team_planner.hpp>

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/plan/occupancy.hpp>
#include <cohort/core/scratch/scratch_space.hpp>

#include <algorithm>
#include <bit>
#include <climits>

namespace cohort::detail {
namespace {

/// A grid of packed warp teams is this many times what is resident: enough for the hardware to even
/// out unequal teams, and few enough that short teams share the cost of starting a block.
constexpr int grid_waves = 8;
/// The shares of total memory for one team's level 1, and for all teams' together.
constexpr std::size_t level1_team_share = 2;
constexpr std::size_t level1_grid_share = 8;
/// With as many pools free as taken, a block that starts finds one in a try or two.
constexpr std::uint64_t pools_per_resident_block = 2;
/// Level 1 pools are a multiple of this apart, so that no two share a cache line.
constexpr std::size_t level1_step = 128;

Arrangement arrangement_of(const LaunchPlan& plan) {
  return plan.buffers.arrange(plan.team_size, plan.carved_bytes[0], plan.pool_limit[0]);
}

class ShapePlanner {
 public:
  ShapePlanner(const TeamRequest& request, const KernelFacts& kernel, const DeviceLimits& device)
      : request_(request), kernel_(kernel), device_(device) {}

  LaunchPlan plan(LaunchShape shape) const {
    LaunchPlan plan = with_bytes(shape);
    if (plan.fits()) fit_block(plan);
    if (plan.fits() && may_pack(plan)) pack(plan);
    if (plan.fits() && has_arrays_for_chip(kernel_, device_)) place_arrays(plan);
    if (plan.fits()) size_grid(plan);
    return plan;
  }

 private:
  std::int64_t threads_of(const LaunchPlan& plan) const { return hardware_threads(plan, device_); }

  Refusal too_many_threads(int limit) const {
    if (limit == device_.threads_per_block) return Refusal::device_threads;
    return limit == kernel_.launch_bound ? Refusal::launch_bounds : Refusal::registers;
  }

  /// All that does not depend on how teams share a block.
  LaunchPlan with_bytes(LaunchShape shape) const {
    LaunchPlan plan;
    plan.league_size = request_.league_size;
    plan.team_size = shape.threads;
    plan.vector_length = shape.lanes;
    plan.shape = request_.shape;
    plan.thread_limit = thread_limit(kernel_, device_);
    plan.registers = kernel_.registers;
    std::ranges::copy(request_.scratch, plan.scratch);
    plan.buffers = request_.buffers;
    plan.static_bytes = round_up(kernel_.static_bytes, scratch_alignment);
    plan.workspace_bytes = workspace_for(kernel_, device_);
    const std::size_t taken = plan.static_bytes + plan.workspace_bytes;
    plan.pool_limit[0] = device_.shared_per_block - std::min(taken, device_.shared_per_block);
    plan.pool_limit[1] = device_.memory_bytes / level1_team_share;

    if (plan.league_size < 0 || plan.league_size > INT_MAX) {
      plan.refusal = Refusal::league_size;
    } else if (shape.threads < 1) {
      plan.refusal = Refusal::team_size;
    } else if (shape.lanes < 1) {
      plan.refusal = Refusal::vector_length;
    } else {
      plan.vector_length = static_cast<int>(std::bit_floor<unsigned>(shape.lanes));
      if (device_.is_gpu) plan.vector_length = std::min(plan.vector_length, device_.warp_size);
      if (threads_of(plan) > plan.thread_limit) plan.refusal = too_many_threads(plan.thread_limit);
    }
    if (plan.fits()) add_pools(plan);
    return plan;
  }

  void add_pools(LaunchPlan& plan) const {
    if (has_warp_teams(plan, device_)) plan.registers = kernel_.warp_team_registers;
    if (request_.functor_bytes) plan.functor_bytes = request_.functor_bytes(plan.team_size);
    for (const int level : {0, 1}) {
      const auto [per_team, per_thread] = plan.scratch[level];
      plan.carved_bytes[level] = add_sizes(per_team, multiply_sizes(per_thread, plan.team_size));
    }
    plan.carved_bytes[0] = add_sizes(plan.carved_bytes[0], plan.functor_bytes);
    std::ranges::copy(plan.carved_bytes, plan.pool_bytes);
    if (plan.buffers.empty()) return;
    const Arrangement arrangement = arrangement_of(plan);
    for (const int level : {0, 1}) {
      plan.pool_bytes[level] = arrangement.pool_bytes(level, plan.carved_bytes[level]);
    }
  }

  /// Bytes that a kernel carves itself may go to instructions that work only on device memory.
  bool may_move_level1(const LaunchPlan& plan) const {
    return device_.is_gpu && plan.pool_bytes[1] > 0 &&
           (request_.may_differ_from_kokkos || plan.carved_bytes[1] == 0);
  }

  void fit_block(LaunchPlan& plan) const {
    plan.level1_on_chip = false;
    if (!place(plan, plan.pool_bytes[0])) {
      plan.refusal = Refusal::level0;
    } else if (multiply_sizes(plan.pool_bytes[1], plan.teams_per_block) > plan.pool_limit[1]) {
      plan.refusal = Refusal::level1;
    } else if (may_move_level1(plan)) {
      LaunchPlan on_chip = plan;
      on_chip.level1_on_chip = true;
      // Half the threads are enough to keep memory busy, once scratch no longer loads it.
      if (place(on_chip, round_up(plan.pool_bytes[0], scratch_alignment) + plan.pool_bytes[1]) &&
          (on_chip.resident_teams == plan.resident_teams ||
           2 * threads_of(plan) * on_chip.resident_teams >= device_.threads_per_multiprocessor)) {
        plan = on_chip;
      }
    }
  }

  Occupancy occupancy_of(const LaunchPlan& plan, std::size_t block_bytes) const {
    return occupancy(static_cast<int>(threads_of(plan)) * plan.teams_per_block, block_bytes,
                     plan.registers, device_);
  }

  /// Gives each team of the block `team_bytes` on chip, if that fits.
  bool place(LaunchPlan& plan, std::size_t team_bytes) const {
    if (team_bytes > plan.pool_limit[0]) return false;
    plan.dynamic_bytes = plan.workspace_bytes + team_bytes +
                         round_up(team_bytes, scratch_alignment) * (plan.teams_per_block - 1);
    const std::size_t block_bytes = plan.static_bytes + plan.dynamic_bytes;
    if (block_bytes > device_.shared_per_block) return false;
    const auto [blocks, limited_by] = occupancy_of(plan, block_bytes);
    plan.resident_teams = blocks * plan.teams_per_block;
    plan.limited_by = limited_by;
    return true;
  }

  /// Teams in one block would share its static shared variables.
  bool may_pack(const LaunchPlan& plan) const {
    const bool is_wanted =
        device_.packing == Packing::always ||
        (device_.packing == Packing::on_request && request_.may_differ_from_kokkos);
    const bool is_open = request_.auto_team_size || plan.shape.items > 0;
    return device_.is_gpu && is_wanted && is_open && !request_.one_team_per_block &&
           !kernel_.is_native && kernel_.static_bytes == 0 &&
           device_.warp_size % threads_of(plan) == 0;
  }

  /// Whole warps of teams, as many to a block as keeps the most of them resident.
  void pack(LaunchPlan& best) const {
    const auto threads = static_cast<int>(threads_of(best));
    const int most_threads = std::min(
        block_threads_among(device_.threads_per_multiprocessor, device_), best.thread_limit);
    const int most_teams = std::min(most_threads / threads, device_.block_extents[2]);
    for (int teams = std::max(2, device_.warp_size / threads); teams <= most_teams; teams *= 2) {
      LaunchPlan plan = best;
      plan.teams_per_block = teams;
      fit_block(plan);
      // A small league must still reach every multiprocessor.
      const bool spreads = teams * threads <= device_.warp_size ||
                           plan.league_size >= std::int64_t{teams} * device_.multiprocessors;
      if (plan.fits() && spreads && plan.resident_teams >= best.resident_teams) best = plan;
    }
  }

  std::size_t array_block_bytes(const LaunchPlan& plan) const {
    return multiply_sizes(kernel_.array_bytes, threads_of(plan) * plan.teams_per_block);
  }

  /// Arrays get only the room that is left over, so they change no limit and no choice of shape.
  void place_arrays(LaunchPlan& plan) const {
    const std::size_t bytes = round_up(array_block_bytes(plan), scratch_alignment);
    const std::size_t block_bytes = add_sizes(plan.static_bytes + plan.dynamic_bytes, bytes);
    if (block_bytes > device_.shared_per_block ||
        occupancy_of(plan, block_bytes).blocks * plan.teams_per_block < plan.resident_teams) {
      return;
    }
    plan.array_bytes = bytes;
    plan.dynamic_bytes += bytes;
  }

  /// A GPU's for has a block for each team, as in Kokkos. A thread that returns then exits, so that
  /// barriers no longer count it, and `blockIdx.x` is the league rank.
  bool is_persistent(const LaunchPlan& plan) const {
    return !device_.is_gpu || kernel_.reduces ||
           (plan.teams_per_block > 1 && has_warp_teams(plan, device_) && plan.shape.items == 0);
  }

  void size_grid(LaunchPlan& plan) const {
    const bool needs_level1 = !plan.level1_on_chip && plan.league_size > 0;
    const std::size_t level1_block_bytes =
        needs_level1 ? round_up(plan.pool_bytes[1], level1_step) * plan.teams_per_block : 0;
    const std::uint64_t most_pools = blocks_within(level1_grid_share, level1_block_bytes, device_);
    const std::uint64_t resident =
        std::uint64_t{1} * plan.resident_teams / plan.teams_per_block * device_.multiprocessors;
    // An empty reduce still has its identity to write.
    const auto teams = std::max<std::uint64_t>(plan.league_size, kernel_.reduces ? 1 : 0);
    std::uint64_t blocks = divide_up(teams, plan.teams_per_block);

    plan.is_persistent = is_persistent(plan);
    if (plan.is_persistent) {
      // Partial results and level 1 pools belong to blocks, so those kernels get a resident grid.
      const bool is_resident = kernel_.reduces || level1_block_bytes > 0 || !device_.is_gpu;
      blocks = std::min(
          {blocks, is_resident ? resident : resident * grid_waves, most_pools,
           blocks_within(array_share, device_.is_gpu ? array_block_bytes(plan) : 0, device_)});
    } else if (device_.threads_per_axis > 0) {
      blocks = std::min<std::uint64_t>(blocks, device_.threads_per_axis / plan.vector_length);
    }
    // The blocks of a TeamShape borrow no pools, so a large league takes several grids.
    const bool borrows = plan.shape.items == 0;
    const std::uint64_t pools =
        std::min(resident * (borrows ? pools_per_resident_block : grid_waves), most_pools);
    if (!borrows && level1_block_bytes > 0) blocks = std::min(blocks, pools);
    plan.blocks = static_cast<int>(blocks);
    if (level1_block_bytes == 0) return;
    plan.level1_blocks = static_cast<int>(std::min(blocks, pools));
    plan.level1_total_bytes = level1_block_bytes * plan.level1_blocks;
  }

  const TeamRequest& request_;
  const KernelFacts& kernel_;
  const DeviceLimits& device_;
};

}  // namespace

void set_league(TeamRequest& request, std::initializer_list<LeagueExtent> extents) {
  if (extents.size() < 1 || extents.size() > 3) {
    fail("cohort: a league has one to three extents, but this one was given %zu.", extents.size());
  }
  std::size_t teams = 1;
  std::int64_t least = 0;
  for (const auto [extent] : extents) {
    request.shape.league_extents[request.shape.league_dimensions++] = extent;
    teams = multiply_sizes(teams, static_cast<std::size_t>(extent));
    least = std::min(least, extent);
  }
  // Two negative extents must not make a league.
  request.league_size = least < 0 ? least : static_cast<std::int64_t>(smaller(teams, INT64_MAX));
}

std::int64_t hardware_threads(const LaunchPlan& plan, const DeviceLimits& device) {
  if (!device.is_gpu) return plan.team_size;
  const bool is_padded = plan.shape.items > 0 && plan.team_size <= device.warp_size;
  return is_padded ? std::bit_ceil<unsigned>(plan.team_size)
                   : std::int64_t{plan.team_size} * plan.vector_length;
}

LaunchPlan plan_shape(const TeamRequest& request, const KernelFacts& kernel,
                      const DeviceLimits& device, LaunchShape shape) {
  return ShapePlanner(request, kernel, device).plan(shape);
}

BufferTable buffer_table(const LaunchPlan& plan) {
  return plan.buffers.empty() ? BufferTable{}
                              : plan.buffers.table(arrangement_of(plan), plan.carved_bytes);
}

}  // namespace cohort::detail

cohort::PlannedBuffer cohort::LaunchPlan::buffer(int index) const {
  return buffers.describe(index, team_size, detail::arrangement_of(*this));
}
