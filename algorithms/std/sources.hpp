// What the algorithms' kernels read. A source is anything with `[index]`: a View's elements, or
// values that are worked out from other sources on demand.
#pragma once

#include <cohort/algorithms/std/range.hpp>

#include <type_traits>

namespace cohort::detail::algorithm {

// std's function objects are not for devices.
#define COHORT_OPERATION(Name, symbol)                                 \
  struct Name {                                                        \
    template <class A, class B>                                        \
    COHORT_FORCEINLINE auto operator()(const A& a, const B& b) const { \
      return a symbol b;                                               \
    }                                                                  \
  }
COHORT_OPERATION(Plus, +);
COHORT_OPERATION(Minus, -);
COHORT_OPERATION(Times, *);
COHORT_OPERATION(Less, <);
COHORT_OPERATION(Equal, ==);
#undef COHORT_OPERATION

/// A value that a kernel stores into elements. Its Views stay counted in the launch's copy of the
/// kernel, so that the elements own them.
template <class T>
struct Stored {
  T value;
};

template <class T>
  requires(!std::is_trivially_destructible_v<T>)
struct Stored<T> {
  T value;

  COHORT_ANY_CALLEE COHORT_FUNCTION Stored(const T& given) : value(counted_copy(given)) {}
  COHORT_ANY_CALLEE COHORT_FUNCTION Stored(const Stored& other) : Stored(other.value) {}

 private:
  COHORT_ANY_CALLEE COHORT_FUNCTION static T counted_copy(const T& given) {
#if !COHORT_DEVICE_PASS
    const BorrowViews counting(false);
#endif
    return given;
  }
};

/// `predicate(element, value)`
template <class T, class Predicate = Equal>
struct Matches {
  T value;
  Predicate predicate = {};

  template <class Element>
  COHORT_FORCEINLINE bool operator()(const Element& element) const {
    return static_cast<bool>(predicate(element, value));
  }
};

/// A predicate or its negation. That is chosen at run time, so that both use one kernel.
template <class Predicate>
struct Gives {
  Predicate predicate;
  bool wanted;

  template <class... Elements>
  COHORT_FORCEINLINE bool operator()(Elements&&... elements) const {
    return static_cast<bool>(predicate(elements...)) == wanted;
  }
};

template <class Predicate>
COHORT_FORCEINLINE Gives<Predicate> gives(bool wanted, const Predicate& predicate) {
  return {predicate, wanted};
}

template <class Op, class A>
struct Mapped {
  Op op;
  A a;
  COHORT_FORCEINLINE decltype(auto) operator[](Index i) const { return op(a[i]); }
};

template <class Op, class A, class B>
struct Zipped {
  Op op;
  A a;
  B b;
  COHORT_FORCEINLINE auto operator[](Index i) const { return op(a[i], b[i]); }
};

template <class Op, class A>
COHORT_FORCEINLINE Mapped<Op, A> mapped(const Op& op, const A& a) {
  return {op, a};
}

template <class Op, class A, class B>
COHORT_FORCEINLINE Zipped<Op, A, B> mapped(const Op& op, const A& a, const B& b) {
  return {op, a, b};
}

/// Whether `predicate` gives `wanted`, for each element of a range.
template <class I, class Predicate>
COHORT_FORCEINLINE auto where(Range<I> range, bool wanted, const Predicate& predicate) {
  return algorithm::mapped(algorithm::gives(wanted, predicate), range.elements());
}

template <class A>
struct Reversed {
  A a;
  Index size;
  COHORT_FORCEINLINE decltype(auto) operator[](Index i) const { return a[size - 1 - i]; }
};

template <class A>
COHORT_FORCEINLINE Reversed<A> reversed(const A& a, Index size) {
  return {a, size};
}

/// The length of the runs that `any_in_block` tests.
inline constexpr Index block_size = 64;

/// Has no early exit, so that a host compiler can vectorise it. A test with a loop of its own has
/// a member that does this.
template <class Test>
COHORT_FORCEINLINE bool any_in_block(const Test& test, Index begin) {
  if constexpr (requires { test.any_in_block(begin); }) {
    return test.any_in_block(begin);
  } else {
    Index hits = 0;
    for (Index k = 0; k < block_size; ++k) hits += test[begin + k] ? 1 : 0;
    return hits != 0;
  }
}

}  // namespace cohort::detail::algorithm
