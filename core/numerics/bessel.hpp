// Bessel functions of orders 0 and 1, of a complex number. All come from I and K in the right half
// of the plane, where K does not cancel.
#pragma once

#include <cohort/core/complex.hpp>

#include <limits>
#include <numbers>

namespace cohort {
namespace detail {

/// Beyond this |w|, the least term of Hankel's expansion, about exp(-2|w|), is lost in rounding.
template <class T>
inline constexpr T hankel_radius = T(0.36) * std::numeric_limits<T>::digits + 1;

/// `z` times i to the power `quarters`.
template <class T>
COHORT_FORCEINLINE complex<T> turned(const complex<T>& z, int quarters) {
  const complex<T> w = (quarters & 2) != 0 ? -z : z;
  return (quarters & 1) != 0 ? complex<T>(-w.imag(), w.real()) : w;
}

/// The series of Hankel's expansion over sqrt(2 pi w), for the exponentials that grow and decay.
template <int Order, class T>
struct HankelSeries {
  complex<T> growing;
  complex<T> decaying;

  COHORT_FUNCTION explicit HankelSeries(const complex<T>& w) {
    constexpr T tiny = std::numeric_limits<T>::epsilon() / 4;
    const complex<T> ratio = T(0.125) / w;
    complex<T> term = 1, even, odd;
    const auto next = [&](int k) {
      return term *= ratio * (T(4 * Order - (2 * k - 1) * (2 * k - 1)) / T(k));
    };
    for (int k = 1; k < 2 * hankel_radius<T> && cohort::norm(term) > tiny * tiny; k += 2) {
      odd += next(k);
      even += next(k + 1);
    }
    const complex<T> scale = T(std::numbers::inv_sqrtpi_v<T>) / cohort::sqrt(2 * w);
    growing = scale + scale * (even - odd);
    decaying = scale + scale * (even + odd);
  }
};

/// The power series of I and K, which cancel by a factor of about exp(|w| + Re w).
template <int Order, class T>
struct BesselSeries {
  complex<T> i;
  /// The same terms, each times the mean of two harmonic numbers.
  complex<T> weighted;

