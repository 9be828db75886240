// Ragged loops inside a team.
#include "ragged_rows.hpp"

namespace cohort::test {
namespace team_ragged_test {

/// Runs each form between other collectives, with all the scratch that the kernel can have in use.
struct AllForms {
  Checks checks;
  StoredBounds bounds;
  View<std::uint64_t* [2]> per_row;
  View<std::uint64_t> total;
  std::size_t scratch_bytes = 0;

  COHORT_FUNCTION void operator()(const Member& team) const {
    auto* const scratch = static_cast<char*>(team.team_scratch(0).get_shmem(scratch_bytes));
    const auto edges = TeamVectorRange(team, 64);
    const auto edge = [&](int k) -> char& { return scratch[k < 32 ? k : scratch_bytes - 64 + k]; };
    parallel_for(edges, [&](int k) { edge(k) = static_cast<char>(k); });
    int threads = 1;
    team.team_reduce(Sum<int>(threads));

    const auto range = TeamRaggedRange(team, bounds.rows.extent_int(0), bounds);
    const auto add = [](int i, int j, std::uint64_t& sum) { sum += term(i, j); };
    parallel_for(range, [&](int i, std::int64_t j) { atomic_add(&per_row(i, 0), term(i, j)); });
    parallel_reduce(range, add,
                    PerRow([&](int i, std::uint64_t sum) { atomic_add(&per_row(i, 1), sum + 1); }));
    std::uint64_t sum = 1;
    parallel_reduce(range, add, sum);
    checks.that(sum == total());

    team.team_broadcast(threads, team.team_size() - 1);
    checks.equal(threads, team.team_size());
    parallel_for(edges, [&](int k) { checks.equal(edge(k), k); });
  }
};

TEST(TeamRagged, EveryFormGivesWhatTwoPlainLoopsGive) {
  AllForms kernel;
  kernel.total = View<std::uint64_t>("total");
  for (const TestRows& rows : awkward_rows(150)) {
    const auto expected = rows.row_sums();
    kernel.bounds.rows = to_view(rows.rows);
    deep_copy(kernel.total, rows.sum());
    for (const Shape& wanted : {Shape{1, 1}, Shape{3, 1}, Shape{5, 4}, Shape{32, 1}, Shape{33, 2},
                                Shape{127, 1}, Shape{24, 16}}) {
      const Shape shape = wanted.clamped(kernel, ParallelForTag());
      Teams policy = shape.policy(1);
      kernel.per_row = View<std::uint64_t* [2]>("per row", expected.size());
      kernel.scratch_bytes = policy.team_scratch_max(0, kernel, ParallelForTag());
      parallel_for(policy.set_scratch_size(0, PerTeam(kernel.scratch_bytes)), kernel);

      EXPECT_TRUE(kernel.checks.passed()) << rows.name << ", " << shape;
      const auto found = create_mirror_view_and_copy(HostSpace(), kernel.per_row);
      for (std::size_t i = 0; i < expected.size(); ++i) {
        ASSERT_EQ(found(i, 0), expected[i]) << rows.name << ", " << shape << ", row " << i;
        ASSERT_EQ(found(i, 1), expected[i] + 1) << rows.name << ", " << shape << ", row " << i;
      }
    }
  }
}

/// Each team takes the highest index of each of its three rows.
struct HighestOfRows {
  View<int*> offsets;
  View<int*> highest;

  COHORT_FUNCTION void operator()(const Member& team) const {
    const int first = 3 * team.league_rank();
    parallel_reduce(
        TeamRaggedRange(team, subview(offsets, pair(first, first + 4))),
        [](int, int j, int& most) { most = j > most ? j : most; },
        PerRow<Max<int>>(subview(highest, pair(first, first + 3))));
  }
};

TEST(TeamRagged, PackedTeamsTakeOffsetsAndAReducer) {
  const Teams policy = packed_teams(1);
  std::vector<int> offsets{0};
  std::vector<int> expected;
  for (int i = 0; i < 3 * policy.league_size(); ++i) {
    const int length = i % 50 == 0 ? 300 : i % 4;
    offsets.push_back(offsets.back() + length);
    expected.push_back(length > 0 ? offsets.back() - 1 : INT32_MIN);
  }
  const HighestOfRows kernel{to_view(offsets), View<int*>("highest", expected.size())};
  parallel_for(policy, kernel);
  EXPECT_EQ(to_vector(kernel.highest), expected);
}

TEST(TeamRaggedDeathTest, DecreasingOffsetsStopTheKernelAndNameTheRow) {
  const HighestOfRows kernel{to_view<int>({0, 4, 9, 8}), View<int*>("highest", 3)};
  expect_to_stop([&] { parallel_for(teams_of(1, 70, kernel, ParallelForTag()), kernel); }, "row 2");
}

}  // namespace team_ragged_test
}  // namespace cohort::test
