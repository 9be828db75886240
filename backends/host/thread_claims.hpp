// Lets each thread of a host kernel own data, and so use it without atomics, until the kernel ends.
#pragma once

#include <cohort/backends/host/arena.hpp>

#include <cstdint>

namespace cohort::detail {

/// A thread's place in the outermost kernel that it runs.
struct KernelThread {
  /// Neither a launch's ticket nor a new claim.
  static constexpr std::uint64_t no_launch = 1;

  std::uint64_t ticket = no_launch;
  int rank = 0;
  int threads = 0;
  /// The last claims under which this thread got its rank, the latest first.
  const std::uint64_t* held[4] = {};
  /// The last claim that another launch held, and that this thread did not wait for.
  const std::uint64_t* refused = nullptr;
  /// Waiting for a claim would have been a deadlock, so the launch must fail.
  bool deadlocked = false;
};

extern constinit thread_local KernelThread kernel_thread;

enum class IfClaimed : std::uint8_t { wait, give_up };

/// The calling thread's rank, as an index that no other user of `claim` has until this kernel ends.
/// Every launch counts ranks from 0, so an object that is indexed by them has a claim: a lock word,
/// at first 0, that holds the ticket of one launch at a time. The result is -1 if this launch does
/// not get the claim, or has more than `count` threads. It is the same for all of a kernel, so a
/// compiler may ask once for a whole loop.
[[gnu::const]] int exclusive_thread_rank(std::uint64_t* claim, int count,
                                         IfClaimed choice) noexcept;

/// The same with `give_up`, for a caller that asks in every iteration.
[[gnu::always_inline]] inline int cached_thread_rank(std::uint64_t* claim, int count) {
  return kernel_thread.held[0] == claim ? kernel_thread.rank
                                        : exclusive_thread_rank(claim, count, IfClaimed::give_up);
}

/// Words from one thread's data to the next, so that they share no cache line.
inline constexpr unsigned padded_words = false_sharing_bytes / sizeof(std::uint64_t);

/// The stride of `count` words. Thousands belong to items, not threads, and are too many to pad.
inline unsigned padded_word_stride(std::size_t count) { return count <= 4096 ? padded_words : 1; }

/// Waits for one of `count` padded flags to be free, takes it and returns its number. Storing 0
/// frees it. In a kernel with at most `count` threads, a thread always gets the flag of its rank,
/// and need not free it before it asks again.
int acquire_host_token(std::uint64_t* flags, unsigned count) noexcept;

}  // namespace cohort::detail
