// SIMD types with the instructions of the processor that builds the tests.
#include "numerics/simd_checks.hpp"

namespace cohort::test::simd_checks {

template <class T>
using Native = Fixed<T, std::max(16, detail::simd_register_bytes) / static_cast<int>(sizeof(T))>;

TEST(NativeSimd, Doubles) { expect_right_on_the_host<Native<double>>(); }
TEST(NativeSimd, Floats) { expect_right_on_the_host<Native<float>>(); }
TEST(NativeSimd, WiderThanAnyRegister) { expect_right_on_the_host<Fixed<double, 16>>(); }
TEST(NativeSimd, Ints) { expect_right_on_the_host<Native<int>>(); }
TEST(NativeSimd, UnsignedLongs) { expect_right_on_the_host<Native<std::uint64_t>>(); }
TEST(NativeSimd, AsManyFloatsAsDoubles) {
  expect_right_on_the_host<Fixed<float, Native<double>::size()>>();
}

}  // namespace cohort::test::simd_checks

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
