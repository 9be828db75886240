// The process's tuning state: a search for each kernel, and the timing of its trials.
#pragma once

#include <cohort/core/tuning/tuning.hpp>
#include <cohort/core/tuning/tuning_key.hpp>

#include <optional>
#include <vector>

namespace cohort::detail {

/// A launch as the tuner sees it.
struct Tunable {
  const TunedKernel& which;
  const DeviceLimits& device;
  /// The size of the league or range.
  std::uint64_t items;
  /// Everything else that the best shape could depend on.
  Digest request;
  FunctionRef<std::vector<LaunchShape>()> shapes;
};

/// The shape to launch with, or none if the tuner has no room for another kernel. If this launch is
/// a trial, `running` is set to its timing, which Trial::finish ends.
std::optional<LaunchShape> next_shape(const Tunable& launch, Trial::Timing*& running);

}  // namespace cohort::detail
