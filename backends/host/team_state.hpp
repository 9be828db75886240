// The state behind team_sync.hpp, which only the compiled library sees.
#pragma once

#include <cohort/backends/host/arena.hpp>
#include <cohort/backends/host/team_sync.hpp>

#include <atomic>
#include <cstdint>
#include <vector>

namespace cohort::detail {

/// Unwinds a thread that waits for another that has left the team.
struct TeamAbandoned {};

/// A counting barrier, and one word for each thread to show the others a value.
struct alignas(false_sharing_bytes) TeamSync {
  /// The low half counts the threads that have arrived, and the high half those that had returned.
  std::atomic<std::uint64_t> arrived{0};
  /// Whether all the threads at the last barrier had returned from the kernel's body.
  bool all_have_returned = false;
  /// Counts the barriers that all threads have passed.
  std::atomic<unsigned> phase{0};
  /// A thread has left the team for good.
  std::atomic<bool> abandoned{false};
  std::vector<const void*> values;

  /// False if the team has been abandoned.
  bool try_wait(bool has_returned);
};

}  // namespace cohort::detail
