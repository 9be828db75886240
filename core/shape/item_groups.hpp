// Group operations: shuffles, reductions, scans and ballots among the items of a shaped team.
//
// Each stands outside for_items, and the whole team must call it. It is no barrier, and does not
// order the team's accesses to memory. Its scope is the team, or `groups<N>(team)`.
#pragma once

#include <cohort/core/shape/per_item.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace cohort {
namespace detail {

/// A team's items, cut by rank into runs of `N`.
template <int N, class Team>
struct ItemGroups {
  static constexpr int size = N;
  const Team& team;
};

/// A whole team is one group.
template <ShapedTeam Team>
COHORT_FORCEINLINE auto groups_of(const Team& team, const char* call) {
  nesting_of(team).require_whole_team(call);
  return ItemGroups<Team::shape_type::size, Team>{team};
}
template <int N, class Team>
COHORT_FORCEINLINE auto groups_of(const ItemGroups<N, Team>& scope, const char* call) {
  nesting_of(scope.team).require_whole_team(call);
  return scope;
}

template <class Op, class T>
COHORT_FORCEINLINE constexpr bool require_join() {
  constexpr bool joins = std::is_invocable_r_v<T, const Op&, const T&, const T&>;
  static_assert(joins,
                "cohort: item_reduce and item_scan take a function of two values that returns "
                "one, such as std::plus<>(). Wrap a built-in array in a struct or cohort::Array");
  return joins;
}

/// Even a wrong rank stays within the scope's own values.
template <int N>
COHORT_FORCEINLINE int source_rank(int from) {
  if (COHORT_TEAM_CHECKS && (from < 0 || from >= N)) {
    COHORT_STOP_KERNEL(
        "cohort: item_shuffle was given the rank %d, but its scope has the ranks 0 to %d.\n", from,
        N - 1);
  }
  return (N & (N - 1)) == 0 ? from & (N - 1)
                            : static_cast<int>(smaller(static_cast<unsigned>(from), N - 1));
}

/// `N` is a power of two up to 32 that divides the number of items. The result refers to `team`.
/// A call finds it by its argument, and cohort.hpp makes it `cohort::groups`.
template <int N, ShapedTeam Team>
COHORT_FORCEINLINE auto groups(const Team& team) {
  constexpr bool fits_warp = N > 0 && N <= 32 && (N & (N - 1)) == 0;
  constexpr bool divides = fits_warp && Team::shape_type::size % (fits_warp ? N : 1) == 0;
  static_assert(fits_warp,
                "cohort: groups<N> takes a power of two up to 32. For all the items, pass the team "
                "itself");
  static_assert(!fits_warp || divides,
                "cohort: groups<N> must divide the number of items in the TeamShape");
  return ItemGroups<(divides ? N : 1), Team>{team};
}

}  // namespace detail

/// Gives each item the `x` of the item that has rank `from` in its scope. `from` is the same for
/// the whole team. The checked build and the emulated GPU stop the kernel if there is no such item.
template <class Scope, class T, class Team>
COHORT_FORCEINLINE detail::PerItem<T, Team> item_shuffle(const Scope& scope,
                                                         const detail::PerItem<T, Team>& x,
                                                         int from) {
  const auto runs = detail::groups_of(scope, "item_shuffle");
  constexpr int n = decltype(runs)::size;
  return Team::items_type::template broadcast<n>(runs.team, x, detail::source_rank<n>(from));
}

/// The same, where each item names a rank of its own.
template <class Scope, class T, class Team, std::integral Rank>
COHORT_FORCEINLINE detail::PerItem<T, Team> item_shuffle(const Scope& scope,
                                                         const detail::PerItem<T, Team>& x,
                                                         const detail::PerItem<Rank, Team>& from) {
  const auto runs = detail::groups_of(scope, "item_shuffle");
  constexpr int n = decltype(runs)::size;
  return Team::items_type::template shuffle<n>(runs.team, x, [&](int slot) {
    return detail::source_rank<n>(static_cast<int>(from.slots[slot]));
  });
}

/// Gives each item the join of all `x` in its scope, with the same bits. `op(a, b)` must be
/// associative. It need not commute, since `a` always comes from lower ranks than `b`.
template <class Scope, class T, class Team, class Op>
COHORT_FORCEINLINE detail::PerItem<T, Team> item_reduce(const Scope& scope,
                                                        const detail::PerItem<T, Team>& x,
                                                        const Op& op) {
  const auto runs = detail::groups_of(scope, "item_reduce");
  if constexpr (detail::require_join<Op, T>()) {
    return Team::items_type::template reduce<decltype(runs)::size>(runs.team, x, op);
  } else {
    return x;
  }
}

/// Gives each item the join of the `x` in its scope up to and including its own. `op` is as above.
template <class Scope, class T, class Team, class Op>
COHORT_FORCEINLINE detail::PerItem<T, Team> item_scan(const Scope& scope,
                                                      const detail::PerItem<T, Team>& x,
                                                      const Op& op) {
  const auto runs = detail::groups_of(scope, "item_scan");
  if constexpr (detail::require_join<Op, T>()) {
    return Team::items_type::template scan<decltype(runs)::size>(runs.team, x, op);
  } else {
    return x;
  }
}

/// Gives each item a word whose bit `r` is set if the flag of rank `r` in its scope is true. The
/// scope has at most 32 items.
template <class Scope, class Flag, class Team>
COHORT_FORCEINLINE detail::PerItem<std::uint32_t, Team> item_ballot(
    const Scope& scope, const detail::PerItem<Flag, Team>& flags) {
  const auto runs = detail::groups_of(scope, "item_ballot");
  constexpr int n = decltype(runs)::size;
  static_assert(n <= 32, "cohort: item_ballot has 32 bits, so give it groups<N>(team)");
  detail::PerItem<std::uint32_t, Team> votes;
  Team::items_type::template ballot<(n <= 32 ? n : 1)>(runs.team, flags, votes);
  return votes;
}

}  // namespace cohort
