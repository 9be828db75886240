// half_t and bhalf_t as numbers: their bits, operators, limits and maths functions.
#include <Kokkos_Core.hpp>

#include "support.hpp"

#include <sstream>

namespace cohort::test {
namespace half_number_test {

template <class H>
using Limits = std::numeric_limits<H>;

/// The value of a positive pattern, from the format's definition. Infinity's gives the next power
/// of two, which is what decides where rounding overflows.
template <class H>
COHORT_INLINE double value_of_bits(int bits) {
  constexpr bool is_ieee = std::is_same_v<H, half_t>;
  constexpr int steps = is_ieee ? 1024 : 128;
  constexpr int least = is_ieee ? -24 : -133;
  const int exponent = bits / steps;
  const double fraction = bits % steps;
  return exponent == 0 ? std::ldexp(fraction, least)
                       : std::ldexp(steps + fraction, least + exponent - 1);
}

template <class H>
void expect_conversions_to_round_to_nearest_even() {
  const Checks checks;
  parallel_for(
      std::is_same_v<H, half_t> ? 0x7C00 : 0x7F80, COHORT_LAMBDA(int bits) {
        const double exact = value_of_bits<H>(bits);
        const double tie = (exact + value_of_bits<H>(bits + 1)) / 2;
        const auto float_tie = static_cast<float>(tie);
        const int even = bits + bits % 2;
        checks.that(static_cast<double>(H::from_bits(bits)) == exact);
        checks.that(static_cast<float>(H::from_bits(bits | 0x8000)) == -exact);
        checks.equal(H(-exact).bits(), bits | 0x8000);
        checks.equal(H(tie).bits(), even);
        checks.equal(H(-float_tie).bits(), even | 0x8000);
        checks.equal(H(std::nextafter(float_tie, 0.0F)).bits(), bits);
        checks.equal(H(std::nextafter(float_tie, FLT_MAX)).bits(), bits + 1);
        // A detour through float would round these to the tie first.
        checks.equal(H(std::nextafter(tie, 0.0)).bits(), bits);
        checks.equal(H(-std::nextafter(tie, DBL_MAX)).bits(), (bits + 1) | 0x8000);
        if (tie - exact >= 2 && tie < 0x1p63) {
          const auto whole = static_cast<std::int64_t>(tie);
          checks.equal(H(whole).bits(), even);
          checks.equal(H(1 - whole).bits(), bits | 0x8000);
          checks.equal(H(-1 - whole).bits(), (bits + 1) | 0x8000);
          checks.equal(H(static_cast<std::uint64_t>(whole) + 1).bits(), bits + 1);
          if (whole < INT_MAX) checks.equal(H(static_cast<int>(whole) + 1).bits(), bits + 1);
        }
        const double huge = 1e300 + bits;
        checks.that(cohort::isinf(H(-huge)) && std::isinf(static_cast<float>(H(huge))));
        checks.equal(H(-1 / huge).bits(), 0x8000);
        const H not_a_number = std::sqrt(-huge);
        checks.that(cohort::isnan(not_a_number) && std::isnan(static_cast<float>(not_a_number)));
      });
  EXPECT_TRUE(checks.passed());
}

TEST(Half, ConversionsRoundOnceToTheNearestEven) {
  expect_conversions_to_round_to_nearest_even<half_t>();
  expect_conversions_to_round_to_nearest_even<bhalf_t>();
}

template <class H>
void expect_the_operators_of_doubles_rounded() {
  const Checks checks;
  parallel_for(
      20000, COHORT_LAMBDA(int i) {
        const H a = H::from_bits(static_cast<std::uint16_t>(mix(i)));
        // Half of the pairs are close, so that their sums round and cancel.
        const H b = H::from_bits(a.bits() ^ (mix(i, 1) & (i % 2 == 0 ? 0xFFFF : 0x81FF)));
        const auto x = static_cast<double>(a), y = static_cast<double>(b);
        const auto same = [&](H actual, H expected, int line) {
          checks.that(actual.bits() == expected.bits() ||
                          (cohort::isnan(actual) && cohort::isnan(expected)),
                      line);
        };
        same(a + b, x + y, __LINE__);
        same(a - b, x - y, __LINE__);
        same(a * b, x * y, __LINE__);
        same(a / b, x / y, __LINE__);
        same(-a, -x, __LINE__);
        H c = a;
        same(c *= y, x * y, __LINE__);
        c = a;
        same(c++, a, __LINE__);
        same(c, x + 1, __LINE__);
        checks.that((a < b) == (x < y) && (a >= b) == (x >= y) && (a != b) == (x != y));
        checks.that((a > y) == (x > y) && (x <= b) == (x <= y) && !a == (x == 0));
      });
  EXPECT_TRUE(checks.passed());
}

TEST(Half, OperatorsGiveTheExactResultRounded) {
  expect_the_operators_of_doubles_rounded<half_t>();
  expect_the_operators_of_doubles_rounded<bhalf_t>();
}

template <class H>
constexpr bool has_kokkos_types = requires(H h, float f, bool c) {
  requires sizeof(H) == 2 && alignof(H) == 2 && std::is_trivially_copyable_v<H>;
  { h + h } -> std::same_as<H>;
  { 2U * h } -> std::same_as<H>;
  { h / 2L } -> std::same_as<H>;
  { h - 1.0F } -> std::same_as<float>;
  { 1.0 / h } -> std::same_as<double>;
  { f += h } -> std::same_as<float&>;
  { c ? H() : 0.0F } -> std::same_as<H>;
  { c ? 0 : H() } -> std::same_as<H>;
  { Kokkos::sqrt(h) } -> std::same_as<H>;
  { Kokkos::hypot(h, h, h) } -> std::same_as<H>;
  { Kokkos::pow(h, 2) } -> std::same_as<double>;
  { Kokkos::fmax(f, h) } -> std::same_as<float>;
  { Kokkos::max(h, f) } -> std::same_as<float>;
  { Kokkos::real(h) } -> std::same_as<H>;
  { complex<float>() * h } -> std::same_as<complex<float>>;
};
static_assert(has_kokkos_types<Kokkos::Experimental::half_t> && !KOKKOS_HALF_T_IS_FLOAT);
static_assert(has_kokkos_types<Kokkos::Experimental::bhalf_t> && !KOKKOS_BHALF_T_IS_FLOAT);

static_assert(std::is_convertible_v<half_t, double> == !COHORT_GPU_COMPILER);
static_assert(half_t().bits() == 0 && half_t(1).bits() == 0x3C00 && bhalf_t(-2.0).bits() == 0xC000);
static_assert(half_t(0.1F) == 0.1F && 2049 == half_t(2049) && half_t(0.1F) < 0.1F);
static_assert(half_t(40000) / 160000 == 0.25 && half_t(3) * bhalf_t(0.5) == 1.5F);
static_assert(cast_from_half<int>(cast_to_half(-3.75)) == -3);
static_assert(cast_from_bhalf<double>(cast_to_bhalf(half_t(257))) == 256);

static_assert(double{Limits<half_t>::max()} == 65504 && double{Limits<half_t>::min()} == 0x1p-14);
static_assert(double{numeric_traits::finite_min_v<bhalf_t>} == -0x1.FEp127);
static_assert(double{numeric_traits::epsilon_v<const half_t>} == 0x1p-10);
static_assert(double{numeric_traits::epsilon_v<bhalf_t>} == 0x1p-7);
static_assert(double{numeric_traits::denorm_min_v<half_t>} == 0x1p-24);
static_assert(numeric_traits::digits_v<half_t> == 11 && numeric_traits::digits_v<bhalf_t> == 8);
static_assert(Limits<half_t>::min_exponent == -13 && Limits<bhalf_t>::max_exponent == 128);

template <class H>
void expect_maths_in_a_kernel() {
  const Checks checks;
  parallel_for(
      1, COHORT_LAMBDA(int zero) {
        using namespace Kokkos;
        using Kokkos::Experimental::epsilon_v, Kokkos::Experimental::infinity;
        const H one = zero + 1, four = 4 * one, x = -2.75 * one;
        checks.that(sqrt(four) == 2 && rsqrt(four) == 0.5 && exp(one) == 2.71828);
        checks.that(pow(four, one / 2) == 2 && hypot(four - one, four) == 5 &&
                    fma(x, four, x) == -13.75);
        checks.that(abs(x) == 2.75 && floor(x) == -3 && lround(x) == -3 && signbit(x));
        checks.that(max(x, one) == 1 && min(x, 0.0F) == -2.75F && clamp(x, -1.0F, 1.0F) == -1);
        H whole;
        int exponent = 0;
        checks.that(modf(x, &whole) == -0.75 && whole == -2 && ldexp(x, 2) == -11);
        checks.that(frexp(four, &exponent) == 0.5 && exponent == 3);
        checks.that(nextafter(one, four) - one == epsilon_v<H>);
        checks.that(one + epsilon_v<H> > 1 && -infinity<H>::value < x);
        checks.equal(nextafter(H(zero), x).bits(), 0x8001);
        checks.equal(nextafter(x, one).bits(), x.bits() - 1);
        checks.that(isnan(sqrt(x)) && isinf(one / zero) && !isfinite(one / zero) && isfinite(x));
      });
  EXPECT_TRUE(checks.passed());
}

TEST(Half, MathsFunctionsAndLimitsWorkInKernels) {
  expect_maths_in_a_kernel<half_t>();
  expect_maths_in_a_kernel<bhalf_t>();
}

TEST(Half, IsReadAndWrittenAsAFloatIs) {
  std::stringstream text("1.5 -0.1 x");
  half_t a;
  bhalf_t b;
  text >> a >> b;
  EXPECT_FALSE(text >> a);
  std::ostringstream out;
  out << a << ' ' << b;
  EXPECT_EQ(out.str(), "1.5 -0.100098");
}

KERNEL_TEST(Half, PrintfTakesItForADouble) {
  testing::internal::CaptureStdout();
  parallel_for(
      1, COHORT_LAMBDA(int i) { Kokkos::printf("%.2f %d %g\n", half_t(1.25), i, bhalf_t(-3)); });
  fence();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1.25 0 -3\n");
}

}  // namespace half_number_test
}  // namespace cohort::test
