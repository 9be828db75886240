// The standard algorithms that keep some elements, in order: copy_if, remove, unique, partition.
#pragma once

#include <cohort/algorithms/std/compaction.hpp>

namespace cohort {
namespace detail::algorithm {

/// Whether an element is the first of a run of equal ones.
template <class Elements, class Predicate>
struct IsNew {
  Elements elements;
  Predicate same;

  COHORT_FORCEINLINE bool operator[](Index i) const {
    return i == 0 || !same(elements[i - 1], elements[i]);
  }
};

template <class I, class Predicate>
COHORT_FORCEINLINE auto new_in(Range<I> range, const Predicate& same) {
  return IsNew<decltype(range.elements()), Predicate>{range.elements(), same};
}

template <class On, class I, Place P, class Keep>
COHORT_FUNCTION auto copy_kept(const On& on, Range<I> from, const P& place, const Keep& keep) {
  const auto to = algorithm::rest_of(on, place);
  using Kernel = Compact<decltype(from.elements()), Keep, decltype(to.elements())>;
  return to.first + algorithm::compact(on, from.size, Kernel{from.elements(), keep, to.elements()},
                                       Destinations<decltype(to.first)>{to});
}

template <class On, class I, Place P, class Predicate>
COHORT_FUNCTION auto copy_if(const On& on, Range<I> from, const P& place, Predicate predicate) {
  return algorithm::copy_kept(on, from, place, algorithm::where(from, true, predicate));
}

template <class On, class I, Place P, class Predicate>
COHORT_FUNCTION auto remove_copy_if(const On& on, Range<I> from, const P& place,
                                    Predicate predicate) {
  return algorithm::copy_kept(on, from, place, algorithm::where(from, false, predicate));
}

template <class On, class I, Place P, class T>
COHORT_FUNCTION auto remove_copy(const On& on, Range<I> from, const P& place, T value) {
  return algorithm::remove_copy_if(on, from, place, Matches<T>{value});
}

template <class On, class I, class Predicate>
COHORT_FUNCTION I remove_if(const On& on, Range<I> range, Predicate predicate) {
  return algorithm::compact_in_place(on, range, algorithm::where(range, false, predicate));
}

template <class On, class I, class T>
COHORT_FUNCTION I remove(const On& on, Range<I> range, T value) {
  return algorithm::remove_if(on, range, Matches<T>{value});
}

template <class On, class I, class Predicate = Equal>
COHORT_FUNCTION I unique(const On& on, Range<I> range, Predicate same = {}) {
  return algorithm::compact_in_place(on, range, algorithm::new_in(range, same));
}

template <class On, class I, Place P, class Predicate = Equal>
COHORT_FUNCTION auto unique_copy(const On& on, Range<I> from, const P& place, Predicate same = {}) {
  return algorithm::copy_kept(on, from, place, algorithm::new_in(from, same));
}

template <class On, class I, Place True, Place False, class Predicate>
COHORT_FUNCTION auto partition_copy(const On& on, Range<I> from, const True& true_place,
                                    const False& false_place, Predicate predicate) {
  auto yes = algorithm::rest_of(on, true_place);
  auto no = algorithm::rest_of(on, false_place);
  auto keep = algorithm::where(from, true, predicate);
  using Kernel = Compact<decltype(from.elements()), decltype(keep), decltype(yes.elements()),
                         decltype(no.elements())>;
  const Index kept = algorithm::compact(
      on, from.size, Kernel{from.elements(), keep, yes.elements(), no.elements()},
      Destinations<decltype(yes.first), decltype(no)>{yes, no});
  return cohort::make_pair(yes.first + kept, no.first + (from.size - kept));
}

}  // namespace detail::algorithm

COHORT_ALGORITHM(copy_if, 1);
COHORT_ALGORITHM(remove_copy, 1);
COHORT_ALGORITHM(remove_copy_if, 1);
COHORT_ALGORITHM(remove, 1);
COHORT_ALGORITHM(remove_if, 1);
COHORT_ALGORITHM(unique, 1);
COHORT_ALGORITHM(unique_copy, 1);
COHORT_ALGORITHM(partition_copy, 1);

}  // namespace cohort
