// The maths functions of __float128, on the host. A program that wants them defines
// KOKKOS_ENABLE_LIBQUADMATH, compiles with GNU extensions and links libquadmath.
#pragma once

#include <Kokkos_Core.hpp>

#ifdef KOKKOS_ENABLE_LIBQUADMATH

#include <quadmath.h>

namespace Kokkos {

// The other arguments of a function may be any numbers, as in <cmath>.
#define COHORT_QUAD(Result, name, function) \
  inline Result name(__float128 x) { return ::function(x); }
#define COHORT_QUAD_OF_ONE(name) COHORT_QUAD(__float128, name, name##q)
#define COHORT_QUAD_OF_MORE(name)                                              \
  template <class X, class Y, class... Z>                                      \
    requires(std::is_same_v<X, __float128> || std::is_same_v<Y, __float128> || \
             (std::is_same_v<Z, __float128> || ...))                           \
  auto name(X x, Y y, Z... z) -> decltype(::name##q(x, y, z...)) {             \
    return ::name##q(x, y, z...);                                              \
  }

// clang-format off
#define COHORT_QUAD_FUNCTIONS(ONE, MORE)                                                        \
  ONE(fabs) ONE(exp) ONE(exp2) ONE(expm1) ONE(log) ONE(log10) ONE(log2) ONE(log1p) ONE(sqrt)    \
  ONE(cbrt) ONE(sin) ONE(cos) ONE(tan) ONE(asin) ONE(acos) ONE(atan) ONE(sinh) ONE(cosh)        \
  ONE(tanh) ONE(asinh) ONE(acosh) ONE(atanh) ONE(erf) ONE(erfc) ONE(tgamma) ONE(lgamma)         \
  ONE(ceil) ONE(floor) ONE(trunc) ONE(round) ONE(nearbyint) ONE(rint) ONE(logb) MORE(fmod)      \
  MORE(remainder) MORE(remquo) MORE(fma) MORE(fmax) MORE(fmin) MORE(fdim) MORE(pow) MORE(hypot) \
  MORE(atan2) MORE(frexp) MORE(ldexp) MORE(modf) MORE(scalbn) MORE(scalbln) MORE(nextafter)     \
  MORE(copysign)
// clang-format on
COHORT_QUAD_FUNCTIONS(COHORT_QUAD_OF_ONE, COHORT_QUAD_OF_MORE)
COHORT_QUAD(long, lround, lroundq)
COHORT_QUAD(long long, llround, llroundq)
COHORT_QUAD(long, lrint, lrintq)
COHORT_QUAD(long long, llrint, llrintq)
COHORT_QUAD(int, ilogb, ilogbq)
COHORT_QUAD(bool, isfinite, finiteq)
COHORT_QUAD(bool, isinf, isinfq)
COHORT_QUAD(bool, isnan, isnanq)
COHORT_QUAD(bool, signbit, signbitq)
using ::nanq;

#undef COHORT_QUAD_FUNCTIONS
#undef COHORT_QUAD_OF_MORE
#undef COHORT_QUAD_OF_ONE
#undef COHORT_QUAD

}  // namespace Kokkos

// The standard library may have no numeric_limits for it.
template <>
struct cohort::reduction_identity<__float128> : cohort::detail::NumericIdentity<__float128> {
  static constexpr __float128 min() { return detail::infinities_work ? HUGE_VAL : FLT128_MAX; }
  static constexpr __float128 max() { return -min(); }
};

#endif
