// The grid loop (see range_loops.hpp) of a team kernel: it finds each team's scratch, and runs it.
#pragma once

#include <cohort/backends/gpu/collectives/copies.hpp>
#include <cohort/backends/gpu/collectives/member.hpp>
#include <cohort/backends/gpu/kernels/level1_pools.hpp>
#include <cohort/backends/gpu/runtime/launch.hpp>
#include <cohort/core/plan/team_planner.hpp>

namespace cohort::detail {

/// Where a launch's teams and their scratch are.
struct TeamLayout {
  TeamLayout(const LaunchPlan& plan, const DeviceLimits& device)
      : sizes{static_cast<int>(plan.league_size), Divisor::of(plan.team_size),
              Divisor::of(plan.vector_length), Divisor::of(plan.team_size * plan.vector_length),
              static_cast<unsigned>(hardware_threads(plan, device))},
        teams_per_block(plan.teams_per_block),
        grid_teams(plan.blocks * plan.teams_per_block),
        first_pool(static_cast<unsigned>(plan.workspace_bytes + plan.array_bytes)),
        level1_offset(room_on_chip(plan.pool_bytes[0])),
        pool_stride(level1_offset + (plan.level1_on_chip ? room_on_chip(plan.pool_bytes[1]) : 0)),
        level1_on_chip(plan.level1_on_chip),
        is_persistent(plan.is_persistent),
        level1_pools(plan.level1_blocks < plan.blocks ? plan.level1_blocks : 0),
        level1_stride(plan.level1_blocks > 0
                          ? plan.level1_total_bytes / plan.level1_blocks / teams_per_block +
                                vendor::guard_bytes
                          : 0),
        carved_bytes{plan.carved_bytes[0], plan.carved_bytes[1]},
        pool_bytes{plan.pool_bytes[0], plan.pool_bytes[1]},
        table(buffer_table(plan)) {}

  static unsigned room_on_chip(std::size_t bytes) {
    return static_cast<unsigned>(round_up(bytes, scratch_alignment) + vendor::guard_bytes);
  }

  /// The scratch of team number `team` in a block that has this level 1 pool.
  COHORT_FORCEINLINE TeamMemory scratch_of(unsigned team, char* all_pools, unsigned pool) const {
    // The mask changes nothing, but nvcc needs it to join neighbouring loads into wide ones.
    constexpr unsigned whole_words = ~unsigned{scratch_alignment - 1};
    char* const on_chip =
        vendor::shared_memory() + ((first_pool + team * pool_stride) & whole_words);
    char* const level1 = level1_on_chip
                             ? on_chip + level1_offset
                             : all_pools + (pool * teams_per_block + team) * level1_stride;
    return {{{aligned(on_chip), carved_bytes[0]}, {aligned(level1), carved_bytes[1]}}, &table};
  }

  COHORT_FORCEINLINE void begin_team(int league_rank, const TeamMemory& scratch) const {
    vendor::begin_team(league_rank, {scratch.pools[0].start, pool_bytes[0]},
                       {scratch.pools[1].start, pool_bytes[1]});
  }

  /// Lets the compiler drop the padding between scratch Views.
  COHORT_FORCEINLINE static char* aligned(char* pool) {
    return static_cast<char*>(__builtin_assume_aligned(pool, scratch_alignment));
  }

  TeamSizes sizes;
  unsigned teams_per_block;
  unsigned grid_teams;
  /// Above 0 only in the later grids of a league that is too large for one.
  unsigned first_team = 0;
  /// In the block's dynamic shared memory: the first team's level 0; from a team's level 0 to its
  /// level 1, if that is on chip; and from one team to the next.
  unsigned first_pool;
  unsigned level1_offset;
  unsigned pool_stride;
  bool level1_on_chip;
  bool is_persistent;
  /// If blocks outnumber level 1 pools, the number of pools. Otherwise 0.
  unsigned level1_pools;
  std::size_t level1_stride;
  std::size_t carved_bytes[2];
  std::size_t pool_bytes[2];
  BufferTable table;
};

/// With `WarpTeams`, each team is one warp of threads with a lane each. AUTO gives a large league
/// such teams. They are short, so it pays to compile their shape in as constants.
template <class Execution, bool WarpTeams>
struct TeamLoop {
  template <class Body>
  using Arguments = TypeList<GpuMember<Execution>>;

  TeamLayout layout;

  COHORT_FORCEINLINE BlockThreads block(Workspace workspace) const {
    const TeamSizes teams = sizes();
    const vendor::Dim3 index = thread_place();
    return {static_cast<int>(teams.all.value * layout.teams_per_block),
            static_cast<int>(index.x + index.y * teams.lanes.value + index.z * teams.all.value),
            static_cast<int>(teams.lanes.value), workspace};
  }

  template <class Body>
  COHORT_FORCEINLINE void run(const Body& body, typename Body::value_type& value,
                              const LaunchMemory& memory, Workspace workspace) const {
    const bool borrows_pool = !Body::reduces && layout.level1_pools > 0;
    const Level1Pools pools{memory.counters, layout.level1_pools};
    const unsigned pool = borrows_pool ? pools.acquire(block(workspace)) : vendor::block_index();
    run_teams(body, value, memory.level1, pool, workspace);
    if (borrows_pool) pools.release(pool, block(workspace));
  }

 private:
  template <class Body>
  COHORT_FORCEINLINE void run_teams(const Body& body, typename Body::value_type& value,
                                    char* level1_pools, unsigned pool, Workspace workspace) const {
    workspace.threads_cannot_exit = Body::reduces || WarpTeams;
    const vendor::Dim3 index = thread_place();
    const TeamMemory scratch = layout.scratch_of(index.z, level1_pools, pool);
    const auto league_size = static_cast<unsigned>(layout.sizes.league_size);
    unsigned rank = layout.first_team + vendor::block_index() * layout.teams_per_block + index.z;
    COHORT_DEVICE_UNROLL(1)
    for (; rank < league_size; rank += layout.grid_teams) {
      layout.begin_team(static_cast<int>(rank), scratch);
      const GpuMember<Execution> team(sizes(), index, workspace, scratch, static_cast<int>(rank));
      body.accumulate(value, team);
      if (!workspace.threads_cannot_exit || !(Body::reduces || layout.is_persistent)) break;
      // What comes next must not meet this team's barriers, nor write to scratch that it reads.
      GpuCopies<Execution>::wait(0);
      group<Level::threads>(team).end_team();
    }
    vendor::begin_team(-1, {}, {});
  }

  COHORT_FORCEINLINE TeamSizes sizes() const {
    if constexpr (WarpTeams) {
      const Divisor warp = Divisor::of(vendor::warp_size());
      return {layout.sizes.league_size, warp, Divisor::of(1), warp, warp.value};
    } else {
      return layout.sizes;
    }
  }

  COHORT_FORCEINLINE static vendor::Dim3 thread_place() {
    const vendor::Dim3 index = vendor::thread_index();
    return WarpTeams ? vendor::Dim3{0, index.y & (vendor::warp_size() - 1), index.z} : index;
  }
};

}  // namespace cohort::detail
