// half_t and bhalf_t, the floating-point numbers of 2 bytes. Include cohort.hpp to use them.
#pragma once

#include <cohort/core/base/associated.hpp>
#include <cohort/core/numerics/half_format.hpp>
#include <cohort/core/numerics/number_traits.hpp>

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <limits>
#include <type_traits>

namespace cohort {
namespace detail {

/// A vendor layer names its own type with the same bits. Only programs that use that type have to
/// include the vendor's header, which is slow to compile.
template <int ExponentBits>
struct VendorHalf : std::type_identity<std::uint16_t> {};

/// Not 0 for each of a vendor's 2-byte types.
template <class T>
inline constexpr int vendor_exponent_bits = 0;

/// What converts to a half without being asked.
template <class T>
concept BuiltInNumber = !std::is_class_v<T> && std::is_convertible_v<T, double>;

template <class T>
concept WholeOperand = BuiltInNumber<T> && (std::is_integral_v<T> || std::is_enum_v<T>);

}  // namespace detail

/// Every operation rounds once, to the nearest. With an integer it gives a half, and with any other
/// number the wider type.
template <int ExponentBits>
class BasicHalf : public Kokkos::CohortAssociated<BasicHalf<ExponentBits>> {
  using Format = detail::HalfFormat<ExponentBits>;
  using Instructions = typename Format::Instructions;
  using Other = BasicHalf<5 + 8 - ExponentBits>;

 public:
  using impl_type = typename detail::VendorHalf<ExponentBits>::type;

  BasicHalf() = default;

  template <detail::BuiltInNumber T>
  COHORT_FORCEINLINE constexpr BasicHalf(T x) noexcept {
    if constexpr (std::is_arithmetic_v<T>) {
      bits_ = Format::from(x);
    } else {
      bits_ = Format::from(static_cast<double>(x));
    }
  }

  template <std::same_as<Other> T>
  COHORT_FORCEINLINE constexpr BasicHalf(T x) noexcept : BasicHalf(static_cast<float>(x)) {}

  template <class T>
    requires(detail::vendor_exponent_bits<T> == ExponentBits)
  COHORT_FORCEINLINE BasicHalf(T x) noexcept {
    std::uint16_t bits;
    __builtin_memcpy(&bits, static_cast<const void*>(&x), sizeof bits);
    bits_ = bits;
  }

  /// From a class that stands for a number, such as an element of an atomic View.
  template <class T>
    requires(std::is_class_v<T> && !detail::is_half<T> &&
             detail::vendor_exponent_bits<T> != ExponentBits &&
             std::is_convertible_v<const T&, double>)
  COHORT_FORCEINLINE explicit constexpr BasicHalf(const T& x) : BasicHalf(static_cast<double>(x)) {}

  COHORT_FORCEINLINE static constexpr BasicHalf from_bits(std::uint16_t bits) noexcept {
    BasicHalf x;
    x.bits_ = bits;
    return x;
  }
  COHORT_FORCEINLINE constexpr std::uint16_t bits() const noexcept { return bits_; }

  /// Only the conversion to double is implicit, since one to float or int would make `c ? h : 0.f`
  /// ambiguous. A GPU compiler gets none, as in Kokkos: it would make `__half(h)` ambiguous.
  template <class T>
    requires std::is_arithmetic_v<T>
  COHORT_FORCEINLINE explicit(COHORT_GPU_COMPILER || !std::is_same_v<T, double>) constexpr
  operator T() const noexcept {
    return static_cast<T>(as_float());
  }

  template <class T>
    requires(detail::vendor_exponent_bits<T> == ExponentBits)
  COHORT_FORCEINLINE explicit operator T() const noexcept {
    const std::uint16_t bits = bits_;
    T x;
    __builtin_memcpy(static_cast<void*>(&x), &bits, sizeof bits);
    return x;
  }

  // By value, since nvcc lets device code copy a constant such as infinity_v, but not refer to it.
  friend COHORT_FORCEINLINE constexpr BasicHalf operator+(BasicHalf x) { return x; }
  friend COHORT_FORCEINLINE constexpr BasicHalf operator-(BasicHalf x) {
    return from_bits(static_cast<std::uint16_t>(x.bits_ ^ Format::sign));
  }

  COHORT_FORCEINLINE constexpr BasicHalf& operator++() { return *this += BasicHalf(1); }
  COHORT_FORCEINLINE constexpr BasicHalf& operator--() { return *this -= BasicHalf(1); }
  COHORT_FORCEINLINE constexpr BasicHalf operator++(int) {
    const BasicHalf old = *this;
    ++*this;
    return old;
  }
  COHORT_FORCEINLINE constexpr BasicHalf operator--(int) {
    const BasicHalf old = *this;
    --*this;
    return old;
  }

