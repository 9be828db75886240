// Values that each item of a shaped team keeps, and the loop over the items.
#pragma once

#include <cohort/core/array.hpp>
#include <cohort/core/shape/shaped_member.hpp>

#include <cstddef>
#include <type_traits>

namespace cohort {
namespace detail {

/// A `T` for each item of a team: registers on a GPU, and an array on a host's stack. It keeps its
/// values across barriers, and may be copied and assigned outside for_items.
template <class T, class Team>
struct PerItem {
  using value_type = T;

  COHORT_FORCEINLINE T& operator()(const ShapeItem<typename Team::shape_type>& item) {
    return slots[Team::items_per_thread == 1 ? 0 : item.rank()];
  }
  COHORT_FORCEINLINE const T& operator()(const ShapeItem<typename Team::shape_type>& item) const {
    return slots[Team::items_per_thread == 1 ? 0 : item.rank()];
  }

  /// For code outside for_items. Requires that all the team's items hold the same value, as they
  /// do after an item_reduce over the team.
  COHORT_FORCEINLINE const T& uniform() const { return slots[0]; }

  T slots[Team::items_per_thread];
};

/// An assignment that also takes arrays.
COHORT_ANY_CALLEE
template <class T>
COHORT_FORCEINLINE void assign_slot(T& to, const T& from) {
  if constexpr (std::is_array_v<T>) {
    for (std::size_t i = 0; i < std::extent_v<T>; ++i) detail::assign_slot(to[i], from[i]);
  } else {
    to = from;
  }
}

/// Takes a plain team handle, to refuse it. As a conversion, it loses to a function of the same
/// name that a Kokkos program has written for itself.
struct UnshapedTeam {
  template <TeamMember Member>
    requires(!ShapedTeam<Member>)
  COHORT_FUNCTION UnshapedTeam(const Member& /*team*/) {
    static_assert(ShapedTeam<Member>,
                  "cohort: only a team of a fixed shape has items. Launch it with a "
                  "TeamPolicy<TeamShape<extents...>>, and take that policy's member_type");
  }
};

}  // namespace detail

/// A value-initialised `T` for each item. `T` may be a struct or an array.
template <class T, ShapedTeam Team>
COHORT_FORCEINLINE detail::PerItem<T, Team> per_item(const Team& /*team*/) {
  return {};
}

/// A copy of `initial` for each item.
template <class T, ShapedTeam Team>
COHORT_FORCEINLINE detail::PerItem<T, Team> per_item(const Team& /*team*/,
                                                     const std::type_identity_t<T>& initial) {
  detail::PerItem<T, Team> values;
  for (T& slot : values.slots) detail::assign_slot(slot, initial);
  return values;
}

/// `N` values for each item, as `x[k](item)`. Each `x[k]` can go to a group operation by itself. A
/// host vectorises this better than `per_item<T[N]>`, since neighbouring items lie side by side.
template <class T, std::size_t N, ShapedTeam Team>
COHORT_FORCEINLINE Array<detail::PerItem<T, Team>, N> per_item(const Team& /*team*/) {
  return {};
}

/// `N` copies of `initial` for each item.
template <class T, std::size_t N, ShapedTeam Team>
COHORT_FORCEINLINE Array<detail::PerItem<T, Team>, N> per_item(
    const Team& team, const std::type_identity_t<T>& initial) {
  Array<detail::PerItem<T, Team>, N> values;
  COHORT_DEVICE_UNROLL(N)
  for (std::size_t k = 0; k < N; ++k) values[k] = cohort::per_item<T>(team, initial);
  return values;
}

/// Calls `lambda(item)` for each item of the team. The calls must be independent: none may read
/// what another writes, but they may all add to a reduction's value. The lambda must not use a
/// barrier, a collective or a range that the team shares. No barrier follows.
template <ShapedTeam Team, class Lambda>
COHORT_FORCEINLINE void for_items(const Team& team, const Lambda& lambda) {
  constexpr bool callable =
      std::is_invocable_v<const Lambda&, detail::ShapeItem<typename Team::shape_type>>;
  static_assert(callable, "cohort: in for_items, the lambda takes one argument: `auto item`");
  const detail::ItemScope inside(nesting_of(team));
  if constexpr (callable) Team::items_type::for_each(team, lambda);
}

template <class T, std::size_t N = 0, class... Initial>
COHORT_FUNCTION int per_item(detail::UnshapedTeam /*team*/, const Initial&... /*initial*/) {
  return 0;
}
template <class Lambda>
COHORT_FUNCTION void for_items(detail::UnshapedTeam /*team*/, const Lambda& /*lambda*/) {}

}  // namespace cohort
