// The complex class and its operators.
#pragma once

#include <cohort/core/base/associated.hpp>
#include <cohort/core/macros.hpp>
#include <cohort/core/numerics/number_traits.hpp>

#include <concepts>
#include <cstddef>
#include <iosfwd>
#include <limits>
#include <type_traits>
#include <utility>

namespace cohort {

template <class T>
class complex;

namespace detail {

/// std::complex, known by its shape: <complex> is among the slowest headers to compile.
template <class Z>
concept ForeignComplex = !std::same_as<Z, complex<typename Z::value_type>> &&
                         requires(const Z z) { z.imag(); } &&  // nvcc 12.0 needs this asked first.
                         requires(const Z z) { Z(z.real(), z.imag()); };

template <class T>
concept RealNumber = is_number<T> || std::is_convertible_v<T, double>;

template <class T>
COHORT_FORCEINLINE constexpr T magnitude(T x) {
  return x < 0 ? -x : x;
}

/// A power of 4 that moves a complex number to where sums of its parts do not overflow, and
/// subnormals do not lose their digits. It is 1 for all but the ends of the range.
template <class T>
COHORT_FORCEINLINE constexpr T safe_scale(T re, T im) {
  constexpr T epsilon = std::numeric_limits<T>::epsilon();
  constexpr T huge = std::numeric_limits<T>::max() / 4;
  constexpr T tiny = std::numeric_limits<T>::min() / epsilon;
  const T size = magnitude(re) > magnitude(im) ? magnitude(re) : magnitude(im);
  return size > huge ? T(0.25) : size < tiny ? 1 / (epsilon * epsilon) : 1;
}

}  // namespace detail

/// Aligned to its size, so that a GPU loads it with one instruction.
template <class T>
class alignas(COHORT_ALIGN_COMPLEX ? 2 * sizeof(T) : alignof(T)) complex
    : public Kokkos::CohortAssociated<complex<T>> {
  static_assert(std::is_floating_point_v<T> && std::is_same_v<T, std::remove_cv_t<T>>,
                "cohort: complex takes float, double or long double, with no const.");

 public:
  using value_type = T;

  complex() = default;
  COHORT_FORCEINLINE constexpr complex(const T& re, const T& im = 0) noexcept : re_(re), im_(im) {}
  template <class U>
  COHORT_FORCEINLINE constexpr complex(const complex<U>& z) noexcept
      : re_(static_cast<T>(z.real())), im_(static_cast<T>(z.imag())) {}
  template <detail::ForeignComplex Z>
  COHORT_FORCEINLINE constexpr complex(const Z& z) noexcept
      : re_(static_cast<T>(z.real())), im_(static_cast<T>(z.imag())) {}

  template <detail::ForeignComplex Z>
    requires std::same_as<typename Z::value_type, T>
  constexpr operator Z() const noexcept {
    return Z(re_, im_);
  }

  COHORT_FORCEINLINE constexpr T& real() noexcept { return re_; }
  COHORT_FORCEINLINE constexpr T& imag() noexcept { return im_; }
  COHORT_FORCEINLINE constexpr T real() const noexcept { return re_; }
  COHORT_FORCEINLINE constexpr T imag() const noexcept { return im_; }
  COHORT_FORCEINLINE constexpr void real(T value) noexcept { re_ = value; }
  COHORT_FORCEINLINE constexpr void imag(T value) noexcept { im_ = value; }

  COHORT_FORCEINLINE constexpr complex& operator+=(const T& x) { return set(re_ + x, im_); }
  COHORT_FORCEINLINE constexpr complex& operator-=(const T& x) { return set(re_ - x, im_); }
  COHORT_FORCEINLINE constexpr complex& operator*=(const T& x) { return set(re_ * x, im_ * x); }
  COHORT_FORCEINLINE constexpr complex& operator/=(const T& x) { return set(re_ / x, im_ / x); }

  COHORT_FORCEINLINE constexpr complex& operator+=(const complex& z) {
    return set(re_ + z.re_, im_ + z.im_);
  }
  COHORT_FORCEINLINE constexpr complex& operator-=(const complex& z) {
    return set(re_ - z.re_, im_ - z.im_);
  }
  COHORT_FORCEINLINE constexpr complex& operator*=(const complex& z) {
    return set(re_ * z.re_ - im_ * z.im_, re_ * z.im_ + im_ * z.re_);
  }

  COHORT_FUNCTION constexpr complex& operator/=(const complex& z) {
    if (z.im_ == 0) return *this /= T(z.re_);
    const T above = detail::safe_scale(re_, im_);
    const T below = detail::safe_scale(z.re_, z.im_);
    const T a = re_ * above, b = im_ * above, c = z.re_ * below, d = z.im_ * below;
    // Multiplying both numbers by -i puts the divisor's larger part first.
    *this = detail::magnitude(c) >= detail::magnitude(d) ? quotient(a, b, c, d)
                                                         : quotient(b, -a, d, -c);
    return above == below ? *this : *this *= below / above;
  }

 private:
  /// (a + bi) / (c + di) for |c| >= |d|, by Smith's method, which squares nothing. Where a product
  /// underflows, it takes Baudin and Smith's order.
  COHORT_FORCEINLINE static constexpr complex quotient(T a, T b, T c, T d) {
    const T ratio = d / c;
    const T scale = c + d * ratio;
    return {quotient_part(a, b, d, ratio, scale), quotient_part(b, -a, d, ratio, scale)};
  }

  COHORT_FORCEINLINE static constexpr T quotient_part(T a, T b, T d, T ratio, T scale) {
    if (b * ratio != 0 || b == 0) return (a + b * ratio) / scale;
    return ratio == 0 ? (a + d * (b / scale)) / scale : a / scale + b / scale * ratio;
  }

  COHORT_FORCEINLINE constexpr complex& set(T re, T im) {
    re_ = re;
    im_ = im;
    return *this;
  }

  T re_ = 0;
  T im_ = 0;
};

// Operands of two precisions give the wider.
#define COHORT_COMPLEX_OPERATOR(op, update)                                                       \
  template <class T, class U>                                                                     \
  COHORT_FORCEINLINE constexpr complex<std::common_type_t<T, U>> operator op(                     \
      const complex<T>& a, const complex<U>& b) {                                                 \
    using Z = complex<std::common_type_t<T, U>>;                                                  \
    return Z(a) update Z(b);                                                                      \
  }                                                                                               \
  template <class T, detail::RealNumber U>                                                        \
  COHORT_FORCEINLINE constexpr complex<std::common_type_t<T, U>> operator op(const complex<T>& a, \
                                                                             const U & b) {       \
    using RealType = std::common_type_t<T, U>;                                                    \
    return complex<RealType>(a) update static_cast<RealType>(b);                                  \
  }
COHORT_COMPLEX_OPERATOR(+, +=)
COHORT_COMPLEX_OPERATOR(-, -=)
COHORT_COMPLEX_OPERATOR(*, *=)
COHORT_COMPLEX_OPERATOR(/, /=)
#undef COHORT_COMPLEX_OPERATOR

template <class T>
COHORT_FORCEINLINE constexpr complex<T> operator+(const complex<T>& z) {
  return z;
}
template <class T>
COHORT_FORCEINLINE constexpr complex<T> operator-(const complex<T>& z) {
  return {-z.real(), -z.imag()};
}

template <detail::RealNumber T, class U>
COHORT_FORCEINLINE constexpr auto operator+(const T& a, const complex<U>& b) {
  return b + a;
}
template <detail::RealNumber T, class U>
COHORT_FORCEINLINE constexpr auto operator-(const T& a, const complex<U>& b) {
  return -b + a;
}
template <detail::RealNumber T, class U>
COHORT_FORCEINLINE constexpr auto operator*(const T& a, const complex<U>& b) {
  return b * a;
}
template <detail::RealNumber T, class U>
COHORT_FORCEINLINE constexpr auto operator/(const T& a, const complex<U>& b) {
  using RealType = std::common_type_t<T, U>;
  return complex<RealType>(static_cast<RealType>(a)) / b;
}
template <detail::ForeignComplex Z, class U>
constexpr auto operator*(const Z& a, const complex<U>& b) {
  return complex<typename Z::value_type>(a) * b;
}

template <class T, class U>
COHORT_FORCEINLINE constexpr bool operator==(const complex<T>& a, const complex<U>& b) {
  return a.real() == b.real() && a.imag() == b.imag();
}
template <class T, detail::RealNumber U>
COHORT_FORCEINLINE constexpr bool operator==(const complex<T>& a, const U& b) {
  return a.real() == b && a.imag() == 0;
}
template <class T, detail::ForeignComplex Z>
constexpr bool operator==(const complex<T>& a, const Z& b) {
  return a.real() == b.real() && a.imag() == b.imag();
}

/// For structured bindings.
template <std::size_t I, class T>
COHORT_FORCEINLINE constexpr T& get(complex<T>& z) noexcept {
  static_assert(I < 2, "cohort: a complex has the parts 0 and 1.");
  return I == 0 ? z.real() : z.imag();
}
template <std::size_t I, class T>
COHORT_FORCEINLINE constexpr const T& get(const complex<T>& z) noexcept {
  return cohort::get<I>(const_cast<complex<T>&>(z));
}
template <std::size_t I, class T>
COHORT_FORCEINLINE constexpr T&& get(complex<T>&& z) noexcept {
  return static_cast<T&&>(cohort::get<I>(z));
}
template <std::size_t I, class T>
COHORT_FORCEINLINE constexpr const T&& get(const complex<T>&& z) noexcept {
  return static_cast<const T&&>(cohort::get<I>(z));
}

template <class Traits, class T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const complex<T>& z) {
  return out << '(' << z.real() << ',' << z.imag() << ')';
}

/// Reads `re`, `(re)` or `(re,im)`.
template <class Traits, class T>
std::basic_istream<char, Traits>& operator>>(std::basic_istream<char, Traits>& in, complex<T>& z) {
  complex<T> read;
  char mark = 0;
  if (in >> mark && mark != '(') {
    in.putback(mark) >> read.real();
  } else {
    if (in >> read.real() >> mark && mark == ',') in >> read.imag() >> mark;
    if (mark != ')') in.setstate(in.failbit);
  }
  if (in) z = read;
  return in;
}

}  // namespace cohort

template <class T>
struct std::tuple_size<cohort::complex<T>> : std::integral_constant<std::size_t, 2> {};
template <std::size_t I, class T>
struct std::tuple_element<I, cohort::complex<T>> : std::type_identity<T> {};
