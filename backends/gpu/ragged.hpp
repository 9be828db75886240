// Ragged loops on a GPU, where a worker is a warp.
#pragma once

#include <cohort/backends/gpu/backend.hpp>
#include <cohort/backends/gpu/ragged_worker.hpp>
#include <cohort/core/ragged_partition.hpp>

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

/// The Work (backends/gpu/work.hpp) in which warps take tiles in turn. With `Even`, all rows are
/// one tile, and a warp takes a row for each `2^log_lanes` of its lanes.
template <class Walk, bool Even>
struct RaggedWork : FlatGrid {
  template <class Body>
  using Where = typename Walk::template Where<Body>;

  Walk walk;
  const Cut* cuts;
  Cut whole[2];
  int log_lanes;
  /// The threads that it would take to run everything at once.
  std::uint64_t seats;

  template <class Body>
  COHORT_FORCEINLINE void run(const Body& body, typename Body::value_type& value,
                              const LaunchMemory& /*memory*/, Workspace /*workspace*/) const {
    // Only the memory that long arrays take makes a block narrower than a warp.
    const unsigned width =
        Body::is_array ? smaller(block_threads, vendor::warp_size()) : vendor::warp_size();
    const unsigned id = thread();
    const auto lane = static_cast<int>(id & (width - 1));
    COHORT_DEVICE_UNROLL(1)
    for (std::uint64_t seat = id; seat < seats; seat += grid_threads) {
      if constexpr (Even) {
        const int rank = static_cast<int>(seat) & ((1 << log_lanes) - 1);
        const EvenWorker worker{static_cast<unsigned>(seat >> log_lanes),
                                log_lanes,
                                {lane - rank, 1 << log_lanes, rank, true}};
        walk(worker, 0, whole[0], whole[1], body, value);
      } else {
        const auto tile = static_cast<int>(seat / width);
        walk(GpuWorker::of(static_cast<int>(width), lane), tile, cuts[tile], cuts[tile + 1], body,
             value);
      }
    }
  }
};

template <class Space>
  requires(runs_on_gpu<Space>)
struct RaggedBackend<Space> {
  /// A few tiles to each resident warp, so that the hardware evens out what they cost; or none.
  static std::uint64_t tile_units(const Space& space, const RowSurvey& survey, int rows) {
    const std::uint64_t width = gpu_limits().warp_size;
    constexpr std::uint64_t waves = 4;
    constexpr std::uint64_t least_turns = 4;
    const bool even = survey.items <= UINT32_MAX &&
                      survey.longest <= smaller(2 * (survey.items / rows) + 16, least_split_length);
    return even ? 0
                : larger(divide_up(survey.items + rows, waves * (space.concurrency() / width)),
                         least_turns * width);
  }

  template <class Policy, class Body, class Walk>
  static void run(std::string_view label, const Policy& policy, const Body& body,
                  const TargetsOf<Body>& targets, const Walk& walk) {
    constexpr unsigned bound = Policy::launch_bounds::maxTperB;
    static_assert(bound == 0 || bound >= vendor::widest_warp,
                  "cohort: a ragged loop needs LaunchBounds of at least a warp");
    const auto& partition = partition_of(policy);
    const std::uint64_t width = gpu_limits().warp_size;
    const auto launch = [&]<bool Even>(std::bool_constant<Even> /*even*/, int log_lanes,
                                       std::uint64_t seats) {
      GpuBackend<Space>::run_items(label, policy, seats, body, targets, [&](const GridPlan& grid) {
        return RaggedWork<Walk, Even>{FlatGrid(grid),   walk,
                                      partition.cuts(), {partition.start(), partition.finish()},
                                      log_lanes,        seats};
      });
    };
    if (partition.tiles > 0) return launch(std::false_type{}, 0, partition.tiles * width);

    // Several items to a lane keep loads in flight. But a row needs 8 lanes to use whole memory
    // sectors, and a small launch needs all the threads that it can use.
    const std::uint64_t items = partition.survey.items;
    const std::uint64_t rows = partition.rows;
    const std::uint64_t wanted = larger(larger(items / 7, smaller(items / 2, 8 * rows)),
                                        smaller(items, policy.space().concurrency() / 2));
    int log_lanes = 0;
    while ((1U << log_lanes) < width && (rows << log_lanes) < wanted) ++log_lanes;
    launch(std::true_type{}, log_lanes, round_up(rows << log_lanes, width));
  }

  template <class Use>
  static void with_memory(const Space& space, std::size_t bytes, std::string_view label,
                          const Use& use) {
    bytes > 0 ? with_temporary(instance_of(space), bytes, label, use) : use(nullptr);
  }
};

}  // namespace cohort::detail
