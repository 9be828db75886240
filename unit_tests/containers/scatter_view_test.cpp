// ScatterView against the same updates made by one host thread.
#include <Kokkos_ScatterView.hpp>

#include "support.hpp"

#include <thread>

namespace cohort::test {
namespace scatter_view_test {

using Host = DefaultHostExecutionSpace;

std::vector<int> histogram(int items, int bins, int times = 1) {
  std::vector<int> counts(bins);
  for (int i = 0; i < items; ++i) counts[mix(i) % bins] += times;
  return counts;
}

template <class Scatter>
struct Count {
  Scatter scatter;
  int bins;

  COHORT_FUNCTION void operator()(int i) const { scatter.access()(mix(i) % bins) += 1; }
  COHORT_FUNCTION void operator()(const Member& team) const {
    (*this)(team.league_rank() * team.team_size() + team.team_rank());
  }
};

TEST(ScatterView, AddsToWhatTheTargetHoldsFromRangesAndTeams) {
  for (const int bins : {1, 7, 9001}) {
    const View<int*> counts("counts", bins);
    auto scatter = create_scatter_view(counts);
    const Count<decltype(scatter)> count{scatter, bins};
    const Teams teams = teams_of(500, 4, count, ParallelForTag());
    const int items = teams.league_size() * teams.team_size();
    parallel_for(items, count);
    contribute(counts, scatter);
    EXPECT_EQ(to_vector(counts), histogram(items, bins));
    scatter.reset_except(counts);
    parallel_for(teams, count);
    contribute(Space(), counts, scatter);
    EXPECT_EQ(to_vector(counts), histogram(items, bins, 2));
  }
}

KERNEL_TEST(ScatterView, EachOperationStartsFromItsIdentity) {
  using Layout = Space::array_layout;
  const ScatterView<int*, Layout, Space, ScatterMin> least("least", 3);
  const ScatterView<int*, Layout, Space, ScatterMax> most("most", 3);
  const ScatterView<int*, Layout, Space, ScatterProd> product("product", 3);
  const ScatterView<complex<double>*> sum("sum", 1);
  parallel_for(
      10, COHORT_LAMBDA(int i) {
        least.access()(i % 2).update(i + 5);
        most.access()(i % 2).update(-i - 5);
        product.access()[i % 2] *= i + 1;
        sum.access()(0) -= complex<double>(1, i);
      });
  const auto joined = [](const auto& scatter, const auto& target) {
    contribute(target, scatter);
    return to_vector(target);
  };
  EXPECT_THAT(joined(least, to_view<int>({99, 1, 99})), testing::ElementsAre(5, 1, 99));
  EXPECT_THAT(joined(most, to_view<int>({-99, 1, -99})), testing::ElementsAre(-5, 1, -99));
  EXPECT_THAT(joined(product, to_view<int>({1, 2, 3})), testing::ElementsAre(945, 7680, 3));
  EXPECT_EQ(joined(sum, View<complex<double>*>("total", 1))[0], complex<double>(-10, -45));
}

TEST(ScatterView, KeepsItsUpdatesThroughAWrongTargetAndAResize) {
  ScatterView<int*> scatter("scatter", 7);
  parallel_for(100, Count<ScatterView<int*>>{scatter, 7});
  EXPECT_THAT([&] { contribute(View<int*>("short", 6), scatter); },
              throws_error_with("\"scatter\"", "(7)", "(6)"));
  Kokkos::resize(scatter, 9);
  const View<int**, LayoutRight> table("table", 9, 2);
  contribute(subview(table, ALL, 1), scatter);
  std::vector<int> expected(18);
  for (int bin = 0; bin < 7; ++bin) expected[2 * bin + 1] = histogram(100, 7)[bin];
  EXPECT_EQ(to_vector(table), expected);
  scatter.reset();
  contribute(subview(table, ALL, 0), scatter);
  EXPECT_EQ(to_vector(table), expected);
}

/// Host threads that launch at once, each with launches nested in its kernel.
template <class Owner>
void expect_no_lost_updates() {
  constexpr int outer = 8, inner = 20000, threads = 3;
  const View<int**, LayoutLeft, Owner> counts("counts", 2, 2);
  const auto scatter = create_scatter_view(counts);
  const auto launch = [&] {
    parallel_for(RangePolicy<Host>(0, outer), [&](int /*i*/) {
      parallel_for(RangePolicy<Host>(0, inner), [&](int j) { ++scatter.access()(j % 2, 1); });
    });
  };
  std::vector<std::thread> all;
  all.reserve(threads);
  for (int t = 0; t < threads; ++t) all.emplace_back(launch);
  for (std::thread& thread : all) thread.join();
  scatter.access()(0, 0) += 5;
  contribute(counts, scatter);
  constexpr int half = outer * inner * threads / 2;
  EXPECT_THAT(to_vector(counts), testing::ElementsAre(5, 0, half, half));
}

TEST(ScatterView, LosesNoUpdateAmongHostThreadsAndNestedLaunches) {
  expect_no_lost_updates<Host>();
  expect_no_lost_updates<Serial>();
}

TEST(ScatterView, ReallocKeepsMemoryOfTheSameShape) {
  ScatterView<int*, LayoutRight, Host> scatter("scatter", 2);
  static_assert(Kokkos::Experimental::is_scatter_view_v<decltype(scatter)>);
  const auto first = scatter.subview();
  scatter.access()(1) += 3;
  realloc(WithoutInitializing, scatter, 2);
  EXPECT_EQ(scatter.subview()(1), 3);
  realloc(scatter, 2);
  EXPECT_EQ(first(1), 0);
}

}  // namespace scatter_view_test
}  // namespace cohort::test
