// Integer helpers that stay right at the ends of their types.
#pragma once

#include <cohort/core/macros.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace cohort::detail {

/// Sums and products of sizes stick here, so that an overflow is refused as too large.
inline constexpr std::size_t too_large = SIZE_MAX;

COHORT_FORCEINLINE constexpr std::size_t add_sizes(std::size_t a, std::size_t b) {
  return a + b < a ? too_large : a + b;
}

COHORT_INLINE constexpr std::size_t multiply_sizes(std::size_t a, std::size_t b) {
  // Device code has no __builtin_mul_overflow. The first test spares the division.
  return (a | b) >> 32 == 0 || a == 0 || b <= too_large / a ? a * b : too_large;
}

/// `step` is a power of two.
COHORT_FORCEINLINE constexpr std::size_t round_up(std::size_t bytes, std::size_t step) {
  return bytes > too_large - step ? too_large : (bytes + step - 1) & ~(step - 1);
}

template <class T>
COHORT_FORCEINLINE constexpr T divide_up(T count, std::type_identity_t<T> step) {
  return count / step + (count % step != 0 ? 1 : 0);
}

template <class T>
COHORT_FORCEINLINE constexpr T smaller(T a, std::type_identity_t<T> b) {
  return b < a ? b : a;
}

template <class T>
COHORT_FORCEINLINE constexpr T larger(T a, std::type_identity_t<T> b) {
  return a < b ? b : a;
}

/// An unsigned type that holds the length of any range of `Index`.
template <class Index>
using Length = std::conditional_t<(sizeof(Index) > 4), std::uint64_t, std::uint32_t>;

/// Zero for a backward range.
template <class Index>
COHORT_FORCEINLINE constexpr Length<Index> length_of(Index begin, Index end) {
  return begin < end ? static_cast<Length<Index>>(end) - static_cast<Length<Index>>(begin) : 0;
}

/// `begin + offset`, also where `offset` alone would not fit an `Index`.
template <class Index, class Offset>
COHORT_FORCEINLINE constexpr Index advance(Index begin, Offset offset) {
  return static_cast<Index>(static_cast<Length<Index>>(begin) + static_cast<Length<Index>>(offset));
}

/// Whether converting `value` to `To` keeps it.
template <class To, class From>
COHORT_FORCEINLINE constexpr bool fits_in(From value) {
  const auto converted = static_cast<To>(value);
  return static_cast<From>(converted) == value && (converted > To{0}) == (value > From{0});
}

/// Where part number `part` starts when `count` items are dealt evenly into `parts` runs.
COHORT_FORCEINLINE constexpr std::uint64_t split_point(std::uint64_t count, std::uint64_t parts,
                                                       std::uint64_t part) {
  return count / parts * part + smaller(count % parts, part);
}

}  // namespace cohort::detail
