// SIMD types in kernels, and on the host with whatever instructions the suite is built for.
#include <Kokkos_SIMD.hpp>

#include "numerics/simd_checks.hpp"

namespace cohort::test {
namespace simd_test {

using namespace simd_checks;

static_assert(!on_gpu || simd<float>::size() == 1);
static_assert(sizeof(Fixed<float, 4>) == 16 && std::is_trivially_copyable_v<Fixed<float, 4>>);
static_assert(std::is_convertible_v<Fixed<float, 2>, Fixed<double, 2>>);
static_assert(!std::is_convertible_v<Fixed<double, 2>, Fixed<float, 2>>);
static_assert(!std::is_convertible_v<Fixed<int, 2>, Fixed<double, 2>>);
static_assert(std::is_same_v<decltype(Fixed<float, 2>() * 2.0), Fixed<double, 2>>);
static_assert(std::is_same_v<decltype(Fixed<float, 1>() * 2.0), Fixed<float, 1>>);
static_assert((Fixed<int, 1>(3) * 4 + 1)[0] == 13);
static_assert(std::is_same_v<Kokkos::Experimental::simd<double>, simd<double>>);

// A functor's members must lie at the same offsets for the host and for the device.
template <class V>
struct AfterAByte {
  char byte;
  V value;
};
static_assert(sizeof(AfterAByte<Fixed<double, 4>>) == 32 + 32);
static_assert(sizeof(AfterAByte<Fixed<double, 16>>) == 64 + 128);
static_assert(sizeof(AfterAByte<Fixed<double, 16>::mask_type>) == 64 + 128);

KERNEL_TEST(Simd, EachLaneMatchesTheNumberInKernels) {
  const Checks checks;
  const auto captured = samples<Fixed<short, 2>>(7);
  parallel_for(
      40, COHORT_LAMBDA(int seed) {
        checks.equal(first_wrong_line<Fixed<double, 1>>(seed), 0);
        checks.equal(first_wrong_line<Fixed<int, 2>>(seed), 0);
        checks.equal(captured[1], sample<short>(7, 1));
      });
  EXPECT_TRUE(checks.passed());
}

TEST(Simd, EachLaneMatchesTheNumberOnTheHost) { expect_right_on_the_host<Fixed<float, 2>>(); }

KERNEL_TEST(Simd, ALoopEndsWithAMaskedStep) {
  namespace KE = Kokkos::Experimental;
  using V = KE::simd<double>;
  constexpr int count = 37;
  const View<double*> x("x", count + 1);
  deep_copy(x, 9.0);
  parallel_for((count + V::size() - 1) / V::size(), COHORT_LAMBDA(int step) {
    const int first = step * V::size();
    const V::mask_type mask([&](int lane) { return first + lane < count; });
    KE::simd_partial_store(Kokkos::sqrt(V(&x(first), mask)) + 1, &x(first), mask);
  });
  std::vector<double> expected(count, 4);
  expected.push_back(9);
  EXPECT_EQ(to_vector(x), expected);
}

TEST(Simd, WhereTakesANumberToo) {
  double x = 6;
  where(x > 7, x) = 1;
  where(x < 7, x) /= 4;
  EXPECT_EQ(x, 1.5);
}

}  // namespace simd_test
}  // namespace cohort::test
