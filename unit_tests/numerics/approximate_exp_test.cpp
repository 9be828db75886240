// approximate_exp against the exponential in double.
#include "support.hpp"

#include <cohort/core/math.hpp>

#include <cmath>
#include <limits>

namespace cohort::test::approximation {

std::vector<float> exponentials(const std::vector<float>& arguments) {
  const View<float*> x = to_view(arguments);
  parallel_for("exp", x.size(), COHORT_LAMBDA(int i) { x(i) = approximate_exp(x(i)); });
  return to_vector(x);
}

TEST(ApproximateExp, KeepsItsErrorBound) {
  std::vector<float> x{0, -86.6F, 88.7F};
  for (int i = 0; i < 2000; ++i) {
    x.push_back(std::ldexp(static_cast<float>(mix(i) * 0x1p-31 - 1) * 86, -(i % 8)));
  }
  const std::vector<float> found = exponentials(x);
  for (std::size_t i = 0; i < x.size(); ++i) {
    ASSERT_NEAR(found[i] / std::exp(double{x[i]}), 1, (3 + 1.5 * std::abs(x[i])) * 0x1p-23) << x[i];
  }
}

TEST(ApproximateExp, OverflowsAndUnderflowsAsExpDoes) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_THAT(exponentials({88.8F, 1e7F, 3e38F, infinity}), testing::Each(infinity));
  EXPECT_THAT(exponentials({-110, -1e7F, -3e38F, -infinity}), testing::Each(0));
  EXPECT_THAT(exponentials({std::nanf(""), -std::nanf("")}), testing::Each(testing::IsNan()));
}

}  // namespace cohort::test::approximation
