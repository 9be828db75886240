// The host's thread pool: with more threads than the machine has cores, with fewer than it asked
// for, inside the program's own parallel region, and under exceptions.
#include "values.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

// In an unnamed namespace, nvcc would take a host-only operator for an unused one.
namespace host_pool_test {

using Space = cohort::DefaultHostExecutionSpace;
using Teams = cohort::TeamPolicy<Space>;

// More than a 64-bit mask of threads can describe.
constexpr int pool_size = 70;

/// Passes marks around the team through both levels of scratch, and counts the right ones.
struct PassMarks {
  int salt;
  int rounds;

  COHORT_FUNCTION void operator()(const Teams::member_type& team, int& right) const {
    const int size = team.team_size();
    const int rank = team.team_rank();
    int* const levels[] = {static_cast<int*>(team.team_scratch(0).get_shmem(size * sizeof(int))),
                           static_cast<int*>(team.team_scratch(1).get_shmem(size * sizeof(int)))};
    for (int round = 0; round < rounds; ++round) {
      // The levels alternate, so one barrier a round keeps reads and writes apart.
      int* const marks = levels[round % 2];
      cohort::atomic_store(&marks[rank], salt + round + team.team_scan(1));
      team.team_barrier();
      const int next = (rank + 1) % size;
      if (cohort::atomic_load(&marks[next]) == salt + round + next) ++right;
    }
  }
};

int right_marks(int league, int size, const PassMarks& kernel) {
  Teams policy(league, size);
  for (const int level : {0, 1}) policy.set_scratch_size(level, cohort::PerThread(sizeof(int)));
  int right = 0;
  cohort::parallel_reduce(policy, kernel, right);
  return right;
}

TEST(HostPool, ATeamMayBeAsWideAsThePoolAndPassManyBarriers) {
  const int threads = std::is_same_v<Space, cohort::Serial> ? 1 : pool_size;
  const PassMarks kernel{0, 100};
  EXPECT_EQ(Space().concurrency(), threads);
  EXPECT_EQ(Teams(1, 1).team_size_max(kernel, cohort::ParallelReduceTag()), threads);
  EXPECT_EQ(right_marks(2, threads, kernel), 2 * threads * 100);
}

TEST(HostPool, TeamsThatDoNotDivideThePoolRunSideBySide) {
  if (std::is_same_v<Space, cohort::Serial>) GTEST_SKIP() << "Serial has one thread.";
  for (const int size : {3, 24}) EXPECT_EQ(right_marks(50, size, {0, 4}), 50 * size * 4);
}

TEST(HostPool, ALaunchInsideAParallelRegionHasScratchOfItsOwn) {
#ifdef _OPENMP
  int right = 0;
#pragma omp parallel for num_threads(4) reduction(+ : right)
  for (int caller = 0; caller < 4; ++caller) {
    right += right_marks(20, 1, {1'000'000 * caller, 5000});
  }
  EXPECT_EQ(right, 4 * 20 * 5000);
#else
  GTEST_SKIP() << "This build has no OpenMP.";
#endif
}

TEST(HostPool, ALaunchInsideAParallelRegionHasThePoolIfOpenMPNests) {
#ifdef _OPENMP
  const int levels = omp_get_max_active_levels();
  omp_set_max_active_levels(2);
  int right = 0;
#pragma omp parallel for num_threads(2) reduction(+ : right)
  for (int caller = 0; caller < 2; ++caller) right += right_marks(4, 3, {1000 * caller, 2});
  omp_set_max_active_levels(levels);
  EXPECT_EQ(right, 2 * 4 * 3 * 2);
#else
  GTEST_SKIP() << "This build has no OpenMP.";
#endif
}

struct UnevenSum {
  COHORT_FUNCTION void operator()(int i, float& sum) const { sum += cohort::test::uneven_term(i); }
};

float uneven_sum() {
  float sum = 0;
  cohort::parallel_reduce(cohort::RangePolicy<Space>(0, 300), UnevenSum{}, sum);
  return sum;
}

TEST(HostPool, AShortLaunchGivesTheSameBitsEveryTime) {
  const float first = uneven_sum();
  for (int repeat = 0; repeat < 300; ++repeat) ASSERT_EQ(uneven_sum(), first);
}

TEST(HostPool, ARuntimeThatGivesFewerThreadsChangesNoResult) {
#ifdef _OPENMP
  const float with_all = uneven_sum();
  const int levels = omp_get_max_active_levels();
  omp_set_max_active_levels(0);
  EXPECT_EQ(uneven_sum(), with_all);
  EXPECT_EQ(right_marks(100, 1, {0, 2}), 200);
  EXPECT_THAT([] { right_marks(1, 2, {0, 1}); },
              cohort::test::throws_error_with("need 2 threads", "gave fewer"));
  omp_set_max_active_levels(levels);
#else
  GTEST_SKIP() << "This build has no OpenMP.";
#endif
}

struct UsersOwn {
  int index;
};

/// Index 77 throws, in whatever kind of launch.
struct Throws {
  template <class... Rest>
  void operator()(int i, Rest&&... /*rest*/) const {
    if (i == 77) throw UsersOwn{i};
  }

  /// The others wait for the last thread at a barrier, or in a reduce.
  void operator()(const Teams::member_type& team) const {
    if (team.team_rank() == team.team_size() - 1) (*this)(76 + team.league_rank());
    int one = 1;
    team.team_barrier();
    team.team_reduce(cohort::Sum<int>(one));
  }
};

TEST(HostPool, AnExceptionReachesTheCallerAndLeavesItsResultAlone) {
  const auto throws_77 = testing::Throws<UsersOwn>(testing::Field(&UsersOwn::index, 77));
  const cohort::RangePolicy<Space> range(0, 500);
  int result = 5;
  EXPECT_THAT([&] { cohort::parallel_for(range, Throws{}); }, throws_77);
  EXPECT_THAT([&] { cohort::parallel_reduce(range, Throws{}, result); }, throws_77);
  EXPECT_THAT([&] { cohort::parallel_scan(range, Throws{}, result); }, throws_77);
  const cohort::MDRangePolicy<Space, cohort::Rank<2>> box({0, 0}, {90, 3});
  EXPECT_THAT([&] { cohort::parallel_for(box, Throws{}); }, throws_77);
  for (const int size : {1, 5, pool_size}) {
    using Dynamic = cohort::TeamPolicy<Space, cohort::Schedule<cohort::Dynamic>>;
    const Teams teams(40, std::min(size, Space().concurrency()));
    EXPECT_THAT([&] { cohort::parallel_for(teams, Throws{}); }, throws_77);
    EXPECT_THAT([&] { cohort::parallel_for(Dynamic(teams), Throws{}); }, throws_77);
  }
  EXPECT_EQ(result, 5);
  EXPECT_EQ(right_marks(3, 1, {0, 1}), 3);
}

}  // namespace host_pool_test

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  testing::InitGoogleTest(&argc, argv);
  try {
    const cohort::ScopeGuard guard(
        cohort::InitializationSettings().set_num_threads(host_pool_test::pool_size));
    if (RUN_ALL_TESTS() != 0) return 1;
  } catch (const cohort::NoDeviceError& error) {
    std::printf("%s\n[  SKIPPED ] all tests.\n", error.what());
    return skipped;
  }
  return cohort::is_finalized() ? 0 : 1;
}
