// Whether an MD range's order suits the layout of the Views that its functor holds.
#pragma once

#include <cohort/core/launch/functor_copy.hpp>
#include <cohort/core/md/md_range_policy.hpp>

namespace cohort::detail {

/// In a smaller range, the order of the points costs less than the launch.
inline constexpr std::uint64_t least_points_to_reorder = std::uint64_t{1} << 15;

struct ViewOrder {
  std::size_t large_views = 0;
  /// Half or more of them are contiguous at the end of their indices that runs slowest. It is a
  /// guess, since a functor may give them its indices in any order, but the same on every run.
  bool is_opposed = false;

  /// It copies the functor.
  template <class Functor>
  static ViewOrder of(const Functor& functor, Iterate order, std::uint64_t points) {
    // The elements of a small View are used many times over, and so come from a cache.
    LayoutCount count(points / 2);
    [[maybe_unused]] const FunctorCopy<Functor> copy(functor);
    const std::size_t opposed = order == Iterate::Left ? count.right() : count.left();
    const std::size_t all = count.left() + count.right();
    return {all, opposed > 0 && 2 * opposed >= all};
  }
};

}  // namespace cohort::detail
