// __float128 in the maths functions and the reducers.
#include <impl/Kokkos_QuadPrecisionMath.hpp>

#include <gtest/gtest.h>

TEST(QuadPrecision, KeepsDigitsThatADoubleLoses) {
#ifdef KOKKOS_ENABLE_LIBQUADMATH
  const __float128 tiny = Kokkos::ldexp(__float128(1), -100);
  EXPECT_TRUE(Kokkos::sqrt(1 + 2 * tiny) == 1 + tiny);
  EXPECT_TRUE(Kokkos::pow(1 + tiny, 2) == 1 + 2 * tiny);
  EXPECT_FALSE(Kokkos::isfinite(Kokkos::nanq("")));

  const Kokkos::ScopeGuard guard;
  __float128 least = 0;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(1, 9),
      [=](int i, __float128& x) { x = Kokkos::fmin(x, 1 + i * tiny); },
      Kokkos::Min<__float128>(least));
  EXPECT_TRUE(least == 1 + tiny);
#else
  GTEST_SKIP() << "libquadmath is tested in host builds by g++ on x86";
#endif
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
