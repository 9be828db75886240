// What a backend provides for an execution space.
#pragma once

#include <cohort/core/plan.hpp>
#include <cohort/core/spaces.hpp>

namespace cohort::detail {

/// `Backend<Space>` also has these templates, each given a Body (core/body.hpp) and the Targets of
/// its results (core/results.hpp):
///
///     run(label, RangePolicy, body, targets)
///     scan(label, RangePolicy, body, targets)
///     run_teams(label, TeamPolicy, LaunchPlan, body, targets)
///     team_kernel_facts<TeamPolicy, Body>() -> KernelFacts
///
/// Its Member derives from TeamHandle (core/team_handle.hpp).
template <class Space>
concept HasBackend = AnyExecutionSpace<Space> && requires(const Space space, void* pointer) {
  typename Backend<Space>::Member;
  { Backend<Space>::limits(space) } -> std::convertible_to<DeviceLimits>;
  Backend<Space>::copy_bytes(space, pointer, pointer, std::size_t{});
  Backend<Space>::fill_bytes(space, pointer, 0, std::size_t{});
  { space.concurrency() } -> std::same_as<int>;
  space.fence();
};

}  // namespace cohort::detail
