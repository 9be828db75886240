// The sorts inside a kernel, against the standard library.
#include <cohort/algorithms/nested_sort.hpp>

#include <functional>
#include <numeric>

#include "support.hpp"

namespace cohort::test {
namespace nested_sort_test {

struct Descending {
  COHORT_FUNCTION bool operator()(int a, int b) const { return a > b; }
};

enum class How { team, thread, team_by_key, thread_by_key };

/// Row r is the elements from `offsets(r)` up to `offsets(r + 1)`. Its values are strided.
struct SortRows {
  View<int*> offsets;
  View<int*> keys;
  View<int* [2], LayoutRight> values;
  How how;

  COHORT_FUNCTION void operator()(const Member& team) const {
    const bool by_team = how == How::team || how == How::team_by_key;
    const int sorters = team.league_size() * (by_team ? 1 : team.team_size());
    int row =
        by_team ? team.league_rank() : team.league_rank() * team.team_size() + team.team_rank();
    for (; row + 1 < offsets.extent_int(0); row += sorters) {
      const pair<int, int> range(offsets(row), offsets(row + 1));
      const auto row_keys = subview(keys, range);
      const auto row_values = subview(values, range, 0);
      if (how == How::team) sort_team(team, row_keys);
      if (how == How::thread) sort_thread(team, row_keys);
      if (how == How::team_by_key) sort_by_key_team(team, row_keys, row_values, Descending{});
      if (how == How::thread_by_key) sort_by_key_thread(team, row_keys, row_values, Descending{});
    }
  }
};

void expect_sorted_rows(How how) {
  std::vector<int> offsets{0};
  for (const int length :
       {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 16, 17, 31, 64, 65, 100, 515, 900, 2049}) {
    offsets.push_back(offsets.back() + length);
  }
  const std::size_t total = offsets.back();
  std::vector<int> input(total);
  std::vector<int> places(2 * total, -1);
  for (std::size_t i = 0; i < total; ++i) {
    input[i] = static_cast<int>(mix(i) % 400) - 200;
    places[2 * i] = static_cast<int>(i);
  }
  const bool by_key = how == How::team_by_key || how == How::thread_by_key;
  std::vector<int> expected = input;
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
    std::sort(expected.begin() + offsets[row], expected.begin() + offsets[row + 1],
              [&](int a, int b) { return by_key ? a > b : a < b; });
  }

  for (const Shape wanted : {Shape{1, 1}, Shape{2, 1}, Shape{3, 4}, Shape{33, 2}, Shape{2, 32},
                             Shape{Shape::automatic, 1}}) {
    const auto values = to_view(places);
    const SortRows kernel{to_view(offsets), to_view(input),
                          View<int* [2], LayoutRight>(values.data(), total), how};
    const Shape shape = wanted.clamped(kernel, ParallelForTag());
    parallel_for("sort rows", shape.policy(2), kernel);
    EXPECT_EQ(to_vector(kernel.keys), expected) << shape;
    if (!by_key) continue;

    // Each value names the place that its key came from, and no two name the same.
    std::vector<int> moved = to_vector(values);
    std::vector<int> followed(total);
    for (std::size_t i = 0; i < total; ++i) followed[i] = input.at(moved[2 * i]);
    EXPECT_EQ(followed, expected) << shape;
    std::vector<int> all_places = places;
    std::sort(moved.begin(), moved.end());
    std::sort(all_places.begin(), all_places.end());
    EXPECT_EQ(moved, all_places) << shape;
  }
}

TEST(TeamSort, OrdersATeamsRow) { expect_sorted_rows(How::team); }
TEST(TeamSort, OrdersEachThreadsRow) { expect_sorted_rows(How::thread); }
TEST(TeamSort, MovesATeamsValuesWithTheirKeys) { expect_sorted_rows(How::team_by_key); }
TEST(TeamSort, MovesAThreadsValuesWithTheirKeys) { expect_sorted_rows(How::thread_by_key); }

struct SortUnequalLengths {
  View<int*, HostSpace> keys{"keys", 3};
  View<int*, HostSpace> values{"values", 2};

  COHORT_FUNCTION void operator()(const TeamPolicy<Serial>::member_type& team) const {
    sort_by_key_team(team, keys, values);
  }
};

// On the host, since a GPU is unusable once a kernel has stopped.
TEST(TeamSort, StopsAtDifferentLengthsAndChangesNothing) {
  const SortUnequalLengths kernel;
  kernel.keys(0) = 9;
  EXPECT_THAT([&] { parallel_for(TeamPolicy<Serial>(1, 1), kernel); },
              throws_error_with("3 keys", "2 values"));
  EXPECT_EQ(kernel.keys(0), 9);
}

}  // namespace nested_sort_test
}  // namespace cohort::test
