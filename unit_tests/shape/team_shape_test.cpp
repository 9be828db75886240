// Teams of a fixed shape: their items, leagues, scratch, reductions and plans.
#include "values.hpp"

#include <random>

namespace cohort::test::team_shape {

/// Padded and packed on a GPU.
using Small = TeamPolicy<TeamShape<3, 3>>;
/// Several warps, of which the last is not full.
using Large = TeamPolicy<TeamShape<2, 5, 8>>;

/// Each team reverses its items' values through scratch at both levels, and the league sums them.
template <class Policy>
struct Reverse {
  using Items = typename Policy::team_shape;
  Checks checks;
  View<int*> visits;
  int extents[3];
  ScratchBuffer<int[Items::size], AtLevel0> typed;

  COHORT_FUNCTION void operator()(const typename Policy::member_type& team) const {
    std::int64_t unused = 0;
    (*this)(team, unused);
  }

  COHORT_FUNCTION void operator()(const typename Policy::member_type& team,
                                  std::int64_t& sum) const {
    constexpr int size = Items::size;
    const int rank = team.league_rank();
    for (int d = 2, rest = rank; d >= 0; rest /= extents[d--]) {
      checks.equal(team.league_extent(d), extents[d]);
      checks.equal(team.league_index(d), rest % extents[d]);
    }
    const auto near = typed(team);
    const ScratchView<int*> far(team.team_scratch(1), size);
    auto kept = per_item<int[2]>(team);
    auto apart = per_item<int, 2>(team, 3);
    const auto seven = per_item<int>(team, 7);
    for_items(team, [&](auto item) {
      int place = 0;
      for (int d = 0; d < Items::rank; ++d) {
        checks.that(item[d] >= 0 && item[d] < Items::extent(d));
        place = place * Items::extent(d) + item[d];
      }
      checks.equal(place, item.rank());
      checks.equal(kept(item)[0] + kept(item)[1] + apart[0](item) * apart[1](item), 9);
      checks.equal(seven(item), 7);
      apart[1](item) = kept(item)[1] = rank * size + place;
      near(place) = far(place) = kept(item)[1];
      ++visits(rank * size + place);
    });
    team.team_barrier();
    for_items(team, [&](auto item) {
      const int mirror = size - 1 - item.rank();
      checks.equal(near(mirror), rank * size + mirror);
      checks.equal(far(mirror), rank * size + mirror);
      checks.equal(apart[1](item), rank * size + item.rank());
      sum += kept(item)[1];
    });
    plain_handle(team, far.data(), sum);
  }

