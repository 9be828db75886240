// The value from which each built-in reduction starts.
#pragma once

#include <cohort/core/macros.hpp>

#include <limits>

namespace cohort {
namespace detail {

// A program built on the promise that it has no infinities must not be handed one.
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
constexpr bool infinities_work = false;
#else
constexpr bool infinities_work = true;
#endif

/// The identities of any type that behaves like a number.
template <class T>
struct NumericIdentity {
  COHORT_FORCEINLINE static constexpr T sum() { return T(); }
  COHORT_FORCEINLINE static constexpr T prod() { return T(1); }
  COHORT_FORCEINLINE static constexpr T land() { return T(1); }
  COHORT_FORCEINLINE static constexpr T lor() { return T(0); }
  COHORT_FORCEINLINE static constexpr T band() { return static_cast<T>(-1); }
  COHORT_FORCEINLINE static constexpr T bor() { return T(0); }

  COHORT_FORCEINLINE static constexpr T min() {
    if constexpr (unbounded()) {
      return std::numeric_limits<T>::infinity();
    } else {
      return std::numeric_limits<T>::max();
    }
  }

  COHORT_FORCEINLINE static constexpr T max() {
    if constexpr (unbounded()) {
      return -std::numeric_limits<T>::infinity();
    } else {
      return std::numeric_limits<T>::lowest();
    }
  }

 private:
  COHORT_FUNCTION static constexpr bool unbounded() {
    static_assert(std::numeric_limits<T>::is_specialized,
                  "cohort: this type has no known extremes. Specialise reduction_identity for it, "
                  "with static min() (its greatest value) and max() (its least).");
    return infinities_work && std::numeric_limits<T>::has_infinity;
  }
};

}  // namespace detail

/// Specialise this to use your own type with the built-in reducers; only the members that those
/// reducers call are needed.
///
/// A layer whose users specialise a trait in another namespace derives that trait's primary from
/// detail::NumericIdentity, and routes the reducers to it with one partial specialisation:
///
///     template <class T> requires(!cohort::detail::is_number<T>)
///     struct cohort::reduction_identity<T> : other::reduction_identity<T> {};
///
/// The reducers then need no wrappers there, and keep their deduction guides.
template <class T>
struct reduction_identity : detail::NumericIdentity<T> {};

}  // namespace cohort
