// The standard algorithms that give each position a value of its own: fill, transform, replace.
#pragma once

#include <cohort/algorithms/std/entry.hpp>
#include <cohort/algorithms/std/updates.hpp>

namespace cohort {
namespace detail::algorithm {

template <class T>
struct Constant {
  Stored<T> stored;
  COHORT_FORCEINLINE const T& operator[](Index /*i*/) const { return stored.value; }
};

template <class Generator>
struct Generated {
  Generator generator;
  COHORT_FORCEINLINE auto operator[](Index /*i*/) const { return generator(); }
};

template <class Elements, class Callable>
struct Visit {
  Elements elements;
  Callable function;

  COHORT_FORCEINLINE Nothing load(Index /*i*/) const { return {}; }
  COHORT_FORCEINLINE void store(Index i, Nothing /*loaded*/) const { function(elements[i]); }
};

template <class Elements, class Predicate, class T>
struct Replace {
  Elements elements;
  Predicate predicate;
  Stored<T> stored;

  COHORT_FORCEINLINE bool load(Index i) const { return static_cast<bool>(predicate(elements[i])); }
  COHORT_FORCEINLINE void store(Index i, bool hit) const {
    // A loop vectorises only if it reads the value whether or not there is a hit.
    const std::conditional_t<is_number<T>, T, const T&> value = stored.value;
    if (hit) elements[i] = value;
  }
};

template <class Predicate, class T>
struct Replaced {
  Predicate predicate;
  Stored<T> stored;

  template <class Element>
  COHORT_FORCEINLINE T operator()(const Element& element) const {
    T result = stored.value;
    if (!predicate(element)) result = element;
    return result;
  }
};

template <class On, class I, class T>
COHORT_FUNCTION void fill(const On& on, Range<I> to, const T& value) {
  algorithm::assign(on, to.size, to.elements(), Constant<std::decay_t<const T>>{{value}});
}

template <class On, Place P, class Count, class T>
COHORT_FUNCTION auto fill_n(const On& on, const P& place, Count count, const T& value) {
  const auto to = algorithm::counted(on, place, count);
  algorithm::fill(on, to, value);
  return to.last();
}

template <class On, class I, class Generator>
COHORT_FUNCTION void generate(const On& on, Range<I> to, Generator generator) {
  on.expect_costly_elements();
  algorithm::assign(on, to.size, to.elements(), Generated<Generator>{generator});
}

template <class On, Place P, class Count, class Generator>
COHORT_FUNCTION auto generate_n(const On& on, const P& place, Count count, Generator generator) {
  const auto to = algorithm::counted(on, place, count);
  algorithm::generate(on, to, generator);
  return to.last();
}

template <class On, class I, class Callable>
COHORT_FUNCTION void for_each(const On& on, Range<I> range, Callable function) {
  on.expect_costly_elements();
  algorithm::run_update(on, range.size,
                        Visit<decltype(range.elements()), Callable>{range.elements(), function});
}

template <class On, Place P, class Count, class Callable>
COHORT_FUNCTION auto for_each_n(const On& on, const P& place, Count count, Callable function) {
  const auto range = algorithm::counted(on, place, count);
  algorithm::for_each(on, range, function);
  return range.last();
}

template <class On, class I, Place P, class Op>
COHORT_FUNCTION auto transform(const On& on, Range<I> from, const P& place, Op op) {
  const auto to = algorithm::range_at(on, place, from.size);
  on.expect_costly_elements();
  algorithm::assign(on, to.size, to.elements(), algorithm::mapped(op, from.elements()));
  return to.last();
}

template <class On, class I, Place Second, Place P, class Op>
COHORT_FUNCTION auto transform(const On& on, Range<I> a, const Second& second, const P& place,
                               Op op) {
  const auto b = algorithm::range_at(on, second, a.size, "second input");
  const auto to = algorithm::range_at(on, place, a.size);
  on.expect_costly_elements();
  algorithm::assign(on, to.size, to.elements(), algorithm::mapped(op, a.elements(), b.elements()));
  return to.last();
}

template <class On, class I, class Predicate, class T>
COHORT_FUNCTION void replace_if(const On& on, Range<I> range, Predicate predicate, T value) {
  using Update = Replace<decltype(range.elements()), Predicate, T>;
  algorithm::run_update(on, range.size, Update{range.elements(), predicate, {value}});
}

template <class On, class I, class T>
COHORT_FUNCTION void replace(const On& on, Range<I> range, T old_value, T new_value) {
  algorithm::replace_if(on, range, Matches<T>{old_value}, new_value);
}

template <class On, class I, Place P, class Predicate, class T>
COHORT_FUNCTION auto replace_copy_if(const On& on, Range<I> from, const P& place,
                                     Predicate predicate, T value) {
  const auto to = algorithm::range_at(on, place, from.size);
  using Out = typename decltype(to)::value_type;
  const Replaced<Predicate, Out> op{predicate, {static_cast<Out>(value)}};
  algorithm::assign(on, to.size, to.elements(), algorithm::mapped(op, from.elements()));
  return to.last();
}

template <class On, class I, Place P, class T>
COHORT_FUNCTION auto replace_copy(const On& on, Range<I> from, const P& place, T old_value,
                                  T new_value) {
  return algorithm::replace_copy_if(on, from, place, Matches<T>{old_value}, new_value);
}

template <class On, class I, Place P, class Op = Minus>
COHORT_FUNCTION auto adjacent_difference(const On& on, Range<I> from, const P& place, Op op = {}) {
  const auto to = algorithm::range_apart(on, place, from);
  if (from.size > 0) {
    const auto in = from.elements();
    algorithm::assign_chained(on, to, in, 1, algorithm::mapped(op, in + 1, in));
  }
  return to.last();
}

}  // namespace detail::algorithm

COHORT_ALGORITHM(fill, 1);
COHORT_ALGORITHM(fill_n, 0);
COHORT_ALGORITHM(generate, 1);
COHORT_ALGORITHM(generate_n, 0);
COHORT_ALGORITHM(for_each, 1);
COHORT_ALGORITHM(for_each_n, 0);
COHORT_ALGORITHM(transform, 1);
COHORT_ALGORITHM(replace, 1);
COHORT_ALGORITHM(replace_if, 1);
COHORT_ALGORITHM(replace_copy, 1);
COHORT_ALGORITHM(replace_copy_if, 1);
COHORT_ALGORITHM(adjacent_difference, 1);

}  // namespace cohort
