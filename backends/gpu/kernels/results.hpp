// How a grid finds its last block, and how that block writes the results.
#pragma once

#include <cohort/backends/gpu/collectives/block.hpp>
#include <cohort/backends/gpu/runtime/launch.hpp>
#include <cohort/core/atomics/atomic.hpp>

namespace cohort::detail {

/// What a kernel needs, beside its loop, to finish a reduce or a scan.
template <class Body>
struct GridResults {
  typename Body::reducer_type reducer;
  TargetsOf<Body> targets;
  unsigned blocks;
  unsigned half_workspace_bytes;
  bool arrays_on_chip;
  LaunchMemory memory{};

  /// At offset 0 is the count of finished blocks, and at offset 8 a scan's count of tiles.
  static constexpr std::size_t counter_bytes = 16;

  /// What a kernel may ask for after those. It must leave them 0 too.
  COHORT_FORCEINLINE std::uint64_t* zeroed_words() const {
    return reinterpret_cast<std::uint64_t*>(memory.counters + counter_bytes / sizeof(unsigned));
  }

  template <class Plan>
  static GridResults of(const Body& body, const TargetsOf<Body>& targets, const Plan& plan) {
    return {body.reducer, targets, static_cast<unsigned>(plan.blocks),
            static_cast<unsigned>(plan.workspace_bytes / 2), plan.array_bytes > 0};
  }

  /// For one thread of each block. Returns how many blocks have called it before.
  COHORT_FORCEINLINE unsigned arrive() const {
    return vendor::count_arrival(memory.counters, blocks - 1);
  }

  /// Whether this block is the last to finish, and so sees all that the others wrote. The caller
  /// has passed a barrier since the block's writes, and its leader made any after that.
  COHORT_FORCEINLINE bool is_last(const BlockThreads& block) const {
    if (blocks == 1) return true;
    int last = 0;
    if (block.is_leader()) {
      // A polling host reads the kernel's other writes as soon as it sees the result.
      memory.done != nullptr ? vendor::system_fence() : cohort::store_fence<Body>();
      last = arrive() == blocks - 1 ? 1 : 0;
      if (last != 0) cohort::load_fence<Body>();
    }
    block.broadcast(last, 0);
    return last != 0;
  }

  /// For one thread of the grid.
  COHORT_FORCEINLINE void write(const Body& body, typename Body::value_type& total) const {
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
