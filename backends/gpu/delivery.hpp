// How a grid finds its last block, and how that hands over the results.
#pragma once

#include <cohort/backends/gpu/block.hpp>
#include <cohort/backends/gpu/launch.hpp>
#include <cohort/core/atomic.hpp>

namespace cohort::detail {

/// What a kernel needs, beside its work, to deliver its results.
template <class Body>
struct Delivery {
  typename Body::reducer_type reducer;
  TargetsOf<Body> targets;
  unsigned blocks;
  unsigned half_workspace_bytes;
  bool arrays_on_chip;
  LaunchMemory memory{};

  /// Whether this block is the last to finish, and so sees all that the others wrote. The caller
  /// has passed a barrier since the block's writes, and its leader made any after that.
  COHORT_FORCEINLINE bool is_last(const BlockThreads& block) const {
    if (blocks == 1) return true;
    int last = 0;
    if (block.is_leader()) {
      // A polling host reads the kernel's other writes as soon as it sees the result.
      memory.done != nullptr ? vendor::system_fence() : cohort::store_fence<Body>();
      last = cohort::atomic_fetch_add(memory.ticket, 1U) == blocks - 1 ? 1 : 0;
      if (last != 0) {
        cohort::load_fence<Body>();
        *memory.ticket = 0;
      }
    }
    block.broadcast(last, 0);
    return last != 0;
  }

  /// For one thread of the grid.
  COHORT_FORCEINLINE void deliver(const Body& body, typename Body::value_type& total) const {
    store_results(body, total, targets);
    signal_done();
  }

  COHORT_FORCEINLINE void signal_done() const {
    if (memory.done == nullptr) return;
    vendor::system_fence();
    *static_cast<volatile unsigned*>(memory.done) = 1;
  }
};

}  // namespace cohort::detail
