// The search for the fastest Walk of one MD kernel. It sees only times, and so needs no device.
#pragma once

#include <cohort/core/md/md_loop.hpp>
#include <cohort/core/md/walk.hpp>
#include <cohort/core/tuning/tuning.hpp>

#include <cstddef>
#include <limits>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

namespace cohort::detail {

/// A walk against the data can take forty times as long as the best. So the search tries only the
/// neighbours of the best walk so far, and moves while one of those is faster.
class WalkSearch {
 public:
  static constexpr int most_trials = 24;
  using Neighbours = std::vector<Walk> (*)(Walk best, int rank);

  /// A walk must save more than the share `noise` of the best one's time.
  WalkSearch(Walk first, int rank, Neighbours neighbours, double noise = 0.03);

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
  Neighbours neighbours_;
  double noise_;
  std::vector<Entry> entries_;
  std::size_t best_ = 0;
  int trials_ = 0;
};

/// The same for launches of one kernel, label and class of extents.
std::uint64_t walk_key(const TunedKernel& which, const Axis* axes, int rank);

/// What a backend knows of each kernel, by its walk_key.
template <class Search>
struct WalkSearches {
  std::mutex mutex;
  std::unordered_map<std::uint64_t, Search> by_kernel;

  /// Never destroyed, since static objects may launch.
  static WalkSearches& get() {
    static WalkSearches& kept = *new WalkSearches;
    return kept;
  }

  /// Bounds the memory of a program that makes up a label for each launch.
  bool has_room() const { return by_kernel.size() < 10'000; }
};

}  // namespace cohort::detail
