// How a grid goes through a policy's iterations. A Work has:
//
//     Where<Body>                           the arguments that the body gets before its values
//     block(workspace)                      the block's threads; a team thread's lanes are one
//     member run(body, value, memory, workspace)   runs this thread's share
#pragma once

#include <cohort/backends/gpu/launch.hpp>
#include <cohort/backends/gpu/member.hpp>
#include <cohort/core/signature.hpp>

namespace cohort::detail {

/// The threads of a one-dimensional block.
COHORT_FORCEINLINE BlockThreads flat_block(unsigned threads, Workspace workspace) {
  return {static_cast<int>(threads), static_cast<int>(vendor::thread_index().x), 1, workspace};
}

template <class Offered>
struct RangeWork {
  template <class Body>
  using Where = TypeList<LoopIndex<Body, Offered>>;

  Offered begin;
  unsigned block_threads;
  unsigned grid_threads;
  /// Every thread runs `rounds` iterations, and the first `extra` threads one more.
  unsigned extra;
  std::uint64_t rounds;

  static RangeWork of(Offered begin, Offered end, const GridPlan& grid) {
    const std::uint64_t length = length_of(begin, end);
    const auto threads = static_cast<unsigned>(larger(grid.blocks, 1) * grid.threads);
    return {begin, static_cast<unsigned>(grid.threads), threads,
            static_cast<unsigned>(length % threads), length / threads};
  }

  COHORT_FORCEINLINE BlockThreads block(Workspace workspace) const {
    return flat_block(block_threads, workspace);
  }

  template <class Body>
  COHORT_FORCEINLINE void run(const Body& body, typename Body::value_type& value,
                              const LaunchMemory& /*memory*/, Workspace /*workspace*/) const {
    using Index = LoopIndex<Body, Offered>;
    const unsigned id = vendor::block_index() * block_threads + vendor::thread_index().x;
    const auto count = static_cast<Length<Index>>(rounds + (id < extra ? 1 : 0));
    Index i = advance(static_cast<Index>(begin), id);
    if constexpr (Body::reduces) {
      for (Length<Index> done = 0; done < count; ++done, i = advance(i, grid_threads)) {
        body.accumulate(value, i);
      }
    } else {
      // A for has a thread for each iteration unless there are billions.
      COHORT_DEVICE_UNROLL(1)
      for (Length<Index> done = 0; done < count; ++done, i = advance(i, grid_threads)) body(i);
    }
  }
};

/// Where a launch's teams and their scratch are.
struct TeamLayout {
  TeamShape shape;
  unsigned teams_per_block;
  unsigned grid_teams;
  /// Offsets and sizes in the block's dynamic shared memory.
  unsigned first_pool;
  unsigned pool_stride;
  unsigned level0_bytes;
  /// From a team's level 0 to its level 1, if that is on chip.
  unsigned level1_offset;
  std::size_t level1_bytes;
  std::size_t level1_stride;
  bool level1_on_chip;
  /// A block's teams use the same memory one after another.
  bool hands_over;

  static TeamLayout of(const LaunchPlan& plan) {
    const auto narrow = [](auto value) { return static_cast<unsigned>(value); };
    const auto guarded = [](std::size_t bytes) {
      return round_up(bytes, scratch_alignment) + vendor::guard_bytes;
    };
    const std::size_t level0_room = guarded(plan.pool_bytes[0]);
    const std::size_t level1_slices =
        std::size_t{1} * larger(plan.blocks, 1) * plan.teams_per_block;
    return {{static_cast<int>(plan.league_size), Divisor::of(plan.team_size),
             Divisor::of(plan.vector_length), Divisor::of(plan.team_size * plan.vector_length)},
            narrow(plan.teams_per_block),
            narrow(plan.blocks * plan.teams_per_block),
            narrow(plan.workspace_bytes),
            narrow(level0_room + (plan.level1_on_chip ? guarded(plan.pool_bytes[1]) : 0)),
            narrow(plan.pool_bytes[0]),
            narrow(level0_room),
            plan.pool_bytes[1],
            plan.level1_total_bytes > 0
                ? plan.level1_total_bytes / level1_slices + vendor::guard_bytes
                : 0,
            plan.level1_on_chip,
            plan.pool_bytes[0] + plan.pool_bytes[1] + plan.static_bytes > 0};
  }
};

/// With `WarpTeams`, each team is one warp of threads with a lane each. That is what AUTO gives a
/// large league, whose short teams spend most of their time on what constants here make free.
template <class Execution, bool WarpTeams>
struct TeamWork {
  template <class Body>
  using Where = TypeList<GpuMember<Execution>>;

  TeamLayout layout;

  COHORT_FORCEINLINE BlockThreads block(Workspace workspace) const {
    const TeamShape teams = shape();
    const vendor::Dim3 index = place();
    return {static_cast<int>(teams.all.value * layout.teams_per_block),
            static_cast<int>(index.x + index.y * teams.lanes.value + index.z * teams.all.value),
            static_cast<int>(teams.lanes.value), workspace};
  }

  template <class Body>
  COHORT_FORCEINLINE void run(const Body& body, typename Body::value_type& value,
                              const LaunchMemory& memory, Workspace workspace) const {
    const vendor::Dim3 index = place();
    const unsigned in_grid = vendor::block_index() * layout.teams_per_block + index.z;
    char* const on_chip =
        vendor::shared_memory() + (layout.first_pool + index.z * layout.pool_stride);
    const ScratchPool level0{on_chip, layout.level0_bytes};
    const ScratchPool level1{layout.level1_on_chip ? on_chip + layout.level1_offset
                                                   : memory.level1 + in_grid * layout.level1_stride,
                             layout.level1_bytes};
    const auto league_size = static_cast<unsigned>(layout.shape.league_size);
    COHORT_DEVICE_UNROLL(1)
    for (unsigned rank = in_grid; rank < league_size; rank += layout.grid_teams) {
      vendor::begin_team(static_cast<int>(rank), level0, level1);
      const GpuMember<Execution> team(shape(), index, workspace, level0, level1,
                                      static_cast<int>(rank));
      body.accumulate(value, team);
      // The next team must not write to scratch that a thread of this one is still reading.
      if (layout.hands_over) group<Level::threads>(team).sync("the end of the team");
    }
    vendor::begin_team(-1, {}, {});
  }

 private:
  COHORT_FORCEINLINE TeamShape shape() const {
    if constexpr (WarpTeams) {
      const Divisor warp = Divisor::of(vendor::warp_size());
      return {layout.shape.league_size, warp, Divisor::of(1), warp};
    } else {
      return layout.shape;
    }
  }

  COHORT_FORCEINLINE static vendor::Dim3 place() {
    const vendor::Dim3 index = vendor::thread_index();
    return WarpTeams ? vendor::Dim3{0, index.y & (vendor::warp_size() - 1), index.z} : index;
  }
};

}  // namespace cohort::detail
