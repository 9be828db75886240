// Chooses the Walk of a for over an MD range by timing its launches. That needs no request, since
// the order of a for cannot change a right program's results.
#pragma once

#include <cohort/backends/gpu/kernels/pencils.hpp>
#include <cohort/core/base/function_ref.hpp>
#include <cohort/core/tuning/tuning.hpp>

namespace cohort::detail {

/// If the launch is a trial, it is timed from `choose` until this object is destroyed.
class WalkTrial {
 public:
  WalkTrial() = default;
  WalkTrial(const WalkTrial&) = delete;
  WalkTrial& operator=(const WalkTrial&) = delete;
  ~WalkTrial() {
    if (running_ != nullptr) finish();
  }

  /// `first` gives the walk to begin with. This may wait for the same kernel's last trial.
  Walk choose(const TunedKernel& which, const Axis* axes, int rank, FunctionRef<Walk()> first);

  struct Search;

 private:
  [[gnu::cold]] void finish() noexcept;

  Search* running_ = nullptr;
};

}  // namespace cohort::detail
