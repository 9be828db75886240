// The ways to write an OffsetView's bounds, and their checks.
#pragma once

#include <cohort/core/array.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/base/error.hpp>
#include <cohort/core/view/layout.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace cohort::detail {

/// Stands for a bound that was not given.
inline constexpr std::int64_t no_index = INT64_MAX;

COHORT_INLINE void expect_bound_count(std::size_t given, std::size_t least, std::size_t rank) {
  if (given < least || given > rank) {
    COHORT_STOP_KERNEL(
        "cohort: an OffsetView of rank %d was given bounds for %d dimensions. Give one for each.\n",
        static_cast<int>(rank), static_cast<int>(given));
  }
}

/// One index for each dimension, from braces or an Array.
template <std::size_t Rank>
struct BoundList {
  Array<std::int64_t, Rank> values = {};

  COHORT_FUNCTION BoundList(const Array<std::int64_t, Rank>& array) : values(array) {}
  COHORT_FUNCTION BoundList(std::initializer_list<std::int64_t> list) {
    std::size_t given = list.size();
    while (given > Rank && list.begin()[given - 1] == no_index) --given;
    expect_bound_count(given, Rank, Rank);
    for (std::size_t r = 0; r != Rank; ++r) values[r] = list.begin()[r];
  }
};

/// A first and a last index, from braces, a pair or an Array.
struct ClosedRange {
  std::int64_t first = no_index;
  std::int64_t last = no_index;

  ClosedRange() = default;
  template <std::convertible_to<std::int64_t> First, std::convertible_to<std::int64_t> Last>
  ClosedRange(const First& from, const Last& to)
      : first(static_cast<std::int64_t>(from)), last(static_cast<std::int64_t>(to)) {}
  template <class Pair, class = typename Pair::second_type>
  ClosedRange(const Pair& pair) : ClosedRange(pair.first, pair.second) {}
  template <class Index>
  ClosedRange(const Array<Index, 2>& array) : ClosedRange(array[0], array[1]) {}
  // A template, so that braces do not choose it and refuse an unsigned bound as narrowing.
  template <std::same_as<std::initializer_list<std::int64_t>> List>
  ClosedRange(const List& list) : ClosedRange(BoundList<2>(list).values) {}
};

/// The layout and the begins of an OffsetView with these traits.
template <class Traits>
struct ShiftedShape {
  static_assert(Traits::array_layout::is_extent_constructible,
                "Give an OffsetView with strides a View or a layout, and then its begins.");

  typename Traits::array_layout layout;
  Array<std::int64_t, Traits::rank> begins = {};

  COHORT_FUNCTION ShiftedShape(const BoundList<Traits::rank>& from,
                               const BoundList<Traits::rank>& to) {
    for (std::size_t r = 0; r != Traits::rank; ++r) set(r, from.values[r], to.values[r]);
  }

  /// A dimension that the type fixes may have no range, and then starts at 0.
  explicit ShiftedShape(std::initializer_list<ClosedRange> ranges) {
    std::size_t given = 0;
    for (const ClosedRange& range : ranges) given += range.first != no_index ? 1 : 0;
    expect_bound_count(given, Traits::rank_dynamic, Traits::rank);
    for (std::size_t r = 0; r != given; ++r) {
      const ClosedRange& range = ranges.begin()[r];
      set(r, range.first, advance(range.last, 1));
    }
  }

 private:
  COHORT_FUNCTION void set(std::size_t r, std::int64_t begin, std::int64_t end) {
    const std::size_t extent = length_of(begin, end);
    const std::size_t fixed = Traits::dimension::static_extent(r);
    if (end < begin || extent > INT64_MAX || (fixed != 0 && extent > fixed)) {
      COHORT_STOP_KERNEL(
          "cohort: dimension %d of an OffsetView cannot begin at %lld and end before %lld: its "
          "extent would be negative or too large.\n",
          static_cast<int>(r), static_cast<long long>(begin), static_cast<long long>(end));
    }
    begins[r] = begin;
    layout.dimension[r] = extent;
  }
};

}  // namespace cohort::detail
