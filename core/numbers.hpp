// Mathematical constants, and the limits of the arithmetic types as constants that kernels can use.
#pragma once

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
    requires std::applies<T>                                                        \
  struct name<T> {                                                                  \
    static constexpr auto value = std::numeric_limits<std::remove_cv_t<T>>::member; \
  };                                                                                \
  template <class T>                                                                \
  inline constexpr auto name##_v = name<T>::value;

COHORT_NUMERIC_TRAIT(finite_min, is_arithmetic_v, lowest())
COHORT_NUMERIC_TRAIT(finite_max, is_arithmetic_v, max())
COHORT_NUMERIC_TRAIT(digits, is_arithmetic_v, digits)
COHORT_NUMERIC_TRAIT(digits10, is_arithmetic_v, digits10)
COHORT_NUMERIC_TRAIT(radix, is_arithmetic_v, radix)
COHORT_NUMERIC_TRAIT(infinity, is_floating_point_v, infinity())
COHORT_NUMERIC_TRAIT(epsilon, is_floating_point_v, epsilon())
COHORT_NUMERIC_TRAIT(round_error, is_floating_point_v, round_error())
COHORT_NUMERIC_TRAIT(norm_min, is_floating_point_v, min())
COHORT_NUMERIC_TRAIT(denorm_min, is_floating_point_v, denorm_min())
COHORT_NUMERIC_TRAIT(quiet_NaN, is_floating_point_v, quiet_NaN())
COHORT_NUMERIC_TRAIT(signaling_NaN, is_floating_point_v, signaling_NaN())
COHORT_NUMERIC_TRAIT(max_digits10, is_floating_point_v, max_digits10)
COHORT_NUMERIC_TRAIT(min_exponent, is_floating_point_v, min_exponent)
COHORT_NUMERIC_TRAIT(min_exponent10, is_floating_point_v, min_exponent10)
COHORT_NUMERIC_TRAIT(max_exponent, is_floating_point_v, max_exponent)
COHORT_NUMERIC_TRAIT(max_exponent10, is_floating_point_v, max_exponent10)

#undef COHORT_NUMERIC_TRAIT

}  // namespace numeric_traits
}  // namespace cohort
