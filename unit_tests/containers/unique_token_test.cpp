// A token has one holder at a time, so plain updates of its data are never lost.
#include <cohort/containers/unique_token.hpp>

#include "support.hpp"

#include <numeric>
#include <thread>

namespace cohort::test {
namespace unique_token_test {

template <class Counts>
int total(const Counts& counts) {
  const auto all = to_vector(counts);
  return std::accumulate(all.begin(), all.end(), 0);
}

KERNEL_TEST(UniqueToken, HasOneHolderHoweverFewTokensThereAre) {
  // Lanes that move in lockstep need a token each.
  const int fewest = std::string_view(Space::name()) == "HIP" ? 64 : 1;
  for (const int count : {fewest, 130, Space().concurrency()}) {
    const UniqueToken<> tokens(count);
    EXPECT_EQ(tokens.size(), count);
    const View<int*> uses("uses", count);
    parallel_for(
        3000, COHORT_LAMBDA(int /*i*/) {
          const AcquireUniqueToken<Space> token(tokens);
          ++uses(token.value());
        });
    EXPECT_EQ(total(uses), 3000);
  }
  EXPECT_THAT([] { UniqueToken<>{0}; }, throws_error_with("size is 0"));
}

KERNEL_TEST(UniqueToken, ATeamKeepsItsTokenAcrossBarriers) {
  const UniqueToken<> tokens(1);
  const View<int*> holder("holder", 1);
  const Checks checks;
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    const AcquireTeamUniqueToken<Teams> token(tokens, team);
    single(PerTeam(team), [&] { holder(token.value()) = team.league_rank(); });
    team.team_barrier();
    checks.equal(holder(token.value()), team.league_rank());
  };
  parallel_for(teams_of(40, 64, kernel, ParallelForTag()), kernel);
  EXPECT_TRUE(checks.passed());
  parallel_for(packed_teams(1), kernel);
  EXPECT_TRUE(checks.passed());
}

KERNEL_TEST(UniqueToken, AThreadWaitsForAHolderThatIsAtAShuffle) {
  if (std::string_view(Space::name()) == "HIP")
    GTEST_SKIP() << "a wavefront cannot wait for itself";
  const UniqueToken<> tokens(1);
  const View<int*> uses("uses", 1);
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    int token = 0;
    single(PerThread(team), [&](int& taken) { taken = tokens.acquire(); }, token);
    single(PerThread(team), [&] {
      ++uses(token);
      tokens.release(token);
    });
  };
  const Teams teams = Shape{12, 4}.clamped(kernel, ParallelForTag()).policy(3);
  parallel_for(teams, kernel);
  EXPECT_EQ(total(uses), 3 * teams.team_size());
}

TEST(UniqueToken, GlobalObjectsShareTheirTokensAmongHostThreads) {
  using Host = DefaultHostExecutionSpace;
  using Global = UniqueToken<Host, UniqueTokenScope::Global>;
  const View<int*, HostSpace> uses("uses", Global().size());
  const auto launch = [&] {
    const Global tokens;
    parallel_for(RangePolicy<Host>(0, 200), [&](int /*i*/) {
      const int token = tokens.acquire();
      const int before = uses(token);
      std::this_thread::yield();
      uses(token) = before + 1;
      tokens.release(token);
    });
  };
  std::thread other(launch);
  launch();
  other.join();
  EXPECT_EQ(total(uses), 400);
}

}  // namespace unique_token_test
}  // namespace cohort::test
