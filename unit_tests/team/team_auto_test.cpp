// What a program written for Kokkos may assume of AUTO, and of the sizes that it gives.
#include "support.hpp"

namespace cohort::test {
namespace team_auto_test {

KERNEL_TEST(TeamAuto, AnAutoVectorLengthRunsEachIterationOfAThreadRangeOnce) {
  const View<int> count("count");
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    parallel_for(TeamThreadRange(team, 100), [&](int /*i*/) { atomic_inc(&count()); });
  };
  for (const Teams& policy : {Teams(10, AUTO, AUTO), Teams(10, 1, AUTO), Teams(10, TUNED, AUTO)}) {
    deep_copy(count, 0);
    parallel_for(policy, kernel);
    EXPECT_EQ(value_of(count), 1000);
  }
  const Teams hinted = Teams(10, AUTO, AUTO).set_work_hint(64);
  EXPECT_EQ(plan(hinted, kernel, ParallelForTag()).vector_length > 1, on_gpu);
}

/// A type of its own for each test, since an answer stays with the type.
template <int Test>
struct NoteTeamSize {
  View<int> size{"size"};
  COHORT_FUNCTION void operator()(const Member& team) const {
    if (team.league_rank() == 0) single(PerTeam(team), [&] { size() = team.team_size(); });
  }

  int launched_with(const Teams& policy) const {
    parallel_for(policy, *this);
    return value_of(size);
  }
};

TEST(TeamAuto, IsTheRecommendedSizeOnceThatWasAskedFor) {
  const NoteTeamSize<0> kernel;
  for (const int lanes : {1, 8}) {
    const int advised = Teams(1, AUTO, lanes).team_size_recommended(kernel, ParallelForTag());
    for (const int league : {1, 50, on_emulated_gpu() ? 200 : 1'000'000}) {
      EXPECT_EQ(kernel.launched_with(Teams(league, AUTO, lanes)), advised) << league;
    }
    EXPECT_EQ(plan(Teams(1 << 20, AUTO, lanes), kernel, ParallelForTag()).team_size, advised);
  }
}

TEST(TeamAuto, ScratchThatWasSizedByTheRecommendationDoesNotWidenIt) {
  const NoteTeamSize<1> kernel;
  Teams policy(3, AUTO);
  const int advised = policy.team_size_recommended(kernel, ParallelForTag());
  policy.set_scratch_size(0, PerTeam(policy.team_scratch_max(0) / advised * advised));
  EXPECT_EQ(kernel.launched_with(policy), advised);
}

TEST(TeamAuto, APolicysOwnSizesMakeAnEqualPolicy) {
  const NoteTeamSize<2> kernel;
  const Teams policy(3, AUTO, AUTO);
  EXPECT_EQ(policy.team_size(), on_gpu ? -1 : 1);
  EXPECT_EQ(kernel.launched_with(Teams(3, policy.team_size(), policy.vector_length())),
            kernel.launched_with(policy));
}

KERNEL_TEST(TeamSizes, AVectorLengthIsRoundedDownToAPowerOfTwo) {
  const Checks checks;
  const std::vector<std::pair<int, int>> cases{{0, 1}, {3, 2}, {19, 16}, {33, 32}};
  for (const auto& given_and_rounded : cases) {
    const int rounded = given_and_rounded.second;
    parallel_for(
        Teams(2, 1, given_and_rounded.first), COHORT_LAMBDA(const Member& team) {
          int sum = 0;
          parallel_reduce(ThreadVectorRange(team, 100), [](int i, int& part) { part += i; }, sum);
          checks.equal(sum, 4950);
          checks.equal(team.vector_length(), rounded);
        });
    EXPECT_TRUE(checks.passed()) << given_and_rounded.first;
  }
}

TEST(TeamSizes, ADefaultChunkSizeIsPositive) {
  EXPECT_GT(Teams(100, 1).chunk_size(), 0);
  EXPECT_GT(RangePolicy<>(0, 100).chunk_size(), 0);
}

KERNEL_TEST(TeamSizes, ATeamOfOneKeepsItsValueInABroadcastFromAnyRank) {
  const Checks checks;
  parallel_for(
      Teams(2, 1), COHORT_LAMBDA(const Member& team) {
        int value = 7;
        team.team_broadcast(value, 1);
        team.team_broadcast([](int& own) { own *= 3; }, value, 1);
        checks.equal(value, 21);
      });
  EXPECT_TRUE(checks.passed());
}

struct Triple {
  double x, y, z;
};

KERNEL_TEST(ScratchAlignment, AViewStartsAtAMultipleOfItsElementsSizeAndOfEight) {
  const Checks checks;
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    for (int level = 0; level < 2; ++level) {
      const ScratchView<char*> bytes(team.team_scratch(level), 3);
      const ScratchView<float*> floats(team.team_scratch(level), 3);
      const ScratchView<Triple*> triples(team.team_scratch(level), 11);
      const ScratchView<Triple*> own(team.thread_scratch(level), 2);
      checks.equal(reinterpret_cast<std::intptr_t>(floats.data()) % 8, 0);
      checks.equal(reinterpret_cast<std::intptr_t>(triples.data()) % 24, 0);
      checks.equal(reinterpret_cast<std::intptr_t>(own.data()) % 24, 0);
      checks.that(static_cast<void*>(floats.data()) >= bytes.data() + 3);
    }
  };
  Teams policy = teams_of(5, 3, kernel, ParallelForTag());
  for (const int level : {0, 1}) {
    policy.set_scratch_size(
        level,
        PerTeam(ScratchView<char*>::shmem_size(3) + ScratchView<float*>::shmem_size(3) +
                ScratchView<Triple*>::shmem_size(11)),
        PerThread(ScratchView<Triple*>::shmem_size(2)));
  }
  parallel_for(policy, kernel);
  EXPECT_TRUE(checks.passed());
}

KERNEL_TEST(ScratchAlignment, WhatFitsOnlyWithoutPaddingStillFits) {
  const Checks checks;
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    const ScratchView<float*> first(team.team_scratch(0), 3);
    const ScratchView<float*> second(team.team_scratch(0), 3);
    checks.equal(second.data() - first.data(), 3);
    checks.that(team.thread_scratch(1).get_shmem_aligned(12, 8) != nullptr);
  };
  parallel_for(teams_of(2, 2, kernel, ParallelForTag())
                   .set_scratch_size(0, PerTeam(24))
                   .set_scratch_size(1, PerThread(12)),
               kernel);
  EXPECT_TRUE(checks.passed());
}

}  // namespace team_auto_test
}  // namespace cohort::test
