// The functions of <bit>, for kernels too: nvcc compiles most of the standard's to a constant.
#pragma once

#include <cohort/core/macros.hpp>

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace cohort {

namespace detail {

/// As in <bit>, which takes neither bool nor a character.
template <class T>
concept UnsignedWord = requires(T x) { std::popcount(x); };

}  // namespace detail

using std::bit_cast, std::rotl, std::rotr;

/// The bytes of `x` in the opposite order.
template <std::integral T>
COHORT_INLINE constexpr T byteswap(T x) noexcept {
  if constexpr (sizeof(T) == 1) {
    return x;
  } else if constexpr (sizeof(T) == 2) {
    return static_cast<T>((x & 0xFF) << 8 | (x >> 8 & 0xFF));
  } else if constexpr (sizeof(T) == 4) {
    const auto word = static_cast<std::uint32_t>(x);
#if COHORT_DEVICE_PASS
    if (!std::is_constant_evaluated()) return static_cast<T>(__byte_perm(word, 0, 0x0123));
#endif
    // Compilers know this for their one instruction.
    return static_cast<T>(word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24);
  } else {
    using Word = std::make_unsigned_t<T>;
    using Half = std::conditional_t<sizeof(T) == 8, std::uint32_t, std::uint64_t>;
    constexpr int half = 4 * sizeof(T);
    return static_cast<T>(Word{cohort::byteswap(static_cast<Half>(x))} << half |
                          cohort::byteswap(static_cast<Half>(x >> half)));
  }
}

template <detail::UnsignedWord T>
COHORT_INLINE constexpr int popcount(T x) noexcept {
#if COHORT_DEVICE_PASS
  if (!std::is_constant_evaluated()) return sizeof(T) <= 4 ? __popc(x) : __popcll(x);
#endif
  return std::popcount(x);
}

template <detail::UnsignedWord T>
COHORT_INLINE constexpr int countl_zero(T x) noexcept {
#if COHORT_DEVICE_PASS
  constexpr int digits = std::numeric_limits<T>::digits;
  if (!std::is_constant_evaluated()) return digits <= 32 ? __clz(x) - (32 - digits) : __clzll(x);
#endif
  return std::countl_zero(x);
}

template <detail::UnsignedWord T>
COHORT_INLINE constexpr int countr_zero(T x) noexcept {
#if COHORT_DEVICE_PASS
  if (!std::is_constant_evaluated()) return cohort::popcount(static_cast<T>(~x & (x - 1)));
#endif
  return std::countr_zero(x);
}

template <detail::UnsignedWord T>
COHORT_INLINE constexpr int countl_one(T x) noexcept {
  return cohort::countl_zero(static_cast<T>(~x));
}

template <detail::UnsignedWord T>
COHORT_INLINE constexpr int countr_one(T x) noexcept {
  return cohort::countr_zero(static_cast<T>(~x));
}

template <detail::UnsignedWord T>
COHORT_INLINE constexpr bool has_single_bit(T x) noexcept {
  return x != 0 && (x & (x - 1)) == 0;
}

template <detail::UnsignedWord T>
COHORT_INLINE constexpr int bit_width(T x) noexcept {
  return std::numeric_limits<T>::digits - cohort::countl_zero(x);
}

template <detail::UnsignedWord T>
COHORT_INLINE constexpr T bit_floor(T x) noexcept {
  return x == 0 ? T{0} : static_cast<T>(T{1} << (cohort::bit_width(x) - 1));
}

template <detail::UnsignedWord T>
COHORT_INLINE constexpr T bit_ceil(T x) noexcept {
  return x <= 1 ? T{1} : static_cast<T>(T{1} << cohort::bit_width(static_cast<T>(x - 1)));
}

}  // namespace cohort
