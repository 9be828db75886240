// The scratch queries agree with the launches, to the byte.
#include "scratch_pattern.hpp"

namespace cohort::test {
namespace scratch_limit_test {

template <class Value>
using Reduce = FillScratchAndCount<Value>;

TEST(ScratchLimit, IsExactForAForKernel) {
  expect_an_exact_limit(FillScratch<>(), ParallelForTag());
}
TEST(ScratchLimit, IsExactForAReduceOf1Byte) {
  expect_an_exact_limit(Reduce<OneByte>(), ParallelReduceTag());
}
TEST(ScratchLimit, IsExactForAReduceOf8Bytes) {
  expect_an_exact_limit(Reduce<EightBytes>(), ParallelReduceTag());
}
TEST(ScratchLimit, IsExactForAReduceOf64Bytes) {
  expect_an_exact_limit(Reduce<SixtyFourBytes>(), ParallelReduceTag());
}
TEST(ScratchLimit, IsExactForAReduceOf2048Bytes) {
  expect_an_exact_limit(Reduce<TwoKiB>(), ParallelReduceTag());
}

template <class Value>
std::size_t limit_for_128_threads() {
  const Reduce<Value> kernel;
  return teams_of(2, 128, kernel, ParallelReduceTag())
      .team_scratch_max(0, kernel, ParallelReduceTag());
}

TEST(ScratchLimit, IsNearlyAllOfTheDeviceAndShrinksAsTheValueGrows) {
  const std::vector limits{limit_for_128_threads<OneByte>(), limit_for_128_threads<EightBytes>(),
                           limit_for_128_threads<SixtyFourBytes>(),
                           limit_for_128_threads<TwoKiB>()};
  if (!on_gpu) {
    EXPECT_THAT(limits, testing::Each(256U * 1024));
    return;
  }
  EXPECT_TRUE(std::is_sorted(limits.rbegin(), limits.rend())) << testing::PrintToString(limits);
  EXPECT_LT(limits[3], limits[1]);
  // Over 231,000 of an H100's 232,448 bytes, and no further from the limit of any other device.
  const LaunchPlan sum = plan(Teams(2, 128), Reduce<EightBytes>(), ParallelReduceTag());
  const std::size_t device = sum.static_bytes + sum.workspace_bytes + sum.pool_limit[0];
  EXPECT_GT(limits[1], device - (232'448 - 231'000));
  EXPECT_LE(limits[0], device);
}

template <class Kernel>
void expect_the_safe_answers_to_launch(Kernel kernel, int team_size) {
  const Teams policy = teams_of(2, team_size, kernel, ParallelReduceTag());
  const std::size_t without_opt_in = Teams::scratch_size_max(0);
  for (const std::size_t bytes : {policy.team_scratch_max(0), without_opt_in}) {
    EXPECT_GT(bytes, 40U * 1024);
    EXPECT_LE(bytes, policy.team_scratch_max(0, kernel, ParallelReduceTag()));
    kernel.bytes = bytes;
    launch(policy, kernel);
    EXPECT_TRUE(kernel.checks.passed()) << bytes;
  }
}

TEST(ScratchLimit, WithoutTheFunctorItIsSafeForAnyValue) {
  expect_the_safe_answers_to_launch(Reduce<OneByte>(), Shape::automatic);
  expect_the_safe_answers_to_launch(Reduce<TwoKiB>(), 100);
}

TEST(ScratchLimit, PerThreadScratchComesOutOfTheTeamsShare) {
  FillScratch<> kernel;
  Teams policy = teams_of(2, 24, kernel, ParallelForTag());
  const std::size_t safe = policy.team_scratch_max(0);
  const std::size_t exact = policy.team_scratch_max(0, kernel, ParallelForTag());
  const std::size_t taken = std::size_t{1024} * policy.team_size();
  policy.set_scratch_size(0, PerThread(1024));
  EXPECT_EQ(policy.team_scratch_max(0), safe - taken);
  EXPECT_EQ(policy.team_scratch_max(0, kernel, ParallelForTag()), exact - taken);

  kernel.bytes = exact - taken;
  launch(policy, kernel);
  EXPECT_TRUE(kernel.checks.passed());
  ++kernel.bytes;
  EXPECT_THROW(launch(policy, kernel), Error);
}

KERNEL_TEST(ScratchLimit, IsExactPerThreadToo) {
  const Checks checks;
  const View<std::size_t> bytes("bytes");
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    auto* const mine = static_cast<char*>(team.thread_scratch(0).get_shmem(bytes()));
    checks.that(mine != nullptr && team.team_scratch(0).get_shmem(1000) != nullptr);
    if (mine == nullptr) return;
    const auto mark = static_cast<char>(team.team_rank());
    mine[0] = mine[bytes() - 1] = mark;
    team.team_barrier();
    checks.that(mine[0] == mark && mine[bytes() - 1] == mark);
  };
  for (const int wanted : {Shape::automatic, 1, 3, 24, Shape::widest}) {
    Teams policy = teams_of(2, wanted, kernel, ParallelForTag()).set_scratch_size(0, PerTeam(1000));
    const std::size_t exact = policy.thread_scratch_max(0, kernel, ParallelForTag());
    EXPECT_LE(policy.thread_scratch_max(0), exact);
    deep_copy(bytes, exact);
    parallel_for(policy.set_scratch_size(0, PerThread(exact)), kernel);
    EXPECT_TRUE(checks.passed()) << wanted;
    EXPECT_THROW(parallel_for(policy.set_scratch_size(0, PerThread(exact + 1)), kernel), Error);
  }
}

/// A type of its own, since a recommendation stays with the type.
struct Asked : FillScratch<> {};

TEST(ScratchLimit, TeamSizeQueriesCountScratchAndGiveZeroWhenNothingFits) {
  const Asked kernel{{{}, 16}};
  Teams policy(2, AUTO);
  const std::size_t all = policy.team_scratch_max(0, kernel, ParallelForTag());
  const int widest = policy.team_size_max(kernel, ParallelForTag());

  policy.set_scratch_size(0, PerThread(all * 2 / 7));
  EXPECT_EQ(policy.team_size_max(kernel, ParallelForTag()), std::min(3, widest));
  EXPECT_THAT(policy.team_size_recommended(kernel, ParallelForTag()),
              testing::AllOf(testing::Ge(1), testing::Le(3)));

  policy.set_scratch_size(0, PerThread(all + 1));
  EXPECT_EQ(policy.team_size_max(kernel, ParallelForTag()), 0);
  EXPECT_EQ(policy.team_size_recommended(kernel, ParallelForTag()), 0);
  EXPECT_EQ(policy.team_scratch_max(0, kernel, ParallelForTag()), 0U);
  EXPECT_EQ(policy.team_scratch_max(0), 0U);
}

KERNEL_TEST(ScratchLimitLarge, IsExactAtLevel1WithAuto) {
  if (!on_gpu || on_emulated_gpu()) GTEST_SKIP() << "A host's memory is not ours to use up.";
  const Checks checks;
  const View<std::size_t> bytes("bytes");
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    auto* const pool = static_cast<char*>(team.team_scratch(1).get_shmem(bytes()));
    checks.that(pool != nullptr);
    if (pool != nullptr) single(PerTeam(team), [&] { pool[0] = pool[bytes() - 1] = 1; });
  };
  Teams policy(3, AUTO);
  const std::size_t exact = policy.team_scratch_max(1, kernel, ParallelForTag());
  deep_copy(bytes, exact);
  parallel_for(policy.set_scratch_size(1, PerTeam(exact)), kernel);
  EXPECT_TRUE(checks.passed());
  EXPECT_THROW(parallel_for(policy.set_scratch_size(1, PerTeam(exact + 1)), kernel), Error);
}

