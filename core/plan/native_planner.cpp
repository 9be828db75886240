// A native launch as the planner sees it: a league of unpacked teams, with limits on its extents.
#include <cohort/core/plan/native_planner.hpp>

#include <cohort/core/base/arithmetic.hpp>

#include <algorithm>
#include <climits>

namespace cohort::detail {
namespace {

/// The extents have been checked, so this does not overflow.
std::int64_t volume(const std::int64_t (&extents)[3]) {
  return extents[0] * extents[1] * extents[2];
}

/// Notes in `shape` the first extent that is out of range.
template <class Limit>
bool in_range(NativeShape& shape, const std::int64_t (&extents)[3], int least, const Limit& limit) {
  for (const int axis : {0, 1, 2}) {
    if (extents[axis] >= least && extents[axis] <= limit(axis)) continue;
    shape.refused_axis = axis;
    shape.axis_limit = limit(axis);
    return false;
  }
  return true;
}

bool block_in_range(NativeShape& shape, const DeviceLimits& device) {
  return in_range(shape, shape.block, 1, [&](int axis) { return device.block_extents[axis]; });
}

bool grid_in_range(NativeShape& shape, const DeviceLimits& device) {
  return in_range(shape, shape.grid, 0, [&](int axis) {
    const std::int64_t blocks = device.grid_extents[axis];
    return device.threads_per_axis == 0
               ? blocks
               : std::min(blocks, device.threads_per_axis / shape.block[axis]);
  });
}

/// For AUTO, a block of one thread, which every grid allows.
NativeShape shape_of(const NativeRequest& request) {
  NativeShape shape = request.shape;
  if (request.auto_block) std::ranges::fill(shape.block, 1);
  return shape;
}

TeamRequest teams_for(const NativeRequest& request, std::int64_t blocks, std::int64_t threads) {
  TeamRequest teams;
  // The league only moves AUTO, for which any large one is alike.
  teams.league_size = std::min<std::int64_t>(blocks, INT_MAX);
  teams.team_size = threads;
  teams.auto_team_size = request.auto_block;
  teams.scratch[0].per_team = request.shared_bytes;
  teams.buffers = request.buffers;
  return teams;
}

}  // namespace

LaunchPlan plan_native(const NativeRequest& request, const KernelFacts& kernel,
                       const DeviceLimits& device) {
  LaunchPlan plan;
  NativeShape shape = shape_of(request);
  if (!block_in_range(shape, device)) {
    plan.refusal = Refusal::block_extent;
  } else if (!grid_in_range(shape, device)) {
    plan.refusal = Refusal::grid_extent;
  } else {
    const std::int64_t blocks = volume(shape.grid);
    plan = plan_launch(teams_for(request, blocks, volume(shape.block)), kernel, device);
    if (request.auto_block) shape.block[0] = plan.team_size;
    plan.league_size = blocks;
    plan.blocks = static_cast<int>(std::min<std::int64_t>(blocks, INT_MAX));
    // The hardware decides which blocks run together, so each has a pool of its own.
    plan.level1_total_bytes =
        plan.level1_on_chip
            ? 0
            : multiply_sizes(round_up(plan.pool_bytes[1], native_level1_step), blocks);
    if (plan.fits() && !grid_in_range(shape, device)) plan.refusal = Refusal::grid_extent;
    if (plan.fits() && plan.level1_total_bytes > plan.pool_limit[1]) plan.refusal = Refusal::level1;
  }
  plan.is_native = true;
  plan.native = shape;
  return plan;
}

std::size_t most_shared(const NativeRequest& request, const KernelFacts& kernel,
                        const DeviceLimits& device, int resident_teams) {
  NativeShape shape = shape_of(request);
  if (!block_in_range(shape, device)) return 0;
  return most_scratch(teams_for(request, 0, volume(shape.block)), kernel, device, 0,
                      &ScratchRequest::per_team, resident_teams);
}

int most_block_size(const NativeRequest& request, const KernelFacts& kernel,
                    const DeviceLimits& device) {
  return most_team_size(teams_for(request, 0, 0), kernel, device);
}

}  // namespace cohort::detail
