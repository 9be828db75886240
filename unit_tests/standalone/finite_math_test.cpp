// Min and Max in a program that is built with -ffinite-math-only.
#include <cohort/core/reducers/reduction_identity.hpp>

#include <gtest/gtest.h>

#include <cfloat>

static_assert(__FINITE_MATH_ONLY__, "build this file with -ffinite-math-only");

TEST(FiniteMath, MinAndMaxStartFromTheLargestFiniteValues) {
  EXPECT_EQ(cohort::reduction_identity<double>::min(), DBL_MAX);
  EXPECT_EQ(cohort::reduction_identity<float>::max(), -FLT_MAX);
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
