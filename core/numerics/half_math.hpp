// The maths functions of half_t and bhalf_t. Most round the result of a float's function.
#pragma once

#include <cohort/core/numerics/half.hpp>

#include <cmath>
#include <type_traits>

namespace cohort {
namespace detail {

/// The type that a maths function gives for these arguments.
template <class... T>
using Promoted = std::common_type_t<std::conditional_t<std::is_integral_v<T>, double, T>...>;

/// The type in which <cmath> works on them.
template <class... T>
using Computed = std::common_type_t<Promoted<T...>, float>;

template <class... T>
concept NumbersWithAHalf = (is_number<T> && ...) && (is_half<T> || ...);

template <class A, class B>
concept HalfAndFloat = NumbersWithAHalf<A, B> && (std::same_as<A, float> || std::same_as<B, float>);

template <int E>
COHORT_FORCEINLINE constexpr int magnitude_bits(BasicHalf<E> x) {
  return x.bits() & ~HalfFormat<E>::sign;
}

}  // namespace detail

// clang-format off
#define COHORT_HALF_FUNCTIONS_OF_ONE(X)                                                      \
  X(exp) X(exp2) X(expm1) X(log) X(log10) X(log2) X(log1p) X(sqrt) X(cbrt) X(sin) X(cos)     \
  X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(erf)   \
  X(erfc) X(tgamma) X(lgamma) X(ceil) X(floor) X(trunc) X(round) X(nearbyint) X(rint) X(logb)
#define COHORT_HALF_FUNCTIONS_TO_INTEGER(X) X(lround) X(llround) X(lrint) X(llrint) X(ilogb)
#define COHORT_HALF_FUNCTIONS_OF_TWO(X) \
  X(fmod) X(remainder) X(fmax) X(fmin) X(fdim) X(pow) X(atan2) X(copysign)
// clang-format on

#define COHORT_OF_ONE(name)                              \
  template <int E>                                       \
  COHORT_FORCEINLINE BasicHalf<E> name(BasicHalf<E> x) { \
    return std::name(static_cast<float>(x));             \
  }
#define COHORT_TO_INTEGER(name)                  \
  template <int E>                               \
  COHORT_FORCEINLINE auto name(BasicHalf<E> x) { \
    return std::name(static_cast<float>(x));     \
  }
#define COHORT_OF_TWO(name)                                  \
  template <class X, class Y>                                \
    requires detail::NumbersWithAHalf<X, Y>                  \
  COHORT_FORCEINLINE detail::Promoted<X, Y> name(X x, Y y) { \
    using T = detail::Computed<X, Y>;                        \
    return std::name(static_cast<T>(x), static_cast<T>(y));  \
  }
COHORT_HALF_FUNCTIONS_OF_ONE(COHORT_OF_ONE)
COHORT_HALF_FUNCTIONS_TO_INTEGER(COHORT_TO_INTEGER)
COHORT_HALF_FUNCTIONS_OF_TWO(COHORT_OF_TWO)
#undef COHORT_OF_ONE
#undef COHORT_TO_INTEGER
#undef COHORT_OF_TWO
#undef COHORT_HALF_FUNCTIONS_OF_ONE
#undef COHORT_HALF_FUNCTIONS_TO_INTEGER
#undef COHORT_HALF_FUNCTIONS_OF_TWO

template <int E>
COHORT_FORCEINLINE constexpr BasicHalf<E> abs(BasicHalf<E> x) {
  return BasicHalf<E>::from_bits(static_cast<std::uint16_t>(detail::magnitude_bits(x)));
}
template <int E>
COHORT_FORCEINLINE constexpr BasicHalf<E> fabs(BasicHalf<E> x) {
  return cohort::abs(x);
}

template <int E>
COHORT_FORCEINLINE constexpr bool isfinite(BasicHalf<E> x) {
  return detail::magnitude_bits(x) < detail::HalfFormat<E>::infinity;
}
template <int E>
COHORT_FORCEINLINE constexpr bool isinf(BasicHalf<E> x) {
  return detail::magnitude_bits(x) == detail::HalfFormat<E>::infinity;
}
template <int E>
COHORT_FORCEINLINE constexpr bool isnan(BasicHalf<E> x) {
  return detail::magnitude_bits(x) > detail::HalfFormat<E>::infinity;
}
template <int E>
COHORT_FORCEINLINE constexpr bool signbit(BasicHalf<E> x) {
  return x.bits() >= detail::HalfFormat<E>::sign;
}

template <class X, class Y>
  requires detail::NumbersWithAHalf<X, Y>
COHORT_FORCEINLINE detail::Promoted<X, Y> nextafter(X from, Y to) {
  using T = detail::Promoted<X, Y>;
  if constexpr (detail::is_half<T>) {
    if (cohort::isnan(from) || cohort::isnan(to)) return from + to;
    if (from == to) return to;
    if (from == T()) return to > from ? T::from_bits(1) : -T::from_bits(1);
    const bool outward = (to > from) != cohort::signbit(from);
    return T::from_bits(static_cast<std::uint16_t>(from.bits() + (outward ? 1 : -1)));
  } else {
    return std::nextafter(static_cast<T>(from), static_cast<T>(to));
  }
}

/// For the host alone, since a GPU has no long double.
template <int E>
BasicHalf<E> nexttoward(BasicHalf<E> from, long double to) {
  const auto wide = static_cast<double>(from);
  if (wide == to || std::isnan(to)) return static_cast<double>(to);
  const BasicHalf<E> beyond = std::numeric_limits<BasicHalf<E>>::infinity();
  return cohort::nextafter(from, to > wide ? beyond : -beyond);
}

template <class X, class Y, class Z>
  requires detail::NumbersWithAHalf<X, Y, Z>
COHORT_FORCEINLINE detail::Promoted<X, Y, Z> fma(X x, Y y, Z z) {
  using T = detail::Computed<X, Y, Z>;
  return std::fma(static_cast<T>(x), static_cast<T>(y), static_cast<T>(z));
}

template <class X, class Y>
  requires detail::NumbersWithAHalf<X, Y>
COHORT_FORCEINLINE detail::Promoted<X, Y> remquo(X x, Y y, int* quotient) {
  using T = detail::Computed<X, Y>;
  return std::remquo(static_cast<T>(x), static_cast<T>(y), quotient);
}

template <int E>
COHORT_FORCEINLINE BasicHalf<E> frexp(BasicHalf<E> x, int* exponent) {
  return std::frexp(static_cast<float>(x), exponent);
}
template <int E>
COHORT_FORCEINLINE BasicHalf<E> ldexp(BasicHalf<E> x, int exponent) {
  return std::ldexp(static_cast<float>(x), exponent);
}
template <int E>
COHORT_FORCEINLINE BasicHalf<E> scalbn(BasicHalf<E> x, int exponent) {
  return cohort::ldexp(x, exponent);
}
template <int E>
COHORT_FORCEINLINE BasicHalf<E> scalbln(BasicHalf<E> x, long exponent) {
  return std::scalbln(static_cast<float>(x), exponent);
}
template <int E>
COHORT_FORCEINLINE BasicHalf<E> modf(BasicHalf<E> x, BasicHalf<E>* whole) {
  float part = 0;
  const float fraction = std::modf(static_cast<float>(x), &part);
  *whole = part;
  return fraction;
}

// Where Kokkos has no GPU its halves are floats, so its programs mix the two in these.

template <class A, detail::HalfAndFloat<A> B>
COHORT_FORCEINLINE constexpr float min(A a, B b) {
  return b < a ? static_cast<float>(b) : static_cast<float>(a);
}
template <class A, detail::HalfAndFloat<A> B>
COHORT_FORCEINLINE constexpr float max(A a, B b) {
  return a < b ? static_cast<float>(b) : static_cast<float>(a);
}
template <int E, std::same_as<float> FloatType>
COHORT_FORCEINLINE constexpr float clamp(BasicHalf<E> x, FloatType low, FloatType high) {
  return x < low ? low : cohort::min(x, high);
}

}  // namespace cohort
