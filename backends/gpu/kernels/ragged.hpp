// Ragged loops on a GPU, where a worker is a warp.
#pragma once

#include <cohort/backends/gpu/kernels/ragged_worker.hpp>
#include <cohort/backends/gpu/kernels/range_loops.hpp>
#include <cohort/core/ragged/ragged_partition.hpp>

#include <cstdint>

namespace cohort::detail {

/// A team's whole warps; in a team of less than a warp, the most lanes that are a power of two.
struct GpuWorkers {
  BlockThreads threads;
  int index;
  int count;
  GpuWorker worker;

  COHORT_FORCEINLINE bool is_active() const { return index < count && worker.rank < worker.count; }

  /// For a team of several workers. Every thread of the team calls it.
  template <class Value, class Visit>
  COHORT_FORCEINLINE void for_each(const Value& mine, const Visit& visit) const {
    threads.for_each_warp(mine, true, [&](int warp, const Value& value) {
      if (warp < count) visit(warp, value);
    });
  }
};

template <class Execution>
COHORT_FORCEINLINE GpuWorkers workers_of(const GpuMember<Execution>& team) {
  const BlockThreads threads = group<Level::all>(team);
  const int width = vendor::warp_size();
  return {
      threads, threads.warp_index(), larger(threads.threads / width, 1),
      GpuWorker::of(smaller(threads.threads, width), threads.id & (width - 1), threads.first_lane)};
}

/// A grid-stride loop of warps over tiles. With
/// `Even`, all rows are one tile, and a warp takes a row for each `2^log_lanes` of its lanes.
template <class TileLoop, bool Even>
struct RaggedLoop : FlatGrid {
  template <class Body>
  using Arguments = typename TileLoop::template Arguments<Body>;

  TileLoop tile_loop;
  const TileStart* tile_starts;
  TileStart whole[2];
  int log_lanes;
  /// The threads that it would take to run everything at once.
  std::uint64_t all_threads;

  template <class Body>
  COHORT_FORCEINLINE void run(const Body& body, typename Body::value_type& value,
                              const LaunchMemory& /*memory*/, Workspace /*workspace*/) const {
    // Only the memory that long arrays take makes a block narrower than a warp.
    const unsigned width =
        Body::is_array ? smaller(block_threads, vendor::warp_size()) : vendor::warp_size();
    const unsigned id = thread();
    const auto lane = static_cast<int>(id & (width - 1));
    COHORT_DEVICE_UNROLL(1)
    for (std::uint64_t thread_id = id; thread_id < all_threads; thread_id += grid_threads) {
      if constexpr (Even) {
        const int rank = static_cast<int>(thread_id) & ((1 << log_lanes) - 1);
        const EvenWorker worker{static_cast<unsigned>(thread_id >> log_lanes),
                                log_lanes,
                                {lane - rank, 1 << log_lanes, rank, true}};
        tile_loop(worker, 0, whole[0], whole[1], body, value);
      } else {
        const auto tile = static_cast<int>(thread_id / width);
        tile_loop(GpuWorker::of(static_cast<int>(width), lane), tile, tile_starts[tile],
                  tile_starts[tile + 1], body, value);
      }
    }
  }
};

}  // namespace cohort::detail
