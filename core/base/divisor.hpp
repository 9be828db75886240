// Division by a number that is known before a kernel starts.
#pragma once

#include <cohort/core/base/arithmetic.hpp>

#include <cstdint>

namespace cohort::detail {

/// Divides by a number that is fixed for a launch, with a multiplication.
struct Divisor {
  unsigned value = 1;
  std::uint64_t inverse = 0;

  COHORT_FORCEINLINE static Divisor of(unsigned value) {
    return {value, divide_up(std::uint64_t{1} << 63, value)};
  }

  /// Exact while `dividend * value` is below 2^63.
  template <class Unsigned>
  COHORT_FORCEINLINE Unsigned divide(Unsigned dividend) const {
    return static_cast<Unsigned>(static_cast<__uint128_t>(dividend) * inverse >> 63);
  }
};

}  // namespace cohort::detail
