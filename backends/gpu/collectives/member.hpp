// The team handle of the GPU backends. A block is (lanes, team threads, teams).
#pragma once

#include <cohort/backends/gpu/collectives/block.hpp>
#include <cohort/backends/gpu/collectives/strided.hpp>
#include <cohort/core/team/team_handle.hpp>

namespace cohort::detail {

/// The sizes of a launch's teams.
struct TeamSizes {
  int league_size;
  Divisor threads;
  Divisor lanes;
  /// threads x lanes
  Divisor all;
  /// The threads from one team of a block to the next: `all`, and any padding.
  unsigned spacing;
};

/// The lanes of one team thread, with the interface of BlockThreads.
struct ThreadLanes {
  int first;
  int count;
  int rank;

  COHORT_FORCEINLINE bool is_leader() const { return rank == 0; }
  COHORT_FORCEINLINE void sync() const {
    // Each vector loop ends here, and one test is quicker than the two of `my_lanes`.
    if (count > 1) WarpLanes{first, count, rank, vendor::warp_is_converged()}.sync();
  }
  template <class T>
  COHORT_FORCEINLINE void broadcast(T& value, int from) const {
    if (count == 1) return;
    const WarpLanes lanes = my_lanes();
    lanes.sync();
    lanes.broadcast(value, from);
  }
  template <class Reducer, class T>
  COHORT_FORCEINLINE void reduce(const Reducer& reducer, T& value) const {
    if (count == 1) return;
    const WarpLanes lanes = my_lanes();
    lanes.reduce(reducer, value, 1);
    lanes.sync();  // Shuffles do not order memory, and the result may overwrite an input.
  }
  template <class Reducer, class T>
  COHORT_FORCEINLINE ScanResult<T> scan(const Reducer& reducer, const T& value) const {
    if (count == 1) return {identity_of(reducer), value};
    return my_lanes().scan(reducer, value, 1);
  }

 private:
  /// The warp's other threads may have diverged, but often they are making this call too.
  COHORT_FORCEINLINE WarpLanes my_lanes() const {
    // Asking first, whatever the count, saves a branch.
    const bool converged = vendor::warp_is_converged();
    return {first, count, rank, converged || count == vendor::warp_size()};
  }
};

/// Adds the loops that nested ranges run to a group's collectives.
template <class Collectives>
struct GpuGroup : Collectives {
  StridedLoop share;

  template <class Body, class Index, class Value>
  COHORT_FORCEINLINE void loop(const Body& body, Index begin, Index end, Value& value) const {
    share.run(body, begin, end, value);
  }

  template <class Body, class Index, class Value>
  COHORT_FORCEINLINE void scan_loop(const Body& body, Index begin, Index end, Value& total) const {
    share.scan_each(body, begin, end, total,
                    [&](const Value& mine) { return this->scan(body, mine); });
    // What a thread's lanes wrote in the final pass is visible to each other, as after a for.
    if constexpr (std::is_same_v<Collectives, ThreadLanes>) this->sync();
  }
};

/// It holds its sizes and place by value, so that a kernel that knows them has them as constants.
template <class Execution>
class GpuMember : public TeamHandle<GpuMember<Execution>, Execution> {
 public:
  COHORT_FORCEINLINE GpuMember(const TeamSizes& sizes, vendor::Dim3 place, Workspace workspace,
                               const TeamMemory& memory, int league_rank)
      : TeamHandle<GpuMember, Execution>(memory),
        sizes_(sizes),
        lane_(place.x),
        thread_(place.y),
        first_lane_(static_cast<int>(place.z * sizes.spacing) & (vendor::warp_size() - 1)),
        workspace_(workspace),
        league_rank_(league_rank) {}

  COHORT_FORCEINLINE int league_rank() const { return league_rank_; }
  COHORT_FORCEINLINE int league_size() const { return sizes_.league_size; }
  COHORT_FORCEINLINE int team_rank() const { return static_cast<int>(thread_); }
  COHORT_FORCEINLINE int team_size() const { return static_cast<int>(sizes_.threads.value); }
  COHORT_FORCEINLINE int vector_length() const { return static_cast<int>(sizes_.lanes.value); }

  template <Level Which>
  COHORT_FORCEINLINE friend auto group_of(const GpuMember& team, LevelTag<Which> /*level*/) {
    const TeamSizes& sizes = team.sizes_;
    const unsigned first = team.thread_ * sizes.lanes.value;
    const int lanes = team.vector_length();
    if constexpr (Which == Level::lanes) {
      const int in_warp = (team.first_lane_ + static_cast<int>(first)) & (vendor::warp_size() - 1);
      return GpuGroup<ThreadLanes>{{in_warp, lanes, static_cast<int>(team.lane_)},
                                   {team.lane_, sizes.lanes}};
    } else {
      constexpr bool by_thread = Which == Level::threads;
      const unsigned id = first + team.lane_;
      return GpuGroup<BlockThreads>{
          {static_cast<int>(sizes.all.value), static_cast<int>(id), by_thread ? lanes : 1,
           team.workspace_, team.first_lane_},
          by_thread ? StridedLoop{team.thread_, sizes.threads} : StridedLoop{id, sizes.all}};
    }
  }

 private:
  TeamSizes sizes_;
  unsigned lane_;
  unsigned thread_;
  int first_lane_;
  Workspace workspace_;
  int league_rank_;
};

}  // namespace cohort::detail
