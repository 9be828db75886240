// TeamPolicy: who runs, the nested loops, `single`, barriers and reductions over a league.
#include "values.hpp"

#include <bit>

namespace cohort::test {
namespace team_test {

using testing::Each;

KERNEL_TEST(Team, EachRankOfEachTeamRunsOnceAndKnowsItsPlace) {
  constexpr int league = 3;
  const Checks checks;
  const View<int[league][1024]> runs("runs");
  const View<int> team_size("team size");
  const auto kernel = COHORT_LAMBDA(Member team) {
    checks.equal(team.league_size(), league);
    single(PerThread(team), [=] { atomic_inc(&runs(team.league_rank(), team.team_rank())); });
    single(PerTeam(team), [=] { atomic_store(&team_size(), team.team_size()); });
  };
  for (const Shape& shape : shapes_for(kernel, ParallelForTag())) {
    deep_copy(runs, 0);
    parallel_for(shape.policy(league), kernel);
    EXPECT_TRUE(checks.passed()) << shape;
    const int size = value_of(team_size);
    EXPECT_TRUE(shape.team == Shape::automatic ? size >= 1 : size == shape.team) << shape;
    const auto host = create_mirror_view_and_copy(HostSpace(), runs);
    for (int i = 0; i < league * 1024; ++i) {
      ASSERT_EQ(host(i / 1024, i % 1024), i % 1024 < size ? 1 : 0) << shape << ", " << i;
    }
  }
}

KERNEL_TEST(Team, NestedLoopsVisitEachIndexOnce) {
  constexpr int n = 150;
  const View<int[2][n]> visits("visits");
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    const auto visit = [&](int i) { atomic_inc(&visits(team.league_rank(), i)); };
    // Five passes over the same indices.
    parallel_for(TeamVectorRange(team, n), visit);
    parallel_for(TeamVectorRange(team, -50, n - 50), [&](int i) { visit(i + 50); });
    parallel_for(TeamThreadRange<>(team, 10), [&](int row) {
      parallel_for(ThreadVectorRange(team, 15), [=](int column) { visit(15 * row + column); });
    });
    parallel_for(TeamThreadRange(team, -1, 2), [&](int row) {
      parallel_for(ThreadVectorRange(team, 50 * row, 50 * row + 50), [&](int i) { visit(i + 50); });
    });
    parallel_for(TeamThreadRange(team, 7, std::size_t{n + 7}), [&](std::size_t i) {
      single(PerThread(team), [&] { visit(static_cast<int>(i - 7)); });
    });
    // And three over none.
    parallel_for(TeamThreadRange(team, 0), visit);
    parallel_for(ThreadVectorRange(team, 3U, 3U), visit);
    parallel_for(TeamVectorRange(team, 9, 9), visit);
  };
  for (const Shape& shape : shapes_for(kernel, ParallelForTag())) {
    deep_copy(visits, 0);
    parallel_for(shape.policy(2), kernel);
    EXPECT_THAT(to_vector(visits), Each(5)) << shape;
  }
}

KERNEL_TEST(Team, ABarrierPublishesWritesToTheWholeTeam) {
  const Checks checks;
  const View<int[2][1024]> slots("slots");
  expect_in_every_shape(
      checks, COHORT_LAMBDA(const Member& team) {
        const int rank = team.team_rank();
        const int opposite = team.team_size() - 1 - rank;
        for (int round = 1; round <= 4; ++round) {
          single(PerThread(team), [&] { slots(team.league_rank(), rank) = 2000 * round + rank; });
          team.team_barrier();  // Writes before reads.
          checks.equal(slots(team.league_rank(), opposite), 2000 * round + opposite);
          team.team_barrier();  // Reads before the next round's writes.
        }
      });
}

/// Adds each team's rank three ways, and counts threads.
struct AddRanks {
  COHORT_FUNCTION void operator()(const Member& team, std::int64_t& ranks, int& threads) const {
    std::int64_t nested = 0;
    parallel_reduce(
        TeamThreadRange(team, team.league_rank()), [](int, std::int64_t& sum) { ++sum; }, nested);
    single(PerTeam(team), [&] { ranks += nested; });
    single(PerThread(team), [&] { ranks += team.team_rank() == 0 ? team.league_rank() : 0; });
    ranks += team.team_rank() == team.team_size() - 1 ? team.league_rank() : 0;
    threads += 1;
  }
};

TEST(TeamReduce, CountsEachThreadOnceWhateverItsLanes) {
  std::int64_t ranks = 0;
  int threads = 0;
  for (const Shape& shape : shapes_for(AddRanks(), ranks, threads, ParallelReduceTag())) {
    for (const int league : {0, 1, 7}) {
      parallel_reduce("ranks", shape.policy(league), AddRanks(), ranks, threads);
      EXPECT_EQ(ranks, 3 * sum_below(league)) << shape;
      if (shape.team != Shape::automatic) {
        EXPECT_EQ(threads, league * shape.team) << shape;
      }
    }
  }
}

struct FindEnds {
  COHORT_FUNCTION void operator()(const Member& team, MinMaxScalar<double>& ends) const {
    const double mine = -1000.0 * team.league_rank() - team.team_rank() - 1;
    ends.min_val = mine < ends.min_val ? mine : ends.min_val;
    ends.max_val = mine > ends.max_val ? mine : ends.max_val;
  }
};

TEST(TeamReduce, MinMaxRunsAtTheSizesThatItsQueriesGive) {
  const View<MinMaxScalar<double>> ends("ends");
  const MinMax reducer(ends);
  const Teams probe(1, AUTO);
  const int widest = probe.team_size_max(FindEnds(), reducer, ParallelReduceTag());
  const int advised = probe.team_size_recommended(FindEnds(), reducer, ParallelReduceTag());
  EXPECT_LE(advised, widest);
  for (const int size : {advised, widest}) {
    parallel_reduce(Teams(5, size), FindEnds(), reducer);
    EXPECT_THAT(value_of(ends), testing::FieldsAre(-4000.0 - size, -1.0));
  }
  EXPECT_THROW(parallel_reduce(Teams(5, widest + 1), FindEnds(), reducer), Error);
}

struct Count {};

/// Bin k counts the threads of the teams whose rank leaves k; `final` negates the first.
struct CountByResidue {
  using value_type = int[];
  int value_count;
  COHORT_FUNCTION void operator()(Count /*tag*/, const Member& team, int* bins) const {
    ++bins[team.league_rank() % value_count];
  }
  COHORT_FUNCTION void final(int* bins) const { bins[0] = -bins[0]; }
};

TEST(TeamReduce, TakesARunTimeArrayATagAndOtherTraits) {
  using Policy = TeamPolicy<Schedule<Dynamic>, Count, IndexType<int>, LaunchBounds<256>>;
  for (const int bins : {3, 1200}) {
    const CountByResidue functor{bins};
    const int size = std::min(20, Policy(1, 1, 2).team_size_max(functor, ParallelReduceTag()));
    std::vector<int> counts(bins, 5);
    parallel_reduce(Policy(10, size, 2).set_chunk_size(3), functor, counts.data());
    std::vector<int> expected(bins);
    for (int rank = 0; rank < 10; ++rank) expected[rank % bins] += rank % bins == 0 ? -size : size;
    EXPECT_EQ(counts, expected);
  }
}

/// `final` counts the marks that the lanes have left.
struct MarkByLane {
  using value_type = int[];
  View<int*> marks;
  int value_count = 1;
  COHORT_FUNCTION void operator()(const Member& team, int* /*count*/) const {
    parallel_for(TeamVectorRange(team, marks.extent(0)), [&](int i) { marks(i) = 1; });
  }
  COHORT_FUNCTION void final(int* count) const {
    for (std::size_t i = 0; i < marks.extent(0); ++i) count[0] += marks(i);
  }
};

TEST(TeamReduce, AnArraysFinalFollowsEveryLaneOfALoneThread) {
  int count[1] = {};
  parallel_reduce(Teams(1, 1, 8), MarkByLane{View<int*>("marks", 8)}, count);
  EXPECT_EQ(count[0], 8);
}

/// Each thread passes its number through both levels of scratch, to its neighbour's array.
struct CountThroughScratch {
  using value_type = int[];
  int value_count = 2;
  COHORT_FUNCTION void operator()(const Member& team, int* sums) const {
    for (const int level : {0, 1}) {
      auto* const numbers =
          static_cast<int*>(team.team_scratch(level).get_shmem(team.team_size() * sizeof(int)));
      numbers[team.team_rank()] = level + 1;
      team.team_barrier();  // All numbers are in.
      sums[level] += numbers[(team.team_rank() + 1) % team.team_size()];
    }
  }
};

TEST(TeamReduce, ArraysAndScratchKeepApart) {
  const CountThroughScratch functor;
  for (Teams policy : {Teams(300, AUTO).set_work_hint(8), Teams(7, 1)}) {
    for (const bool takes_all : {false, true}) {
      policy.set_scratch_size(1, PerThread(sizeof(int)));
      policy.set_scratch_size(0, PerTeam(0), PerThread(sizeof(int)));
      if (takes_all) {
        policy.set_scratch_size(0,
                                PerTeam(policy.team_scratch_max(0, functor, ParallelReduceTag())));
      }
      int sums[2] = {};
      parallel_reduce(policy, functor, sums);
      const int threads =
          policy.league_size() * plan(policy, functor, ParallelReduceTag()).team_size;
      EXPECT_THAT(sums, testing::ElementsAre(threads, 2 * threads));
    }
  }
}

KERNEL_TEST(TeamReduce, AnEmptyLeagueWithScratchGivesTheIdentity) {
  const auto kernel = COHORT_LAMBDA(const Member&, int& least) { least = 0; };
  int least = 3;
  parallel_reduce(Teams(0, AUTO).set_scratch_size(1, PerThread(117)), kernel, Min<int>(least));
  EXPECT_EQ(least, std::numeric_limits<int>::max());
}

KERNEL_TEST(TeamReduce, ADynamicScheduleGivesTheSameBitsEveryTime) {
  const auto kernel = COHORT_LAMBDA(const Member& team, float& total) {
    float row = 0;
    parallel_reduce(
        TeamVectorRange(team, mix(team.league_rank()) % 200),
        [&](int i, float& sum) { sum += uneven_term(1000 * team.league_rank() + i); }, row);
    single(PerTeam(team), [&] { total += row; });
  };
  using Policy = TeamPolicy<Schedule<Dynamic>>;
  const int pair = std::min(2, Policy(1, 1, 4).team_size_max(kernel, ParallelReduceTag()));
  for (const Policy& policy : {Policy(101, AUTO), Policy(101, pair, 4)}) {
    std::vector<std::uint32_t> bits;
    for (int run = 0; run < 5; ++run) {
      float total = 0;
      parallel_reduce(policy, kernel, total);
      bits.push_back(std::bit_cast<std::uint32_t>(total));
    }
    EXPECT_NE(bits[0], 0U);
    EXPECT_THAT(bits, Each(bits[0]));
  }
}

/// Larger than the arguments of any GPU kernel can be, and not trivially copyable.
struct HugeTeamFunctor {
  HandCopied table[2100];
  COHORT_FUNCTION void operator()(const Member& team, HandCopied& sum) const {
    single(PerTeam(team), [&] { sum += table[700 * team.league_rank() + 699]; });
  }
};

TEST(TeamReduce, TakesAFunctorOver32KiB) {
  HugeTeamFunctor functor;
  for (int i = 0; i < 2100; ++i) functor.table[i] = HandCopied::of(i);
  HandCopied total;
  parallel_reduce(teams_of(3, 40, functor, ParallelReduceTag()), functor, total);
  EXPECT_TRUE(total == HandCopied::of(699 + 1399 + 2099));
}

KERNEL_TEST(Team, OnlyAHintOrTunedPacksTeamsAndOneTeamPerBlockForbidsIt) {
  if (!on_gpu) GTEST_SKIP() << "Only a GPU has blocks.";
  const auto kernel = COHORT_LAMBDA(const Member&){};
  const auto packed = [&](const auto& policy) {
    return plan(policy, kernel, ParallelForTag()).teams_per_block > 1;
  };
  constexpr int league = 1'000'000;
  EXPECT_FALSE(packed(Teams(league, AUTO)));
  EXPECT_TRUE(packed(Teams(league, AUTO).set_work_hint(100)));
  EXPECT_TRUE(packed(Teams(league, TUNED)));
  EXPECT_FALSE(packed(Teams(league, 32).set_work_hint(100)));
  EXPECT_FALSE(packed(TeamPolicy<OneTeamPerBlock>(league, TUNED)));
}

KERNEL_TEST(Team, ThePlanShowsWhatAutoBecomes) {
  const Checks checks;
  const View<int> planned("planned");
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    checks.equal(team.team_size(), planned());
  };
  for (const Teams& policy : {Teams(1, AUTO), Teams(3, AUTO(), 4), packed_teams(2)}) {
    const LaunchPlan chosen = plan(policy, kernel, ParallelForTag());
    EXPECT_EQ(chosen.vector_length, policy.vector_length());
    EXPECT_TRUE(on_gpu || chosen.team_size == 1);
    deep_copy(planned, chosen.team_size);
    parallel_for(policy, kernel);
    EXPECT_TRUE(checks.passed()) << chosen;
  }
  EXPECT_EQ(Teams(1, AUTO).team_size_recommended(kernel, ParallelForTag()),
            Teams(1'000'000, AUTO).team_size_recommended(kernel, ParallelForTag()));
}

KERNEL_TEST(TeamLarge, ALeagueOf2To24TeamsOf128IsCountedExactly) {
  if (on_emulated_gpu()) GTEST_SKIP() << "Too long for the emulated GPU.";
  const auto kernel = COHORT_LAMBDA(const Member& team, int& count) {
    if (team.team_rank() == 0) ++count;
  };
  int count = 0;
  parallel_reduce(Teams(1 << 24, on_gpu ? 128 : 1), kernel, count);
  EXPECT_EQ(count, 16'777'216);
}

}  // namespace team_test
}  // namespace cohort::test