  // A float has over twice the digits, so rounding its result again gives the nearest half. An
  // integer operand is not rounded to a half, or `sum / 100000` would divide by infinity.
  // clang-format off
#define COHORT_HALF_ARITHMETIC(op, update, instruction)                                          \
  friend COHORT_FORCEINLINE constexpr BasicHalf operator op(BasicHalf a, BasicHalf b) {          \
    if constexpr (requires { Instructions::instruction(a.bits_, b.bits_); }) {                   \
      if (!std::is_constant_evaluated()) {                                                       \
        return from_bits(Instructions::instruction(a.bits_, b.bits_));                           \
      }                                                                                          \
    }                                                                                            \
    return a.as_float() op b.as_float();                                                         \
  }                                                                                              \
  template <detail::WholeOperand T>                                                              \
  friend COHORT_FORCEINLINE constexpr BasicHalf operator op(BasicHalf a, T b) {                  \
    return a.as_float() op static_cast<float>(b);                                                \
  }                                                                                              \
  template <detail::WholeOperand T>                                                              \
  friend COHORT_FORCEINLINE constexpr BasicHalf operator op(T a, BasicHalf b) {                  \
    return static_cast<float>(a) op b.as_float();                                                \
  }                                                                                              \
  template <std::floating_point T>                                                               \
  friend COHORT_FORCEINLINE constexpr T operator op(BasicHalf a, T b) {                          \
    return static_cast<T>(a.as_float()) op b;                                                    \
  }                                                                                              \
  template <std::floating_point T>                                                               \
  friend COHORT_FORCEINLINE constexpr T operator op(T a, BasicHalf b) {                          \
    return a op static_cast<T>(b.as_float());                                                    \
  }                                                                                              \
  template <std::same_as<Other> T>                                                               \
  friend COHORT_FORCEINLINE constexpr float operator op(BasicHalf a, T b) {                      \
    return a.as_float() op static_cast<float>(b);                                                \
  }                                                                                              \
  COHORT_FORCEINLINE constexpr BasicHalf& operator update(BasicHalf b) {                         \
    return *this = *this op b;                                                                   \
  }                                                                                              \
  template <class T> requires(detail::BuiltInNumber<T> || std::same_as<T, Other>)                \
  COHORT_FORCEINLINE constexpr BasicHalf& operator update(T b) {                                 \
    return *this = *this op b;                                                                   \
  }                                                                                              \
  template <class T> requires std::is_arithmetic_v<T>                                            \
  friend COHORT_FORCEINLINE constexpr T& operator update(T& a, BasicHalf b) {                    \
    using Wide = std::common_type_t<T, float>;                                                   \
    return a = static_cast<T>(static_cast<Wide>(a) op static_cast<Wide>(b.as_float()));          \
  }
  COHORT_HALF_ARITHMETIC(+, +=, add)
  COHORT_HALF_ARITHMETIC(-, -=, subtract)
  COHORT_HALF_ARITHMETIC(*, *=, multiply)
  COHORT_HALF_ARITHMETIC(/, /=, divide)
#undef COHORT_HALF_ARITHMETIC

  // As in Kokkos, an integer is rounded to a half first, and so is any number in a test for
  // equality. A half is thus equal to the number that it was made from.
#define COHORT_HALF_COMPARISON(op, Common)                                                       \
  friend COHORT_FORCEINLINE constexpr bool operator op(BasicHalf a, BasicHalf b) {               \
    return a.as_float() op b.as_float();                                                         \
  }                                                                                              \
  template <detail::BuiltInNumber T>                                                             \
  friend COHORT_FORCEINLINE constexpr bool operator op(BasicHalf a, T b) {                       \
    return static_cast<Common>(a) op static_cast<Common>(b);                                     \
  }                                                                                              \
  template <detail::BuiltInNumber T>                                                             \
  friend COHORT_FORCEINLINE constexpr bool operator op(T a, BasicHalf b) {                       \
    return static_cast<Common>(a) op static_cast<Common>(b);                                     \
  }                                                                                              \
  template <std::same_as<Other> T>                                                               \
  friend COHORT_FORCEINLINE constexpr bool operator op(BasicHalf a, T b) {                       \
    return a.as_float() op static_cast<float>(b);                                                \
  }
  COHORT_HALF_COMPARISON(==, BasicHalf)
  COHORT_HALF_COMPARISON(!=, BasicHalf)
  COHORT_HALF_COMPARISON(<, decltype(a + b))
  COHORT_HALF_COMPARISON(>, decltype(a + b))
  COHORT_HALF_COMPARISON(<=, decltype(a + b))
  COHORT_HALF_COMPARISON(>=, decltype(a + b))
#undef COHORT_HALF_COMPARISON
  // clang-format on

