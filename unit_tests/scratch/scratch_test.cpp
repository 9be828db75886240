// Carving scratch, as raw bytes and as Views, and whose it is.
#include "scratch_pattern.hpp"

#include <unistd.h>

// Named, since nvcc warns that a team_shmem_size in an unnamed namespace is never used.
namespace cohort::test::carving {

KERNEL_TEST(Scratch, FourBytesHoldAViewOfOneInt) {
  const Checks checks;
  parallel_for(
      Teams(3, AUTO).set_scratch_size(0, PerTeam(4)), COHORT_LAMBDA(const Member& team) {
        const ScratchView<int*> one(team.team_shmem(), 1);
        single(PerTeam(team), [&] { one(0) = team.league_rank(); });
        team.team_barrier();
        checks.equal(one(0), team.league_rank());
      });
  EXPECT_TRUE(checks.passed());
}

KERNEL_TEST(Scratch, RawBytesAreNotPaddedAndRunOutWithNull) {
  const Checks checks;
  for (const int level : {0, 1}) {
    parallel_for(
        Teams(2, AUTO).set_scratch_size(level, PerTeam(16380)), COHORT_LAMBDA(const Member& team) {
          const auto take = [&](std::size_t bytes) {
            return static_cast<char*>(team.team_scratch(level).get_shmem(bytes));
          };
          char* const first = take(8190);
          checks.that(first != nullptr && take(8191) == nullptr &&
                      take(~std::size_t{0}) == nullptr);
          checks.that(take(8190) == first + 8190 && take(1) == nullptr);
          checks.that(team.team_scratch(1 - level).get_shmem(1) == nullptr);
        });
    EXPECT_TRUE(checks.passed()) << level;
  }
}

KERNEL_TEST(Scratch, ViewsSizedByShmemSizeAreAlignedAndApart) {
  using Chars = ScratchView<char*>;
  using Wide = ScratchView<OverAligned*>;
  const Checks checks;
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    for (int level = 0; level < 2; ++level) {
      const Chars team_chars(team.team_scratch(level), 3);
      const Wide team_wide(team.team_scratch(level), 2);
      const Chars my_chars(team.thread_scratch(level), 3);
      const Wide my_wide(team.thread_scratch(level), 2);
      checks.equal(reinterpret_cast<std::uintptr_t>(team_wide.data()) % 64, 0);
      checks.equal(reinterpret_cast<std::uintptr_t>(my_wide.data()) % 64, 0);

      const auto write = [](const Chars& chars, const Wide& wide, int mark) {
        for (int i = 0; i < 3; ++i) chars(i) = static_cast<char>(mark);
        wide(0) = wide(1) = OverAligned::of(mark);
      };
      const auto holds = [](const Chars& chars, const Wide& wide, int mark) {
        return chars(0) == static_cast<char>(mark) && chars(2) == chars(0) &&
               wide(0) == OverAligned::of(mark) && wide(1) == wide(0);
      };
      single(PerTeam(team), [&] { write(team_chars, team_wide, -1); });
      single(PerThread(team), [&] { write(my_chars, my_wide, team.team_rank()); });
      team.team_barrier();
      checks.that(holds(team_chars, team_wide, -1));
      checks.that(holds(my_chars, my_wide, team.team_rank()));
    }
  };
  const std::size_t bytes = Chars::shmem_size(3) + Wide::shmem_size(2);
  for (const Shape& shape : {Shape{1, 1}, Shape{3, 8}, Shape{65, 2}, Shape{Shape::automatic, 1}}) {
    Teams policy = shape.clamped(kernel, ParallelForTag()).policy(3);
    policy.set_scratch_size(0, PerTeam(bytes), PerThread(bytes));
    policy.set_scratch_size(1, PerThread(bytes), PerTeam(bytes));
    parallel_for(policy, kernel);
    EXPECT_TRUE(checks.passed()) << shape;
  }
}

