// The error functions of a complex number, and the exponential integral.
#pragma once

#include <cohort/core/complex.hpp>

#include <concepts>
#include <limits>
#include <numbers>

namespace cohort {
namespace detail {

template <class T>
COHORT_FORCEINLINE complex<T> square(const complex<T>& z) {
  return {(z.real() - z.imag()) * (z.real() + z.imag()), 2 * z.real() * z.imag()};
}

/// erfcx where Re z >= 0, which is z/pi times the integral of exp(-t^2) / (z^2 + t^2) over the real
/// line. With a step of 1/2, the trapezium rule errs by exp(-4 pi^2) once the poles at t = +-iz are
/// allowed for.
template <class T>
COHORT_INLINE complex<T> erfcx_of_right_half(const complex<T>& z) {
  constexpr T pi = std::numbers::pi_v<T>;
  constexpr T step = 0.5;
  const T height = std::fabs(z.imag());
  if (std::isinf(z.real()) || std::isinf(height)) return T(0);
  if (z.real() + height > T(1e9)) return T(std::numbers::inv_sqrtpi_v<T>) / z;

  // Of the two grids, take the one whose points are further from the poles.
  const T phase = height / step - std::floor(height / step);
  const bool midpoints = phase < T(0.25) || phase > T(0.75);
  const complex<T> z2 = square(z);
  complex<T> sum = midpoints ? T(0) : cohort::conj(z2) / (2 * cohort::norm(z2));
  // The ratio of neighbouring weights shrinks by a constant factor.
  constexpr T shrink = 0.606530659712633423;   // exp(-2 step^2)
  constexpr T at_step = 0.778800783071404868;  // exp(-step^2)
  constexpr T at_half_step = 0.939413062813475786;
  T t = midpoints ? step / 2 : step;
  T weight = midpoints ? at_half_step : at_step;
  T ratio = midpoints ? shrink : shrink * at_step;
  for (int k = 0; k < (sizeof(T) > 4 ? 13 : 9); ++k, t += step) {
    const complex<T> below(z.real() * z.real() + (t - height) * (t + height), z2.imag());
    // In two steps, since the norm may overflow a float.
    const T scale = 1 / (std::fabs(below.real()) + std::fabs(below.imag()));
    sum += cohort::conj(below * scale) * (weight * scale / cohort::norm(below * scale));
    weight *= ratio;
    ratio *= shrink;
  }
  sum *= z / pi;
  if (z.real() >= pi / step) return sum;
  const complex<T> turn = cohort::exp(z * (2 * pi / step));
  return sum + 2 * cohort::exp(z2) / (midpoints ? 1 + turn : 1 - turn);
}

}  // namespace detail

/// exp(z^2) erfc(z), which stays finite where erfc underflows.
template <class T>
COHORT_INLINE complex<T> erfcx(const complex<T>& z) {
  if (z.real() >= 0) return detail::erfcx_of_right_half(z);
  return 2 * cohort::exp(detail::square(z)) - detail::erfcx_of_right_half(-z);
}

template <std::floating_point T>
COHORT_INLINE T erfcx(T x) {
  const T x2 = x * x;
  if (x2 >= detail::large_exponent<T> - 8 && x > 0) return cohort::erfcx(complex<T>(x)).real();
  if (std::isinf(x2)) return x2;
  // exp would magnify the rounding of the square, which fma recovers.
  return std::exp(x2) * std::erfc(x) * (1 + std::fma(x, x, -x2));
}

template <class T>
COHORT_INLINE complex<T> erf(const complex<T>& z) {
  if (z.imag() == 0) return {std::erf(z.real()), z.imag()};
  const complex<T> z2 = detail::square(z);
  if (cohort::norm(z) < 1) {
    // Taylor's series, since 1 - erfc would cancel.
    complex<T> sum;
    for (int k = sizeof(T) > 4 ? 19 : 11; k > 0; --k)
      sum = (1 / T(2 * k + 1) + sum) * z2 * (-1 / T(k));
    return 2 * std::numbers::inv_sqrtpi_v<T> * z * (1 + sum);
  }
  const T sign = z.real() < 0 ? -1 : 1;
  const complex<T> erfc = cohort::exp(-z2) * detail::erfcx_of_right_half(sign * z);
  return {z.real() == 0 ? z.real() : sign * (1 - erfc.real()), -sign * erfc.imag()};
}

/// The exponential integral E1(x). As in Kokkos, a negative x gives minus infinity.
template <std::floating_point T>
COHORT_INLINE T expint1(T x) {
  if (x < 0) return -std::numeric_limits<T>::infinity();
  if (x <= 1) {
    T sum = 0;
    for (int k = sizeof(T) > 4 ? 20 : 11; k > 1; --k) sum = (1 - sum) * x * (T(k - 1) / T(k * k));
    return (x * (1 - sum) - std::numbers::egamma_v<T>)-std::log(x);
  }
  if (std::isnan(x)) return x;
  // The error of n levels of the continued fraction is about exp(-4 sqrt(n x)).
  constexpr int digits = std::numeric_limits<T>::digits;
  T tail = 0;
  for (int k = 7 + static_cast<int>(digits * digits / (27 * x)); k > 0; --k) {
    tail = T(k * k) / (x + T(2 * k + 1) - tail);
  }
  return std::exp(-x) / (x + 1 - tail);
}

}  // namespace cohort
