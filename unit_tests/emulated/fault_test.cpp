// Kernels with planted faults, and what the emulated GPU says of each.
#include "support.hpp"

#include <cohort/core/graph.hpp>

#include <cmath>
#include <cstdlib>

namespace cohort::test {
namespace fault_test {

int warp_width() { return Teams::vector_length_max(); }

void expect_a_sound_kernel_to_run() {
  int teams = 0;
  parallel_reduce(
      Teams(5, 128),
      [](const Member& team, int& count) { single(PerTeam(team), [&] { ++count; }); }, teams);
  EXPECT_EQ(teams, 5);
}

TEST(EmulatedFault, AReduceThatOneThreadSkipsIsReported) {
  for (const int size : {8, 256}) {
    const auto launch = [=] {
      parallel_for("skips", Teams(4, size), [](const Member& team) {
        int one = 1;
        if (team.league_rank() != 2 || team.team_rank() != 5) team.team_reduce(Sum<int>(one));
      });
      fence();
    };
    EXPECT_THAT(launch, throws_error_with("\"skips\"", "team 2", "only some threads", "thread 5"));
    expect_a_sound_kernel_to_run();
  }
}

TEST(EmulatedFault, AGraphReplaysRightlyAfterOneOfItsKernelsFailed) {
  constexpr int count = 5000;
  const View<int> fails("fails");
  const View<int> total("total");
  const auto graph = record(Space(), [&] {
    const auto kernel = [=](int i, int& sum) {
      if (i == count / 2 && fails() != 0) throw Error("planted");
      sum += 1 + fails();
    };
    parallel_reduce(count, kernel, total);
  });
  deep_copy(fails, 1);
  const auto replay = [&] {
    graph.replay();
    fence();
  };
  EXPECT_THAT(replay, throws_error_with("planted"));
  deep_copy(fails, 0);
  graph.replay();
  EXPECT_EQ(value_of(total), count);
}

TEST(EmulatedFault, ABroadcastFromAThreadThatHasReturnedIsReported) {
  for (const int size : {8, 256}) {
    const auto launch = [=] {
      parallel_for("gone", Teams(1, size), [](const Member& team) {
        int value = 1;
        if (team.team_rank() != 5) team.team_broadcast(value, 5);
      });
      fence();
    };
    EXPECT_THAT(launch, throws_error_with("\"gone\"", "thread 5 has left the team"));
  }
}

TEST(EmulatedFault, ASkippedBarrierIsNotPairedWithACollective) {
  const auto launch = [] {
    parallel_for("late", Teams(3, 256), [](const Member& team) {
      if (team.league_rank() == 1 && team.team_rank() < 128) team.team_barrier();
      team.team_scan(1);
    });
    fence();
  };
  EXPECT_THAT(launch, throws_error_with("\"late\"", "team 1", "team_barrier", "thread 128"));
  expect_a_sound_kernel_to_run();
}

TEST(EmulatedFault, ACollectiveInsideAnUnevenLoopIsReported) {
  if (COHORT_CHECKS != 0) GTEST_SKIP() << "The checks stop it sooner.";
  const auto launch = [] {
    parallel_for("nested", Teams(1, 128), [](const Member& team) {
      parallel_for(TeamThreadRange(team, 100), [&](int i) { team.team_reduce(Sum<int>(i)); });
    });
    fence();
  };
  EXPECT_THAT(launch, throws_error_with("\"nested\"", "team 0", "only some threads", "thread 100"));
}

TEST(EmulatedFault, AVectorReduceThatOneLaneSkipsIsReported) {
  if (COHORT_CHECKS != 0) GTEST_SKIP() << "The checks stop it sooner.";
  const auto launch = [] {
    parallel_for("lanes", Teams(1, 4, 8), [](const Member& team) {
      single(PerThread(team), [&] {
        int sum = 0;
        parallel_reduce(ThreadVectorRange(team, 8), [](int i, int& part) { part += i; }, sum);
      });
    });
    fence();
  };
  EXPECT_THAT(launch, throws_error_with("\"lanes\"", "lane 0", "only some threads", "lane 1"));
}

/// Each thread writes its slot and reads that of the thread a warp away, through a pointer so that
/// the race check does not see it.
std::vector<int> read_across_warps(bool with_barrier) {
  const int size = 2 * warp_width();
  const View<int*> seen("seen", size);
  parallel_for(Teams(1, size).set_scratch_size(0, PerTeam(size * sizeof(int))),
               [=](const Member& team) {
                 const ScratchView<int*> slots(team.team_scratch(0), size);
                 slots(team.team_rank()) = 1;
                 if (with_barrier) team.team_barrier();
                 seen(team.team_rank()) = slots.data()[(team.team_rank() + size / 2) % size];
               });
  return to_vector(seen);
}

TEST(TeamOrder, AMissingBarrierGivesTheSameWrongResultEachTime) {
  EXPECT_THAT(read_across_warps(true), testing::Each(1));
  const std::vector<int> wrong = read_across_warps(false);
  EXPECT_EQ(std::count(wrong.begin(), wrong.end(), -1), warp_width());
  EXPECT_EQ(read_across_warps(false), wrong);
}

TEST(TeamOrder, BlocksAndThreadsRunInTheOrderAskedFor) {
  constexpr int count = 4 * 128;
  const View<int*> order("order", count);
  const View<int> next("next");
  parallel_for(Teams(4, 128), [=](const Member& team) {
    order(next()++) = team.league_rank() * 128 + team.team_rank();
  });
  const std::vector<int> seen = to_vector(order);
  const char* const setting = std::getenv("COHORT_EMULATED_ORDER");
  const std::string asked = setting != nullptr ? setting : "forward";
  EXPECT_EQ(std::is_sorted(seen.begin(), seen.end()), asked == "forward");
  EXPECT_EQ(std::is_sorted(seen.rbegin(), seen.rend()), asked == "reverse");
}

TEST(ScratchPoison, EveryTeamStartsWithPoisonAtBothLevels) {
  const Checks checks;
  // So much scratch that a block runs several teams.
  Teams policy(700, 2);
  policy.set_scratch_size(0, PerTeam(policy.team_scratch_max(0)))
      .set_scratch_size(1, PerTeam(8192));
  parallel_for(policy, [=](const Member& team) {
    for (const int level : {0, 1}) {
      const ScratchView<double*> values(team.team_scratch(level), 2);
      checks.that(std::isnan(values(team.team_rank())));
      values(team.team_rank()) = 0;
    }
  });
  EXPECT_TRUE(checks.passed());
}

void overrun(Teams policy, int level, std::size_t bytes) {
  parallel_for("overruns", policy.set_scratch_size(level, PerTeam(bytes)), [=](const Member& team) {
    auto* const start = static_cast<char*>(team.team_scratch(level).get_shmem(bytes));
    if (team.league_rank() == 3 && team.team_rank() == 7) start[bytes] = 0;
  });
  fence();
}

#if defined(__SANITIZE_ADDRESS__)
TEST(EmulatedFaultDeathTest, AScratchOverrunStopsTheSanitizerAtTheAccess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(overrun(Teams(5, 64), 0, 100), "use-after-poison");
}
#else
TEST(EmulatedFault, AScratchOverrunByOneByteIsReported) {
  const auto reported = [](const char* level, const char* byte) {
    return throws_error_with("\"overruns\"", "team 3, thread 7", "scratch overrun", level, byte);
  };
  EXPECT_THAT([] { overrun(Teams(5, 64), 0, 101); }, reported("level 0", "byte 101"));
  EXPECT_THAT([] { overrun(Teams(1 << 20, AUTO), 0, 64); }, reported("level 0", "byte 64"));
  EXPECT_THAT([] { overrun(Teams(5, 64), 1, 48); }, reported("level 1", "byte 48"));
  EXPECT_THAT([] { overrun(Teams(5, 64), 1, 1 << 20); }, reported("level 1", "byte 1048576"));
  expect_a_sound_kernel_to_run();
}
#endif

TEST(EmulatedFault, AScratchViewThatDoesNotFitNamesItsKernel) {
  const auto launch = [] {
    parallel_for("too long", Teams(1, 1).set_scratch_size(0, PerTeam(16)), [](const Member& team) {
      const ScratchView<int*> values(team.team_scratch(0), 5);
    });
    fence();
  };
  EXPECT_THAT(launch, throws_error_with("\"too long\"", "team 0, thread 0", "20 bytes"));
}

TEST(EmulatedFaultDeathTest, HostCodeThatTouchesDeviceMemoryIsReported) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const View<int*> values("pressure", 10);
  parallel_for("update", 10, [=](int i) { values(i) = i; });
  fence();
  EXPECT_DEATH(static_cast<void>(*static_cast<volatile int*>(values.data())),
               "host code, after the kernel \"update\", touched the device memory of \"pressure\"");
}

TEST(EmulatedFaultDeathTest, AKernelThatRunsOffAViewIsReported) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const View<int*> values("pressure", 64);
  const auto launch = [=] {
    parallel_for("too far", Teams(1, 65),
                 [=](const Member& team) { values.data()[team.team_rank()] = 1; });
    fence();
  };
  EXPECT_DEATH(launch(), "\"too far\" .team 0, thread 64. went past the end of \"pressure\"");
}

}  // namespace fault_test
}  // namespace cohort::test
