// The standard algorithms that look for the first position at which something holds.
#pragma once

#include <cohort/algorithms/std/entry.hpp>
#include <cohort/algorithms/std/sources.hpp>

namespace cohort {
namespace detail::algorithm {

template <class Test>
struct First {
  using value_type = Index;
  Test test;
  Index size;
  /// The lowest hit so far of any host thread, which tells later chunks to give up.
  Index* known;

  COHORT_FORCEINLINE void init(Index& first) const { first = size; }
  COHORT_FORCEINLINE void join(Index& first, const Index& other) const {
    first = smaller(first, other);
  }

  /// It tests even after a hit, so that a GPU thread's loads do not wait for one another.
  COHORT_FORCEINLINE void operator()(Index i, Index& first) const {
    first = smaller(first, test[i] ? i : size);
  }

  COHORT_FORCEINLINE void run_chunk(Index i, Index end, Index& first) const {
    for (; i + block_size <= end && !algorithm::any_in_block(test, i); i += block_size) {
      if (cohort::atomic_load(known) < i) return;
    }
    while (i < end && !test[i]) ++i;
    if (i == end) return;
    first = smaller(first, i);
    cohort::atomic_min(known, i);
  }
};

/// `test` is a source of bools. Gives `size` if none is true.
template <class On, class Test>
COHORT_FUNCTION Index first_true(const On& on, Index size, const Test& test) {
  if (size == 0) return 0;
  Index known = size;
  return algorithm::run_reduce(on, size, First<Test>{test, size, On::on_gpu ? nullptr : &known});
}

/// The first position, within the shorter range, at which `predicate(a, b)` is `wanted`.
template <class On, class A, class B, class Predicate>
COHORT_FUNCTION Index first_pair(const On& on, Range<A> a, Range<B> b, bool wanted,
                                 const Predicate& predicate) {
  return algorithm::first_true(
      on, smaller(a.size, b.size),
      algorithm::mapped(algorithm::gives(wanted, predicate), a.elements(), b.elements()));
}

template <class On, class I, class Predicate>
COHORT_FUNCTION I find_if(const On& on, Range<I> range, Predicate predicate) {
  return range.first +
         algorithm::first_true(on, range.size, algorithm::where(range, true, predicate));
}

template <class On, class I, class Predicate>
COHORT_FUNCTION I find_if_not(const On& on, Range<I> range, Predicate predicate) {
  return range.first +
         algorithm::first_true(on, range.size, algorithm::where(range, false, predicate));
}

template <class On, class I, class T>
COHORT_FUNCTION I find(const On& on, Range<I> range, T value) {
  return algorithm::find_if(on, range, Matches<T>{value});
}

template <class On, class I, class Predicate>
COHORT_FUNCTION bool all_of(const On& on, Range<I> range, Predicate predicate) {
  return algorithm::find_if_not(on, range, predicate) == range.last();
}

template <class On, class I, class Predicate>
COHORT_FUNCTION bool none_of(const On& on, Range<I> range, Predicate predicate) {
  return algorithm::find_if(on, range, predicate) == range.last();
}

template <class On, class I, class Predicate>
COHORT_FUNCTION bool any_of(const On& on, Range<I> range, Predicate predicate) {
  return !algorithm::none_of(on, range, predicate);
}

template <class On, class A, class B, class Predicate = Equal>
COHORT_FUNCTION pair<A, B> mismatch(const On& on, Range<A> a, Range<B> b, Predicate same = {}) {
  const Index at = algorithm::first_pair(on, a, b, false, same);
  return {a.first + at, b.first + at};
}

/// As in Kokkos, a second View stands for its start, and may be longer than the first range.
template <class On, class A, Place Second, class Predicate = Equal>
  requires(!Place<Predicate>)
COHORT_FUNCTION bool equal(const On& on, Range<A> a, const Second& second, Predicate same = {}) {
  const auto b = algorithm::range_at(on, second, a.size, "second input");
  return algorithm::first_pair(on, a, b, false, same) == a.size;
}

template <class On, class A, IsIterator B, class Predicate = Equal>
COHORT_FUNCTION bool equal(const On& on, Range<A> a, B first, B last, Predicate same = {}) {
  return algorithm::between(on, first, last).size == a.size && algorithm::equal(on, a, first, same);
}

template <class Compare>
struct Unlike {
  Compare less;
  template <class A, class B>
  COHORT_FORCEINLINE bool operator()(const A& a, const B& b) const {
    const auto before = static_cast<bool>(less(a, b));
    const auto after = static_cast<bool>(less(b, a));
    return before || after;
  }
};

template <class On, class A, class B, class Compare = Less>
COHORT_FUNCTION bool lexicographical_compare(const On& on, Range<A> a, Range<B> b,
                                             Compare less = {}) {
  const Index at = algorithm::first_pair(on, a, b, true, Unlike<Compare>{less});
  if (at == smaller(a.size, b.size)) return a.size < b.size;
  // Only a kernel is sure to reach the two elements.
  return algorithm::first_pair(on, a.part(at, at + 1), b.part(at, at + 1), true, less) == 0;
}

template <class On, class I, class Predicate = Equal>
COHORT_FUNCTION I adjacent_find(const On& on, Range<I> range, Predicate same = {}) {
  if (range.size < 2) return range.last();
  const Index at = algorithm::first_pair(on, range, range.part(1, range.size), true, same);
  return at == range.size - 1 ? range.last() : range.first + at;
}

template <class On, class I, class Compare = Less>
COHORT_FUNCTION I is_sorted_until(const On& on, Range<I> range, Compare less = {}) {
  if (range.size < 2) return range.last();
  return range.first + 1 + algorithm::first_pair(on, range.part(1, range.size), range, true, less);
}

template <class On, class I, class Compare = Less>
COHORT_FUNCTION bool is_sorted(const On& on, Range<I> range, Compare less = {}) {
  return algorithm::is_sorted_until(on, range, less) == range.last();
}

template <class Predicate>
struct TrueFirst {
  Predicate predicate;
  template <class T>
  COHORT_FORCEINLINE bool operator()(const T& a, const T& b) const {
    return static_cast<bool>(predicate(a)) > static_cast<bool>(predicate(b));
  }
};

template <class On, class I, class Predicate>
COHORT_FUNCTION bool is_partitioned(const On& on, Range<I> range, Predicate predicate) {
  return algorithm::is_sorted(on, range, TrueFirst<Predicate>{predicate});
}

template <class On, class I, class Predicate>
COHORT_FUNCTION I partition_point(const On& on, Range<I> range, Predicate predicate) {
  return algorithm::find_if_not(on, range, predicate);
}

template <class Elements, class T, class Predicate>
COHORT_FORCEINLINE bool block_has(const Elements& elements, Index begin, const T& value,
                                  const Predicate& same) {
  return algorithm::any_in_block(algorithm::mapped(Matches<T, Predicate>{value, same}, elements),
                                 begin);
}

/// Whether all of a pattern occurs at a position.
template <class Elements, class Pattern, class Predicate>
struct Occurs {
  Elements elements;
  Pattern pattern;
  Index length;
  Predicate same;

