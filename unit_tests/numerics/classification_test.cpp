// Classifying and comparing numbers, reciprocals, and the bit functions.
#include <Kokkos_Core.hpp>

#include "support.hpp"

#include <complex>

namespace cohort::test {
namespace classification_test {

static_assert(byteswap(std::int16_t{0x0180}) == -0x7FFF && byteswap(0x01020304) == 0x04030201);
static_assert(byteswap(std::int64_t{-2}) == ~(std::int64_t{1} << 56));
static_assert(std::is_same_v<decltype(rcp(half_t(2))), half_t> && rcp(4) == 0.25);

template <class T>
void expect_classes() {
  using Limits = std::numeric_limits<T>;
  const Checks checks;
  const auto x = to_view<T>({T(-0.0), Limits::denorm_min(), Limits::min(), Limits::lowest(),
                             Limits::infinity(), Limits::quiet_NaN()});
  const Array classes{FP_ZERO, FP_SUBNORMAL, FP_NORMAL, FP_NORMAL, FP_INFINITE, FP_NAN};
  const Array signs{0, 1, 1, -1, 1, 2};
  parallel_for(
      x.size(), COHORT_LAMBDA(int i) {
        checks.equal(Kokkos::fpclassify(x(i)), classes[i]);
        checks.that(Kokkos::isnormal(x(i)) == (classes[i] == FP_NORMAL));
        checks.that(Kokkos::isgreater(x(i), 0) == (signs[i] == 1));
        checks.that(Kokkos::isless(x(i), 0) == (signs[i] == -1));
        checks.that(Kokkos::isgreaterequal(x(i), x(0)) == (signs[i] == 0 || signs[i] == 1));
        checks.that(Kokkos::islessequal(x(i), x(0)) == (signs[i] <= 0));
        checks.that(Kokkos::islessgreater(x(i), 0.0) == (signs[i] % 2 != 0));
        checks.that(Kokkos::isunordered(1, x(i)) == (signs[i] == 2));
        checks.that(Kokkos::rcp(Kokkos::scalbln(T(1), i)) == T(1.0 / (1 << i)));
      });
  EXPECT_TRUE(checks.passed());
}

TEST(Classification, EachKindOfNumberIsKnownInKernels) {
  expect_classes<double>();
  expect_classes<float>();
  expect_classes<half_t>();
  expect_classes<bhalf_t>();
}

TEST(Classification, NexttowardSeesADifferenceThatAHalfCannotHold) {
  EXPECT_EQ(Kokkos::nexttoward(half_t(1), 1 + 1e-10L), half_t(1 + 0x1p-10));
  EXPECT_EQ(Kokkos::nexttoward(half_t(1), 1 - 1e-10L), half_t(1 - 0x1p-11));
  EXPECT_EQ(Kokkos::nexttoward(half_t(1), 1), half_t(1));
}

TEST(Classification, ExpTakesAStandardComplex) {
  const std::complex<double> z(0.5, 2);
  const complex<double> found = Kokkos::exp(z);
  EXPECT_LT(cohort::abs(found - complex<double>(std::exp(z))), 1e-15);
}

KERNEL_TEST(Bits, BuiltinFormsWorkInKernelsAtEachWidth) {
  namespace KE = Kokkos::Experimental;
  const Checks checks;
  parallel_for(
      8, COHORT_LAMBDA(int i) {
        const std::uint64_t wide = std::uint64_t{0xA5} << 8 * i;
        const auto narrow = static_cast<std::uint8_t>(1 << i);
        checks.that(KE::byteswap_builtin(wide) == std::uint64_t{0xA5} << 8 * (7 - i));
        checks.equal(KE::countl_zero_builtin(wide), 56 - 8 * i);
        checks.equal(KE::countr_zero_builtin(wide), 8 * i);
        checks.equal(KE::popcount_builtin(wide), 4);
        checks.equal(KE::countl_zero_builtin(narrow), 7 - i);
        checks.equal(KE::countr_zero_builtin(static_cast<std::uint8_t>(narrow << 1)), i + 1);
        checks.equal(KE::rotl_builtin(narrow, 9 - i), 2);
        checks.that(KE::has_single_bit_builtin(narrow) && !KE::has_single_bit_builtin(wide));
      });
  EXPECT_TRUE(checks.passed());
}

}  // namespace classification_test
}  // namespace cohort::test
