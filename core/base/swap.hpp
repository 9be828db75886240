// kokkos_swap, which a type may overload in its own namespace.
#pragma once

#include <cohort/core/macros.hpp>

#include <cstddef>
#include <type_traits>

namespace cohort {
namespace detail::swap_lookup {

/// Ties with the general one below, and loses only to an overload that is made for the type.
template <class T>
  requires true
void kokkos_swap(T&, T&) = delete;

template <class A, class B = A>
concept HasOwnSwap = requires(A& a, B& b) { kokkos_swap(a, b); };

}  // namespace detail::swap_lookup

/// Not called swap, which would be ambiguous wherever std::swap is found too.
COHORT_ANY_CALLEE
template <class T>
  requires(std::is_move_constructible_v<T> && std::is_move_assignable_v<T>)
COHORT_FORCEINLINE constexpr void kokkos_swap(T& a, T& b) noexcept(
    std::is_nothrow_move_constructible_v<T> && std::is_nothrow_move_assignable_v<T>) {
  T was_a(static_cast<T&&>(a));
  a = static_cast<T&&>(b);
  b = static_cast<T&&>(was_a);
}

namespace detail {

/// For an array, these ask about its elements.
template <class T>
concept Swappable = requires(std::remove_all_extents_t<T>& x) { kokkos_swap(x, x); };
template <class T>
concept NothrowSwappable = requires(std::remove_all_extents_t<T>& x) {
  { kokkos_swap(x, x) } noexcept;
};

}  // namespace detail

COHORT_ANY_CALLEE
template <detail::Swappable T, std::size_t N>
COHORT_INLINE constexpr void kokkos_swap(T (&a)[N],
                                         T (&b)[N]) noexcept(detail::NothrowSwappable<T>) {
  for (std::size_t i = 0; i < N; ++i) kokkos_swap(a[i], b[i]);
}

}  // namespace cohort
