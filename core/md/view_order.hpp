// Whether an MD range's order suits the layout of the Views that its functor holds.
#pragma once

#include <cohort/core/launch/functor_copy.hpp>
#include <cohort/core/md/md_range_policy.hpp>

namespace cohort::detail {

/// In a smaller range, the order of the points costs less than the launch.
inline constexpr std::uint64_t least_points_to_reorder = std::uint64_t{1} << 15;

/// True if half or more of the large Views are contiguous at the end of their indices that runs
/// slowest. It is a guess, since a functor may give them its indices in any order, but the same on
/// every run.
template <class Functor>
bool views_oppose_order(Iterate order, const Functor& functor, std::uint64_t points) {
  if (points < least_points_to_reorder) return false;
  // The elements of a small View are used many times over, and so come from a cache.
  LayoutCount count(points / 2);
  [[maybe_unused]] const FunctorCopy<Functor> copy(functor);
  return order == Iterate::Left ? count.right() > 0 && count.right() >= count.left()
                                : count.left() > 0 && count.left() >= count.right();
}

}  // namespace cohort::detail
