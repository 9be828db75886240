// Maths functions and complex numbers in kernels, against the standard library on the host.
#include <Kokkos_Core.hpp>

#include "support.hpp"

#include <complex>
#include <sstream>

namespace {
struct Length {
  double metres;
};
}  // namespace

namespace Kokkos {
inline Length sqrt(Length area) { return {Kokkos::sqrt(area.metres)}; }
}  // namespace Kokkos

namespace cohort::test {
namespace math_test {

using Complex = complex<double>;

// clang-format off
#define OF_ONE(X) \
  X(sqrt) X(exp) X(log) X(log10) X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) \
  X(tanh) X(asinh) X(acosh) X(atanh) X(abs)
#define OF_ONE_REAL(X) \
  X(fabs) X(exp2) X(expm1) X(log2) X(log1p) X(cbrt) X(erf) X(erfc) X(tgamma) X(lgamma) X(ceil) \
  X(floor) X(trunc) X(round) X(lround) X(llround) X(nearbyint) X(rint) X(lrint) X(llrint) X(logb) \
  X(ilogb) X(isfinite) X(isinf) X(isnan) X(signbit)
#define OF_TWO(X) \
  X(pow) X(fmod) X(remainder) X(fmax) X(fmin) X(fdim) X(atan2) X(hypot) X(nextafter) X(copysign)
// clang-format on

#define NAME(f) #f,

template <class X, class Y>
struct RealCalls {
  View<double*> out;
  X x;
  Y y;

  COHORT_FUNCTION void operator()(int /*once*/) const {
    int k = 0;
#define CALL(f) out(k++) = static_cast<double>(cohort::f(x));
    OF_ONE(CALL)
    OF_ONE_REAL(CALL)
#undef CALL
#define CALL(f) out(k++) = cohort::f(x, y);
    OF_TWO(CALL)
#undef CALL
    out(k++) = cohort::fma(x, y, x);
    out(k++) = cohort::hypot(x, y, x);
    out(k++) = cohort::rsqrt(x);
    out(k++) = cohort::ldexp(x, 3);
  }
};

template <class X, class Y>
void expect_cmath(X x, Y y, double tolerance) {
  const double a = x, b = y;
  const std::vector<const char*> names{OF_ONE(NAME) OF_ONE_REAL(NAME) OF_TWO(NAME) "fma",
                                       "hypot of three", "rsqrt", "ldexp"};
#define ONE(f) static_cast<double>(std::f(a)),
#define TWO(f) std::f(a, b),
  const std::vector<double> expected{OF_ONE(ONE) OF_ONE_REAL(ONE) OF_TWO(TWO) a * b + a,
                                     std::hypot(a, b, a), 1 / std::sqrt(a), a * 8};
#undef ONE
#undef TWO
  const View<double*> out("out", names.size());
  parallel_for(1, RealCalls<X, Y>{out, x, y});
  const auto actual = to_vector(out);
  for (std::size_t k = 0; k < names.size(); ++k) {
    const double margin = std::isfinite(expected[k]) ? tolerance * (1 + std::abs(expected[k])) : 0;
    EXPECT_THAT(actual[k], testing::NanSensitiveDoubleNear(expected[k], margin))
        << names[k] << " of " << a;
  }
}

TEST(Math, DoublesGiveWhatCmathGives) {
  for (const double x : {0.375, -0.75, 2.5}) expect_cmath(x, 1.25, 1e-14);
}
TEST(Math, FloatsGiveWhatCmathGives) { expect_cmath(0.375F, 1.25F, 1e-6); }
TEST(Math, IntegersAreWorkedOnAsDoubles) { expect_cmath(7, 3L, 1e-14); }

static_assert(std::is_same_v<decltype(cohort::sqrt(2)), double>);
static_assert(std::is_same_v<decltype(cohort::pow(2.0F, 2.0F)), float>);
static_assert(std::is_same_v<decltype(cohort::hypot(2.0F, 2)), double>);
static_assert(std::is_same_v<decltype(cohort::abs(-2L)), long>);
static_assert(numbers::pi_v<float> == 3.14159265F);
static_assert(numeric_traits::finite_min_v<double> == -DBL_MAX &&
              numeric_traits::norm_min_v<float> == FLT_MIN);
static_assert(Kokkos::Experimental::epsilon<const double>::value == DBL_EPSILON);
static_assert(numeric_traits::finite_max_v<int> == INT_MAX &&
              numeric_traits::digits_v<double> == 53);

KERNEL_TEST(Math, MinMaxClampAndSwapWorkInKernels) {
  const Checks checks;
  parallel_for(
      5, COHORT_LAMBDA(int i) {
        checks.equal(cohort::min(i, 2) + cohort::max(i, 2), i + 2);
        checks.equal(cohort::max({1, i, 3}), i == 4 ? 4 : 3);
        checks.equal(cohort::clamp(i, 1, 3), i + (i == 0) - (i == 4));
        checks.that(cohort::isinf(numeric_traits::infinity_v<double>) && numbers::pi * (i + 1) > 3);
        int a[2] = {i, 1}, b[2] = {7, 8};
        kokkos_swap(a, b);
        checks.that(a[0] == 7 && a[1] == 8 && b[0] == i && b[1] == 1);
      });
  EXPECT_TRUE(checks.passed());
}

struct ComplexCalls {
  View<Complex*> out;
  Complex z, w;

