// Complex numbers for kernels, reductions and atomics. Branch cuts are those of std::complex.
#pragma once

#include <cohort/core/math.hpp>
#include <cohort/core/numerics/complex_number.hpp>

#include <limits>
#include <numbers>

namespace cohort {

template <class T>
COHORT_FORCEINLINE constexpr T real(const complex<T>& z) {
  return z.real();
}
template <class T>
COHORT_FORCEINLINE constexpr T imag(const complex<T>& z) {
  return z.imag();
}
template <class T>
COHORT_FORCEINLINE constexpr complex<T> conj(const complex<T>& z) {
  return {z.real(), -z.imag()};
}

template <detail::Arithmetic T>
COHORT_FORCEINLINE constexpr detail::Promoted<T> real(T x) {
  return static_cast<detail::Promoted<T>>(x);
}
template <detail::Arithmetic T>
COHORT_FORCEINLINE constexpr detail::Promoted<T> imag(T /*x*/) {
  return 0;
}
template <detail::Arithmetic T>
COHORT_FORCEINLINE constexpr complex<detail::Computed<T>> conj(T x) {
  return static_cast<detail::Computed<T>>(x);
}

template <class T>
COHORT_INLINE T abs(const complex<T>& z) {
  return std::hypot(z.real(), z.imag());
}
template <class T>
COHORT_INLINE T arg(const complex<T>& z) {
  return std::atan2(z.imag(), z.real());
}
/// The square of abs.
template <class T>
COHORT_FORCEINLINE constexpr T norm(const complex<T>& z) {
  return z.real() * z.real() + z.imag() * z.imag();
}
template <class T>
COHORT_INLINE complex<T> polar(const T& radius, const T& angle = T()) {
  if (angle == 0) return {radius, angle};  // An infinite radius times 0 would be NaN.
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

namespace detail {

/// Beyond this, e to a power is near overflow, though its product with a sine may not be.
template <class T>
inline constexpr T large_exponent =
    (std::numeric_limits<T>::max_exponent - 1) * std::numbers::ln2_v<T>;

/// `factor` times exp(x + yi), for a large x.
template <class T>
COHORT_INLINE complex<T> large_exp(T factor, T x, T y) {
  const T root = std::exp(x / 2);
  return y == 0 ? complex<T>(factor * root * root, y) : cohort::polar(factor * root, y) * root;
}

/// asinh of the imaginary part of conj(a) * b, which may overflow where the result is small.
template <class T>
COHORT_INLINE T asinh_of_cross(const complex<T>& a, const complex<T>& b) {
  const T cross = (cohort::conj(a) * b).imag();
  if (!std::isinf(cross)) return std::asinh(cross);
  const T half = (cohort::conj(a) * (b / 2)).imag();
  return std::asinh(half) + std::copysign(std::log(T(2)), half);
}

}  // namespace detail

template <class T>
COHORT_INLINE complex<T> exp(const complex<T>& z) {
  if (z.real() > detail::large_exponent<T>) return detail::large_exp(T(1), z.real(), z.imag());
  return cohort::polar(std::exp(z.real()), z.imag());
}
/// Of a std::complex, on the host. Where a program sees std::exp too, that one wins.
template <detail::ForeignComplex Z>
complex<typename Z::value_type> exp(const Z& z) {
  return cohort::exp(complex<typename Z::value_type>(z));
}
template <class T>
COHORT_INLINE complex<T> log(const complex<T>& z) {
  const T scale = detail::safe_scale(z.real(), z.imag());
  const T size = std::log(cohort::abs(z * scale));
  return {scale == 1 ? size : size - std::log(scale), cohort::arg(z)};
}
template <class T>
COHORT_INLINE complex<T> log10(const complex<T>& z) {
  return cohort::log(z) / std::log(T(10));
}

template <class T>
COHORT_INLINE complex<T> sqrt(const complex<T>& z) {
  if (z == 0) return {0, z.imag()};
  if (std::isinf(z.imag())) return {std::fabs(z.imag()), z.imag()};
  const T scale = detail::safe_scale(z.real(), z.imag());
  // The larger part comes from a sum, so nothing cancels.
  T large = std::sqrt((cohort::abs(z * scale) + std::fabs(z.real() * scale)) / 2);
  if (scale != 1) large /= std::sqrt(scale);
  const T small = z.imag() / (2 * large);
  if (z.real() >= 0) return {large, small};
  return {std::fabs(small), std::copysign(large, z.imag())};
}

template <class T, class U>
COHORT_INLINE complex<detail::Promoted<T, U>> pow(const complex<T>& base, const complex<U>& power) {
  using Z = complex<detail::Promoted<T, U>>;
  if (base == 0) return Z(power == 0 ? 1 : 0);
  return cohort::exp(power * cohort::log(Z(base)));
}
template <class T, detail::Arithmetic U>
COHORT_INLINE complex<detail::Promoted<T, U>> pow(const complex<T>& base, const U& power) {
  using RealType = detail::Promoted<T, U>;
  const complex<RealType> z = base;
  const auto x = static_cast<RealType>(power);
  const RealType scale = z == 0 ? 1 : detail::safe_scale(z.real(), z.imag());
  const complex<RealType> scaled =
      cohort::polar(std::pow(cohort::abs(z * scale), x), x * cohort::arg(z));
  if (scale == 1) return scaled;
  const RealType factor = std::pow(scale, -x);
  return {scaled.real() * factor, scaled.imag() == 0 ? scaled.imag() : scaled.imag() * factor};
}
template <detail::Arithmetic T, class U>
COHORT_INLINE complex<detail::Promoted<T, U>> pow(const T& base, const complex<U>& power) {
  using RealType = detail::Promoted<T, U>;
  return cohort::pow(complex<RealType>(static_cast<RealType>(base)), power);
}

template <class T>
COHORT_INLINE complex<T> sinh(const complex<T>& z) {
  if (std::fabs(z.real()) > detail::large_exponent<T>) {
    const complex<T> w = detail::large_exp(T(0.5), std::fabs(z.real()), z.imag());
    return {z.real() < 0 ? -w.real() : w.real(), w.imag()};
  }
  return {std::sinh(z.real()) * std::cos(z.imag()), std::cosh(z.real()) * std::sin(z.imag())};
}
template <class T>
COHORT_INLINE complex<T> cosh(const complex<T>& z) {
  if (std::fabs(z.real()) > detail::large_exponent<T>) {
    return detail::large_exp(T(0.5), std::fabs(z.real()), z.real() < 0 ? -z.imag() : z.imag());
  }
  return {std::cosh(z.real()) * std::cos(z.imag()), std::sinh(z.real()) * std::sin(z.imag())};
}
/// From the real tanh, which stays finite where sinh and cosh overflow.
template <class T>
COHORT_INLINE complex<T> tanh(const complex<T>& z) {
  const T x = std::tanh(z.real());
  const T y = std::tan(z.imag());
  return complex<T>(x, y) / complex<T>(1, x * y);
}

// Kahan's formulas for the inverses, which do not cancel near the cuts.

template <class T>
COHORT_INLINE complex<T> asin(const complex<T>& z) {
  const complex<T> a = cohort::sqrt(1 - z);
  const complex<T> b = cohort::sqrt(1 + z);
  const T scale = detail::safe_scale(z.real(), z.imag()) < 1 ? 2 : 1;
  return {std::atan2(z.real() / scale, (a / scale * b).real()), detail::asinh_of_cross(a, b)};
}
template <class T>
COHORT_INLINE complex<T> acos(const complex<T>& z) {
  const complex<T> a = cohort::sqrt(1 - z);
  const complex<T> b = cohort::sqrt(1 + z);
  return {2 * std::atan2(a.real(), b.real()), detail::asinh_of_cross(b, a)};
}
template <class T>
COHORT_INLINE complex<T> acosh(const complex<T>& z) {
  const complex<T> angle = cohort::acos(z);
  return {std::fabs(angle.imag()), std::copysign(angle.real(), z.imag())};
}
template <class T>
COHORT_INLINE complex<T> atanh(const complex<T>& z) {
  const T x = std::fabs(z.real());
  const T y = z.imag();
  constexpr T epsilon = std::numeric_limits<T>::epsilon();
  // Far from 0 the squares below would overflow, and next to 1 they would underflow.
  if (std::fmax(x, std::fabs(y)) > 1 / epsilon) {
    const T part = std::isinf(x) || std::isinf(y) ? 0 : (1 / z).real();
    return {std::copysign(part, z.real()), std::copysign(std::numbers::pi_v<T> / 2, y)};
  }
  const T size = x == 1 && std::fabs(y) < epsilon
                     ? (std::log(T(2)) - std::log(std::fabs(y))) / 2
                     : std::log1p(4 * x / cohort::norm(complex<T>(1 - x, y))) / 4;
  return {std::copysign(size, z.real()), std::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
}

// Each of these is its twin, turned by a right angle: f(z) = -i g(iz).
#define COHORT_COMPLEX_TURNED(name, twin)                               \
  template <class T>                                                    \
  COHORT_INLINE complex<T> name(const complex<T>& z) {                  \
    const complex<T> w = cohort::twin(complex<T>(-z.imag(), z.real())); \
    return {w.imag(), -w.real()};                                       \
  }
COHORT_COMPLEX_TURNED(sin, sinh)
COHORT_COMPLEX_TURNED(tan, tanh)
COHORT_COMPLEX_TURNED(atan, atanh)
COHORT_COMPLEX_TURNED(asinh, asin)
#undef COHORT_COMPLEX_TURNED

template <class T>
COHORT_INLINE complex<T> cos(const complex<T>& z) {
  return cohort::cosh(complex<T>(-z.imag(), z.real()));
}

}  // namespace cohort
