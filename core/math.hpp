// The maths functions that kernels can call.
//
// These names are the standard library's own functions, which GPU compilers supply for the device.
// So they promote integers as <cmath> does, and `using namespace std` makes none of them ambiguous.
#pragma once

#include <cohort/core/base/swap.hpp>
#include <cohort/core/macros.hpp>
#include <cohort/core/numerics/approximate_exp.hpp>
#include <cohort/core/numerics/half_math.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <type_traits>

/// Applies `X` to each function that also has C's spellings, such as sqrtf and sqrtl.
// clang-format off
#define COHORT_C_MATH_FUNCTIONS(X)                                                            \
  X(fabs) X(fmod) X(remainder) X(remquo) X(fma) X(fmax) X(fmin) X(fdim) X(nan)                \
  X(exp) X(exp2) X(expm1) X(log) X(log10) X(log2) X(log1p) X(pow) X(sqrt) X(cbrt)             \
  X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(atan2)                                       \
  X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(erf) X(erfc) X(tgamma) X(lgamma)       \
  X(ceil) X(floor) X(trunc) X(round) X(lround) X(llround) X(nearbyint) X(rint) X(lrint)       \
  X(llrint) X(frexp) X(ldexp) X(modf) X(scalbn) X(scalbln) X(ilogb) X(logb) X(nextafter)   \
  X(nexttoward) X(copysign)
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

/// 1 / x.
template <detail::Arithmetic X>
COHORT_FORCEINLINE constexpr detail::Promoted<X> rcp(X x) {
  return 1 / static_cast<detail::Computed<X>>(x);
}

// C's spellings. As templates, they yield to a C library's or a program's own of the same name.
#define COHORT_C_SPELLINGS(suffix, RealType)                                               \
  template <class T = RealType>                                                            \
  COHORT_FORCEINLINE T rsqrt##suffix(std::type_identity_t<T> x) {                          \
    return cohort::rsqrt(x);                                                               \
  }                                                                                        \
  template <class T = RealType>                                                            \
  COHORT_FORCEINLINE T rcp##suffix(std::type_identity_t<T> x) {                            \
    return cohort::rcp(x);                                                                 \
  }                                                                                        \
  template <class T = RealType>                                                            \
  COHORT_FORCEINLINE T hypot##suffix(std::type_identity_t<T> x, std::type_identity_t<T> y, \
                                     std::type_identity_t<T> z) {                          \
    return cohort::hypot(x, y, z);                                                         \
  }
COHORT_C_SPELLINGS(f, float)
COHORT_C_SPELLINGS(l, long double)
#undef COHORT_C_SPELLINGS

// nvcc has none of the standard's functions below for the device.

/// FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL or FP_ZERO.
template <detail::Arithmetic X>
COHORT_FORCEINLINE int fpclassify(X x) {
  using T = detail::Promoted<X>;
  const T size = cohort::fabs(static_cast<T>(x));
  if (cohort::isnan(size)) return FP_NAN;
  if (cohort::isinf(size)) return FP_INFINITE;
  if (size >= std::numeric_limits<T>::min()) return FP_NORMAL;
  return size == 0 ? FP_ZERO : FP_SUBNORMAL;
}

template <detail::Arithmetic X>
COHORT_FORCEINLINE bool isnormal(X x) {
  return cohort::fpclassify(x) == FP_NORMAL;
}

// Comparisons that raise no floating-point exception for a NaN. A GPU raises none anyway.
#define COHORT_QUIET_COMPARISON(name, on_device)           \
  template <detail::Arithmetic X, detail::Arithmetic Y>    \
  COHORT_FORCEINLINE bool name(X x, Y y) {                 \
    const auto a = static_cast<detail::Computed<X, Y>>(x); \
    const auto b = static_cast<detail::Computed<X, Y>>(y); \
    COHORT_IF_ON_DEVICE((return on_device;))               \
    COHORT_IF_ON_HOST((return std::name(a, b);))           \
  }
COHORT_QUIET_COMPARISON(isgreater, a > b)
COHORT_QUIET_COMPARISON(isgreaterequal, a >= b)
COHORT_QUIET_COMPARISON(isless, a < b)
COHORT_QUIET_COMPARISON(islessequal, a <= b)
COHORT_QUIET_COMPARISON(islessgreater, (a < b) || (a > b))
COHORT_QUIET_COMPARISON(isunordered, std::isnan(a) || std::isnan(b))
#undef COHORT_QUIET_COMPARISON

}  // namespace cohort
