// AUTO: chooses a team launch's shape from the league, the work hint and what each shape takes.
#include <cohort/core/plan/team_planner.hpp>

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/plan/occupancy.hpp>

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <vector>

namespace cohort::detail {
namespace {

// Each threshold names a benchmark case (perf_tests/) that it decides on an H100: time that case
// before you move it. A "fill" is the league's threads over the most that can be resident.

/// A thread with this many iterations keeps several loads in flight, and repays a collective.
/// With a hint, row_dot 1048576x24 gets teams of 8.
constexpr int least_iterations = 3;
/// With this many for each thread and fewer waves than this, the device would idle while the last
/// teams end. With a hint, row_dot 8192x5000 is widened.
constexpr int long_tail_iterations = 32;
constexpr double long_tail_waves = 4;
/// Teams of a warp for each scheduler or more waste much on short rows, so they only have to keep
/// memory busy. dot_each_row 520x100000 gets teams of 256.
constexpr double least_fill_of_wide_teams = 0.4;
/// A reduce runs in one wave, and each block more is a value more to join. With a hint,
/// league_reduce 4096x200 keeps packed warps.
constexpr double least_fill_of_packed_reduce = 1.0 / 3;
/// Rows that fit this much scratch end too soon for the last wave to matter, so this share of the
/// device's threads will do. batched_product 2048x12 keeps warps.
constexpr std::size_t short_row_bytes = 8192;
constexpr double least_fill_of_short_rows = 0.2;
/// Other narrow teams must fill their waves this well, unless they fill the device twice over.
/// Under TUNED, row_dot 8192x5000 starts with warps.
constexpr double least_wave_efficiency = 0.8;
constexpr double ample_fill = 2;
/// The resident threads of a shape over those of the best one. Where scratch limits narrow teams,
/// more threads in each come almost free, as in flux_sweep. Elsewhere half will do, which lets
/// scale_rows_level1 bring its rows on chip.
constexpr double least_occupancy_if_scratch_limited = 0.85;
constexpr double least_occupancy = 0.5;

/// On a host: what a team's barriers cost, in iterations, and how much sooner wider teams must end.
/// With a hint, dot_each_row's 65 rows keep teams of one on 16 threads.
constexpr std::int64_t host_barrier_iterations = 4096;
constexpr double host_time_to_beat = 0.9;

int power_of_two_in(std::int64_t wanted, int most) {
  return static_cast<int>(std::bit_floor<std::uint64_t>(std::clamp<std::int64_t>(wanted, 1, most)));
}

class ShapeChooser {
 public:
  ShapeChooser(const TeamRequest& request, const KernelFacts& kernel, const DeviceLimits& device)
      : request_(request), kernel_(kernel), device_(device) {}

  LaunchPlan plan() const {
    const int threads =
        request_.auto_team_size
            ? 1
            : static_cast<int>(std::clamp<std::int64_t>(request_.team_size, INT_MIN, INT_MAX));
    LaunchPlan least = shape(threads, request_.auto_vector_length ? 1 : request_.vector_length);
    if (!device_.is_gpu) {
      const bool may_widen = least.fits() && request_.auto_team_size && team_hint() > 0;
      return may_widen ? host_team(least) : least;
    }
    if (least.fits() && request_.auto_vector_length) least = with_lanes(least);
    return least.fits() && request_.auto_team_size ? gpu_team(least) : least;
  }

 private:
  LaunchPlan shape(int threads, int lanes) const {
    return plan_shape(request_, kernel_, device_, {threads, lanes});
  }

  /// The hint describes the vector loops, if their length was left to the library too.
  std::int64_t team_hint() const { return request_.auto_vector_length ? 0 : request_.work_hint; }

  static int threads_of(const LaunchPlan& plan) { return plan.team_size * plan.vector_length; }
  static int resident_threads(const LaunchPlan& plan) {
    return plan.resident_teams * threads_of(plan);
  }

  bool is_wide(const LaunchPlan& plan) const {
    return threads_of(plan) >= schedulers * device_.warp_size;
  }

  /// The team size with which the last team ends soonest.
  LaunchPlan host_team(LaunchPlan best) const {
    const auto duration = [&](int size) {
      const std::int64_t rounds = divide_up(best.league_size, device_.threads_per_block / size);
      const std::int64_t each = request_.work_hint / size + (size > 1) * host_barrier_iterations;
      return static_cast<double>(rounds) * static_cast<double>(each);
    };
    for (int size = 2; size <= device_.threads_per_block; ++size) {
      if (duration(size) >= host_time_to_beat * duration(best.team_size)) continue;
      if (const LaunchPlan plan = shape(size, best.vector_length); plan.fits()) best = plan;
    }
    return best;
  }

  /// Lanes for the hinted loop, or else enough to use whole memory sectors. Then more, while the
  /// threads leave a warp or the device partly idle.
  LaunchPlan with_lanes(LaunchPlan best) const {
    const std::int64_t hint = request_.work_hint;
    const int warp = device_.warp_size;
    const int wanted = hint > 0 ? power_of_two_in(hint / least_iterations, warp) : warp / 4;
    const int most = hint > 0 ? power_of_two_in(2 * hint - 1, warp) : warp;
    while (best.vector_length < most) {
      const bool has_idle_threads =
          !request_.auto_team_size && (threads_of(best) < warp || waves(best) < least_occupancy);
      if (best.vector_length >= wanted && !has_idle_threads) break;
      const LaunchPlan wider = shape(best.team_size, 2 * best.vector_length);
      if (!wider.fits()) break;
      best = wider;
    }
    return best;
  }

  /// How many times over the league fills the device.
  double waves(const LaunchPlan& plan) const {
    return static_cast<double>(plan.league_size) / plan.resident_teams / device_.multiprocessors;
  }

