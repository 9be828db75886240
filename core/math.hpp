// The maths functions that kernels can call.
//
// These names are the standard library's own functions, which GPU compilers supply for the device.
// So they promote integers as <cmath> does, and `using namespace std` makes none of them ambiguous.
#pragma once

#include <cohort/core/base/swap.hpp>
#include <cohort/core/macros.hpp>
#include <cohort/core/numerics/half_math.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <type_traits>

/// Applies `X` to each function that also has C's spellings, such as sqrtf and sqrtl.
// clang-format off
#define COHORT_C_MATH_FUNCTIONS(X)                                                            \
  X(fabs) X(fmod) X(remainder) X(remquo) X(fma) X(fmax) X(fmin) X(fdim) X(nan)                \
  X(exp) X(exp2) X(expm1) X(log) X(log10) X(log2) X(log1p) X(pow) X(sqrt) X(cbrt)             \
  X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(atan2)                                       \
  X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(erf) X(erfc) X(tgamma) X(lgamma)       \
  X(ceil) X(floor) X(trunc) X(round) X(lround) X(llround) X(nearbyint) X(rint) X(lrint)       \
  X(llrint) X(frexp) X(ldexp) X(modf) X(scalbn) X(ilogb) X(logb) X(nextafter) X(copysign)
// clang-format on

namespace cohort {
namespace detail {

template <class T>
concept Arithmetic = is_number<T>;

}  // namespace detail

#define COHORT_FROM_CMATH(name) using std::name, ::name##f, ::name##l;
COHORT_C_MATH_FUNCTIONS(COHORT_FROM_CMATH)
#undef COHORT_FROM_CMATH

using ::hypotf, ::hypotl;
using std::abs, std::isfinite, std::isinf, std::isnan, std::signbit;
using std::clamp, std::max, std::min, std::minmax;

// The standard's hypot of three is for the host alone, so this name is not shared with it. Its
// exact overloads win where a program sees both.
template <detail::Arithmetic X, detail::Arithmetic Y>
COHORT_FORCEINLINE detail::Promoted<X, Y> hypot(X x, Y y) {
  using T = detail::Computed<X, Y>;
  return std::hypot(static_cast<T>(x), static_cast<T>(y));
}

template <detail::Arithmetic X, detail::Arithmetic Y, detail::Arithmetic Z>
COHORT_FORCEINLINE detail::Promoted<X, Y, Z> hypot(X x, Y y, Z z) {
  using T = detail::Computed<X, Y, Z>;
  return cohort::hypot(cohort::hypot(static_cast<T>(x), y), z);
}

/// 1 / sqrt(x).
template <detail::Arithmetic X>
COHORT_FORCEINLINE detail::Promoted<X> rsqrt(X x) {
  using T = detail::Computed<X>;
#if COHORT_DEVICE_PASS
  if constexpr (std::is_same_v<T, float>) {
    return ::rsqrtf(static_cast<float>(x));
  } else {
    return ::rsqrt(static_cast<double>(x));
  }
#else
  return 1 / std::sqrt(static_cast<T>(x));
#endif
}

}  // namespace cohort
