// The profiler's state, which its own sources share.
#pragma once

#include <cohort/core/profile/records.hpp>
#include <cohort/core/profile/trace.hpp>
#include <cohort/core/timer.hpp>

#include <memory>
#include <mutex>

namespace cohort::detail::profile {

struct Session {
  bool is_tracing() const { return trace && trace->is_open(); }

  /// All times count from its start.
  Stopwatch clock;
  /// Guards the rest. No code of the program's runs while it is held.
  std::mutex mutex;
  Records records;
  std::unique_ptr<Trace> trace;
};

Session& session();

/// A call that has begun on this thread, and not ended.
struct OpenCall {
  Row* row = nullptr;
  Instance instance;
  /// How many calls its time on the host stands for. With 0, the clock is not read.
  int weight = 1;
  /// Its place in the thread's cache of rows.
  std::uint8_t slot = 0;
  bool is_counted = false;
  double begin = 0;
  /// The time of the calls within it.
  double inner_seconds = 0;
  /// The calls now open within it that count as parts of it.
  int open_parts = 0;
  std::size_t bytes = 0;
  /// It has given the GPU work, so a copy's next wait is for the copy itself.
  bool has_enqueued = false;
  /// Its work went into a graph, and did not run.
  bool was_captured = false;
  TeamSizes teams;
};

/// Threads are numbered as they first ask. Number 0 called initialize.
std::uint32_t thread_number();

/// A number from 0 up to 1, from a sequence of this thread's own.
double random_fraction();

/// Null if there is none.
OpenCall* innermost_call();

}  // namespace cohort::detail::profile