  COHORT_FUNCTION void operator()(int /*once*/) const {
    int k = 0;
#define CALL(f) out(k++) = cohort::f(z);
    OF_ONE(CALL)
#undef CALL
    const Complex rest[] = {z + w, z - w,   z * w,     z / w,       2 - z,       2 / z,
                            z * 2, conj(z), pow(z, w), pow(z, 1.5), pow(1.5, z), z / w.imag()};
    for (const Complex& value : rest) out(k++) = value;
  }
};

TEST(Complex, FunctionsAndOperatorsGiveWhatStdComplexGives) {
  using Std = std::complex<double>;
  const Std w(0.5, -1.75);
  // Every quadrant, both sides of the cuts, and a value whose square underflows.
  for (const Std z : {Std(0.3, 0.4), Std(-2, 1), Std(-0.5, -3), Std(4, -0.25), Std(-4, 0.0),
                      Std(-4, -0.0), Std(2, 0.0), Std(0.0, 2), Std(1e-170, 1e-170)}) {
#define ONE(f) std::f(z),
    const std::vector<Std> expected{
        OF_ONE(ONE) z + w, z - w,       z * w,        z / w,          2.0 - z,
        2.0 / z,           z * 2.0,     std::conj(z), std::pow(z, w), std::pow(z, 1.5),
        std::pow(1.5, z),  z / w.imag()};
#undef ONE
    const View<Complex*> out("out", expected.size());
    parallel_for(1, ComplexCalls{out, z, w});
    const auto actual = to_vector(out);
    for (std::size_t k = 0; k < expected.size(); ++k) {
      EXPECT_LE(std::abs(Std(actual[k]) - expected[k]), 1e-12 * std::abs(expected[k]))
          << "call " << k << " of " << z << " gives " << actual[k] << " for " << expected[k];
    }
  }
}

#define EXTREME_CALLS(half)                                                                  \
  {z / w,   z.real() / w, z / w.real(), sqrt(z), log(z),  pow(z, half), pow(z, -(half) / 2), \
   asin(z), acos(z),      atanh(z),     exp(z),  sinh(z), cosh(z)}

/// The reference is long double, whose range is far wider on the hosts that have it.
template <class T>
void expect_results_at_the_extremes() {
  using Limits = std::numeric_limits<T>;
  using Wide = std::complex<long double>;
  constexpr int calls = 13;
  const T largest = Limits::max(), least = Limits::denorm_min();
  const T just_overflows = std::log(largest) + T(0.2);
  const std::vector<complex<T>> inputs{{largest, largest},
                                       {-largest, largest / 3},
                                       {largest / 5, -largest},
                                       {largest, least},
                                       {least, 0},
                                       {least, least},
                                       {-3 * least, 7 * least},
                                       {Limits::min(), -least},
                                       {1, least},
                                       {just_overflows, 0.75},
                                       {-2, 3},
                                       {std::sqrt(largest), 1}};
  const int n = static_cast<int>(inputs.size());
  const auto in = to_view(inputs);
  const View<complex<T>*> out("out", n * n * calls);
  parallel_for(
      n * n, COHORT_LAMBDA(int i) {
        const complex<T> z = in(i / n), w = in(i % n);
        const complex<T> results[calls] = EXTREME_CALLS(T(0.5));
        for (int k = 0; k < calls; ++k) out(i * calls + k) = results[k];
      });
  const auto actual = to_vector(out);
  for (int i = 0; i < n * n; ++i) {
    const Wide z(inputs[i / n].real(), inputs[i / n].imag());
    const Wide w(inputs[i % n].real(), inputs[i % n].imag());
    const Wide expected[calls] = EXTREME_CALLS(0.5L);
    for (int k = 0; k < calls; ++k) {
      if (!(std::abs(expected[k].real()) <= largest && std::abs(expected[k].imag()) <= largest))
        continue;
      const complex<T> result = actual[i * calls + k];
      EXPECT_LE(std::abs(Wide(result.real(), result.imag()) - expected[k]),
                16 * Limits::epsilon() * std::abs(expected[k]) + 4 * least)
          << "call " << k << " of " << z << " and " << w << " gives " << result << " for "
          << expected[k];
    }
  }
}

TEST(Complex, NothingOverflowsOrUnderflowsOnTheWayToAResultThatFits) {
  expect_results_at_the_extremes<float>();
  expect_results_at_the_extremes<double>();
  EXPECT_EQ(Complex(1e308, 1e308) / Complex(1e308, 1e308), 1);
  EXPECT_EQ(cohort::sqrt(Complex(0x1p-1074)), 0x1p-537);
  EXPECT_EQ(cohort::sqrt(Complex(1, INFINITY)), Complex(INFINITY, INFINITY));
  EXPECT_EQ(cohort::exp(Complex(2000)), Complex(INFINITY));
  // A part that is far smaller than the other keeps its digits.
  EXPECT_EQ(Complex(0x1p1023, 0x1p-1023) / Complex(0x1p677, 0x1p-677),
            Complex(0x1p346, -0x1p-1008));
}

KERNEL_TEST(Complex, IsReducedAndAddedAtomically) {
  const View<Complex> wide("wide");
  const View<complex<float>> narrow("narrow");
  Complex sum;
  parallel_reduce(
      1000,
      COHORT_LAMBDA(int i, Complex& partial) {
        partial += Complex(i, -1);
        atomic_add(&wide(), Complex(1, i));
        atomic_add(&narrow(), complex<float>(2, -1));
      },
      sum);
  EXPECT_EQ(sum, Complex(499500, -1000));
  EXPECT_EQ(value_of(wide), Complex(1000, 499500));
  EXPECT_EQ(value_of(narrow), complex<float>(2000, -1000));
  EXPECT_EQ(reduction_identity<Complex>::prod(), 1);
}

TEST(Complex, IsReadWrittenAndTakenApartAsStdComplexIs) {
  std::stringstream text("(1.5,-2) 3 (4) (5;");
  Complex a, b, c;
  text >> a >> b >> c;
  EXPECT_TRUE(a == std::complex(1.5, -2.0) && b == 3 && c == 4);
  EXPECT_FALSE(text >> c);
  EXPECT_EQ(c, 4);
  EXPECT_EQ(testing::PrintToString(a), "(1.5,-2)");
  const auto [re, im] = a;
  EXPECT_TRUE(re == 1.5 && im == -2);
}

}  // namespace math_test
}  // namespace cohort::test

TEST(Math, NoCallIsAmbiguousBesideStdOrAProgramsOverload) {
  using namespace std;
  using namespace Kokkos;
  EXPECT_EQ(sqrt(4) + sqrt(4.0F) + pow(2, 2) + pow(2.0, 2) + abs(-1) + fmax(1, 2.0F), 15);
  EXPECT_EQ(min(1, 2) + max(1.0, 2.0) + clamp(5, 0, 3) + hypot(3.0, 4.0) + hypot(3, 4), 16);
  EXPECT_EQ(abs(std::complex(3.0, 4.0)) + abs(Kokkos::complex(3.0, 4.0)) + real(2.0), 12);
  EXPECT_EQ(Kokkos::sqrt(Length{9}).metres, 3);
}
