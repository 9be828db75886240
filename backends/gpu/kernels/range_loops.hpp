// The grid loops of a range. A grid loop deals a policy's iterations out to threads, and has:
//
//     Arguments<Body>                       the arguments that the body gets before its values
//     block(workspace)                      for a reduce, the block's threads; lanes count as one
//     run(body, value, memory, workspace)   runs this thread's share
#pragma once

#include <cohort/backends/gpu/collectives/block.hpp>
#include <cohort/backends/gpu/collectives/strided.hpp>
#include <cohort/backends/gpu/runtime/launch.hpp>
#include <cohort/core/launch/signature.hpp>
#include <cohort/core/plan/grid_planner.hpp>

namespace cohort::detail {

/// A flat block lies along y, where a kernel's own CUDA code finds it under Kokkos.
COHORT_FORCEINLINE unsigned flat_thread() { return vendor::thread_index().y; }

COHORT_FORCEINLINE BlockThreads flat_block(unsigned threads, Workspace workspace) {
  return {static_cast<int>(threads), static_cast<int>(flat_thread()), 1, workspace};
}

/// The base of the grid-stride loops.
struct FlatGrid {
  unsigned block_threads;
  unsigned grid_threads;

  explicit FlatGrid(const GridPlan& grid)
      : block_threads(grid.threads), grid_threads(grid.blocks * grid.threads) {}

  COHORT_FORCEINLINE BlockThreads block(Workspace workspace) const {
    return flat_block(block_threads, workspace);
  }

  COHORT_FORCEINLINE unsigned thread() const {
    return vendor::block_index() * block_threads + flat_thread();
  }
};

/// A for over a range. Each block takes one contiguous run, so that neighbouring iterations run at
/// about the same time and share the cache. A thread's iterations are unrolled `Batch` at a time.
template <class PolicyIndex, unsigned Batch>
struct BlockedLoop {
  template <class Body>
  using Arguments = TypeList<LoopIndex<Body, PolicyIndex>>;

  PolicyIndex begin;
  unsigned block_threads;
  std::uint64_t length;
  std::uint64_t run_length;

  template <class Body>
  COHORT_FORCEINLINE void run(const Body& body, typename Body::value_type& /*value*/,
                              const LaunchMemory& /*memory*/, Workspace /*workspace*/) const {
    using Index = LoopIndex<Body, PolicyIndex>;
    const auto each = static_cast<Length<Index>>(run_length);
    const Length<Index> done = vendor::block_index() * each;
    visit_strided<Batch>(advance(static_cast<Index>(begin), done),
                         smaller(static_cast<Length<Index>>(length) - done, each), flat_thread(),
                         block_threads, [&](Index i) { body(Index{i}); });
  }
};

/// A reduce over a range.
template <class PolicyIndex>
struct GridStrideLoop : FlatGrid {
  template <class Body>
  using Arguments = TypeList<LoopIndex<Body, PolicyIndex>>;

  static constexpr bool is_range = true;

  PolicyIndex begin;
  /// Every thread runs `rounds` iterations, and the first `extra` threads one more.
  unsigned extra;
  std::uint64_t rounds;

  static GridStrideLoop of(PolicyIndex begin, std::uint64_t length, const GridPlan& grid) {
    const FlatGrid flat(grid);
    return {flat, begin, static_cast<unsigned>(length % flat.grid_threads),
            length / flat.grid_threads};
  }

  template <class Body>
  COHORT_FORCEINLINE void run(const Body& body, typename Body::value_type& value,
                              const LaunchMemory& /*memory*/, Workspace /*workspace*/) const {
    using Index = LoopIndex<Body, PolicyIndex>;
    const unsigned id = thread();
    const auto count = static_cast<Length<Index>>(rounds + (id < extra ? 1 : 0));
    if (count == 0) return;
    const auto first = static_cast<Index>(begin);
    if constexpr (checks_sum<Body>) {
      // The check needs a long run of iterations on one thread.
      const int checked = iterations_to_check(rounds * grid_threads + extra);
      check_sum(id == 0 ? checked : 0, value, [&](int k, auto& sum) {
        body.accumulate(sum, step_within(first, static_cast<unsigned>(k)));
      });
      visit_counted(step_within(first, id), count, grid_threads, [&](Index i) {
        if (std::uint64_t{length_of(first, i)} >= static_cast<unsigned>(checked))
          body.accumulate(value, i);
      });
    } else {
      visit_counted(step_within(first, id), count, grid_threads,
                    [&](Index i) { body.accumulate(value, i); });
    }
  }
};

}  // namespace cohort::detail