  COHORT_FORCEINLINE bool operator[](Index i) const {
    Index k = 0;
    while (k < length && same(elements[i + k], pattern[k])) ++k;
    return k == length;
  }

  /// Most blocks lack even the pattern's first element.
  COHORT_FORCEINLINE bool any_in_block(Index begin) const {
    if (length > 0 && !algorithm::block_has(elements, begin, pattern[0], same)) return false;
    for (Index k = 0; k < block_size; ++k) {
      if ((*this)[begin + k]) return true;
    }
    return false;
  }
};

template <bool Last, class On, class I, class P, class Predicate>
COHORT_FUNCTION I find_pattern(const On& on, Range<I> range, Range<P> pattern,
                               const Predicate& same) {
  const Index starts = larger(range.size - pattern.size + 1, 0);
  const Occurs<decltype(range.elements()), decltype(pattern.elements()), Predicate> test{
      range.elements(), pattern.elements(), pattern.size, same};
  if constexpr (Last) {
    const Index at = algorithm::first_true(on, starts, algorithm::reversed(test, starts));
    return at == starts ? range.last() : range.first + (starts - 1 - at);
  } else {
    const Index at = algorithm::first_true(on, starts, test);
    return at == starts ? range.last() : range.first + at;
  }
}

template <class On, class I, class P, class Predicate = Equal>
COHORT_FUNCTION I search(const On& on, Range<I> range, Range<P> pattern, Predicate same = {}) {
  return algorithm::find_pattern<false>(on, range, pattern, same);
}

template <class On, class I, class P, class Predicate = Equal>
COHORT_FUNCTION I find_end(const On& on, Range<I> range, Range<P> pattern, Predicate same = {}) {
  return algorithm::find_pattern<true>(on, range, pattern, same);
}

/// Only the start of a run walks along it, which keeps the whole search linear.
template <class Test>
struct StartsRun {
  Test test;
  Index length;

