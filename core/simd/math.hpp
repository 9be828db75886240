// The maths functions of a basic_simd. Each lane gets the bits that the function of a number gives.
#pragma once

#include <cohort/core/math.hpp>
#include <cohort/core/simd/basic_simd.hpp>

/// Applies `X` to the functions that call the maths library for each lane.
// clang-format off
#define COHORT_SIMD_LIBRARY_FUNCTIONS(X)                                                      \
  X(exp) X(exp2) X(expm1) X(log) X(log10) X(log2) X(log1p) X(cbrt) X(pow) X(hypot) X(sin)     \
  X(cos) X(tan) X(asin) X(acos) X(atan) X(atan2) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh)    \
  X(atanh) X(erf) X(erfc) X(tgamma) X(lgamma)

/// Applies `X` to every function here.
#define COHORT_SIMD_FUNCTIONS(X)                                                              \
  COHORT_SIMD_LIBRARY_FUNCTIONS(X) X(abs) X(fabs) X(copysign) X(min) X(max) X(sqrt) X(fma)    \
  X(floor) X(ceil) X(trunc) X(round) X(nearbyint)
// clang-format on

namespace cohort::datapar {

#define COHORT_FOR_EACH_LANE(name)                                                               \
  template <class T, class Abi, std::same_as<basic_simd<T, Abi>>... More>                        \
  COHORT_FORCEINLINE basic_simd<T, Abi> name(const basic_simd<T, Abi>& x, const More&... more) { \
    return basic_simd<T, Abi>([&](int i) { return cohort::name(x[i], more[i]...); });            \
  }
COHORT_SIMD_LIBRARY_FUNCTIONS(COHORT_FOR_EACH_LANE)
#undef COHORT_FOR_EACH_LANE

template <class T, class Abi>
COHORT_FORCEINLINE basic_simd<T, Abi> sqrt(const basic_simd<T, Abi>& x) {
  using Instructions = detail::MathInstructions<T, Abi::lanes>;
  if constexpr (Instructions::exist) {
    return basic_simd<T, Abi>(Instructions::sqrt(x.lanes()));
  } else {
    return basic_simd<T, Abi>([&](int i) { return cohort::sqrt(x[i]); });
  }
}

/// x * y + z, rounded once.
template <class T, class Abi>
COHORT_FORCEINLINE basic_simd<T, Abi> fma(const basic_simd<T, Abi>& x, const basic_simd<T, Abi>& y,
                                          const basic_simd<T, Abi>& z) {
  using Instructions = detail::MathInstructions<T, Abi::lanes>;
  if constexpr (std::is_integral_v<T>) {
    return x * y + z;
  } else if constexpr (Instructions::exist) {
    return basic_simd<T, Abi>(Instructions::fma(x.lanes(), y.lanes(), z.lanes()));
  } else {
    return basic_simd<T, Abi>([&](int i) { return cohort::fma(x[i], y[i], z[i]); });
  }
}

// Integers give doubles, as in <cmath>.
#define COHORT_ROUNDING(name)                                     \
  template <class T, class Abi>                                   \
  COHORT_FORCEINLINE auto name(const basic_simd<T, Abi>& x) {     \
    using Result = basic_simd<detail::Promoted<T>, Abi>;          \
    using Instructions = detail::MathInstructions<T, Abi::lanes>; \
    if constexpr (std::is_integral_v<T>) {                        \
      return Result(x);                                           \
    } else if constexpr (Instructions::exist) {                   \
      return Result(Instructions::name(x.lanes()));               \
    } else {                                                      \
      return Result([&](int i) { return cohort::name(x[i]); });   \
    }                                                             \
  }
COHORT_ROUNDING(floor)
COHORT_ROUNDING(ceil)
COHORT_ROUNDING(trunc)
COHORT_ROUNDING(nearbyint)
#undef COHORT_ROUNDING

/// As in Kokkos, and unlike the round of a number, a tie goes to the even neighbour.
template <class T, class Abi>
COHORT_FORCEINLINE auto round(const basic_simd<T, Abi>& x) {
  return datapar::nearbyint(x);
}

template <class T, class Abi>
COHORT_FORCEINLINE basic_simd<T, Abi> copysign(const basic_simd<T, Abi>& size,
                                               const basic_simd<T, Abi>& sign) {
  using V = basic_simd<T, Abi>;
  if constexpr (detail::lanes_are_vector<Abi::lanes> && std::is_floating_point_v<T>) {
    using Bits = detail::Lanes<detail::LaneBits<T>, Abi::lanes>;
    const auto top = (Bits)V(T(-0.0)).lanes();
    const Bits bits = ((Bits)size.lanes() & ~top) | ((Bits)sign.lanes() & top);
    return V((detail::Lanes<T, Abi::lanes>)bits);
  } else {
    return V([&](int i) { return cohort::copysign(size[i], sign[i]); });
  }
}

// If either lane is NaN, a vector takes that of `b`, as x86 does, and a single lane that of `a`, as
// std::min does. Kokkos does the same.
#define COHORT_EXTREME(name, op)                                                      \
  template <class T, class Abi>                                                       \
  COHORT_FORCEINLINE constexpr basic_simd<T, Abi> name(const basic_simd<T, Abi>& a,   \
                                                       const basic_simd<T, Abi>& b) { \
    if constexpr (detail::lanes_are_vector<Abi::lanes>) {                             \
      const auto x = a.lanes(), y = b.lanes();                                        \
      return basic_simd<T, Abi>(x op y ? x : y);                                      \
    } else if constexpr (Abi::lanes == 1) {                                           \
      return datapar::condition(b op a, b, a);                                        \
    } else {                                                                          \
      return datapar::condition(a op b, a, b);                                        \
    }                                                                                 \
  }
COHORT_EXTREME(min, <)
COHORT_EXTREME(max, >)
#undef COHORT_EXTREME

template <class T, class Abi>
COHORT_FORCEINLINE constexpr basic_simd<T, Abi> abs(const basic_simd<T, Abi>& x) {
  if constexpr (std::is_unsigned_v<T>) {
    return x;
  } else if constexpr (std::is_integral_v<T>) {
    return datapar::max(x, -x);
  } else {
    return datapar::copysign(x, basic_simd<T, Abi>(0));
  }
}
template <class T, class Abi>
COHORT_FORCEINLINE basic_simd<T, Abi> fabs(const basic_simd<T, Abi>& x) {
  return datapar::abs(x);
}

}  // namespace cohort::datapar

namespace cohort {
#define COHORT_FROM_DATAPAR(name) using datapar::name;
COHORT_SIMD_FUNCTIONS(COHORT_FROM_DATAPAR)
#undef COHORT_FROM_DATAPAR
}  // namespace cohort