  /// Whether the league, in teams of this shape, gives the device enough to do.
  bool fills_device(const LaunchPlan& plan, int most_resident_threads) const {
    const double fill = waves(plan) * resident_threads(plan) / most_resident_threads;
    if (is_wide(plan)) return fill >= least_fill_of_wide_teams;
    const std::size_t scratch = plan.pool_bytes[0] + plan.pool_bytes[1];
    const double device_fill =
        waves(plan) * resident_threads(plan) / device_.threads_per_multiprocessor;
    return (kernel_.reduces && plan.teams_per_block > 1 && fill >= least_fill_of_packed_reduce) ||
           (scratch > 0 && scratch <= short_row_bytes && device_fill >= least_fill_of_short_rows) ||
           fill >= ample_fill || fill / std::ceil(fill) >= least_wave_efficiency;
  }

  /// The teams to choose among, narrowest first. Only a hint allows less than a warp.
  std::vector<LaunchPlan> gpu_candidates(int lanes, std::int64_t hint) const {
    const int warp_team = device_.warp_size / lanes;
    const int narrowest =
        hint > 0 ? power_of_two_in(hint / least_iterations, warp_team) : warp_team;
    const int widest = std::max(narrowest, power_of_two_in(2 * hint - 1, INT_MAX));
    std::vector<LaunchPlan> plans;
    for (int size = narrowest; hint == 0 || size <= widest || plans.empty(); size *= 2) {
      const LaunchPlan plan = shape(size, lanes);
      if (!plan.fits()) break;
      if (size >= warp_team || plan.teams_per_block > 1) plans.push_back(plan);
    }
    return plans;
  }

  /// Never so for a league that is resident all at once.
  bool leaves_threads_idle(const LaunchPlan& plan, int most_resident, bool moves_on_chip) const {
    if (waves(plan) <= 1) return false;
    const double share = static_cast<double>(resident_threads(plan)) / most_resident;
    if (moves_on_chip) return share < least_occupancy;
    return !is_wide(plan) && plan.limited_by == OccupancyLimit::scratch
               ? share < least_occupancy_if_scratch_limited
               : share <= least_occupancy;
  }

  /// The narrowest team that fills the device and keeps enough threads resident, or a wider one if
  /// that brings level 1 on chip or leaves as many teams resident.
  LaunchPlan gpu_team(const LaunchPlan& least) const {
    const int lanes = least.vector_length;
    const std::int64_t hint = team_hint();
    const std::vector<LaunchPlan> plans = gpu_candidates(lanes, hint);
    if (plans.empty()) return narrower_than_a_warp(least);
    const int most_resident = resident_threads(std::ranges::max(plans, {}, resident_threads));

    // With several lanes to a thread, a warp has too few threads to share the loads that their
    // rows have in common.
    const bool must_be_wide = lanes > 1 && hint == 0;

    const LaunchPlan* chosen = nullptr;
    bool filled = false;
    for (const LaunchPlan& plan : plans) {
      const bool moves_on_chip =
          chosen != nullptr && plan.level1_on_chip && !chosen->level1_on_chip;
      if (leaves_threads_idle(plan, most_resident, moves_on_chip)) continue;
      const bool costs_no_team = chosen != nullptr &&
                                 chosen->limited_by == OccupancyLimit::scratch &&
                                 plan.resident_teams == chosen->resident_teams;
      if (!filled || moves_on_chip || costs_no_team) chosen = &plan;
      const bool has_long_tail =
          hint >= long_tail_iterations * plan.team_size && waves(plan) < long_tail_waves;
      filled = filled || ((is_wide(plan) || !must_be_wide) && fills_device(plan, most_resident) &&
                          !has_long_tail);
    }
    return chosen != nullptr ? *chosen : plans[0];
  }

  LaunchPlan narrower_than_a_warp(const LaunchPlan& least) const {
    for (int size = device_.warp_size / least.vector_length - 1; size > 1; --size) {
      if (const LaunchPlan plan = shape(size, least.vector_length); plan.fits()) return plan;
    }
    return least;
  }

  const TeamRequest& request_;
  const KernelFacts& kernel_;
  const DeviceLimits& device_;
};

}  // namespace

LaunchPlan plan_teams(const TeamRequest& request, const KernelFacts& kernel,
                      const DeviceLimits& device) {
  const Recommendations given = request.recommended;
  if (!request.auto_team_size || given.smallest == 0) {
    return ShapeChooser(request, kernel, device).plan();
  }
  // As in Kokkos, AUTO is then the recommended size. Scratch that was added after the question may
  // have changed that, and must not make the team wider than the program was told.
  const int size = recommended_team_size(request, kernel, device);
  const bool was_given = std::has_single_bit<unsigned>(size) && (given.powers_of_two & size) != 0;
  TeamRequest fixed = request;
  fixed.auto_team_size = false;
  fixed.team_size = was_given ? size : std::clamp(size, 1, given.smallest);
  return ShapeChooser(fixed, kernel, device).plan();
}

int recommended_team_size(TeamRequest request, const KernelFacts& kernel,
                          const DeviceLimits& device) {
  if (request.shape.items > 0) return most_team_size(request, kernel, device);
  // The answer comes back as an explicit size for an unknown league, so plan for a middling one.
  request.league_size = divide_up(device.threads_per_multiprocessor * device.multiprocessors,
                                  device.is_gpu ? 2 * schedulers * device.warp_size : 1);
  request.auto_team_size = true;
  request.one_team_per_block = true;
  const LaunchPlan plan = ShapeChooser(request, kernel, device).plan();
  return plan.fits() ? plan.team_size : 0;
}

}  // namespace cohort::detail
