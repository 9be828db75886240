// The interface of a team handle, written once over the groups that a backend provides.
#pragma once

#include <cohort/core/atomics/atomic.hpp>
#include <cohort/core/backend/contract.hpp>
#include <cohort/core/launch/policy_traits.hpp>
#include <cohort/core/launch/results.hpp>
#include <cohort/core/scratch/buffer_list.hpp>
#include <cohort/core/scratch/scratch_space.hpp>
#include <cohort/core/team/nesting.hpp>

namespace cohort {

template <class T>
inline constexpr bool is_team_handle_v = TeamMember<T> && !std::is_reference_v<T>;
template <class T>
struct is_team_handle : std::bool_constant<is_team_handle_v<T>> {};

namespace detail {

template <Level>
struct LevelTag {};

template <class Value>
struct ScanResult {
  /// The join of the values of all earlier members.
  Value before;
  Value total;
};

/// The members of `team` that share a loop of this level.
template <Level Which, class Member>
COHORT_FORCEINLINE TeamGroup auto group(const Member& team) {
  return group_of(team, LevelTag<Which>{});
}

/// The barrier that ends a collective. Every member writes the result, which may be in shared
/// memory. Without this, a slow member's write could undo a fast member's next update.
template <class Group>
COHORT_FORCEINLINE void sync_after_result(const Group& members) {
  members.sync();
}

/// The public members that every backend's `Member` shares. All the team's threads must call a
/// collective, outside any nested loop or single. Each collective is also a barrier.
template <class Member, class Execution>
class TeamHandle {
 public:
  using team_handle = Member;
  using execution_space = Execution;
  using scratch_memory_space = ScratchMemorySpace<Execution>;

  /// The team's pool at level 0 or 1. Threads that carve the same sizes in the same order get the
  /// same bytes.
  COHORT_FORCEINLINE const scratch_memory_space& team_scratch(int level) const {
    return select_pool(scratch_, level, 1, 0);
  }
  COHORT_FORCEINLINE const scratch_memory_space& team_shmem() const { return team_scratch(0); }

  /// Every thread gets bytes of its own, from the same pool as team_scratch.
  COHORT_FORCEINLINE const scratch_memory_space& thread_scratch(int level) const {
    return select_pool(scratch_, level, self().team_size(), self().team_rank());
  }

  /// Waits for the team's threads that have not returned, and makes their writes visible.
  COHORT_FORCEINLINE void team_barrier() const { threads("team_barrier").team_barrier(); }

  /// Gives every thread the `value` of thread `from_rank`. Stops the kernel if there is no such
  /// thread, except in a team of one, which keeps its value.
  template <class Value>
  COHORT_FORCEINLINE void team_broadcast(Value& value, int from_rank) const {
    if (self().team_size() == 1) from_rank = 0;
    if (static_cast<unsigned>(from_rank) >= static_cast<unsigned>(self().team_size()))
        [[unlikely]] {
      COHORT_STOP_KERNEL("cohort: team_broadcast was given a rank that its team does not have.\n");
    }
    const auto members = threads("team_broadcast");
    members.broadcast(value, from_rank);
    sync_after_result(members);
  }

  /// Calls `prepare(value)` first: as in Kokkos, on a GPU in every thread, and on a host in the
  /// source alone.
  COHORT_ANY_CALLEE
  template <class Prepare, class Value>
  COHORT_FORCEINLINE void team_broadcast(const Prepare& prepare, Value& value,
                                         int from_rank) const {
    if (runs_on_gpu<Execution> || self().team_size() == 1 || self().team_rank() == from_rank) {
      prepare(value);
    }
    team_broadcast(value, from_rank);
  }

  /// Joins every thread's `value`, and gives the total to `value` and to the reducer's result.
  COHORT_ANY_CALLEE
  template <Reducer R>
  COHORT_FORCEINLINE void team_reduce(const R& reducer, typename R::value_type& value) const {
    reduce_among(threads("team_reduce"), reducer, value);
  }

  COHORT_ANY_CALLEE
  template <Reducer R>
  COHORT_FORCEINLINE void team_reduce(const R& reducer) const {
    team_reduce(reducer, reducer.reference());
  }

  /// As team_reduce, among the lanes of the calling thread.
  COHORT_ANY_CALLEE
  template <Reducer R>
  COHORT_FORCEINLINE void vector_reduce(const R& reducer, typename R::value_type& value) const {
    nesting_.require_converged(Level::lanes, "vector_reduce");
    reduce_among(group<Level::lanes>(self()), reducer, value);
  }

  COHORT_ANY_CALLEE
  template <Reducer R>
  COHORT_FORCEINLINE void vector_reduce(const R& reducer) const {
    vector_reduce(reducer, reducer.reference());
  }

  /// The sum of the values of the threads before this one. With an `accumulator`, the team's total
  /// is added to it atomically, and what it held before is added to the answer.
  COHORT_ANY_CALLEE
  template <class Value>
  COHORT_FORCEINLINE Value team_scan(const Value& value, Value* accumulator) const {
    const auto members = threads("team_scan");
    const auto [before, total] = members.scan(PlainSum<Value>{}, value);
    if (accumulator == nullptr) return before;
    Value start = Value();
    if (members.is_leader()) start = cohort::atomic_fetch_add(accumulator, total);
    members.broadcast(start, 0);
    start += before;
    return start;
  }

  template <class Value>
  COHORT_FORCEINLINE Value team_scan(const Value& value, std::nullptr_t = nullptr) const {
    return threads("team_scan").scan(PlainSum<Value>{}, value).before;
  }

  COHORT_FORCEINLINE friend const TeamMemory& memory_of(const TeamHandle& team) {
    return team.memory_;
  }
  COHORT_FORCEINLINE friend const Nesting& nesting_of(const TeamHandle& team) {
    return team.nesting_;
  }

 protected:
  COHORT_FORCEINLINE explicit TeamHandle(const TeamMemory& memory)
      : memory_(memory), scratch_(memory.pools[0], memory.pools[1]) {}

 private:
  COHORT_FORCEINLINE const Member& self() const { return static_cast<const Member&>(*this); }
  COHORT_FORCEINLINE auto threads(const char* call) const {
    nesting_.require_converged(Level::threads, call);
    return group<Level::threads>(self());
  }

  COHORT_ANY_CALLEE
  template <class Group, class R>
  COHORT_FORCEINLINE static void reduce_among(const Group& members, const R& reducer,
                                              typename R::value_type& value) {
    typename R::value_type total = value;
    members.reduce(reducer, total);
    value = total;
    reducer.reference() = total;
    sync_after_result(members);
  }

  TeamMemory memory_;
  scratch_memory_space scratch_;
  Nesting nesting_;
};

}  // namespace detail
}  // namespace cohort
