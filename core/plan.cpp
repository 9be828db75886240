// Chooses a launch's shape and works out what it takes.
#include <cohort/core/plan.hpp>

#include <cohort/core/arithmetic.hpp>
#include <cohort/core/scratch_space.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <span>

namespace cohort::detail {
namespace {

/// Packed teams and flat loops run in blocks of this many threads, where they fit.
constexpr int usual_block_threads = 256;
/// Up to this width a team costs little even on short rows, so AUTO widens that far readily.
constexpr int cheap_team_threads = 128;
/// A for-kernel's grid is this many times what is resident: enough for the hardware to even out
/// unequal teams, and few enough that short teams share the cost of starting a block.
constexpr int grid_waves = 8;
/// Hardware hands out shared memory and a warp's registers in steps, from four register files.
constexpr std::size_t shared_step = 128;
constexpr std::size_t register_step = 8;
constexpr int register_files = 4;
/// The shares of total memory for one team's level 1, for all teams' together, and for arrays.
constexpr std::size_t level1_team_share = 2;
constexpr std::size_t level1_grid_share = 8;
constexpr std::size_t array_share = 256;

std::size_t workspace_for(const KernelFacts& kernel, const DeviceLimits& device) {
  if (!device.is_gpu || kernel.is_native) return 0;
  // It does not depend on the team size, so that taking all scratch never forces narrow teams.
  return std::clamp(multiply_sizes(kernel.value_bytes, 32), least_workspace_bytes,
                    most_workspace_bytes);
}

int thread_limit(const KernelFacts& kernel, const DeviceLimits& device) {
  int limit = device.threads_per_block;
  if (device.is_gpu && kernel.max_threads > 0) limit = std::min(limit, kernel.max_threads);
  if (device.is_gpu && kernel.launch_bound > 0) limit = std::min(limit, kernel.launch_bound);
  return limit;
}

struct Occupancy {
  int blocks = 0;
  OccupancyLimit limited_by = OccupancyLimit::threads;
};

/// For a block that is known to launch, so at least one is resident.
Occupancy occupancy(int threads, std::size_t shared_bytes, int registers,
                    const DeviceLimits& device) {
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
    limit(device.registers_per_multiprocessor / register_files / per_warp * register_files / warps,
          OccupancyLimit::registers);
  }
  if (const std::size_t taken = shared_bytes + device.reserved_shared_per_block; taken > 0) {
    limit(device.shared_per_multiprocessor / round_up(taken, shared_step), OccupancyLimit::scratch);
  }
  return result;
}

/// How many blocks that each take `bytes` fit in a share of memory; one always runs.
std::uint64_t blocks_within(std::size_t share, std::size_t bytes, const DeviceLimits& device) {
  return bytes == 0 ? INT_MAX : std::max<std::size_t>(1, device.memory_bytes / share / bytes);
}

Arrangement arrangement_of(const LaunchPlan& plan) {
  return plan.buffers.arrange(plan.team_size, plan.carved_bytes[0], plan.pool_limit[0]);
}

class TeamPlanner {
 public:
  TeamPlanner(const TeamRequest& request, const KernelFacts& kernel, const DeviceLimits& device)
      : request_(request), kernel_(kernel), device_(device) {
    base_.league_size = request.league_size;
    base_.team_size =
        request.auto_team_size
            ? 1
            : static_cast<int>(std::clamp<std::int64_t>(request.team_size, INT_MIN, INT_MAX));
    base_.vector_length = request.vector_length;
    base_.thread_limit = thread_limit(kernel, device);
    base_.registers = kernel.registers;
    std::ranges::copy(request.scratch, base_.scratch);
    base_.buffers = request.buffers;
    base_.static_bytes = round_up(kernel.static_bytes, scratch_alignment);
    base_.workspace_bytes = workspace_for(kernel, device);
    const std::size_t taken = base_.static_bytes + base_.workspace_bytes;
    base_.pool_limit[0] = device.shared_per_block - std::min(taken, device.shared_per_block);
    base_.pool_limit[1] = device.memory_bytes / level1_team_share;

    if (request.league_size < 0 || request.league_size > INT_MAX) {
      base_.refusal = Refusal::league_size;
    } else if (base_.team_size < 1) {
      base_.refusal = Refusal::team_size;
    } else if (request.vector_length < 1 || !std::has_single_bit<unsigned>(request.vector_length)) {
      base_.refusal = Refusal::vector_length;
    } else if (device.is_gpu) {
      lanes_ = base_.vector_length = std::min(request.vector_length, device.warp_size);
    }
  }

  LaunchPlan plan() const {
    if (!base_.fits()) return base_;
    LaunchPlan result =
        request_.auto_team_size && device_.is_gpu ? choose() : shape(base_.team_size);
    if (result.fits()) size_grid(result);
    return result;
  }

 private:
  int threads_of(const LaunchPlan& plan) const { return plan.team_size * lanes_; }
  int resident_threads(const LaunchPlan& plan) const {
    return plan.resident_teams * threads_of(plan);
  }

