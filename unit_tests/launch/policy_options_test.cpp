// A policy's hints, a RangePolicy on a team, and the index types that generic functors get.
#include "support.hpp"

#include <atomic>

namespace cohort::test {
namespace policy_options_test {

using testing::Each;

KERNEL_TEST(PolicyOptions, AStaticBatchVisitsEachIndexOnce) {
  for (const int n : {0, 1, 4, 5, 6, 1283, 70'001}) {
    const View<int*> visits("visits", n);
    parallel_for(
        RangePolicy<StaticBatchSize<5>>(-3, n - 3),
        COHORT_LAMBDA(int i) { atomic_inc(&visits(i + 3)); });
    EXPECT_THAT(to_vector(visits), Each(1)) << n;
  }
}

struct Sizes {
  static const unsigned count = 12;  // It has no definition, so no reference may be bound to it.
};

KERNEL_TEST(PolicyOptions, ACountMayBeAStaticMemberOrAClass) {
  const View<int*> visits("visits", 12);
  parallel_for(Sizes::count, COHORT_LAMBDA(int i) { ++visits(i); });
  const std::atomic<int> count = 12;
  parallel_for("atomic", count, COHORT_LAMBDA(int i) { ++visits(i); });
  int sum = 0;
  parallel_reduce(Sizes::count, COHORT_LAMBDA(int i, int& part) { part += visits(i); }, sum);
  EXPECT_EQ(sum, 24);
  parallel_scan("scan", Sizes::count, COHORT_LAMBDA(int, int& part, bool) { ++part; }, sum);
  EXPECT_EQ(sum, 12);
}

TEST(PolicyOptions, ADesiredOccupancyLastsUntilItIsReplaced) {
  const auto third = prefer(RangePolicy<>(2, 9, ChunkSize(4)), DesiredOccupancy(33));
  EXPECT_EQ(third.desired_occupancy().value(), 33);
  EXPECT_EQ(third.chunk_size(), 4);
  const RangePolicy<DesiredOccupancy, IndexType<int>> converted = third;
  EXPECT_EQ(converted.desired_occupancy().value(), 33);
  EXPECT_EQ(prefer(third, DesiredOccupancy(10)).desired_occupancy().value(), 10);
  EXPECT_EQ(prefer(third, MaximizeOccupancy()).desired_occupancy().value(), 100);
  EXPECT_THAT([] { return DesiredOccupancy(101); }, throws_error_with("101", "percentage"));
}

KERNEL_TEST(PolicyOptions, ADesiredOccupancyChangesNoResult) {
  constexpr int n = 3000;
  const auto add = COHORT_LAMBDA(int i, double& sum) { sum += 1.0 / (1 + mix(i) % 1000); };
  double usual = 0;
  parallel_reduce(n, add, usual);
  for (const int percent : {0, 40, 100}) {
    const DesiredOccupancy occupancy(percent);
    double sum = 0;
    parallel_reduce(prefer(RangePolicy<>(0, n), occupancy), add, sum);
    EXPECT_EQ(sum, usual);

    const auto kernel = COHORT_LAMBDA(const Member& team, std::int64_t& total) {
      const ScratchView<int> rank(team.team_scratch(0));
      single(PerTeam(team), [&] { rank() = team.league_rank(); });
      team.team_barrier();
      if (team.team_rank() == team.team_size() - 1) total += rank();
    };
    Teams teams(50, AUTO);
    teams.set_scratch_size(0, PerTeam(ScratchView<int>::shmem_size()));
    std::int64_t ranks = 0;
    parallel_reduce(prefer(teams, occupancy), kernel, ranks);
    EXPECT_EQ(ranks, sum_below(50));
  }
}

template <class Where, class Row>
COHORT_FUNCTION void count_visits(const Where& where, const Row& visits) {
  parallel_for(
      RangePolicy(where, 1, visits.extent(0) + 1),
      COHORT_LAMBDA(int i) { atomic_inc(&visits(i - 1)); });
}

KERNEL_TEST(PolicyOptions, OneFunctionLoopsOnASpaceAndInATeam) {
  constexpr int n = 77;
  const View<int*> visits("visits", n);
  count_visits(Space(), visits);
  const Checks checks;
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    count_visits(team, visits);
    const RangePolicy<Member> range(team, -2, n);
    checks.equal(range.end() - range.begin(), n + 2);
    int sum = 0;
    parallel_reduce(range, [&](int i, int& part) { part += i; }, sum);
    checks.equal(sum, sum_below(n) - 3);
    parallel_for(RangePolicy<Member>(team, 3, 1), [&](int) { checks.that(false); });
  };
  parallel_for(Shape{5, 4}.clamped(kernel, ParallelForTag()).policy(3), kernel);
  EXPECT_TRUE(checks.passed());
  EXPECT_THAT(to_vector(visits), Each(4));
}

KERNEL_TEST(PolicyOptions, VectorReduceJoinsAThreadsLanes) {
  const Checks checks;
  expect_in_every_shape(
      checks, COHORT_LAMBDA(const Member& team) {
        int sum = 0;
        parallel_for(ThreadVectorRange(team, 41), [&](int i) { sum += i + team.team_rank(); });
        team.vector_reduce(Sum<int>(sum));
        checks.equal(sum, sum_below(41) + 41L * team.team_rank());
      });
}

/// Sums its indices, all of which must be `Index`.
template <class Index>
struct Generic {
  template <class I>
  COHORT_FUNCTION void operator()(I i, std::int64_t& sum) const {
    static_assert(std::is_same_v<I, Index>);
    sum += static_cast<std::int64_t>(i);
  }
  template <class I, class J>
  COHORT_FUNCTION void operator()(I i, J j, std::int64_t& sum) const {
    static_assert(std::is_same_v<I, Index> && std::is_same_v<J, Index>);
    sum += static_cast<std::int64_t>(i * j);
  }
};

KERNEL_TEST(PolicyOptions, AGenericFunctorGetsASignedIndexFromAPolicy) {
  constexpr std::int64_t far = std::int64_t{1} << 40;
  std::int64_t sum = 0;
  parallel_reduce(RangePolicy<>(-far - 3, -far), Generic<std::int64_t>(), sum);
  EXPECT_EQ(sum, -3 * far - 6);
  parallel_reduce(MDRangePolicy<Rank<2>>({-3, 1}, {1, 4}), Generic<std::int64_t>(), sum);
  EXPECT_EQ(sum, -36);
}

KERNEL_TEST(PolicyOptions, AGenericFunctorGetsTheTypeOfANestedRangesBounds) {
  const Checks checks;
  parallel_for(
      Teams(1, AUTO), COHORT_LAMBDA(const Member& team) {
        std::int64_t sum = 0;
        parallel_reduce(TeamThreadRange(team, -2, 5), Generic<int>(), sum);
        checks.equal(sum, 7);
        parallel_reduce(TeamThreadRange(team, 2, std::size_t{5}), Generic<std::size_t>(), sum);
        checks.equal(sum, 9);
        parallel_reduce(TeamThreadMDRange(team, 4, std::size_t{3}), Generic<int>(), sum);
        checks.equal(sum, 18);
        // A lambda that names its type keeps a negative bound.
        parallel_reduce(
            TeamThreadRange(team, -4, std::size_t{2}),
            [](long long i, std::int64_t& part) { part += i; }, sum);
        checks.equal(sum, -9);
      });
  EXPECT_TRUE(checks.passed());
}

}  // namespace policy_options_test
}  // namespace cohort::test