  COHORT_FUNCTION explicit BesselSeries(const complex<T>& w) {
    constexpr T tiny = std::numeric_limits<T>::epsilon() / 4;
    const complex<T> ratio = w * w / 4;
    complex<T> term = 1;
    T harmonic = T(0.5) * Order;
    for (int k = 1; cohort::norm(term) > tiny * tiny; ++k) {
      i += term;
      weighted += term * harmonic;
      const T below = 1 / T(k * (k + Order));
      term *= ratio * below;
      harmonic += (T(k) + T(0.5) * Order) * below;
    }
    if (Order == 1) {
      i *= w / 2;
      weighted *= w / 2;
    }
  }
};

/// I(w) for Re w >= 0.
template <int Order, class T>
COHORT_INLINE complex<T> bessel_i(const complex<T>& w) {
  const T size = cohort::abs(w);
  if (size <= 2) return BesselSeries<Order, T>(w).i;
  if (!(size <= hankel_radius<T>)) {
    const HankelSeries<Order, T> series(w);
    // exp(w) may overflow where I does not.
    const T root = std::exp(w.real() / 2);
    const complex<T> phase = cohort::polar(T(1), w.imag());
    const complex<T> small = cohort::conj(phase) * series.decaying / (root * root);
    return phase * series.growing * root * root + turned(small, (w.imag() < 0 ? 3 : 1) + 2 * Order);
  }
  // Miller's backward recurrence, scaled by exp(w) = I0 + 2 (I1 + I2 + ...).
  const complex<T> step = 2 / w;
  complex<T> above, here = 1, sum;
  for (int k = static_cast<int>(T(1.3) * size) + std::numeric_limits<T>::digits / 2; k > 0; --k) {
    sum += here;
    const complex<T> below = T(k) * step * here + above;
    above = here;
    here = below;
  }
  return (Order == 0 ? here : above) / (here + 2 * sum) * cohort::exp(w);
}

/// K(w) for Re w >= 0, but not 0.
template <int Order, class T>
COHORT_INLINE complex<T> bessel_k(const complex<T>& w) {
  constexpr T pi = std::numbers::pi_v<T>;
  const T size = cohort::abs(w);
  if (!(size <= hankel_radius<T>)) return pi * HankelSeries<Order, T>(w).decaying * cohort::exp(-w);
  if (size + w.real() <= 4) {
    const BesselSeries<Order, T> series(w);
    const complex<T> sum =
        series.weighted -
        (cohort::log(w) + (std::numbers::egamma_v<T> - std::numbers::ln2_v<T>)) * series.i;
    return Order == 0 ? sum : 1 / w - sum;
  }
  // Temme's backward recurrence for U(k + 1/2, 1, 2w), with weights that make its sum known. Term k
  // is about exp(-2 sqrt(k (|w| + Re w))).
  constexpr int digits = std::numeric_limits<T>::digits;
  complex<T> above, here = 1, sum = 1;
  for (int k = 7 + static_cast<int>(digits * digits / (8 * (size + w.real()))); k > 0; --k) {
    const T middle = T(k) - T(0.5);
    const complex<T> below =
        (2 * (w + T(k)) * here - T(k + 1) * above) * (T(k) / (middle * middle));
    above = here;
    here = below;
    sum += here;
  }
  const complex<T> first = Order == 0 ? here : here + (here / 2 - above) / w;
  return first / sum * cohort::sqrt(pi / (2 * w)) * cohort::exp(-w);
}

/// I(z) anywhere.
template <int Order, class T>
COHORT_INLINE complex<T> any_bessel_i(const complex<T>& z) {
  const bool left = z.real() < 0;
  const complex<T> i = turned(bessel_i<Order>(left ? -z : z), left ? 2 * Order : 0);
  // On the axes, one part is exactly zero.
  if (z.imag() == 0 || (z.real() == 0 && Order == 0)) return i.real();
  return z.real() == 0 ? complex<T>(0, i.imag()) : i;
}

/// K(z) anywhere.
template <int Order, class T>
COHORT_INLINE complex<T> any_bessel_k(const complex<T>& z) {
  if (z == 0) return std::numeric_limits<T>::infinity();
  const bool left = z.real() < 0;
  const complex<T> k = bessel_k<Order>(left ? -z : z);
  if (!left) return k;
  return turned(k, 2 * Order) +
         turned(T(std::numbers::pi_v<T>) * any_bessel_i<Order>(-z), z.imag() < 0 ? 1 : 3);
}

template <int Order, class T>
COHORT_INLINE complex<T> bessel_j(const complex<T>& z) {
  return turned(any_bessel_i<Order>(turned(z, 3)), Order);
}

/// H1(z) for Im z >= 0, where it decays.
template <int Order, class T>
COHORT_INLINE complex<T> upper_hankel(const complex<T>& z) {
  return turned(2 * std::numbers::inv_pi_v<T> * bessel_k<Order>(turned(z, 3)), 3 - Order);
}

template <int Order, class T>
COHORT_INLINE complex<T> bessel_y(const complex<T>& z) {
  if (z == 0) return -std::numeric_limits<T>::infinity();
  const bool lower = z.imag() < 0;
  const complex<T> w = lower ? cohort::conj(z) : z;
  const complex<T> h = upper_hankel<Order>(w);
  if (z.imag() == 0 && z.real() > 0) return h.imag();
  const complex<T> y = turned(bessel_j<Order>(w) - h, 1);
  return lower ? cohort::conj(y) : y;
}

/// J + iY for the first kind, and J - iY for the second.
template <int Kind, int Order, class T>
COHORT_INLINE complex<T> hankel(const complex<T>& z) {
  constexpr T infinity = std::numeric_limits<T>::infinity();
  if (z == 0) return {T(1 - Order), Kind == 1 ? -infinity : infinity};
  // Below the real axis, each kind is the mirror image of the other.
  const bool lower = z.imag() < 0;
  const complex<T> w = lower ? cohort::conj(z) : z;
  complex<T> h = upper_hankel<Order>(w);
  if ((Kind == 2) != lower) h = 2 * bessel_j<Order>(w) - h;
  return lower ? cohort::conj(h) : h;
}

}  // namespace detail

// The cut of Y, K and H is the negative real axis, which belongs to the half above it. Kokkos's two
// further arguments trade accuracy for time; they are ignored, since each method here is taken only
// as far as the precision of `ComplexType` needs.
#define COHORT_BESSEL(name, ...)                                                             \
  template <class ComplexType, class RealType = double, class Integer = int>                 \
  COHORT_INLINE ComplexType cyl_bessel_##name(                                               \
      const ComplexType& z, const RealType& /*joint*/ = {}, const Integer& /*terms*/ = {}) { \
    return detail::__VA_ARGS__(complex<typename ComplexType::value_type>(z));                \
  }
COHORT_BESSEL(j0, bessel_j<0>)
COHORT_BESSEL(j1, bessel_j<1>)
COHORT_BESSEL(y0, bessel_y<0>)
COHORT_BESSEL(y1, bessel_y<1>)
COHORT_BESSEL(i0, any_bessel_i<0>)
COHORT_BESSEL(i1, any_bessel_i<1>)
COHORT_BESSEL(k0, any_bessel_k<0>)
COHORT_BESSEL(k1, any_bessel_k<1>)
COHORT_BESSEL(h10, hankel<1, 0>)
COHORT_BESSEL(h11, hankel<1, 1>)
COHORT_BESSEL(h20, hankel<2, 0>)
COHORT_BESSEL(h21, hankel<2, 1>)
#undef COHORT_BESSEL

}  // namespace cohort
