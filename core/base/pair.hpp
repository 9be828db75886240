// A pair that kernels can use.
#pragma once

#include <cohort/core/base/associated.hpp>
#include <cohort/core/base/swap.hpp>
#include <cohort/core/macros.hpp>

#include <type_traits>
#include <utility>

namespace cohort {

template <class First, class Second>
struct pair : Kokkos::CohortAssociated<pair<First, Second>> {
  using first_type = First;
  using second_type = Second;

  First first;
  Second second;

  pair() = default;
  COHORT_FORCEINLINE constexpr pair(const First& a, const Second& b) : first(a), second(b) {}
  template <class A, class B>
  COHORT_FORCEINLINE constexpr pair(const pair<A, B>& other)
      : first(other.first), second(other.second) {}
  template <class A, class B>
  COHORT_FORCEINLINE constexpr pair(const std::pair<A, B>& other)
      : first(other.first), second(other.second) {}

  /// Also assigns through the references of `tie`.
  template <class A, class B>
  COHORT_FORCEINLINE constexpr pair& operator=(const pair<A, B>& other) {
    first = other.first;
    second = other.second;
    return *this;
  }

  std::pair<First, Second> to_std_pair() const { return {first, second}; }

  COHORT_FUNCTION friend constexpr bool operator==(const pair& a, const pair& b) {
    return a.first == b.first && a.second == b.second;
  }
  COHORT_FUNCTION friend constexpr bool operator<(const pair& a, const pair& b) {
    return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
  }
  COHORT_FUNCTION friend constexpr bool operator>(const pair& a, const pair& b) { return b < a; }
  COHORT_FUNCTION friend constexpr bool operator<=(const pair& a, const pair& b) {
    return !(b < a);
  }
  COHORT_FUNCTION friend constexpr bool operator>=(const pair& a, const pair& b) {
    return !(a < b);
  }
};

template <class First, class Second>
COHORT_FORCEINLINE constexpr pair<First, Second> make_pair(First first, Second second) {
  return {first, second};
}

template <class First, class Second>
COHORT_FORCEINLINE constexpr pair<First&, Second&> tie(First& first, Second& second) {
  return {first, second};
}

COHORT_ANY_CALLEE
template <detail::Swappable First, detail::Swappable Second>
COHORT_INLINE constexpr void kokkos_swap(pair<First, Second>& a, pair<First, Second>& b) noexcept(
    detail::NothrowSwappable<First> && detail::NothrowSwappable<Second>) {
  kokkos_swap(a.first, b.first);
  kokkos_swap(a.second, b.second);
}

}  // namespace cohort
