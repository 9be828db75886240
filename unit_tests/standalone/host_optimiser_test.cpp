// The host's fast paths that rest on what an optimiser can prove. Losing one changes no result, so
// these tests ask the optimiser itself. This file is always compiled with -O2.
#include <cohort/cohort.hpp>

#include <gtest/gtest.h>

namespace cohort::test {
namespace {

using Vector = View<double*, HostSpace>;

/// What host_loop learns of a sum's body, when it is called as a launch calls it.
template <class Functor>
bool is_seen_to_store_nothing(const Functor& functor) {
  using Body = detail::Body<void, Functor, detail::PlainSum<double>>;
  const volatile int unknown = 1;  // As in a launch, the first index is not a constant.
  const int first = unknown;
  bool seen = false;
  const auto ask = [&](const Body& body) __attribute__((always_inline)) {
    seen = detail::is_seen_to_store_nothing(body, first);
  };
  detail::run_unaliased<Body>(functor, {}, ask);
  detail::inside_kernel = false;
  return seen;
}

TEST(HostOptimiser, ASumThatOnlyLoadsGetsPackedAccumulators) {
#ifdef __clang__
  GTEST_SKIP() << "Packed accumulators mend the code of g++.";
#endif
  const Vector x("x", 3);
  const View<int*, HostSpace> index("index", 3);
  EXPECT_TRUE(is_seen_to_store_nothing([=](int i, double& sum) { sum += x(i - 1) * x(i + 1); }));
  EXPECT_TRUE(is_seen_to_store_nothing([=](int i, double& sum) { sum += x(index(i)); }));
}

TEST(HostOptimiser, ASumThatStoresIsLeftToTheVectoriserAndAskingDoesNotRunIt) {
  const Vector x("x", 3);
  EXPECT_FALSE(is_seen_to_store_nothing([=](int i, double& sum) { sum += x(i) = 7; }));
  EXPECT_EQ(x(1), 0);
}

TEST(HostOptimiser, AKernelIsKnownToBeOneSoThatSubviewsSkipTheirChecks) {
  const Vector known("known", 100);
  parallel_for(RangePolicy<DefaultHostExecutionSpace>(0, known.size()),
               [=](int i) { known(i) = __builtin_constant_p(detail::inside_kernel); });
  for (int i = 0; i < known.extent_int(0); ++i) ASSERT_EQ(known(i), 1);
}

}  // namespace
}  // namespace cohort::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const cohort::ScopeGuard guard(argc, argv);
  return RUN_ALL_TESTS();
}
