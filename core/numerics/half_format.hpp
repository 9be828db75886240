// The bits of the 2-byte floating-point formats: conversions that round to the nearest, ties to
// even, by the processor's instructions where it has them.
#pragma once

#include <cohort/core/macros.hpp>

#include <cstdint>
#include <type_traits>

namespace cohort::detail {

/// Specialisations have any of `to_float(bits)`, `from(float or double)`, `add(bits, bits)`,
/// `subtract` and `multiply`. A vendor layer has those of its device code.
template <int ExponentBits>
struct HalfInstructions {};

/// The conversions of a compiler's own 2-byte type.
template <class BuiltIn>
struct BuiltInHalf {
  COHORT_FORCEINLINE static float to_float(std::uint16_t bits) {
    return static_cast<float>(__builtin_bit_cast(BuiltIn, bits));
  }
  COHORT_FORCEINLINE static std::uint16_t from(float x) {
    const auto rounded = static_cast<BuiltIn>(x);
    return __builtin_bit_cast(std::uint16_t, rounded);
  }
  /// It would round twice.
  static void from(double) = delete;
};

// Without the instructions, these types call a library that is slower than the code below.
#if !COHORT_GPU_COMPILER && defined(__F16C__) && defined(__FLT16_MAX__)
template <>
struct HalfInstructions<5> : BuiltInHalf<_Float16> {};
#elif !COHORT_GPU_COMPILER && defined(__aarch64__)
template <>
struct HalfInstructions<5> : BuiltInHalf<__fp16> {};
#endif

/// IEEE binary16 for 5 exponent bits, and bfloat16 for 8.
template <int ExponentBits>
struct HalfFormat {
  using Instructions = HalfInstructions<ExponentBits>;

  static constexpr int fraction_bits = 15 - ExponentBits;
  static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr int sign = 0x8000;
  static constexpr int infinity = (2 * bias + 1) << fraction_bits;
  static constexpr int quiet = 1 << (fraction_bits - 1);

  COHORT_FORCEINLINE static constexpr float to_float(std::uint16_t bits) {
    if constexpr (requires { Instructions::to_float(bits); }) {
      if (!std::is_constant_evaluated()) return Instructions::to_float(bits);
    }
    if constexpr (ExponentBits == 8) {
      return float_of(bits << 16);
    } else {
      const int size = bits & ~sign;
      const int normal = (size << dropped) + rebias + select(size >= infinity, rebias, 0);
      const int subnormal = bits_of(static_cast<float>(size) * 0x1p-24F);
      return float_of((bits & sign) << 16 | select(size < 1 << fraction_bits, subnormal, normal));
    }
  }

  /// `x` is of any arithmetic type, and is rounded once.
  template <class T>
  COHORT_FORCEINLINE static constexpr std::uint16_t from(T x) {
    if constexpr (std::is_floating_point_v<T> && requires { Instructions::from(x); }) {
      if (!std::is_constant_evaluated()) return Instructions::from(x);
    }
    if constexpr (std::is_same_v<T, float>) {
      return from_float(x);
    } else if constexpr (std::is_floating_point_v<T>) {
      return from(rounded_to_odd(x));
    } else if constexpr (sizeof(T) <= 2 || ExponentBits == 5) {
      // An integer that no float holds is far beyond binary16's range.
      return from(static_cast<float>(x));
    } else if constexpr (sizeof(T) <= 4) {
      return from(static_cast<double>(x));
    } else {
      // Where a double has no room for the low bits, one sticky bit stands for them all.
      const bool is_exact = x >> 53 == 0 || x >> 53 == static_cast<T>(-1) || (x & 0xFFF) == 0;
      return from(static_cast<double>(is_exact ? x : (x & ~T{0xFFF}) | 0x800));
    }
  }

 private:
  /// The bits of a float's fraction that do not fit.
  static constexpr int dropped = 23 - fraction_bits;
  static constexpr int rebias = (127 - bias) << 23;
  static constexpr int float_infinity = 0x7F800000;

  COHORT_FORCEINLINE static constexpr int bits_of(float x) { return __builtin_bit_cast(int, x); }
  COHORT_FORCEINLINE static constexpr float float_of(int bits) {
    return __builtin_bit_cast(float, bits);
  }

  /// With no branch, so that a host's loops vectorise.
  COHORT_FORCEINLINE static constexpr int select(bool first, int a, int b) {
    return b ^ ((a ^ b) & -static_cast<int>(first));
  }

  COHORT_FORCEINLINE static constexpr std::uint16_t from_float(float x) {
    constexpr int overflow = rebias + (infinity << dropped);
    const int given = bits_of(x) & INT32_MAX;
    const int size = select(given < overflow, given, overflow);
    int rounded = (size - rebias + (1 << (dropped - 1)) - 1 + (size >> dropped & 1)) >> dropped;
    if constexpr (ExponentBits == 5) {
      // Floats near a half are as far apart as binary16's subnormals, so the sum does the rounding.
      const int subnormal = bits_of(float_of(size) + 0.5F) - bits_of(0.5F);
      rounded = select(size < rebias + (1 << 23), subnormal, rounded);
    }
    rounded |= select(given > float_infinity, quiet | (given >> dropped & (quiet - 1)), 0);
    return static_cast<std::uint16_t>((bits_of(x) >> 16 & sign) | rounded);
  }

  /// Of the two floats around an inexact `x`, the odd one is never a tie for the next rounding.
  template <class T>
  COHORT_FORCEINLINE static constexpr float rounded_to_odd(T x) {
    const auto nearest = static_cast<float>(x);
    const T back = nearest;
    const bool went_outward = ((x > 0) & (back > x)) | ((x < 0) & (back < x));
    return float_of((bits_of(nearest) - static_cast<int>(went_outward)) |
                    static_cast<int>(back != x));
  }
};

}  // namespace cohort::detail
