// Lends level 1 pools to blocks, in a grid that has more blocks than pools.
#pragma once

#include <cohort/backends/gpu/collectives/block.hpp>
#include <cohort/core/atomics/atomic.hpp>

namespace cohort::detail {

/// Each pool has a count of the threads that use it, which is 0 again when the grid ends.
struct Level1Pools {
  unsigned* users;
  unsigned count;

  /// For all threads of a block, as it starts. Returns the number of its pool.
  COHORT_FORCEINLINE unsigned acquire(const BlockThreads& block) const {
    unsigned pool = vendor::block_index() % count;
    if (block.is_leader()) {
      const auto threads = static_cast<unsigned>(block.threads);
      COHORT_DEVICE_UNROLL(1)
      while (cohort::atomic_compare_exchange(users + pool, 0U, threads) != 0) {
        pool = pool + 1 < count ? pool + 1 : 0;
      }
    }
    // Even for one warp. Unless a block's barrier follows an atomic, ptxas takes the warp to have
    // diverged for good, and slows the whole kernel: also where no pool is ever borrowed.
    block.send_between_warps(pool, 0);
    return pool;
  }

  /// For each thread, as it ends. It waits for none of the others, which may be at a barrier that
  /// counts on this thread's exit.
  COHORT_FORCEINLINE void release(unsigned pool, const BlockThreads& block) const {
    unsigned leaving = 1;
    if (vendor::warp_is_converged()) {
      vendor::lanes_barrier(~vendor::LaneMask{0});  // The first lane releases the writes of all.
      if ((block.id & (vendor::warp_size() - 1)) != 0) return;
      leaving = vendor::warp_size();
    }
    vendor::release_add(users + pool, 0 - leaving);  // No late write may reach the next owner.
  }
};

}  // namespace cohort::detail
