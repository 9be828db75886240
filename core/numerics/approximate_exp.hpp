// An exponential that gives up the last bits for speed.
#pragma once

#include <cohort/core/macros.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>

namespace cohort {

/// e to the `x`, with a relative error below (3 + 1.5 |x|) * 2^-23. A result below 2^-125 may be 0.
/// Infinities and NaN give what `exp` gives. It uses a GPU's own instruction, and on a host has no
/// branch or call, so that a loop around it vectorises.
template <std::same_as<float> T>
COHORT_FORCEINLINE T approximate_exp(T x) {
#if COHORT_DEVICE_PASS
  return __expf(x);
#else
  const auto bits_of = [](float value) { return __builtin_bit_cast(std::uint32_t, value); };
  const auto float_of = [](std::uint32_t bits) { return __builtin_bit_cast(float, bits); };
  const float y = x * 1.44269504F;
  // Floats of this size are whole numbers, so the sum rounds y. From 129 the result is infinite.
  const auto whole = static_cast<std::int32_t>(bits_of(y + 0x1.8p23F) - bits_of(0x1.8p23F));
  const std::int32_t power = whole < 129 ? whole : 129;
  const float f = y - static_cast<float>(whole);
  // 2 to the f + 1, for f from -1/2 to 1/2. The 1 leaves room for a power of 128 below.
  const float fraction =
      2 + f * (1.38629396F +
               f * (0.480444842F + f * (0.111014675F + f * (0.0193430263F + f * 0.00265294544F))));
  const float result = fraction * float_of((static_cast<std::uint32_t>(power) + 126) << 23);
  // A mask, since a compiler would make a branch of a conditional.
  return float_of(bits_of(result) & (static_cast<std::uint32_t>(x < -86.9F) - 1));
#endif
}

}  // namespace cohort
