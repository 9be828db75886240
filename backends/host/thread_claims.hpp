// Lets each thread of a host kernel own data, and so use it without atomics, until the kernel ends.
#pragma once

#include <cohort/backends/host/arena.hpp>

#include <cstdint>

namespace cohort::detail {

/// A thread's place in the outermost kernel that it runs.
struct Worker {
  /// Neither a launch's ticket nor a new claim.
  static constexpr std::uint64_t no_launch = 1;

  std::uint64_t ticket = no_launch;
  int rank = 0;
  int threads = 0;
  /// The last claims under which this thread got its number, the latest first.
  const std::uint64_t* held[4] = {};
  /// The last claim that another launch held, and that this thread did not wait for.
  const std::uint64_t* refused = nullptr;
  /// Waiting for a claim would have been a deadlock, so the launch must fail.
  bool deadlocked = false;
};

extern constinit thread_local Worker this_worker;

enum class IfClaimed : std::uint8_t { wait, give_up };

/// A number below `count` that no other user of `claim` has until this kernel ends. Every launch
/// counts from 0, so an object that uses the numbers has a claim, at first 0, which one launch
/// holds at a time. The number is -1 without it, and in a kernel of more than `count` threads.
/// The answer holds for all of a kernel, so a compiler may ask once for a whole loop.
[[gnu::const]] int worker_number(std::uint64_t* claim, int count, IfClaimed choice) noexcept;

/// The same with `give_up`, for a caller that asks in every iteration.
[[gnu::always_inline]] inline int cached_thread_rank(std::uint64_t* claim, int count) {
  return this_worker.held[0] == claim ? this_worker.rank
                                      : worker_number(claim, count, IfClaimed::give_up);
}

/// How many words apart `count` words must lie for their threads to share no cache line. Thousands
/// belong to items, not threads, and would take too much memory if spread.
inline unsigned padded_word_stride(std::size_t count) {
  return count <= 4096 ? false_sharing_bytes / sizeof(std::uint64_t) : 1;
}

/// Waits for one of `count` padded flags to be free, takes it and returns its number. Storing 0
/// frees it. In a kernel with at most `count` threads, a thread always gets the flag of its rank,
/// and need not free it before it asks again.
int acquire_host_token(std::uint64_t* flags, unsigned count) noexcept;

}  // namespace cohort::detail
