// Chooses which GPU operations to time, and reads their events once the GPU has passed them.
#pragma once

#include <cohort/core/profile/session.hpp>

#include <memory>
#include <optional>

namespace cohort::detail::profile {

/// An operation between two events in a stream.
struct TimedOperation {
  Row* row = nullptr;
  Series* series = nullptr;
  double chance = 1;
  std::size_t bytes = 0;
  Instance instance;
  int device = 0;
  std::shared_ptr<void> begin, end;
  /// Whether to record `before` just ahead of `begin`, to find what an event adds to a time.
  bool calibrates = false;
  std::shared_ptr<void> before;
  /// Whether to ask if the stream is idle before `begin`, and the answer.
  bool asks_if_idle = false;
  bool found_idle = false;
  /// When the host recorded each event.
  double host_begin = 0, host_end = 0;
};

/// Counts an operation of `call`, in the series for `key`. Returns it if it is to be timed.
std::optional<TimedOperation> count_operation(OpenCall& call, std::uint64_t key);

/// Takes back an operation that went into a graph.
void uncount_operation(OpenCall& call, const TimedOperation& operation);

/// Keeps an operation until its time can be read, and reads those that can be. It never waits.
void add_operation(TimedOperation operation, const TeamSizes& teams, const GridSizes& grid);

/// Reads the times that are in. False if the GPU has yet to pass some events.
bool collect_gpu_times();

}  // namespace cohort::detail::profile
