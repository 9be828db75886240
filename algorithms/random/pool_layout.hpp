// Where a random pool keeps its counters.
#pragma once

#include <cohort/core/macros.hpp>

#include <cstddef>
#include <cstdint>

namespace cohort::detail {

/// OpenMP's number for the calling thread, or 0.
unsigned openmp_thread_number();

/// A pool's counters: first those that threads find by themselves, then the numbered states.
struct PoolLayout {
  /// On a host, the word that says which launch is using the threads' own counters. It lies among
  /// the first thread's, but on a cache line that nobody writes.
  static constexpr unsigned claim = 8;

  /// One less than the number of threads' counters, which is a power of two.
  unsigned thread_mask = 0;
  /// Counters lie this many words apart, so that host threads share no cache line.
  unsigned thread_stride = 1;
  unsigned state_stride = 1;
  std::uint64_t states = 0;

  /// Throws unless there are from 1 to INT_MAX states.
  static PoolLayout of(bool on_gpu, int concurrency, std::uint64_t states);

  /// The word of a numbered state's counter. That of number `states` is the end.
  COHORT_FORCEINLINE std::size_t place_of(std::size_t state) const {
    return (std::size_t{thread_mask} + 1) * thread_stride + state * state_stride;
  }
};

/// A GPU pool has a counter for each thread of a flat kernel up to this size.
inline constexpr unsigned gpu_pool_threads = 1U << 18;

}  // namespace cohort::detail
