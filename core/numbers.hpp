// Mathematical constants, and the limits of the number types as constants that kernels can use.
#pragma once

#include <cohort/core/numerics/half.hpp>

#include <limits>
#include <numbers>
#include <type_traits>

namespace cohort {

namespace numbers = std::numbers;

// Apart, since programs have variables called epsilon and digits.
namespace numeric_traits {

// A trait has no `value` for a type that it does not apply to. Users may specialise it.
#define COHORT_NUMERIC_TRAIT(name, applies, member)                                 \
  template <class T>                                                                \
  struct name {};                                                                   \
  template <class T>                                                                \
    requires detail::applies<T>                                                     \
  struct name<T> {                                                                  \
    static constexpr auto value = std::numeric_limits<std::remove_cv_t<T>>::member; \
  };                                                                                \
  template <class T>                                                                \
  inline constexpr auto name##_v = name<T>::value;

COHORT_NUMERIC_TRAIT(finite_min, is_number, lowest())
COHORT_NUMERIC_TRAIT(finite_max, is_number, max())
COHORT_NUMERIC_TRAIT(digits, is_number, digits)
COHORT_NUMERIC_TRAIT(digits10, is_number, digits10)
COHORT_NUMERIC_TRAIT(radix, is_number, radix)
COHORT_NUMERIC_TRAIT(infinity, is_floating, infinity())
COHORT_NUMERIC_TRAIT(epsilon, is_floating, epsilon())
COHORT_NUMERIC_TRAIT(round_error, is_floating, round_error())
COHORT_NUMERIC_TRAIT(norm_min, is_floating, min())
COHORT_NUMERIC_TRAIT(denorm_min, is_floating, denorm_min())
COHORT_NUMERIC_TRAIT(quiet_NaN, is_floating, quiet_NaN())
COHORT_NUMERIC_TRAIT(signaling_NaN, is_floating, signaling_NaN())
COHORT_NUMERIC_TRAIT(max_digits10, is_floating, max_digits10)
COHORT_NUMERIC_TRAIT(min_exponent, is_floating, min_exponent)
COHORT_NUMERIC_TRAIT(min_exponent10, is_floating, min_exponent10)
COHORT_NUMERIC_TRAIT(max_exponent, is_floating, max_exponent)
COHORT_NUMERIC_TRAIT(max_exponent10, is_floating, max_exponent10)

#undef COHORT_NUMERIC_TRAIT

}  // namespace numeric_traits
}  // namespace cohort
