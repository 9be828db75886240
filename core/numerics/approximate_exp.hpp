// An exponential that gives up the last bits for speed.
#pragma once

#include <cohort/core/macros.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>

namespace cohort {

/// e to the `x`, with a relative error below (3 + 1.5 |x|) * 2^-23. A result below 2^-126 may be 0.
/// Infinities and NaN give what `exp` gives. It uses a GPU's own instruction, and on a host has no
/// branch or call, so that a loop around it vectorises.
template <std::same_as<float> T>
COHORT_FORCEINLINE T approximate_exp(T x) {
#if COHORT_DEVICE_PASS
  return __expf(x);
#else
  const auto bits_of = [](float value) { return __builtin_bit_cast(std::int32_t, value); };
  const auto float_of = [](std::int32_t bits) { return __builtin_bit_cast(float, bits); };
  const auto two_to = [&](std::int32_t power) { return float_of((power + 127) << 23); };
  // Compilers make branches of conditionals, so these are masks.
  const std::int32_t size = bits_of(x) & INT32_MAX;
  const std::int32_t excess = size - bits_of(128.0F);  // By then the result is 0 or infinite.
  const std::int32_t if_nan = (0x7F800000 - size) >> 31;
  const float y = float_of(bits_of(x) - (excess & ~(excess >> 31))) * 1.44269504F;
  // Floats of this size are whole numbers, so the sum rounds y.
  const std::int32_t whole = bits_of(y + 0x1.8p23F) - bits_of(0x1.8p23F);
  const float f = y - static_cast<float>(whole);
  // 2 to the f, from -1/2 to 1/2.
  const float power =
      1 + f * (0.693146978F + f * (0.240222421F + f * (0.0555073374F +
                                                       f * (0.00967151313F + f * 0.00132647272F))));
  // Either half of the exponent fits a float.
  const float result = power * two_to(whole >> 1) * two_to(whole - (whole >> 1));
  return float_of(bits_of(result) | (if_nan & 0x7FC00000));
#endif
}

}  // namespace cohort
