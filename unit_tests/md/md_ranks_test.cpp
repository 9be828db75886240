// MD ranges of the lowest and the highest ranks.
#include "support.hpp"

namespace cohort::test {
namespace md_ranks_test {

using testing::Each;
using testing::ElementsAre;

KERNEL_TEST(MDRanks, RankOneIsARange) {
  const View<int*> visits("visits", 8);
  const auto visit = COHORT_LAMBDA(int i) { atomic_inc(&visits(i + 2)); };
  using Line = MDRangePolicy<Rank<1>>;
  parallel_for(Line({-2}, {5}), visit);
  parallel_for(Line({0}, {5}, {2}), visit);
  parallel_for(Line(Space(), 4, 5), visit);
  parallel_for(Line(1L << 40, 1L << 40), visit);
  EXPECT_THAT(to_vector(visits), ElementsAre(1, 1, 2, 2, 2, 2, 3, 0));
  EXPECT_THAT([&] { parallel_for("line", Line(3, 2), visit); }, throws_error_with("line", "below"));

  int sum = 0;
  parallel_reduce(Line({3}, {100}), COHORT_LAMBDA(int i, int& part) { part += i; }, sum);
  EXPECT_EQ(sum, sum_below(100) - 3);
}

KERNEL_TEST(MDRanks, RankOneWorksInATeam) {
  const Checks checks;
  parallel_for(
      Teams(2, AUTO), COHORT_LAMBDA(const Member& team) {
        int sum = 0;
        parallel_reduce(TeamThreadMDRange(team, 300), [](int i, int& part) { part += i; }, sum);
        checks.equal(sum, sum_below(300));
      });
  EXPECT_TRUE(checks.passed());
}

template <Iterate Order>
void expect_each_of_eight_dimensions() {
  const View<int********> visits("visits", 3, 2, 4, 1, 2, 3, 2, 5);
  const MDRangePolicy<Rank<8, Order, Order>> box({-1, 0, 0, 7, 0, 0, 0, 0},
                                                 {2, 2, 4, 8, 2, 3, 2, 5}, {2, 0, 3});
  int points = 0;
  parallel_reduce(
      box,
      COHORT_LAMBDA(int a, int b, int c, int d, int e, int f, int g, int h, int& count) {
        atomic_inc(&visits(a + 1, b, c, d - 7, e, f, g, h));
        ++count;
      },
      points);
  EXPECT_EQ(points, 1440);
  EXPECT_THAT(to_vector(visits), Each(1));
}

TEST(MDRanks, RankEightVisitsEachPointOnce) {
  expect_each_of_eight_dimensions<Iterate::Left>();
  expect_each_of_eight_dimensions<Iterate::Right>();
}

}  // namespace md_ranks_test
}  // namespace cohort::test