KERNEL_TEST(Scratch, ATileTransposesAMatrix) {
  using Tile = ScratchView<double**>;
  const Checks checks;
  const auto kernel = COHORT_LAMBDA(const Member team) {
    const Tile tile(team.team_scratch(0), 20, 33);
    parallel_for(TeamThreadRange(team, 20), [=](int i) {
      parallel_for(ThreadVectorRange(team, 33), [=](int j) { tile(i, j) = 100 * i + j; });
    });
    team.team_barrier();
    parallel_for(TeamThreadRange(team, 33), [=](int j) {
      const auto column = subview(tile, ALL, j);
      parallel_for(ThreadVectorRange(team, 20),
                   [=](int i) { checks.that(column(i) == 100 * i + j); });
    });
  };
  Teams policy = Shape{6, 8}.clamped(kernel, ParallelForTag()).policy(5);
  parallel_for(policy.set_scratch_size(0, PerTeam(Tile::shmem_size(20, 33))), kernel);
  EXPECT_TRUE(checks.passed());
}

/// Finds out whether it has exactly the bytes that it asks for.
struct AsksForItself {
  using value_type = int;
  Checks checks;

  std::size_t team_shmem_size(int team_size) const { return 1000 + 24 * team_size; }

  COHORT_FUNCTION void operator()(const Member& team) const {
    checks.that(team.team_shmem().get_shmem(1000 + 24 * team.team_size()) != nullptr);
    checks.that(team.team_shmem().get_shmem(1) == nullptr);
  }
  COHORT_FUNCTION void operator()(const Member& team, int& /*sum*/) const { (*this)(team); }
};

TEST(Scratch, AFunctorAsksForTheSameInForAndReduce) {
  const AsksForItself functor;
  for (const int wanted : {Shape::automatic, 1, 50}) {
    const Teams policy = teams_of(3, wanted, functor, ParallelReduceTag());
    parallel_for(policy, functor);
    EXPECT_TRUE(functor.checks.passed()) << wanted;
    int sum = 0;
    parallel_reduce(policy, functor, sum);
    EXPECT_TRUE(functor.checks.passed()) << wanted;
  }
  EXPECT_EQ(Teams(3, 1).team_scratch_max(0, functor, ParallelForTag()) + 1024,
            Teams(3, 1).team_scratch_max(0, FillScratch<>(), ParallelForTag()));
}

