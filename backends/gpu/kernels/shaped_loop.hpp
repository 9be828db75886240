// The grid loop (see range_loops.hpp) of a team kernel whose policy has a TeamShape.
#pragma once

#include <cohort/backends/gpu/collectives/items.hpp>
#include <cohort/backends/gpu/kernels/team_loop.hpp>

namespace cohort::detail {

/// A block is (1, threads, teams). Only teams of a warp or less share one, and each of those has a
/// power of two of threads, of which the spare ones skip the team.
template <class Member>
struct ShapedLoop {
  template <class Body>
  using Arguments = TypeList<Member>;

  TeamLayout layout;
  League league;

  COHORT_FORCEINLINE BlockThreads block(Workspace workspace) const {
    const vendor::Dim3 index = thread_place();
    return {static_cast<int>(spacing() * teams_per_block()),
            static_cast<int>(index.y + index.z * spacing()), 1, workspace};
  }

  /// Each block has a level 1 pool of its own. With code to borrow one, the compiler could no
  /// longer see that warps stay converged, and shuffles would be slower.
  template <class Body>
  COHORT_FORCEINLINE void run(const Body& body, typename Body::value_type& value,
                              const LaunchMemory& memory, Workspace workspace) const {
    workspace.threads_cannot_exit = Body::reduces;
    const vendor::Dim3 index = thread_place();
    if (index.y >= size) return;
    const TeamMemory scratch = layout.scratch_of(index.z, memory.level1, vendor::block_index());
    const TeamSizes sizes{layout.sizes.league_size, Divisor::of(size), Divisor::of(1),
                          Divisor::of(size), spacing()};
    unsigned rank = layout.first_team + vendor::block_index() * teams_per_block() + index.z;
    COHORT_DEVICE_UNROLL(1)
    for (; rank < static_cast<unsigned>(sizes.league_size); rank += layout.grid_teams) {
      layout.begin_team(static_cast<int>(rank), scratch);
      const Member team(league, sizes, index, workspace, scratch, static_cast<int>(rank));
      body.accumulate(value, team);
      if constexpr (!Body::reduces) break;  // A for has a place in its grid for every team.
      // The next team must not write to scratch that this one reads, or still copies to.
      GpuCopies<typename Member::execution_space>::wait(0);
      Items::barrier(team);
    }
    vendor::begin_team(-1, {}, {});
  }

 private:
  using Items = typename Member::items_type;
  static constexpr unsigned size = Member::shape_type::size;

  COHORT_FORCEINLINE static unsigned spacing() {
    return Items::fits_warp() ? unsigned{Items::padded_size} : unsigned{size};
  }

  COHORT_FORCEINLINE unsigned teams_per_block() const {
    return Items::fits_warp() ? layout.teams_per_block : 1;
  }

  COHORT_FORCEINLINE static vendor::Dim3 thread_place() {
    const vendor::Dim3 index = vendor::thread_index();
    const unsigned thread = index.y;
    const unsigned threads = spacing();
    if (thread >= threads) __builtin_unreachable();  // So that no code tests it again.
    return {0, thread, Items::fits_warp() ? index.z : 0};
  }
};

}  // namespace cohort::detail
