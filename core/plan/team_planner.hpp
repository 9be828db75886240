// The one planner: policy + kernel facts + device limits -> LaunchPlan. Every query and every
// launch reads its answer, so they cannot disagree. It needs no device.
#pragma once

#include <cohort/core/base/function_ref.hpp>
#include <cohort/core/plan/inputs.hpp>
#include <cohort/core/plan/launch_plan.hpp>
#include <cohort/core/plan/recommendations.hpp>

#include <initializer_list>
#include <type_traits>

namespace cohort::detail {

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
  PlannedShape shape;
  /// The program gave a work hint, TUNED or a TeamShape, which Kokkos lacks. Only then may the
  /// launch differ from Kokkos's in ways that a kernel can see: packed teams, and level 1 on chip.
  bool may_differ_from_kokkos = false;
  Recommendations recommended;
  ScratchRequest scratch[2];
  /// The functor's team_shmem_size, if it has one.
  FunctionRef<std::size_t(int)> functor_bytes;
  BufferList buffers;

  bool operator==(const TeamRequest&) const = default;
};

/// An integer of any type, which a list in braces would refuse to narrow.
struct LeagueExtent {
  template <class Integer>
    requires std::is_convertible_v<Integer, std::int64_t>
  LeagueExtent(Integer extent) : value(static_cast<std::int64_t>(extent)) {}
  std::int64_t value;
};

/// Throws unless there are one to three extents. The launch refuses a size that cannot run.
void set_league(TeamRequest& request, std::initializer_list<LeagueExtent> extents);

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

/// The hardware threads of a team. A host runs its lanes as a loop, and on a GPU a TeamShape of a
/// warp or less is padded to a power of two.
std::int64_t hardware_threads(const LaunchPlan& plan, const DeviceLimits& device);

// The queries. Each searches over plan_teams, ignores the league, and gives 0 if nothing fits.

/// The most bytes that `which` part of the request at `level` can be set to.
std::size_t most_scratch(TeamRequest request, const KernelFacts& kernel, const DeviceLimits& device,
                         int level, std::size_t ScratchRequest::* which, int resident_teams);
int most_team_size(TeamRequest request, const KernelFacts& kernel, const DeviceLimits& device);
int recommended_team_size(TeamRequest request, const KernelFacts& kernel,
                          const DeviceLimits& device);
/// What is safe for any value without the opt-in, and fits an int.
int portable_scratch(DeviceLimits device, int level);

/// The facts to assume when the functor is not known.
KernelFacts any_kernel(int launch_bound);

/// Returns `level`, or throws unless it is 0 or 1.
int checked_level(int level);

/// Throws the Error that says why `plan` does not fit.
[[noreturn]] void refuse_launch(std::string_view label, const LaunchPlan& plan);

}  // namespace cohort::detail