TEST(Scratch, APolicyKeepsAllFourRequestsExactly) {
  Teams policy(1, 1);
  policy.set_scratch_size(0, PerThread(10));
  policy.set_scratch_size(0, PerTeam(200));
  policy.set_scratch_size(1, PerThread(3000)).set_scratch_size(1, PerTeam(4'022'364'488));
  EXPECT_EQ(policy.thread_scratch_size(0), 10U);
  EXPECT_EQ(policy.team_scratch_size(0), 200U);
  EXPECT_EQ(policy.thread_scratch_size(1), 3000U);
  EXPECT_EQ(policy.team_scratch_size(1), 4'022'364'488U);
}

TEST(Scratch, AutoShrinksTheTeamToFitItsPerThreadScratch) {
  const FillScratch<> kernel{{}, 2048};
  for (const std::size_t bytes : {2048, 30'000}) {
    launch(Teams(3, AUTO).set_scratch_size(0, PerThread(bytes)), kernel);
    EXPECT_TRUE(kernel.checks.passed()) << bytes;
  }
}

TEST(Scratch, ATeamKeepsItsOwnWhileOthersComeAndGo) {
  // A reduce runs on a resident grid, and few of these teams fit, so blocks and slices are reused.
  FillScratchAndCount<EightBytes> kernel;
  Teams pairs = teams_of(601, 2, kernel, ParallelReduceTag());
  pairs.set_scratch_size(0, PerThread(pairs.thread_scratch_max(0) / 2));
  for (const Teams& policy : {packed_teams(4), pairs}) {
    for (const int level : {0, 1}) {
      kernel.level = level;
      kernel.bytes = level == 0 ? 101 : 3001;
      launch(policy, kernel);
      EXPECT_TRUE(kernel.checks.passed()) << "level " << level << ", team " << policy.team_size();
    }
  }
}

TEST(Scratch, Level1GrowsAndShrinksBetweenLaunches) {
  for (const std::size_t bytes : {1'000, 255'000, 5, 1'000'003}) {
    const FillScratch<> kernel{{}, bytes, 1};
    launch(teams_of(5, 40, kernel, ParallelForTag()), kernel);
    EXPECT_TRUE(kernel.checks.passed()) << bytes;
  }
}

TEST(Scratch, Level1MemoryFollowsTheResidentTeamsAndNotTheLeague) {
  const FillScratch<> kernel{{}, 255'000, 1};
  const auto total_for = [&](int league) {
    return plan(kernel.with_scratch(teams_of(league, 256, kernel, ParallelForTag())), kernel,
                ParallelForTag())
        .level1_total_bytes;
  };
  EXPECT_GE(total_for(1000), 255'000U);
  EXPECT_LE(total_for(1000), 1000 * 256'000U);
  EXPECT_EQ(total_for(1'000'000), total_for(2'000'000));
}

KERNEL_TEST(Scratch, SerialOffersWhatAGpuDoes) {
  using Policy = TeamPolicy<Serial>;
  int granted = 0;
  parallel_reduce(
      Policy(2, 1).set_scratch_size(0, PerTeam(48'512)),
      COHORT_LAMBDA(const Policy::member_type& team, int& count) {
        auto* const bytes = static_cast<char*>(team.team_scratch(0).get_shmem(48'512));
        if (bytes != nullptr) count += bytes[48'511] = 1;
      },
      granted);
  EXPECT_EQ(granted, 2);
}

/// Marks a byte in every 16 MiB of level 1, and the last.
struct MarkSparsely {
  Checks checks;
  std::size_t bytes;

  COHORT_FUNCTION void operator()(const Member& team) const {
    auto* const start = static_cast<std::uint8_t*>(team.team_scratch(1).get_shmem(bytes));
    checks.that(start != nullptr && team.team_scratch(1).get_shmem(1) == nullptr);
    if (start == nullptr) return;
    const std::size_t marks = ((bytes - 1) >> 24) + 2;
    const auto place = [&](std::size_t i) { return i + 1 < marks ? i << 24 : bytes - 1; };
    const auto mark = [&](std::size_t i) {
      return static_cast<std::uint8_t>(mix(team.league_rank(), place(i)));
    };
    parallel_for(TeamVectorRange(team, marks), [&](std::size_t i) { start[place(i)] = mark(i); });
    team.team_barrier();
    parallel_for(TeamVectorRange(team, marks),
                 [&](std::size_t i) { checks.equal(start[place(i)], mark(i)); });
  }
};

void expect_level1_to_hold(int league, std::size_t bytes) {
  const std::size_t host_memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const std::size_t slices = std::min(league, Space().concurrency());
  if (on_emulated_gpu() || (!on_gpu && slices * bytes > host_memory * 3 / 4)) {
    GTEST_SKIP() << "Too much memory for this machine.";
  }
  const MarkSparsely kernel{{}, bytes};
  parallel_for(Teams(league, AUTO).set_scratch_size(1, PerTeam(bytes)), kernel);
  EXPECT_TRUE(kernel.checks.passed());
}

TEST(ScratchLarge, Level1SlicesPass32BitsInSizeAndInSum) {
  expect_level1_to_hold(3, 4'022'364'488);
}
TEST(ScratchLarge, TheStaticLevel1MaximumRunsWithAuto) {
  expect_level1_to_hold(2, Teams::scratch_size_max(1));
}
TEST(ScratchLarge, AThousandTeamsHave255KBOfLevel1) { expect_level1_to_hold(1000, 255'000); }

}  // namespace cohort::test::carving
