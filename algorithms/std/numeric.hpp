// The standard algorithms that combine elements: reduce, count and the scans.
#pragma once

#include <cohort/algorithms/std/entry.hpp>
#include <cohort/algorithms/std/sources.hpp>
#include <cohort/core/numerics/number_traits.hpp>

#include <type_traits>

namespace cohort {
namespace detail::algorithm {

/// Makes a reducer of an operation that may have no identity.
template <class T, class Op>
struct Fold {
  struct value_type {
    T value;
    bool present;
  };
  Op op;

  COHORT_FORCEINLINE void init(value_type& sum) const { sum.present = false; }
  COHORT_FORCEINLINE void join(value_type& sum, const value_type& next) const {
    if (next.present) add(sum, next.value);
  }
  COHORT_FORCEINLINE void add(value_type& sum, const T& next) const {
    if (sum.present) {
      sum.value = op(sum.value, next);
    } else {
      sum = {next, true};
    }
  }
  COHORT_FORCEINLINE static T& value_of(value_type& sum) { return sum.value; }
};

/// With no init and join of its own, a kernel gets the backends' fastest sums.
template <class T>
  requires(is_number<T> && !std::is_same_v<T, bool>)
struct Fold<T, Plus> {
  using value_type = T;
  Plus op;

  COHORT_FORCEINLINE void add(T& sum, const T& next) const { sum += next; }
  COHORT_FORCEINLINE static T& value_of(T& sum) { return sum; }
};

/// The type in which a running result is kept. A sum of ones in a half_t would stop at 2048.
template <class T, class Op>
using SumType = std::conditional_t<is_half<T> && std::is_same_v<Op, Plus>, float, T>;

template <class T, class Op, class Source>
struct Reduce : Fold<T, Op> {
  using typename Fold<T, Op>::value_type;
  Source source;

  COHORT_FORCEINLINE void operator()(Index i, value_type& sum) const { this->add(sum, at(i)); }

  COHORT_FORCEINLINE void run_chunk(Index i, Index end, value_type& sum) const {
    // Compilers reorder integers by themselves, but floating-point numbers vectorise only with
    // several accumulators.
    if constexpr (is_floating<T>) {
      constexpr Index count = 128 / sizeof(T);
      if (end - i >= 2 * count) {
        T partial[count];
        for (Index k = 0; k < count; ++k) partial[k] = at(i + k);
        for (i += count; i + count <= end; i += count) {
          for (Index k = 0; k < count; ++k) partial[k] = this->op(partial[k], at(i + k));
        }
        for (const T& part : partial) this->add(sum, part);
        if (i == end) return;
      }
    }
    T running = at(i);
    while (++i < end) running = this->op(running, at(i));
    this->add(sum, running);
  }

 private:
  COHORT_FORCEINLINE T at(Index i) const { return static_cast<T>(source[i]); }
};

template <class On, class Source, class T, class Op>
COHORT_FUNCTION T reduce_source(const On& on, Index size, const Source& source, const T& init,
                                const Op& op) {
  if (size == 0) return init;
  using Total = SumType<T, Op>;
  auto sum = algorithm::run_reduce(on, size, Reduce<Total, Op, Source>{{op}, source});
  return op(static_cast<Total>(init), Fold<Total, Op>::value_of(sum));
}

template <class On, class I, class T = typename I::value_type, class Op = Plus>
COHORT_FUNCTION T reduce(const On& on, Range<I> range, T init = T(), Op op = {}) {
  return algorithm::reduce_source(on, range.size, range.elements(), init, op);
}

template <class On, class I, class T, class Op, class Transform>
COHORT_FUNCTION T transform_reduce(const On& on, Range<I> range, T init, Op op,
                                   Transform transform) {
  on.expect_costly_elements();
  return algorithm::reduce_source(on, range.size, algorithm::mapped(transform, range.elements()),
                                  init, op);
}

template <class On, class I, Place Second, class T, class Op = Plus, class Transform = Times>
COHORT_FUNCTION T transform_reduce(const On& on, Range<I> a, const Second& second, T init,
                                   Op op = {}, Transform transform = {}) {
  const auto b = algorithm::range_at(on, second, a.size, "second input");
  if (!std::is_same_v<Transform, Times>) on.expect_costly_elements();
  return algorithm::reduce_source(
      on, a.size, algorithm::mapped(transform, a.elements(), b.elements()), init, op);
}

/// `test` is a source of bools.
template <class On, class Test>
COHORT_FUNCTION Index count_true(const On& on, Index size, const Test& test) {
  return algorithm::reduce_source(on, size, test, Index{0}, Plus{});
}

template <class On, class I, class Predicate>
COHORT_FUNCTION Index count_if(const On& on, Range<I> range, Predicate predicate) {
  return algorithm::count_true(on, range.size, algorithm::where(range, true, predicate));
}

template <class On, class I, class T>
COHORT_FUNCTION Index count(const On& on, Range<I> range, T value) {
  return algorithm::count_if(on, range, Matches<T>{value});
}

enum class ScanKind { inclusive, inclusive_with_init, exclusive };

/// An initial value goes into the first element's contribution, so it is applied once, on the left.
/// Each element is read before its result is written, so a scan can be in place.
template <ScanKind Kind, class T, class Op, class Source, class To>
struct Scan : Fold<T, Op> {
  using typename Fold<T, Op>::value_type;
  Source source;
  To to;
  Stored<T> first;

