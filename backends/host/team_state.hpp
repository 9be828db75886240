// The state behind team_sync.hpp, which only the compiled library sees.
#pragma once

#include <cohort/backends/host/arena.hpp>
#include <cohort/backends/host/team_sync.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cohort::detail {

/// Unwinds a thread that waits for a team mate who will never come.
struct TeamAbandoned {};

class alignas(false_sharing_bytes) TeamSync {
 public:
  void set_size(int threads) { values_.resize(static_cast<std::size_t>(threads)); }

  /// False if a thread has left the team for good.
  bool try_wait(bool has_returned);
  /// Whether all the threads at the last barrier had returned from the team.
  bool all_have_returned() const { return all_have_returned_; }

  const void* const* post(int rank, const void* value) {
    values_[static_cast<std::size_t>(rank)] = value;
    return values_.data();
  }

  /// Says that a thread has left for good.
  void abandon() { abandoned_.store(true, std::memory_order_release); }

 private:
  /// The low half counts the threads that have arrived, and the high half those that had returned.
  std::atomic<std::uint64_t> arrived_{0};
  bool all_have_returned_ = false;
  std::atomic<unsigned> round_{0};
  std::atomic<bool> abandoned_{false};
  std::vector<const void*> values_;
};

}  // namespace cohort::detail
