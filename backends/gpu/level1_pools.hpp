// Hands level 1 pools from block to block, in a grid that has more blocks than pools.
#pragma once

#include <cohort/backends/gpu/block.hpp>
#include <cohort/core/atomic.hpp>

namespace cohort::detail {

/// The first blocks to start get a pool each. Later ones take theirs from a ring, into which the
/// last thread of each block puts its own. Every counter is 0 again when the grid ends.
class Level1Pools {
 public:
  static std::size_t counter_bytes(unsigned pools) { return (2 + 2 * pools) * sizeof(unsigned); }

  COHORT_FORCEINLINE Level1Pools(unsigned* counters, unsigned pools, unsigned blocks)
      : counters_(counters), pools_(pools), blocks_(blocks) {}

  /// For all threads of a block, as it starts. Returns the number of its pool.
  COHORT_FORCEINLINE unsigned acquire(const BlockThreads& block) const {
    unsigned pool = 0;
    if (block.is_leader()) {
      pool = cohort::atomic_fetch_add(started(), 1U);
      if (pool >= pools_) pool = take(ring(pool));
    }
    block.broadcast(pool, 0);
    return pool;
  }

  /// For each thread, as it ends. It waits for none of the others, which may be at a barrier that
  /// counts on this thread's exit.
  COHORT_FORCEINLINE void release(unsigned pool, const BlockThreads& block) const {
    int leaving = 1;
    if (vendor::whole_warp_is_here()) {
      vendor::lanes_barrier(~vendor::LaneMask{0});  // The first lane's fence covers all of them.
      if (block.id % vendor::warp_size() != 0) return;
      leaving = vendor::warp_size();
    }
    cohort::memory_fence();  // No late write may reach the pool's next owner.
    const auto left = static_cast<int>(
        cohort::atomic_fetch_add(threads_left(pool), static_cast<unsigned>(leaving)));
    if (left + leaving < block.threads) return;

    cohort::atomic_store(threads_left(pool), 0U);
    const unsigned place = cohort::atomic_fetch_add(ended(), 1U);
    if (place < blocks_ - pools_) put(ring(place), pool);
    if (place == blocks_ - 1) *started() = *ended() = 0;
  }

 private:
  COHORT_FORCEINLINE unsigned* started() const { return counters_; }
  COHORT_FORCEINLINE unsigned* ended() const { return counters_ + 1; }
  /// A pool's number plus one, or 0.
  COHORT_FORCEINLINE unsigned* ring(unsigned place) const { return counters_ + 2 + place % pools_; }
  COHORT_FORCEINLINE unsigned* threads_left(unsigned pool) const {
    return counters_ + 2 + pools_ + pool;
  }

  COHORT_FORCEINLINE static unsigned take(unsigned* cell) {
    unsigned entry = 0;
    for (unsigned tries = 1; (entry = cohort::atomic_exchange(cell, 0U)) == 0; ++tries) {
      vendor::let_others_run(tries);
    }
    cohort::memory_fence();
    return entry - 1;
  }

  COHORT_FORCEINLINE static void put(unsigned* cell, unsigned pool) {
    cohort::memory_fence();
    for (unsigned tries = 1; cohort::atomic_compare_exchange(cell, 0U, pool + 1) != 0; ++tries) {
      vendor::let_others_run(tries);
    }
  }

  unsigned* counters_;
  unsigned pools_;
  unsigned blocks_;
};

}  // namespace cohort::detail
