// The team handle of the GPU backends. A block is (lanes, team threads, teams).
#pragma once

#include <cohort/backends/gpu/block.hpp>
#include <cohort/backends/gpu/strided.hpp>
#include <cohort/core/team_handle.hpp>

namespace cohort::detail {

/// The sizes of a launch's teams.
struct TeamShape {
  int league_size;
  Divisor threads;
  Divisor lanes;
  /// threads x lanes
  Divisor all;
};

/// The lanes of one team thread, with the interface of BlockThreads.
struct ThreadLanes {
  WarpLanes lanes;

  COHORT_FORCEINLINE bool is_leader() const { return lanes.rank == 0; }
  COHORT_FORCEINLINE void sync() const {
    if (lanes.count > 1) lanes.sync();
  }
  template <class T>
  COHORT_FORCEINLINE void broadcast(T& value, int from) const {
    sync();
    if (lanes.count > 1) lanes.broadcast(value, from);
  }
  template <class Reducer, class T>
  COHORT_FORCEINLINE void reduce(const Reducer& reducer, T& value) const {
    if (lanes.count > 1) lanes.reduce(reducer, value, 1);
    sync();
  }
  template <class Reducer, class T>
  COHORT_FORCEINLINE Scanned<T> scan(const Reducer& reducer, const T& value) const {
    if (lanes.count == 1) return {identity_of(reducer), value};
    return lanes.scan(reducer, value, 1);
  }
};

/// Adds the loops that nested ranges run to a group's collectives.
template <class Collectives>
struct GpuGroup : Collectives {
  Turn turn;

  template <class Body, class Index, class Value>
  COHORT_FORCEINLINE void loop(const Body& body, Index begin, Index end, Value& value) const {
    turn.for_each(begin, end, [&](Index i) { body.accumulate(value, i); });
  }

  template <class Body, class Index, class Value>
  COHORT_FORCEINLINE void scan_loop(const Body& body, Index begin, Index end, Value& total) const {
    turn.scan_each<1>(body, begin, end, total,
                      [&](const Value& mine) { return this->scan(body, mine); });
    // What a thread's lanes wrote in the final pass is visible to each other, as after a for.
    if constexpr (std::is_same_v<Collectives, ThreadLanes>) this->sync();
  }
};

template <class Execution>
class GpuMember : public TeamHandle<GpuMember<Execution>, Execution> {
 public:
  COHORT_FORCEINLINE GpuMember(const TeamShape& shape, Workspace workspace, ScratchPool level0,
                               ScratchPool level1, int league_rank)
      : TeamHandle<GpuMember, Execution>(level0, level1),
        shape_(&shape),
        workspace_(workspace),
        league_rank_(league_rank) {}

  COHORT_FORCEINLINE int league_rank() const { return league_rank_; }
  COHORT_FORCEINLINE int league_size() const { return shape_->league_size; }
  COHORT_FORCEINLINE int team_rank() const { return static_cast<int>(vendor::thread_index().y); }
  COHORT_FORCEINLINE int team_size() const { return static_cast<int>(shape_->threads.value); }
  COHORT_FORCEINLINE int vector_length() const { return static_cast<int>(shape_->lanes.value); }

  template <Level Which>
  COHORT_FORCEINLINE friend auto group_of(const GpuMember& team, LevelTag<Which> /*level*/) {
    const TeamShape& shape = *team.shape_;
    const vendor::Dim3 index = vendor::thread_index();
    const unsigned id = index.x + index.y * shape.lanes.value;
    const int lanes = team.vector_length();
    if constexpr (Which == Level::lanes) {
      // A packed team is a whole warp, so every team starts at a warp's first lane.
      const int first = static_cast<int>(id - index.x) & (vendor::warp_size() - 1);
      return GpuGroup<ThreadLanes>{{{first, lanes, static_cast<int>(index.x), true}},
                                   {index.x, shape.lanes}};
    } else {
      constexpr bool by_thread = Which == Level::threads;
      return GpuGroup<BlockThreads>{{static_cast<int>(shape.all.value), static_cast<int>(id),
                                     by_thread ? lanes : 1, team.workspace_},
                                    by_thread ? Turn{index.y, shape.threads} : Turn{id, shape.all}};
    }
  }

 private:
  const TeamShape* shape_;
  Workspace workspace_;
  int league_rank_;
};

}  // namespace cohort::detail
