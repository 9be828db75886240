// Multi-dimensional ranges inside a team. They go through the for and reduce of
// core/team/nested.hpp.
#pragma once

#include <cohort/core/md/md_loop.hpp>
#include <cohort/core/team/nested.hpp>

namespace cohort {
namespace detail {

/// The index type of a NestedRange of several dimensions.
template <int N, Iterate Order>
struct MDIndex {
  std::int64_t at[N];
};

template <Level Which, class Pattern, class Member>
struct NestedMDRange
    : NestedRange<Which, Member,
                  MDIndex<Pattern::rank, direction_on<Pattern::outer_direction,
                                                      typename Member::execution_space>>> {
  template <class... Each>
  COHORT_FORCEINLINE NestedMDRange(const Member& team, const Each&... extents)
      : NestedMDRange::NestedRange{team, {}, {{static_cast<std::int64_t>(extents)...}}} {
    static_assert(sizeof...(Each) == Pattern::rank,
                  "cohort: give a nested MD range one extent for each dimension of its Rank");
  }
};

template <class... FunctorIndex>
COHORT_FORCEINLINE void require_indices_for(const std::int64_t* extents,
                                            TypeList<FunctorIndex...> /*indices*/) {
  (require_index_for<FunctorIndex>(std::int64_t{0}, *extents++), ...);
}

/// Each backend has a `share_box` for its groups.
template <Level Which, class Member, int N, Iterate Order, class Body>
COHORT_FORCEINLINE void run_share(const NestedRange<Which, Member, MDIndex<N, Order>>& range,
                                  const Body& body, typename Body::value_type& value) {
  using Loop = MDLoop<Body, std::int64_t, Order, N, /*Generic=*/int>;
  static_assert(Loop::callable,
                "cohort: in a nested MD range, the lambda takes an index for each dimension, and "
                "after them a reference to each result's value in a parallel_reduce");
  Box<N> box{};
  for (int d = 0; d < N; ++d) {
    box.axis[Loop::place(d)].extent = length_of(range.start.at[d], range.end.at[d]);
  }
  if constexpr (Loop::callable) {
    require_indices_for(range.end.at, typename Loop::Arguments{});
    if constexpr (N == 1) {
      using Index = typename Loop::Index;
      group<Which>(range.member)
          .loop(body, Index{0}, static_cast<Index>(box.axis[0].extent), value);
    } else {
      share_box(group<Which>(range.member), Loop{}, box, body, value);
    }
  }
}

}  // namespace detail

// Each takes the team and 1 to 8 extents, and counts from 0. They work with the nested parallel_for
// and parallel_reduce, whose lambda then takes an index for each dimension.

/// Shared among the team's threads. Every lane of a thread runs that thread's points.
template <class Pattern, class Member>
struct TeamThreadMDRange : detail::NestedMDRange<detail::Level::threads, Pattern, Member> {
  using detail::NestedMDRange<detail::Level::threads, Pattern, Member>::NestedMDRange;
};

/// Shared among the lanes of the calling thread.
template <class Pattern, class Member>
struct ThreadVectorMDRange : detail::NestedMDRange<detail::Level::lanes, Pattern, Member> {
  using detail::NestedMDRange<detail::Level::lanes, Pattern, Member>::NestedMDRange;
};

/// Shared among all lanes of all the team's threads.
template <class Pattern, class Member>
struct TeamVectorMDRange : detail::NestedMDRange<detail::Level::all, Pattern, Member> {
  using detail::NestedMDRange<detail::Level::all, Pattern, Member>::NestedMDRange;
};

template <TeamMember Member, class... Each>
COHORT_DEDUCTION_GUIDE TeamThreadMDRange(Member, Each...)
    -> TeamThreadMDRange<Rank<sizeof...(Each)>, Member>;
template <TeamMember Member, class... Each>
COHORT_DEDUCTION_GUIDE ThreadVectorMDRange(Member, Each...)
    -> ThreadVectorMDRange<Rank<sizeof...(Each)>, Member>;
template <TeamMember Member, class... Each>
COHORT_DEDUCTION_GUIDE TeamVectorMDRange(Member, Each...)
    -> TeamVectorMDRange<Rank<sizeof...(Each)>, Member>;

}  // namespace cohort