 private:
  COHORT_FORCEINLINE constexpr float as_float() const { return Format::to_float(bits_); }

  std::uint16_t bits_ = 0;
};

/// IEEE binary16: 11 binary digits, up to 65504.
using half_t = BasicHalf<5>;
/// bfloat16: 8 binary digits, with a float's range.
using bhalf_t = BasicHalf<8>;

// These leave the classes incomplete until they are called, by when the vendor layer has been read.

template <class T, class Half = half_t>
COHORT_FORCEINLINE constexpr Half cast_to_half(const T& x) {
  return Half(x);
}
template <class T, class Half = bhalf_t>
COHORT_FORCEINLINE constexpr Half cast_to_bhalf(const T& x) {
  return Half(x);
}
template <class T>
COHORT_FORCEINLINE constexpr T cast_from_half(const half_t& x) {
  return static_cast<T>(x);
}
template <class T>
COHORT_FORCEINLINE constexpr T cast_from_bhalf(const bhalf_t& x) {
  return static_cast<T>(x);
}

template <class Char, class Traits, int ExponentBits>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                             BasicHalf<ExponentBits> x) {
  return out << static_cast<float>(x);
}

template <class Char, class Traits, int ExponentBits>
std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                             BasicHalf<ExponentBits>& x) {
  double read = 0;
  if (in >> read) x = read;
  return in;
}

}  // namespace cohort

// Spelled out, since nvcc 12.0 crashes on a constrained specialisation.
#define COHORT_COMMON_TYPE(A, B, Common)                         \
  template <>                                                    \
  struct std::common_type<A, B> : std::type_identity<Common> {}; \
  template <>                                                    \
  struct std::common_type<B, A> : std::type_identity<Common> {};
#define COHORT_COMMON_TYPES(Wide)                \
  COHORT_COMMON_TYPE(cohort::half_t, Wide, Wide) \
  COHORT_COMMON_TYPE(cohort::bhalf_t, Wide, Wide)
COHORT_COMMON_TYPES(float)
COHORT_COMMON_TYPES(double)
COHORT_COMMON_TYPES(long double)
COHORT_COMMON_TYPE(cohort::half_t, cohort::bhalf_t, float)
#undef COHORT_COMMON_TYPES
#undef COHORT_COMMON_TYPE

/// The members that are not here are the same as a float's.
template <int ExponentBits>
class std::numeric_limits<cohort::BasicHalf<ExponentBits>> : public std::numeric_limits<float> {
  using Half = cohort::BasicHalf<ExponentBits>;
  using Format = cohort::detail::HalfFormat<ExponentBits>;

 public:
  static constexpr bool is_iec559 = ExponentBits == 5;
  static constexpr int digits = Format::fraction_bits + 1;
  static constexpr int digits10 = is_iec559 ? 3 : 2;
  static constexpr int max_digits10 = is_iec559 ? 5 : 4;
  static constexpr int min_exponent = 2 - Format::bias;
  static constexpr int max_exponent = Format::bias + 1;
  static constexpr int min_exponent10 = is_iec559 ? -4 : -37;
  static constexpr int max_exponent10 = is_iec559 ? 4 : 38;

#define COHORT_HALF_LIMIT(name, bits) \
  COHORT_FORCEINLINE static constexpr Half name() noexcept { return Half::from_bits(bits); }
  COHORT_HALF_LIMIT(denorm_min, 1)
  COHORT_HALF_LIMIT(min, 1 << Format::fraction_bits)
  COHORT_HALF_LIMIT(max, Format::infinity - 1)
  COHORT_HALF_LIMIT(lowest, Format::sign + Format::infinity - 1)
  COHORT_HALF_LIMIT(epsilon, (Format::bias - Format::fraction_bits) << Format::fraction_bits)
  COHORT_HALF_LIMIT(round_error, (Format::bias - 1) << Format::fraction_bits)
  COHORT_HALF_LIMIT(infinity, Format::infinity)
  COHORT_HALF_LIMIT(quiet_NaN, Format::infinity + Format::quiet)
  COHORT_HALF_LIMIT(signaling_NaN, Format::infinity + Format::quiet / 2)
#undef COHORT_HALF_LIMIT
};
