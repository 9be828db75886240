// A launch that cannot run throws first, says why, and leaves the library usable.
#include "support.hpp"

namespace cohort::test {
namespace launch_error_test {

using std::to_string;

struct CountRuns {
  using value_type = int;
  View<int> runs{"runs"};

  COHORT_FUNCTION void operator()(int /*index*/) const { atomic_inc(&runs()); }
  COHORT_FUNCTION void operator()(int index, int& /*sum*/) const { (*this)(index); }
  COHORT_FUNCTION void operator()(int index, int& /*sum*/, bool /*final*/) const { (*this)(index); }
  COHORT_FUNCTION void operator()(const Member& team) const {
    single(PerTeam(team), [&] { atomic_inc(&runs()); });
  }
  COHORT_FUNCTION void operator()(const Member& team, int& /*sum*/) const { (*this)(team); }
};

/// The label has what printf would take for conversions.
const std::string label = "100%s of %n";

/// Both a for and a reduce refuse `policy`, with the label and `parts` in the message.
template <class Policy, class... Parts>
void expect_refused(const Policy& policy, const Parts&... parts) {
  const CountRuns kernel;
  int result = 7;
  EXPECT_THAT([&] { parallel_for(label, policy, kernel); }, throws_error_with(label, parts...));
  EXPECT_THAT([&] { parallel_reduce(label, policy, kernel, result); },
              throws_error_with(label, parts...));
  EXPECT_EQ(result, 7);
  EXPECT_EQ(value_of(kernel.runs), 0);

  parallel_reduce(Teams(3, AUTO), kernel, result);
  EXPECT_EQ(value_of(kernel.runs), 3);
}

TEST(LaunchError, ANegativeLeague) { expect_refused(Teams(-5, 1), "league", "-5"); }

TEST(LaunchError, ALeagueThatDoesNotFitAnInt) {
  expect_refused(Teams((std::int64_t{1} << 32) + 1, 1), "league", "4294967297");
}

TEST(LaunchError, ATeamSizeBelowOne) {
  expect_refused(Teams(2, 0), "team size", "AUTO");
  expect_refused(Teams(2, -2), "team size", "-2", "AUTO");
}

TEST(LaunchError, ANegativeVectorLength) {
  expect_refused(Teams(2, 1, -4), "vector length", "-4", "positive");
}

TEST(LaunchError, ARangeThatEndsBeforeItBegins) {
  const RangePolicy<> backward(12, 11);
  expect_refused(backward, "12", "11");
  EXPECT_THAT([&] { parallel_scan(label, backward, CountRuns()); }, throws_error_with(label, "12"));
  EXPECT_THAT([] { parallel_for(label, -3, CountRuns()); }, throws_error_with(label, "-3"));
}

TEST(LaunchError, ATeamOneWiderThanTheMaximum) {
  const CountRuns kernel;
  for (const int lanes : {1, 16}) {
    const int widest = Teams(1, 1, lanes).team_size_max(kernel, ParallelForTag());
    EXPECT_THAT([&] { parallel_for(label, Teams(2, widest + 1, lanes), kernel); },
                throws_error_with(label, to_string(widest + 1), "team_size_max"));
    parallel_for(Teams(2, widest, lanes), kernel);
  }
  EXPECT_EQ(value_of(kernel.runs), 4);
  // Its threads times its lanes would wrap to 0 in 32 bits.
  expect_refused(Teams(2, 1 << 28, 16), to_string(1 << 28), "team_size_max");
}

TEST(LaunchError, ATeamBeyondItsLaunchBounds) {
  if (!on_gpu) GTEST_SKIP() << "A host ignores LaunchBounds.";
  using Bounded = TeamPolicy<LaunchBounds<512>>;
  expect_refused(Bounded(2, 64, 16), "64", "16", "512", "LaunchBounds");

  const CountRuns kernel;
  EXPECT_EQ(Bounded(2, AUTO, 16).team_size_max(kernel, ParallelForTag()), 32);
  parallel_for(Bounded(2, AUTO, 16), kernel);
  EXPECT_EQ(value_of(kernel.runs), 2);
}

TEST(LaunchError, TooMuchScratchAtEitherLevel) {
  const CountRuns kernel;
  for (const int level : {0, 1}) {
    Teams policy(2, AUTO);
    const std::size_t most = policy.team_scratch_max(level, kernel, ParallelForTag());
    policy.set_scratch_size(level, PerTeam(most + 1));
    expect_refused(policy, "level " + to_string(level), to_string(most + 1), "team_scratch_max");
    EXPECT_THAT([&] { parallel_for(policy, kernel); }, throws_error_with(to_string(most)));
  }
}

TEST(LaunchError, ScratchSizesThatWouldWrapAround) {
  constexpr std::size_t half = std::size_t{1} << 63;
  for (const int level : {0, 1}) {
    Teams policy = teams_of(2, 2, CountRuns(), ParallelReduceTag());
    expect_refused(policy.set_scratch_size(level, PerTeam(0), PerThread(half)), "scratch");
    expect_refused(policy.set_scratch_size(level, PerTeam(~std::size_t{0}), PerThread(1)),
                   "scratch");
  }
}

TEST(LaunchError, AnUnknownScratchLevelThrowsAtOnce) {
  Teams policy(2, 1);
  for (const int level : {2, -1}) {
    const auto names_the_level = throws_error_with("level " + to_string(level));
    EXPECT_THAT([&] { policy.set_scratch_size(level, PerTeam(8)); }, names_the_level);
    EXPECT_THAT([&] { policy.team_scratch_max(level); }, names_the_level);
    EXPECT_THAT([&] { policy.thread_scratch_max(level, CountRuns(), ParallelForTag()); },
                names_the_level);
    EXPECT_THAT([&] { Teams::scratch_size_max(level); }, names_the_level);
  }
}

TEST(LaunchError, AnEmptyLeagueIsStillChecked) {
  expect_refused(Teams(0, 1).set_scratch_size(0, PerTeam(10'000'000)), "10000000");
}

TEST(LaunchError, ThePlanOfARefusedLaunchSaysWhyAndDoesNotThrow) {
  const Teams policy = Teams(2, 1).set_scratch_size(0, PerTeam(10'000'000));
  const LaunchPlan refused = plan(policy, CountRuns(), ParallelForTag());
  EXPECT_FALSE(refused.fits());
  EXPECT_THAT(testing::PrintToString(refused), testing::HasSubstr("10000000"));
  EXPECT_TRUE(plan(Teams(2, 1), CountRuns(), ParallelForTag()).fits());
}

TEST(LaunchError, AResultViewThatWasNeverAllocated) {
  const CountRuns kernel;
  const View<int> nowhere;
  EXPECT_THAT([&] { parallel_reduce(label, 5, kernel, nowhere); }, throws_error_with(label));
  EXPECT_EQ(value_of(kernel.runs), 0);
}

KERNEL_TEST(LaunchErrorDeathTest, AScratchViewThatDoesNotFitStopsTheKernel) {
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    // The others must not wait for ever for the thread that stopped.
    if (team.team_rank() == team.team_size() - 1) ScratchView<int*>(team.team_scratch(0), 250);
    team.team_barrier();
  };
  for (const int size : {1, 3}) {
    Teams policy = teams_of(5, size, kernel, ParallelForTag());
    const auto run = [&] {
      parallel_for(policy, kernel);
      fence();
    };
    policy.set_scratch_size(0, PerTeam(999));
    expect_to_stop(run, "1000 bytes does not fit in what is left of level 0");
    policy.set_scratch_size(0, PerTeam(1000));
    EXPECT_NO_THROW(run());
  }
}

}  // namespace launch_error_test
}  // namespace cohort::test