  /// What any team can do, through the plain handle.
  COHORT_FUNCTION void plain_handle(const Member& team, const int* values,
                                    std::int64_t& sum) const {
    constexpr int size = Items::size;
    checks.equal(team.team_size(), on_gpu ? size : 1);
    int total = 0;
    parallel_reduce(
        TeamThreadRange(team, size), [&](int i, int& part) { part += values[i]; }, total);
    checks.equal(total, team.league_rank() * size * size + sum_below(size));
    int once = 0;
    single(PerTeam(team), [&](int& value) { value = total, ++sum; }, once);
    checks.equal(once, total);
  }
};

template <class Policy>
void expect_random_leagues_to_run() {
  constexpr int size = Policy::team_shape::size;
  std::mt19937 random(count_from("COHORT_TEST_SEED", 1));
  ScratchLayout layout;
  const auto typed = layout.per_team<int[size]>(0);
  for (int trial = 0; trial < 6; ++trial) {
    const int dimensions = 1 + trial % 3;
    int n[3] = {1, 1, 1};
    for (int d = 0; d < dimensions; ++d) n[d] = 1 + static_cast<int>(random() % (12 / dimensions));
    Policy policy = dimensions == 1   ? Policy(n[0])
                    : dimensions == 2 ? Policy({n[0], std::size_t(n[1])})
                                      : Policy(Space(), {n[0], n[1], n[2]});
    // The larger size keeps level 1 off the chip.
    policy.set_scratch(layout).set_scratch_size(1, PerTeam(trial < 3 ? 4 * size : 240'000));
    const int teams = n[0] * n[1] * n[2];
    const Reverse<Policy> kernel{{}, View<int*>("visits", teams * size), {n[0], n[1], n[2]}, typed};
    std::int64_t sum = 0;
    parallel_for("reverse", policy, kernel);
    parallel_reduce("reverse", policy, kernel, sum);
    SCOPED_TRACE(to_string(plan(policy, kernel, ParallelForTag{})));
    EXPECT_TRUE(kernel.checks.passed());
    EXPECT_THAT(to_vector(kernel.visits), testing::Each(2));
    EXPECT_EQ(sum, sum_below(teams * size) + teams);
  }
}

TEST(TeamShapes, RunEachItemOnceWithScratchBarriersAndReductions) {
  expect_random_leagues_to_run<Small>();
  expect_random_leagues_to_run<Large>();
}

/// Writes the last byte of level 0.
template <class Policy>
struct TouchLastByte {
  Checks checks;
  std::size_t bytes = 0;

  COHORT_FUNCTION void operator()(const typename Policy::member_type& team) const {
    auto* const pool = static_cast<char*>(team.team_shmem().get_shmem(bytes));
    checks.that(pool != nullptr);
    if (team.team_rank() == 0) pool[bytes - 1] = 1;
  }
};

TEST(TeamShapes, ScratchMaximumIsExactToTheByte) {
  TouchLastByte<Small> kernel;
  Small policy(3);
  kernel.bytes = policy.team_scratch_max(0, kernel, ParallelForTag{});
  parallel_for("fits", policy.set_scratch_size(0, PerTeam(kernel.bytes)), kernel);
  EXPECT_TRUE(kernel.checks.passed());
  EXPECT_EQ(policy.team_size_max(kernel, ParallelForTag{}), on_gpu ? 9 : 1);

  policy.set_scratch_size(0, PerTeam(kernel.bytes + 1));
  EXPECT_THAT([&] { parallel_for("over", policy, kernel); },
              throws_error_with("\"over\"", "level 0 scratch"));
  EXPECT_EQ(policy.team_size_max(kernel, ParallelForTag{}), 0);
  EXPECT_EQ(policy.team_size_recommended(kernel, ParallelForTag{}), 0);
}

// A full level 0 leaves few teams resident, and so few level 1 pools.
TEST(TeamShapes, LeagueWithMoreTeamsThanLevel1PoolsRunsWhole) {
  ScratchLayout layout;
  Reverse<Small> kernel{{}, {}, {0, 1, 1}, layout.per_team<int[9]>(0)};
  Small policy(1 << 20);
  policy.set_scratch(layout).set_scratch_size(1, PerTeam(1000));
  const auto most = PerTeam(policy.team_scratch_max(0, kernel, ParallelForTag{}));
  const int pools = plan(policy.set_scratch_size(0, most), kernel, ParallelForTag{}).level1_blocks;
  kernel.extents[0] = pools + 3;
  kernel.visits = View<int*>("visits", kernel.extents[0] * 9);
  policy = Small(kernel.extents[0]).set_scratch(layout).set_scratch_size(1, PerTeam(1000));
  parallel_for("grids", policy.set_scratch_size(0, most), kernel);
  EXPECT_TRUE(kernel.checks.passed());
  EXPECT_THAT(to_vector(kernel.visits), testing::Each(1));
}

TEST(TeamShapes, PlanShowsTheShapeAndPacksOnlySmallTeams) {
  const TouchLastByte<Small> kernel;
  const LaunchPlan small = plan(Small({100, 1000}), kernel, ParallelForTag{});
  EXPECT_THAT(to_string(small), testing::HasSubstr("100 x 1000 teams"));
  EXPECT_THAT(to_string(small),
              testing::HasSubstr(on_gpu ? "3 x 3 items on 9 threads" : "3 x 3 items on 1 thread"));
  // Four warps of teams, each padded to 16 threads.
  EXPECT_GE(small.teams_per_block, on_gpu ? 8 : 1);
  EXPECT_EQ(plan(Large(100'000), Reverse<Large>{}, ParallelForTag{}).teams_per_block, 1);
  static_assert(!on_gpu || Large::launch_bounds::maxTperB == 80);
  // On AMD, the six wavefronts of three teams share four SIMD units.
  static_assert(TeamPolicy<TeamShape<80>, LaunchBounds<0, 3>>::launch_bounds::minBperSM ==
                (COHORT_GPU_IS_AMD ? 2 : 3));
}

TEST(TeamShapes, RefuseLeaguesThatCannotRun) {
  const TouchLastByte<Small> kernel;
  const auto launch = [&](const Small& policy) {
    return [=] { parallel_for("league", policy, kernel); };
  };
  EXPECT_THAT(launch(Small({-2, -3})), throws_error_with("the league size is -3"));
  EXPECT_THAT(launch(Small({1 << 16, 1 << 16})), throws_error_with("4294967296"));
  EXPECT_THAT([] { Small({1, 2, 3, 4}); }, throws_error_with("one to three extents"));
  launch(Small({5, 0, 5}))();
  EXPECT_TRUE(kernel.checks.none_ran());
}

KERNEL_TEST(TeamShapes, OnlyAHostRunsMoreItemsThanABlockHasThreads) {
  using Huge = TeamPolicy<TeamShape<50, 50>>;
  const auto count = COHORT_LAMBDA(const Huge::member_type& team, int& items) {
    for_items(team, [&](auto /*item*/) { ++items; });
  };
  int items = 0;
  const auto launch = [&] { parallel_reduce("huge", Huge(3), count, items); };
  if (on_gpu) {
    EXPECT_THAT(launch, throws_error_with("a TeamShape of 50 x 50 items is over the limit"));
  } else {
    launch();
    EXPECT_EQ(items, 7500);
  }
}

// With scatter instructions, a host loop that was taken to be independent would lose counts.
KERNEL_TEST(TeamShapes, ItemsMayAddToTheSamePartOfAReduction) {
  using Policy = TeamPolicy<TeamShape<64>>;
  using Bins = Pack<int, 4>;
  std::vector<int> numbers;
  Bins expected;
  for (int n = 0; n < 3 * 64; ++n) ++expected.parts[numbers.emplace_back(mix(n) % 4)];
  const View<int*> bin = to_view(numbers);
  Bins found;
  parallel_reduce(
      Policy(3),
      COHORT_LAMBDA(const Policy::member_type& team, Bins& bins) {
        const int first = team.league_rank() * 64;
        for_items(team, [&](auto item) { ++bins.parts[bin(first + item.rank())]; });
      },
      found);
  EXPECT_EQ(found, expected);
}

struct Mistakes {
  int which;

  COHORT_FUNCTION void operator()(const Small::member_type& team) const {
    const auto x = per_item<int>(team);
    if (which == 0) item_shuffle(team, x, 9);
    for_items(team, [&](auto /*item*/) {
      if (which == 1) team.team_barrier();
      if (which == 2) item_shuffle(team, x, 0);
      if (which == 3) for_items(team, [](auto /*inner*/) {});
      if (which == 4) single(PerTeam(team), [] {});
    });
    if (which == 5) single(PerTeam(team), [&] { for_items(team, [](auto /*item*/) {}); });
    if (which == 6) parallel_for(TeamThreadRange(team, 9), [&](int /*i*/) { wait_copies(team); });
  }
};

TEST(TeamShapes, MisuseStopsTheKernel) {
  if (!COHORT_TEAM_CHECKS) GTEST_SKIP() << "Only the checked build and the emulated GPU check.";
  const char* const messages[] = {"was given the rank 9, but its scope has the ranks 0 to 8",
                                  "team_barrier needs the whole team, but it is inside for_items",
                                  "item_shuffle needs the whole team",
                                  "for_items needs the whole",
                                  "single needs the whole team",
                                  "for_items needs the whole team, but it is inside a nested",
                                  "wait_copies needs the whole team, but it is inside a nested"};
  for (int which = 0; which < 7; ++which) {
    expect_to_stop([&] { parallel_for("mistake", Small(1), Mistakes{which}); }, messages[which]);
  }
}

}  // namespace cohort::test::team_shape