/// Keeps too many values alive for a GPU to give it 1024 threads.
struct ManyRegisters {
  static constexpr int values = 48;
  View<double*> x{"x", values};
  Checks checks;

  COHORT_FUNCTION void operator()(const Member& team) const {
    double kept[values];
    for (int k = 0; k < values; ++k) kept[k] = x(k);
    team.team_barrier();
    parallel_for(TeamThreadRange(team, values), [&](int k) { x(k) = 0; });
    team.team_barrier();
    double sum = x(0);
    for (const double value : kept) sum += value;
    checks.equal(static_cast<int>(sum), int{values});
  }
};

TEST(TeamSizeLimit, CountsAKernelsRegisters) {
  const ManyRegisters kernel;
  const int widest = Teams(1, AUTO).team_size_max(kernel, ParallelForTag());
  if (on_gpu && !on_emulated_gpu() && Teams::vector_length_max() == 32) {
    EXPECT_LT(widest, 1024);
  }
  EXPECT_THROW(parallel_for(Teams(1, widest + 1), kernel), Error);
  for (const Teams& policy : {Teams(1, widest), Teams(1, AUTO)}) {
    deep_copy(kernel.x, 1);
    parallel_for(policy, kernel);
    EXPECT_TRUE(kernel.checks.passed());
  }
}

TEST(ScratchLimit, CanKeepAGivenNumberOfTeamsResident) {
  if (!on_gpu) GTEST_SKIP() << "Only a GPU's teams share a multiprocessor's memory.";
  FillScratch<> kernel;
  const Teams policy(1000, 64);
  const auto resident = [&] {
    return plan(kernel.with_scratch(policy), kernel, ParallelForTag()).resident_teams;
  };
  for (const int teams : {2, 3, 4}) {
    kernel.bytes = policy.team_scratch_max(0, kernel, ParallelForTag(), ResidentTeams{teams});
    EXPECT_EQ(resident(), teams);
    ++kernel.bytes;
    EXPECT_EQ(resident(), teams - 1);
  }
  EXPECT_EQ(policy.team_scratch_max(0, kernel, ParallelForTag(), ResidentTeams{1000}), 0U);
}

}  // namespace scratch_limit_test
}  // namespace cohort::test
