// Remembers recent plans, since AUTO's search costs a tenth of a short launch.
#include <cohort/core/plan/team_planner.hpp>

#include <cohort/core/base/per_thread.hpp>

#include <array>

namespace cohort::detail {
namespace {

struct Entry {
  TeamRequest request;
  KernelFacts kernel;
  DeviceLimits device;
  LaunchPlan plan;
};

}  // namespace

LaunchPlan plan_launch(const TeamRequest& request, const KernelFacts& kernel,
                       const DeviceLimits& device) {
  // A functor's own request may change from call to call, and a host plan takes no search.
  if (request.functor_bytes ||
      (!device.is_gpu && request.buffers.empty() && request.work_hint == 0)) {
    return plan_teams(request, kernel, device);
  }
  auto* const kept = per_thread<std::array<Entry, 31>>();
  if (kept == nullptr) return plan_teams(request, kernel, device);
  auto& entries = *kept;
  const std::size_t hash = static_cast<std::size_t>(request.league_size) * 7 + kernel.registers +
                           request.scratch[0].per_team + request.scratch[1].per_team;
  Entry& entry = entries[hash % entries.size()];
  if (entry.request != request || entry.kernel != kernel || entry.device != device) {
    entry = {request, kernel, device, plan_teams(request, kernel, device)};
  }
  return entry.plan;
}

}  // namespace cohort::detail