  COHORT_FORCEINLINE bool operator[](Index i) const {
    if (!test[i] || (i > 0 && test[i - 1])) return false;
    Index k = 1;
    while (k < length && test[i + k]) ++k;
    return k == length;
  }
};

template <class On, class I, class T, class Predicate = Equal>
COHORT_FUNCTION I search_n(const On& on, Range<I> range, Index count, T value,
                           Predicate same = {}) {
  if (count <= 0) return range.first;
  const Index starts = larger(range.size - count + 1, 0);
  const auto test = algorithm::mapped(Matches<T, Predicate>{value, same}, range.elements());
  const Index at = algorithm::first_true(on, starts, StartsRun<decltype(test)>{test, count});
  return at == starts ? range.last() : range.first + at;
}

template <class Elements, class Choices, class Predicate>
struct IsAmong {
  Elements elements;
  Choices choices;
  Index size;
  Predicate same;

  /// It goes on after a hit, so that a GPU thread's loads do not wait for one another.
  COHORT_FORCEINLINE bool operator[](Index i) const {
    bool found = false;
    for (Index k = 0; k < size; ++k) found |= static_cast<bool>(same(elements[i], choices[k]));
    return found;
  }

  COHORT_FORCEINLINE bool any_in_block(Index begin) const {
    Index k = 0;
    while (k < size && !algorithm::block_has(elements, begin, choices[k], same)) ++k;
    return k < size;
  }
};

template <class On, class I, class C, class Predicate = Equal>
COHORT_FUNCTION I find_first_of(const On& on, Range<I> range, Range<C> choices,
                                Predicate same = {}) {
  const IsAmong<decltype(range.elements()), decltype(choices.elements()), Predicate> test{
      range.elements(), choices.elements(), choices.size, same};
  if (choices.size > 4) on.expect_costly_elements();
  return range.first + algorithm::first_true(on, range.size, test);
}

}  // namespace detail::algorithm

COHORT_ALGORITHM(find, 1);
COHORT_ALGORITHM(find_if, 1);
COHORT_ALGORITHM(find_if_not, 1);
COHORT_ALGORITHM(all_of, 1);
COHORT_ALGORITHM(any_of, 1);
COHORT_ALGORITHM(none_of, 1);
COHORT_ALGORITHM(mismatch, 2);
COHORT_ALGORITHM(equal, 1);
COHORT_ALGORITHM(lexicographical_compare, 2);
COHORT_ALGORITHM(adjacent_find, 1);
COHORT_ALGORITHM(is_sorted, 1);
COHORT_ALGORITHM(is_sorted_until, 1);
COHORT_ALGORITHM(is_partitioned, 1);
COHORT_ALGORITHM(partition_point, 1);
COHORT_ALGORITHM(search, 2);
COHORT_ALGORITHM(search_n, 1);
COHORT_ALGORITHM(find_end, 2);
COHORT_ALGORITHM(find_first_of, 2);

}  // namespace cohort
