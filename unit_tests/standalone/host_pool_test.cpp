// The host's thread pool when it has more threads than the machine has cores, and inside the
// program's own parallel region.
#include <cohort/cohort.hpp>

#include <gtest/gtest.h>

#include <cstdio>

namespace {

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

}  // namespace

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  testing::InitGoogleTest(&argc, argv);
  try {
    const cohort::ScopeGuard guard(cohort::InitializationSettings().set_num_threads(pool_size));
    if (RUN_ALL_TESTS() != 0) return 1;
  } catch (const cohort::NoDeviceError& error) {
    std::printf("%s\n[  SKIPPED ] all tests.\n", error.what());
    return skipped;
  }
  return cohort::is_finalized() ? 0 : 1;
}
