// Functors with static shared memory of their own, which only the GPU's runtime can measure.
#include "scratch_pattern.hpp"

namespace cohort::test {
namespace shared_array_test {

struct SharedArray {
  // Not a multiple of any alignment that the library uses.
  static constexpr std::size_t bytes = 3004;

  COHORT_FUNCTION static void* start() {
#if COHORT_DEVICE_PASS
    __shared__ std::uint32_t array[bytes / 4];
    return array;
#else
    return nullptr;
#endif
  }
};

using For = FillScratch<EightBytes, SharedArray>;

template <class Value>
void expect_an_exact_limit_for() {
  expect_an_exact_limit(FillScratchAndCount<Value, SharedArray>(), ParallelReduceTag());
}

TEST(ScratchBesideSharedArray, LimitIsExactForAForKernel) {
  expect_an_exact_limit(For(), ParallelForTag());
}
TEST(ScratchBesideSharedArray, LimitIsExactForAReduceOf1Byte) {
  expect_an_exact_limit_for<OneByte>();
}
TEST(ScratchBesideSharedArray, LimitIsExactForAReduceOf8Bytes) {
  expect_an_exact_limit_for<EightBytes>();
}
TEST(ScratchBesideSharedArray, LimitIsExactForAReduceOf64Bytes) {
  expect_an_exact_limit_for<SixtyFourBytes>();
}
TEST(ScratchBesideSharedArray, LimitIsExactForAReduceOf2048Bytes) {
  expect_an_exact_limit_for<TwoKiB>();
}

TEST(ScratchBesideSharedArray, TheArrayCostsItsSizeAndLittleMore) {
  const Teams policy(2, 128);
  const std::size_t cost = policy.team_scratch_max(0, FillScratch<>(), ParallelForTag()) -
                           policy.team_scratch_max(0, For(), ParallelForTag());
  EXPECT_GE(cost, SharedArray::bytes);
  EXPECT_LT(cost, SharedArray::bytes + 64);
}

TEST(ScratchBesideSharedArray, AutoGivesEachTeamAnArrayOfItsOwn) {
  const For kernel{{}, 16};
  const Teams policy = packed_teams(1);
  EXPECT_GT(plan(policy, FillScratch<>(), ParallelForTag()).teams_per_block, 1);
  EXPECT_EQ(plan(policy, kernel, ParallelForTag()).teams_per_block, 1);
  launch(policy, kernel);
  EXPECT_TRUE(kernel.checks.passed());
}

KERNEL_TEST(TeamNative, OneTeamPerBlockAllowsRawBarriersAndThreadIndices) {
  const Checks checks;
  const int league = packed_teams(4).league_size();
  parallel_for(
      TeamPolicy<OneTeamPerBlock>(packed_teams(4)), COHORT_LAMBDA(const Member& team) {
        checks.equal(team.league_size(), league);
#if COHORT_DEVICE_PASS
        checks.equal(threadIdx.y, team.team_rank());
        checks.equal(blockDim.x, 4);
        checks.equal(__syncthreads_count(1), 4 * team.team_size());
#endif
      });
  EXPECT_TRUE(checks.passed());
}

}  // namespace shared_array_test
}  // namespace cohort::test