  COHORT_FORCEINLINE void operator()(Index i, value_type& sum, bool final) const {
    T next = static_cast<T>(source[i]);
    if (i == 0 && Kind != ScanKind::inclusive) next = this->op(first.value, next);
    if (final && Kind == ScanKind::exclusive) to[i] = i == 0 ? first.value : this->value_of(sum);
    this->add(sum, next);
    if (final && Kind != ScanKind::exclusive) to[i] = this->value_of(sum);
  }

  COHORT_FORCEINLINE void run_chunk(Index i, Index end, value_type& sum, bool final) const {
    (*this)(i, sum, final);
    T running = this->value_of(sum);
    if (!final) {
      while (++i < end) running = this->op(running, static_cast<T>(source[i]));
    } else if (Kind == ScanKind::exclusive) {
      while (++i < end) {
        const T next = static_cast<T>(source[i]);
        to[i] = running;
        running = this->op(running, next);
      }
    } else {
      while (++i < end) to[i] = running = this->op(running, static_cast<T>(source[i]));
    }
    this->value_of(sum) = running;
  }
};

template <ScanKind Kind, class On, class Source, Place P, class T, class Op>
COHORT_FUNCTION auto scan_source(const On& on, Index size, const Source& source, const P& place,
                                 const T& init, const Op& op) {
  const auto to = algorithm::range_at(on, place, size);
  using Kernel = Scan<Kind, SumType<T, Op>, Op, Source, decltype(to.elements())>;
  if (size > 0)
    algorithm::run_scan(on, size,
                        Kernel{{op}, source, to.elements(), {static_cast<SumType<T, Op>>(init)}},
                        /*needs_total=*/false);
  return to.last();
}

template <class On, class I, Place P, class Op = Plus>
COHORT_FUNCTION auto inclusive_scan(const On& on, Range<I> from, const P& place, Op op = {}) {
  return algorithm::scan_source<ScanKind::inclusive>(on, from.size, from.elements(), place,
                                                     typename I::value_type(), op);
}

template <class On, class I, Place P, class Op, class T>
COHORT_FUNCTION auto inclusive_scan(const On& on, Range<I> from, const P& place, Op op, T init) {
  return algorithm::scan_source<ScanKind::inclusive_with_init>(on, from.size, from.elements(),
                                                               place, init, op);
}

template <class On, class I, Place P, class T, class Op = Plus>
COHORT_FUNCTION auto exclusive_scan(const On& on, Range<I> from, const P& place, T init,
                                    Op op = {}) {
  return algorithm::scan_source<ScanKind::exclusive>(on, from.size, from.elements(), place, init,
                                                     op);
}

template <ScanKind Kind, class On, class I, Place P, class T, class Op, class Transform>
COHORT_FUNCTION auto scan_transformed(const On& on, Range<I> from, const P& place, const T& init,
                                      const Op& op, const Transform& transform) {
  on.expect_costly_elements();
  return algorithm::scan_source<Kind>(on, from.size, algorithm::mapped(transform, from.elements()),
                                      place, init, op);
}

template <class On, class I, Place P, class Op, class Transform>
COHORT_FUNCTION auto transform_inclusive_scan(const On& on, Range<I> from, const P& place, Op op,
                                              Transform transform) {
  using T = std::remove_cvref_t<decltype(transform(*from.first))>;
  return algorithm::scan_transformed<ScanKind::inclusive>(on, from, place, T(), op, transform);
}

template <class On, class I, Place P, class Op, class Transform, class T>
COHORT_FUNCTION auto transform_inclusive_scan(const On& on, Range<I> from, const P& place, Op op,
                                              Transform transform, T init) {
  return algorithm::scan_transformed<ScanKind::inclusive_with_init>(on, from, place, init, op,
                                                                    transform);
}

template <class On, class I, Place P, class T, class Op, class Transform>
COHORT_FUNCTION auto transform_exclusive_scan(const On& on, Range<I> from, const P& place, T init,
                                              Op op, Transform transform) {
  return algorithm::scan_transformed<ScanKind::exclusive>(on, from, place, init, op, transform);
}

}  // namespace detail::algorithm

COHORT_ALGORITHM(reduce, 1);
COHORT_ALGORITHM(transform_reduce, 1);
COHORT_ALGORITHM(count, 1);
COHORT_ALGORITHM(count_if, 1);
COHORT_ALGORITHM(inclusive_scan, 1);
COHORT_ALGORITHM(exclusive_scan, 1);
COHORT_ALGORITHM(transform_inclusive_scan, 1);
COHORT_ALGORITHM(transform_exclusive_scan, 1);

}  // namespace cohort
