// TeamShape, which fixes the size of a team when it is compiled, and the items that such a team
// has.
#pragma once

#include <cohort/core/launch/policy_traits.hpp>

#include <cstddef>
#include <type_traits>

namespace cohort {

/// Among a TeamPolicy's template arguments: each team has a grid of items with these extents, of
/// which the last runs fastest. On a GPU an item is a thread. On a host a team is one thread, which
/// loops over its items.
template <int... Extents>
struct TeamShape {
  static_assert(sizeof...(Extents) > 0 && ((Extents > 0) && ...),
                "cohort: a TeamShape has one or more extents, each at least 1");

  static constexpr int rank = sizeof...(Extents);
  /// The number of items.
  static constexpr int size = (1 * ... * Extents);

  COHORT_FORCEINLINE static constexpr int extent(int dimension) {
    const int extents[] = {Extents...};
    return extents[dimension];
  }
};

/// True of the member_type of a TeamPolicy that has a TeamShape.
template <class T>
concept ShapedTeam = TeamMember<T> && requires { typename std::remove_cvref_t<T>::shape_type; };

namespace detail {

/// What for_items passes to its lambda.
template <class Shape>
struct ShapeItem {
  /// Its place in the team, from 0 to below Shape::size.
  COHORT_FORCEINLINE int rank() const { return place; }
  /// Its index along one dimension of the shape.
  COHORT_FORCEINLINE int operator[](int dimension) const { return indices[dimension]; }

  int place;
  int indices[Shape::rank];
};

template <int... Extents>
inline constexpr Trait trait_of<TeamShape<Extents...>> = Trait::shape;

/// For the planner, which is no template.
template <class Shape>
struct ShapeExtents;
template <int... Extents>
struct ShapeExtents<TeamShape<Extents...>> {
  static constexpr int values[] = {Extents...};
};

}  // namespace detail
}  // namespace cohort
