// Complex numbers for kernels, reductions and atomics. Branch cuts are those of std::complex.
#pragma once

#include <cohort/core/complex_number.hpp>
#include <cohort/core/math.hpp>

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
COHORT_FORCEINLINE constexpr complex<detail::Promoted<T>> conj(T x) {
  return cohort::real(x);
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
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

template <class T>
COHORT_INLINE complex<T> exp(const complex<T>& z) {
  return cohort::polar(std::exp(z.real()), z.imag());
}
template <class T>
COHORT_INLINE complex<T> log(const complex<T>& z) {
  return {std::log(cohort::abs(z)), cohort::arg(z)};
}
template <class T>
COHORT_INLINE complex<T> log10(const complex<T>& z) {
  return cohort::log(z) / std::log(T(10));
}

template <class T>
COHORT_INLINE complex<T> sqrt(const complex<T>& z) {
  if (z == 0) return {0, z.imag()};
  // The larger part comes from a sum, so nothing cancels.
  const T large = std::sqrt(cohort::abs(z) / 2 + std::fabs(z.real()) / 2);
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
  using Real = detail::Promoted<T, U>;
  const complex<Real> z = base;
  const auto x = static_cast<Real>(power);
  return cohort::polar(std::pow(cohort::abs(z), x), x * cohort::arg(z));
}
template <detail::Arithmetic T, class U>
COHORT_INLINE complex<detail::Promoted<T, U>> pow(const T& base, const complex<U>& power) {
  using Real = detail::Promoted<T, U>;
  return cohort::pow(complex<Real>(static_cast<Real>(base)), power);
}

template <class T>
COHORT_INLINE complex<T> sinh(const complex<T>& z) {
  return {std::sinh(z.real()) * std::cos(z.imag()), std::cosh(z.real()) * std::sin(z.imag())};
}
template <class T>
COHORT_INLINE complex<T> cosh(const complex<T>& z) {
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
  return {std::atan2(z.real(), (a * b).real()), std::asinh((cohort::conj(a) * b).imag())};
}
template <class T>
COHORT_INLINE complex<T> acos(const complex<T>& z) {
  const complex<T> a = cohort::sqrt(1 - z);
  const complex<T> b = cohort::sqrt(1 + z);
  return {2 * std::atan2(a.real(), b.real()), std::asinh((cohort::conj(b) * a).imag())};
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
  return {std::copysign(std::log1p(4 * x / cohort::norm(complex<T>(1 - x, y))) / 4, z.real()),
          std::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2};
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
