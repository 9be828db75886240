// The search for the fastest Walk of one MD kernel. It sees only times, and so needs no device.
#pragma once

#include <cohort/backends/gpu/kernels/pencils.hpp>

#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

namespace cohort::detail {

/// A walk against the data can take forty times as long as the best. So the search tries only the
/// neighbours of the best walk so far, and moves while one of those is faster.
class WalkSearch {
 public:
  static constexpr int most_trials = 24;

  WalkSearch(Walk first, int rank);

  /// The walk to time next; none once the search has ended.
  std::optional<Walk> next() const;
  /// `walk` came from `next`.
  void record(Walk walk, double seconds);
  Walk best() const { return entries_[best_].walk; }

 private:
  struct Entry {
    Walk walk;
    /// The least of its times, since a disturbance only ever adds.
    double seconds = std::numeric_limits<double>::infinity();
    int trials = 0;
  };

  bool beats_best(const Entry& entry) const;
  void add_neighbours();

  int rank_;
  std::vector<Entry> entries_;
  std::size_t best_ = 0;
  int trials_ = 0;
};

}  // namespace cohort::detail
