// The functions of <bit>, for kernels too: nvcc compiles most of the standard's to a constant.
#pragma once

#include <cohort/core/macros.hpp>

#include <bit>
#include <concepts>
#include <limits>
#include <type_traits>

namespace Kokkos {

using std::bit_cast, std::rotl, std::rotr;

template <std::unsigned_integral T>
COHORT_INLINE constexpr int popcount(T x) noexcept {
#if COHORT_DEVICE_PASS
  if (!std::is_constant_evaluated()) return __popcll(x);
#endif
  return std::popcount(x);
}

template <std::unsigned_integral T>
COHORT_INLINE constexpr int countl_zero(T x) noexcept {
#if COHORT_DEVICE_PASS
  if (!std::is_constant_evaluated()) return __clzll(x) - (64 - std::numeric_limits<T>::digits);
#endif
  return std::countl_zero(x);
}

template <std::unsigned_integral T>
COHORT_INLINE constexpr int countr_zero(T x) noexcept {
  return Kokkos::popcount(static_cast<T>(~x & (x - 1)));
}

template <std::unsigned_integral T>
COHORT_INLINE constexpr int countl_one(T x) noexcept {
  return Kokkos::countl_zero(static_cast<T>(~x));
}

template <std::unsigned_integral T>
COHORT_INLINE constexpr int countr_one(T x) noexcept {
  return Kokkos::countr_zero(static_cast<T>(~x));
}

template <std::unsigned_integral T>
COHORT_INLINE constexpr bool has_single_bit(T x) noexcept {
  return Kokkos::popcount(x) == 1;
}

template <std::unsigned_integral T>
COHORT_INLINE constexpr int bit_width(T x) noexcept {
  return std::numeric_limits<T>::digits - Kokkos::countl_zero(x);
}

template <std::unsigned_integral T>
COHORT_INLINE constexpr T bit_floor(T x) noexcept {
  return x == 0 ? T{0} : static_cast<T>(T{1} << (Kokkos::bit_width(x) - 1));
}

template <std::unsigned_integral T>
COHORT_INLINE constexpr T bit_ceil(T x) noexcept {
  return x <= 1 ? T{1} : static_cast<T>(T{1} << Kokkos::bit_width(static_cast<T>(x - 1)));
}

}  // namespace Kokkos