  Refusal too_many_threads() const {
    if (base_.thread_limit == device_.threads_per_block) return Refusal::device_threads;
    return base_.thread_limit == kernel_.launch_bound ? Refusal::launch_bounds : Refusal::registers;
  }

  /// The plan for one team size, but for its grid.
  LaunchPlan shape(int team_size, int teams_per_block = 1) const {
    LaunchPlan plan = base_;
    plan.team_size = team_size;
    plan.teams_per_block = teams_per_block;
    if (std::int64_t{team_size} * lanes_ * teams_per_block > plan.thread_limit) {
      plan.refusal = too_many_threads();
      return plan;
    }
    if (has_warp_teams(plan, device_)) plan.registers = kernel_.warp_team_registers;
    if (request_.functor_bytes) plan.functor_bytes = request_.functor_bytes(team_size);
    for (const int level : {0, 1}) {
      const auto [per_team, per_thread] = plan.scratch[level];
      plan.carved_bytes[level] = add_sizes(per_team, multiply_sizes(per_thread, team_size));
    }
    plan.carved_bytes[0] = add_sizes(plan.carved_bytes[0], plan.functor_bytes);
    std::ranges::copy(plan.carved_bytes, plan.pool_bytes);
    if (!plan.buffers.empty()) {
      const Arrangement arrangement = arrangement_of(plan);
      for (const int level : {0, 1}) {
        plan.pool_bytes[level] = arrangement.pool_bytes(level, plan.carved_bytes[level]);
      }
    }

    if (!place(plan, plan.pool_bytes[0])) {
      plan.refusal = Refusal::level0;
    } else if (multiply_sizes(plan.pool_bytes[1], teams_per_block) > plan.pool_limit[1]) {
      plan.refusal = Refusal::level1;
    } else if (device_.is_gpu && plan.pool_bytes[1] > 0) {
      LaunchPlan on_chip = plan;
      on_chip.level1_on_chip = true;
      if (place(on_chip, round_up(plan.pool_bytes[0], scratch_alignment) + plan.pool_bytes[1]) &&
          on_chip.resident_teams == plan.resident_teams) {
        return on_chip;
      }
    }
    return plan;
  }

  /// Gives each team of the block `team_bytes` on chip, if that fits.
  bool place(LaunchPlan& plan, std::size_t team_bytes) const {
    if (team_bytes > plan.pool_limit[0]) return false;
    plan.dynamic_bytes = plan.workspace_bytes + team_bytes +
                         round_up(team_bytes, scratch_alignment) * (plan.teams_per_block - 1);
    const std::size_t block_bytes = plan.static_bytes + plan.dynamic_bytes;
    if (block_bytes > device_.shared_per_block) return false;
    const auto [blocks, limited_by] =
        occupancy(threads_of(plan) * plan.teams_per_block, block_bytes, plan.registers, device_);
    plan.resident_teams = blocks * plan.teams_per_block;
    plan.limited_by = limited_by;
    return true;
  }

  /// Warp-wide teams, as many to a block as keeps the most of them resident.
  LaunchPlan packed(int team_size) const {
    LaunchPlan best = shape(team_size);
    if (kernel_.is_native) return best;
    // Teams in one block would share its static shared variables.
    if (!device_.pack_teams || request_.one_team_per_block || kernel_.static_bytes > 0) return best;
    for (int teams = 2; teams * device_.warp_size <= usual_block_threads; teams *= 2) {
      const LaunchPlan plan = shape(team_size, teams);
      if (plan.fits() && plan.resident_teams >= best.resident_teams) best = plan;
    }
    return best;
  }

  /// Whether the league, in teams of this shape, gives the device enough to do. Teams wider than
  /// `cheap_team_threads` waste much on short rows, so they only have to keep memory busy.
  bool fills_device(const LaunchPlan& plan, int most_resident_threads) const {
    const std::int64_t threads = plan.league_size * threads_of(plan);
    const std::int64_t room = std::int64_t{most_resident_threads} * device_.multiprocessors;
    return threads_of(plan) < cheap_team_threads ? threads >= 2 * room : 5 * threads >= 2 * room;
  }

  /// AUTO: the narrowest team that fills the device and keeps over half the possible threads
  /// resident, or a wider one if that brings level 1 on chip.
  LaunchPlan choose() const {
    std::array<LaunchPlan, 8> storage;
    std::size_t count = 0;
    int most_resident = 0;
    for (int threads = device_.warp_size; count < storage.size(); threads *= 2) {
      const LaunchPlan plan = count == 0 ? packed(threads / lanes_) : shape(threads / lanes_);
      if (!plan.fits()) break;
      storage[count++] = plan;
      most_resident = std::max(most_resident, resident_threads(plan));
    }
    if (count == 0) return narrower_than_a_warp();

    const LaunchPlan* chosen = nullptr;
    bool filled = false;
    for (const LaunchPlan& plan : std::span(storage).first(count)) {
      const bool all_resident =
          plan.league_size <= std::int64_t{plan.resident_teams} * device_.multiprocessors;
      const bool gains_chip = chosen != nullptr && plan.level1_on_chip && !chosen->level1_on_chip;
      // Exactly half will do for a wider team that gains the chip, and any share for a small
      // league.
      if (2 * resident_threads(plan) + (gains_chip ? 1 : 0) <= most_resident && !all_resident)
        continue;
      if (!filled || gains_chip) chosen = &plan;
      filled = filled || fills_device(plan, most_resident);
    }
    return chosen != nullptr ? *chosen : storage[0];
  }

