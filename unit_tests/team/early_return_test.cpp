// Threads that return from a team early no longer count at its barriers.
#include "support.hpp"

namespace cohort::test {
namespace early_return_test {

bool on_real_gpu() { return on_gpu && !on_emulated_gpu(); }

/// The threads of a team that stay pass numbers round a ring, with barriers between.
struct PassRound {
  Checks checks;
  View<int> finished{"finished"};
  int level = 0;

  /// The first half, all, the last few, or a lone thread, by the team.
  COHORT_FUNCTION static pair<int, int> staying(const Member& team) {
    const int size = team.team_size();
    switch (team.league_rank() % 4) {
      case 0:
        return {0, (size + 1) / 2};
      case 1:
        return {0, size};
      case 2:
        return {2 * size / 3, size};
      default:
        return {size / 2, size / 2 + 1};
    }
  }

  COHORT_FUNCTION bool stays(const Member& team) const {
    const ScratchView<int*> ring(team.team_scratch(level), team.team_size());
    const auto [first, end] = staying(team);
    const int rank = team.team_rank();
    if (rank < first || rank >= end) return false;
    const int next = rank + 1 < end ? rank + 1 : first;
    for (int round = 0; round < 3; ++round) {
      single(PerThread(team),
             [&] { ring(rank) = 4096 * team.league_rank() + 1024 * round + rank; });
      team.team_barrier();  // Writes before reads.
      checks.equal(ring(next), 4096 * team.league_rank() + 1024 * round + next);
      team.team_barrier();  // Reads before the next round's writes.
    }
    return true;
  }

  COHORT_FUNCTION void operator()(const Member& team) const {
    if (!stays(team) || team.team_rank() != staying(team).first) return;
    single(PerThread(team), [&] { atomic_inc(&finished()); });
  }

  COHORT_FUNCTION void operator()(const Member& team, int& teams) const {
    if (stays(team) && team.team_rank() == staying(team).first) ++teams;
  }
};

void expect_every_team_to_finish(Teams policy, int level) {
  PassRound kernel;
  kernel.level = level;
  policy.set_scratch_size(level, PerTeam(policy.team_scratch_size(level) + 4200));
  parallel_for("early return", policy, kernel);
  EXPECT_EQ(value_of(kernel.finished), policy.league_size());
  int teams = 0;
  parallel_reduce("early return", policy, kernel, teams);
  EXPECT_EQ(teams, policy.league_size());
  EXPECT_TRUE(kernel.checks.passed());
}

TEST(TeamEarlyReturn, BarriersCountOnlyThoseThatStayInEveryShape) {
  for (const Shape& shape : shapes_for(PassRound(), ParallelReduceTag())) {
    SCOPED_TRACE(testing::PrintToString(shape));
    expect_every_team_to_finish(shape.clamped(PassRound(), ParallelForTag()).policy(5), 0);
  }
}

TEST(TeamEarlyReturn, ALeagueOfManyWavesKeepsItsScratchApartAtBothLevels) {
  for (const int size : {24, 48}) {
    for (const int level : {0, 1}) {
      Teams policy = teams_of(on_real_gpu() ? 40'000
                              : on_gpu      ? 300
                                            : 20,
                              size, PassRound(), ParallelForTag());
      // One team on a multiprocessor, so that a modest league takes several waves.
      if (on_emulated_gpu()) policy.set_scratch_size(0, PerTeam(policy.team_scratch_max(0) - 4200));
      expect_every_team_to_finish(policy, level);
    }
  }
}

TEST(TeamEarlyReturn, PackedTeamsDoNotWaitForEachOther) {
  expect_every_team_to_finish(Teams(on_real_gpu() ? 200'000 : 1500, AUTO).set_work_hint(24), 0);
}

KERNEL_TEST(TeamEarlyReturn, ABroadcastReachesThoseThatStay) {
  const Checks checks;
  expect_in_every_shape(
      checks, COHORT_LAMBDA(const Member& team) {
        const int last = team.team_size() / 2;
        if (team.team_rank() > last) return;
        int value = 100 + team.team_rank();
        team.team_broadcast(value, last);
        checks.equal(value, 100 + last);
      });
}

KERNEL_TEST(TeamEarlyReturn, AReduceThatMissesAThreadThrows) {
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    int one = 1;
    if (team.team_rank() != 1) team.team_reduce(Sum<int>(one));
  };
  const Teams policy = teams_of(3, 2, kernel, ParallelForTag());
  if (on_real_gpu() || policy.team_size() == 1) GTEST_SKIP() << "Nothing here can tell.";
  expect_to_stop([&] { parallel_for(policy, kernel); }, "only some threads");
}

}  // namespace early_return_test
}  // namespace cohort::test
