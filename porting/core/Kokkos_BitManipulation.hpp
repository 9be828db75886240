// The functions of <bit> under Kokkos's names.
#pragma once

#include <cohort/core/bit.hpp>
#include <cohort/core/numbers.hpp>

namespace Kokkos {

using cohort::bit_cast;

// Cohort's functions already use the processor's instructions outside constant expressions.
#define COHORT_BIT_FUNCTION(name)                                      \
  using cohort::name;                                                  \
  namespace Experimental {                                             \
  template <class T, class... Shift>                                   \
  COHORT_FORCEINLINE auto name##_builtin(T x, Shift... shift) noexcept \
      -> decltype(cohort::name(x, shift...)) {                         \
    return cohort::name(x, shift...);                                  \
  }                                                                    \
  }
COHORT_BIT_FUNCTION(byteswap)
COHORT_BIT_FUNCTION(popcount)
COHORT_BIT_FUNCTION(countl_zero)
COHORT_BIT_FUNCTION(countl_one)
COHORT_BIT_FUNCTION(countr_zero)
COHORT_BIT_FUNCTION(countr_one)
COHORT_BIT_FUNCTION(has_single_bit)
COHORT_BIT_FUNCTION(bit_width)
COHORT_BIT_FUNCTION(bit_floor)
COHORT_BIT_FUNCTION(bit_ceil)
COHORT_BIT_FUNCTION(rotl)
COHORT_BIT_FUNCTION(rotr)
#undef COHORT_BIT_FUNCTION

namespace Experimental {

// Kokkos's header brings these too.
using namespace cohort::numeric_traits;

template <class To, class From>
COHORT_FORCEINLINE auto bit_cast_builtin(const From& from) noexcept
    -> decltype(cohort::bit_cast<To>(from)) {
  return cohort::bit_cast<To>(from);
}

}  // namespace Experimental
}  // namespace Kokkos