  LaunchPlan narrower_than_a_warp() const {
    for (int team_size = device_.warp_size / lanes_ - 1; team_size > 1; --team_size) {
      if (const LaunchPlan plan = shape(team_size); plan.fits()) return plan;
    }
    return shape(1);
  }

  void size_grid(LaunchPlan& plan) const {
    const std::size_t level1_block_bytes =
        plan.level1_on_chip ? 0 : round_up(plan.pool_bytes[1], shared_step) * plan.teams_per_block;
    // Partial results and level 1 slices belong to blocks, so those kernels get a resident grid.
    const bool resident = kernel_.reduces || level1_block_bytes > 0 || !device_.is_gpu;
    const std::uint64_t at_once =
        std::uint64_t{1} * plan.resident_teams / plan.teams_per_block * device_.multiprocessors;
    const std::size_t array_block_bytes =
        device_.is_gpu ? multiply_sizes(kernel_.array_bytes,
                                        std::size_t{1} * threads_of(plan) * plan.teams_per_block)
                       : 0;
    // An empty reduce still has its identity to write.
    const auto teams = std::max<std::uint64_t>(plan.league_size, kernel_.reduces ? 1 : 0);
    plan.blocks = static_cast<int>(
        std::min({divide_up(teams, plan.teams_per_block), resident ? at_once : at_once * grid_waves,
                  blocks_within(level1_grid_share, level1_block_bytes, device_),
                  blocks_within(array_share, array_block_bytes, device_)}));
    plan.level1_total_bytes = plan.league_size > 0 ? level1_block_bytes * plan.blocks : 0;
  }

  const TeamRequest& request_;
  const KernelFacts& kernel_;
  const DeviceLimits& device_;
  LaunchPlan base_;
  /// The hardware threads behind one team thread. A host runs its lanes as a loop.
  int lanes_ = 1;
};

}  // namespace

LaunchPlan plan_teams(const TeamRequest& request, const KernelFacts& kernel,
                      const DeviceLimits& device) {
  return TeamPlanner(request, kernel, device).plan();
}

BufferTable buffer_table(const LaunchPlan& plan) {
  return plan.buffers.empty() ? BufferTable{}
                              : plan.buffers.table(arrangement_of(plan), plan.carved_bytes);
}

GridPlan plan_grid(std::uint64_t items, const KernelFacts& kernel, const DeviceLimits& device) {
  GridPlan plan;
  // A short loop reaches more multiprocessors in smaller blocks.
  const bool is_short = items < std::uint64_t{usual_block_threads} * device.multiprocessors;
  const int wanted = is_short && !kernel.reduces ? cheap_team_threads : usual_block_threads;
  plan.threads = static_cast<int>(std::min<std::uint64_t>(
      std::bit_floor<unsigned>(std::min(wanted, thread_limit(kernel, device))),
      std::bit_floor(blocks_within(array_share, kernel.array_bytes, device))));
  // Runtimes count a grid's threads in 32 bits.
  std::uint64_t most_blocks = INT_MAX / plan.threads;
  if (kernel.reduces) {
    plan.workspace_bytes = workspace_for(kernel, device);
    const std::uint64_t resident =
        occupancy(plan.threads, kernel.static_bytes + plan.workspace_bytes, kernel.registers,
                  device)
            .blocks;
    most_blocks = std::min(
        resident * device.multiprocessors,
        blocks_within(array_share, multiply_sizes(kernel.array_bytes, plan.threads), device));
  }
  plan.blocks = static_cast<int>(std::clamp<std::uint64_t>(divide_up(items, plan.threads),
                                                           kernel.reduces ? 1 : 0, most_blocks));
  return plan;
}

int recommended_team_size(TeamRequest request, const KernelFacts& kernel,
                          const DeviceLimits& device) {
  // The answer comes back as an explicit size for an unknown league, so plan for a middling one.
  request.league_size =
      divide_up(device.threads_per_multiprocessor * device.multiprocessors, 2 * cheap_team_threads);
  request.auto_team_size = true;
  request.one_team_per_block = true;
  const LaunchPlan plan = plan_teams(request, kernel, device);
  return plan.fits() ? plan.team_size : 0;
}

}  // namespace cohort::detail

cohort::PlannedBuffer cohort::LaunchPlan::buffer(int index) const {
  return buffers.describe(index, team_size, detail::arrangement_of(*this));
}
