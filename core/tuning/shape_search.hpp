// The search for one kernel's fastest shape. It sees only times, and so needs no device.
#pragma once

#include <cohort/core/plan/grid_planner.hpp>
#include <cohort/core/plan/team_planner.hpp>

#include <cstddef>
#include <optional>
#include <vector>

namespace cohort::detail {

/// The shapes worth trying, `usual`'s own first.
std::vector<LaunchShape> shapes_to_try(const LaunchPlan& usual, const TeamRequest& request,
                                       const KernelFacts& kernel, const DeviceLimits& device);
std::vector<LaunchShape> shapes_to_try(const GridPlan& usual, const KernelFacts& kernel,
                                       const DeviceLimits& device);

/// Tries each shape a few times. A trial's time may arrive after later trials have begun.
class ShapeSearch {
 public:
  static constexpr std::size_t most_trials = 48;

  /// The first shape is kept unless another is clearly faster.
  explicit ShapeSearch(std::vector<LaunchShape> shapes);

  /// The shape for the next launch to try; none once all trials have begun.
  std::optional<LaunchShape> begin_trial();
  /// `cost` is the time for each item, or infinite for a launch that failed.
  void end_trial(LaunchShape shape, double cost);

  LaunchShape best() const;

 private:
  std::vector<LaunchShape> shapes_;
  /// The least of each shape's times, since a disturbance only ever adds.
  std::vector<std::optional<double>> costs_;
  std::size_t begun_ = 0;
  std::size_t trials_;
};

}  // namespace cohort::detail
