// The maxima, each found by asking the planner what launches.
#include <cohort/core/plan/team_planner.hpp>

#include <cohort/core/base/error.hpp>

#include <algorithm>
#include <climits>

namespace cohort::detail {
namespace {

/// The largest value up to `high` that is accepted, or 0.
template <class Accept>
std::size_t largest(std::size_t high, Accept accept) {
  std::size_t low = 0;
  while (low < high) {
    const std::size_t middle = high - (high - low) / 2;
    if (accept(middle)) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

}  // namespace

int checked_level(int level) {
  if (level == 0 || level == 1) return level;
  fail("cohort: there is no scratch level %d. Use 0 for on-chip memory or 1 for device memory.",
       level);
}

KernelFacts any_kernel(int launch_bound) {
  return {.launch_bound = launch_bound, .value_bytes = most_workspace_bytes, .reduces = true};
}

std::size_t most_scratch(TeamRequest request, const KernelFacts& kernel, const DeviceLimits& device,
                         int level, std::size_t ScratchRequest::* which, int resident_teams) {
  std::size_t& asked = request.scratch[checked_level(level)].*which;
  request.league_size = INT_MAX;
  // Narrow teams would count as many resident ones.
  request.work_hint = 0;
  return largest(level == 0 ? device.shared_per_block : device.memory_bytes,
                 [&](std::size_t bytes) {
                   asked = bytes;
                   const LaunchPlan plan = plan_teams(request, kernel, device);
                   return plan.fits() && plan.resident_teams >= resident_teams;
                 });
}

int most_team_size(TeamRequest request, const KernelFacts& kernel, const DeviceLimits& device) {
  request.league_size = INT_MAX;
  if (request.shape.items > 0) {
    const LaunchPlan plan = plan_teams(request, kernel, device);
    return plan.fits() ? plan.team_size : 0;
  }
  request.auto_team_size = false;
  return static_cast<int>(largest(device.threads_per_block, [&](std::size_t team_size) {
    request.team_size = static_cast<std::int64_t>(team_size);
    return plan_teams(request, kernel, device).fits();
  }));
}

int portable_scratch(DeviceLimits device, int level) {
  constexpr std::size_t most_for_an_int = std::size_t{1} << 30;
  device.shared_per_block = device.default_shared_per_block;
  return static_cast<int>(std::min(most_for_an_int, most_scratch({}, any_kernel(0), device, level,
                                                                 &ScratchRequest::per_team, 0)));
}

}  // namespace cohort::detail
