// Chooses the Walk of a host's for over an MD range by timing its launches.
#pragma once

#include <cohort/backends/host/md/tiles.hpp>
#include <cohort/core/base/function_ref.hpp>
#include <cohort/core/md/view_order.hpp>
#include <cohort/core/tuning/tuning.hpp>

namespace cohort::detail {

/// The walk of a reduce, and the first of a for.
inline Walk first_host_walk(int rank, bool is_tiled, const ViewOrder& views) {
  return is_tiled ? given_tiles : views.is_opposed ? strips_along(rank - 1) : Walk{};
}

/// If the launch is a trial, it is timed from `choose` until this object is destroyed.
class HostWalkTrial {
 public:
  HostWalkTrial() = default;
  HostWalkTrial(const HostWalkTrial&) = delete;
  HostWalkTrial& operator=(const HostWalkTrial&) = delete;
  ~HostWalkTrial() {
    if (running_ != nullptr) finish();
  }

  struct Launch {
    const Axis* axes;
    int rank;
    bool is_tiled;
    int threads;
  };

  Walk choose(const TunedKernel& which, const Launch& launch, FunctionRef<ViewOrder()> views);

  struct Search;

 private:
  [[gnu::cold]] void finish() noexcept;

  Search* running_ = nullptr;
};

}  // namespace cohort::detail
