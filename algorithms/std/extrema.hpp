// The standard algorithms that find the smallest and the largest element.
#pragma once

#include <cohort/algorithms/std/entry.hpp>
#include <cohort/algorithms/std/sources.hpp>

namespace cohort {
namespace detail::algorithm {

/// Among equals, max_element takes the first and minmax_element the last.
enum class Wanted { first_smallest, first_largest, last_largest };

template <Wanted Which, class T, class Elements, class Compare>
struct Extreme {
  /// `at` is negative until there is an element.
  struct value_type {
    T value;
    Index at;
  };
  Elements elements;
  Compare less;

  COHORT_FORCEINLINE bool beats(const T& later, const T& earlier) const {
    if constexpr (Which == Wanted::first_smallest) {
      return static_cast<bool>(less(later, earlier));
    } else if constexpr (Which == Wanted::first_largest) {
      return static_cast<bool>(less(earlier, later));
    } else {
      return !less(later, earlier);
    }
  }

  COHORT_FORCEINLINE void init(value_type& best) const { best.at = -1; }

  COHORT_FORCEINLINE void join(value_type& best, const value_type& other) const {
    if (other.at < 0) return;
    if (best.at < 0 ||
        (best.at < other.at ? beats(other.value, best.value) : !beats(best.value, other.value))) {
      best = other;
    }
  }

  /// Each thread meets its indices in rising order.
  COHORT_FORCEINLINE void operator()(Index i, value_type& best) const {
    const T value = elements[i];
    if (best.at < 0 || beats(value, best.value)) best = {value, i};
  }

  /// Few blocks hold a new best, and the test for one vectorises.
  COHORT_FORCEINLINE void run_chunk(Index i, Index end, value_type& best) const {
    (*this)(i, best);
    for (++i; i < end; i += block_size) {
      const Index stop = smaller(i + block_size, end);
      if (stop - i == block_size && !algorithm::any_in_block(Beats{*this, best.value}, i)) continue;
      for (Index k = i; k < stop; ++k) {
        if (beats(elements[k], best.value)) best = {elements[k], k};
      }
    }
  }

 private:
  struct Beats {
    const Extreme& kernel;
    const T& best;
    COHORT_FORCEINLINE bool operator[](Index i) const {
      return kernel.beats(kernel.elements[i], best);
    }
  };
};

template <class Low, class High>
struct BothExtremes {
  struct value_type {
    typename Low::value_type low;
    typename High::value_type high;
  };
  Low low;
  High high;

  COHORT_FORCEINLINE void init(value_type& best) const {
    low.init(best.low);
    high.init(best.high);
  }
  COHORT_FORCEINLINE void join(value_type& best, const value_type& other) const {
    low.join(best.low, other.low);
    high.join(best.high, other.high);
  }
  COHORT_FORCEINLINE void operator()(Index i, value_type& best) const {
    const auto value = static_cast<decltype(best.low.value)>(low.elements[i]);
    if (best.low.at < 0 || low.beats(value, best.low.value)) best.low = {value, i};
    if (best.high.at < 0 || high.beats(value, best.high.value)) best.high = {value, i};
  }

  /// In blocks small enough to be still in the cache for the second search.
  COHORT_FORCEINLINE void run_chunk(Index i, Index end, value_type& best) const {
    constexpr Index run = 1 + 4 * block_size;
    for (; i < end; i += run) {
      low.run_chunk(i, smaller(i + run, end), best.low);
      high.run_chunk(i, smaller(i + run, end), best.high);
    }
  }
};

template <Wanted Which, class I, class Compare>
COHORT_FORCEINLINE auto extreme_of(Range<I> range, const Compare& less) {
  return Extreme<Which, typename I::value_type, decltype(range.elements()), Compare>{
      range.elements(), less};
}

template <Wanted Which, class On, class I, class Compare>
COHORT_FUNCTION I find_extreme(const On& on, Range<I> range, const Compare& less) {
  if (range.size == 0) return range.first;
  return range.first +
         algorithm::run_reduce(on, range.size, algorithm::extreme_of<Which>(range, less)).at;
}

template <class On, class I, class Compare = Less>
COHORT_FUNCTION I min_element(const On& on, Range<I> range, Compare less = {}) {
  return algorithm::find_extreme<Wanted::first_smallest>(on, range, less);
}

template <class On, class I, class Compare = Less>
COHORT_FUNCTION I max_element(const On& on, Range<I> range, Compare less = {}) {
  return algorithm::find_extreme<Wanted::first_largest>(on, range, less);
}

template <class On, class I, class Compare = Less>
COHORT_FUNCTION pair<I, I> minmax_element(const On& on, Range<I> range, Compare less = {}) {
  if (range.size == 0) return {range.first, range.first};
  auto low = algorithm::extreme_of<Wanted::first_smallest>(range, less);
  auto high = algorithm::extreme_of<Wanted::last_largest>(range, less);
  const auto best =
      algorithm::run_reduce(on, range.size, BothExtremes<decltype(low), decltype(high)>{low, high});
  return {range.first + best.low.at, range.first + best.high.at};
}

}  // namespace detail::algorithm

COHORT_ALGORITHM(min_element, 1);
COHORT_ALGORITHM(max_element, 1);
COHORT_ALGORITHM(minmax_element, 1);

}  // namespace cohort
