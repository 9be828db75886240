// The checked ranges that the standard algorithms work on.
#pragma once

#include <cohort/algorithms/std/iterator.hpp>
#include <cohort/algorithms/std/runner.hpp>

#include <cstdint>

namespace cohort {
using iterators::begin, iterators::end, iterators::cbegin, iterators::cend, iterators::distance;
}  // namespace cohort

namespace cohort::detail::algorithm {

/// Lies within its View, in memory that the algorithm can reach.
template <class Iterator>
struct Range {
  using value_type = typename Iterator::value_type;

  Iterator first;
  Index size;

  COHORT_FORCEINLINE Iterator last() const { return first + size; }
  COHORT_FORCEINLINE auto elements() const { return IteratorAccess::elements(first); }
  COHORT_FORCEINLINE Range part(Index begin, Index end) const {
    return {first + begin, end - begin};
  }
};

/// An argument that says where a range starts.
template <class T>
concept Place = AnyStridedView<T> || IsIterator<T>;

/// From `place` to the end of its View.
template <class On, Place P>
COHORT_FORCEINLINE auto rest_of(const On& on, const P& place) {
  static_assert(
      SpaceAccessibility<typename On::execution_space, typename P::memory_space>::accessible,
      "cohort: the algorithm's execution space cannot reach this View's memory. Run it on the "
      "View's own space, or on a mirror");
  if constexpr (AnyStridedView<P>) {
    const auto first = cohort::begin(place);
    return Range<IteratorOf<P>>{first, IteratorAccess::view_size(first)};
  } else {
    const Index index = IteratorAccess::index(place);
    const Index size = IteratorAccess::view_size(place);
    if (index < 0 || index > size) [[unlikely]] {
      COHORT_STOP_KERNEL(
          "%s: an iterator is at position %lld of a View of %lld elements. Keep it from begin to "
          "end.\n",
          on.title(), static_cast<long long>(index), static_cast<long long>(size));
    }
    return Range<P>{place, size - index};
  }
}

/// The `size` elements from `place`. `role` names them if the View has fewer.
template <class On, Place P>
COHORT_FORCEINLINE auto range_at(const On& on, const P& place, Index size,
                                 const char* role = "destination") {
  const auto rest = algorithm::rest_of(on, place);
  if (rest.size < size) [[unlikely]] {
    COHORT_STOP_KERNEL(
        "%s: the %s needs %lld elements, but its View has only %lld from there on. Nothing was "
        "written. Use a longer View or a shorter range.\n",
        on.title(), role, static_cast<long long>(size), static_cast<long long>(rest.size));
  }
  return rest.part(0, size);
}

template <class On, IsIterator Iterator>
COHORT_FORCEINLINE Range<Iterator> between(const On& on, Iterator first, Iterator last) {
  const Index size = last - first;
  if (size < 0) [[unlikely]] {
    COHORT_STOP_KERNEL(
        "%s: the range runs backward, with its end %lld elements before its start. Give first and "
        "then last, from one View.\n",
        on.title(), static_cast<long long>(-size));
  }
  return algorithm::range_at(on, first, size, "range");
}

/// The range of an `_n` algorithm, which is empty for a negative count.
template <class On, Place P, class Count>
COHORT_FORCEINLINE auto counted(const On& on, const P& place, Count count) {
  const auto size = static_cast<Index>(count);
  return algorithm::range_at(on, place, count > 0 && size < 0 ? PTRDIFF_MAX : larger(size, 0),
                             "range");
}

/// Whether two ranges with one stride have an element in common.
template <class A, class B>
COHORT_FORCEINLINE bool overlap(const Range<A>& a, const Range<B>& b) {
  if constexpr (std::is_same_v<typename A::value_type, typename B::value_type>) {
    const auto gap = static_cast<Index>(reinterpret_cast<std::uintptr_t>(b.first.operator->()) -
                                        reinterpret_cast<std::uintptr_t>(a.first.operator->()));
    const Index step = a.first.stride() * static_cast<Index>(sizeof(typename A::value_type));
    return a.size > 0 && b.size > 0 && a.first.stride() == b.first.stride() &&
           gap < a.size * step && -gap < b.size * step && gap % step == 0;
  } else {
    return false;
  }
}

/// A destination that must not overlap `from`, since an element depends on other positions there.
template <class On, Place P, class From>
COHORT_FORCEINLINE auto range_apart(const On& on, const P& place, const Range<From>& from) {
  const auto to = algorithm::range_at(on, place, from.size);
  if (algorithm::overlap(from, to)) [[unlikely]] {
    COHORT_STOP_KERNEL(
        "%s: the destination overlaps the source. Nothing was written. Write to another View.\n",
        on.title());
  }
  return to;
}

}  // namespace cohort::detail::algorithm
