// Compressed rows: building them in kernels, reversing them, and splitting them into blocks.
#include <cohort/containers/crs.hpp>
#include <cohort/containers/static_crs_graph.hpp>

#include "support.hpp"

namespace cohort::test {
namespace crs_test {

using Graph = Crs<int, Space, void, int>;
using Rows = std::vector<std::vector<int>>;

/// Rows of 0 to 4 entries, which name rows. The last three are empty.
struct RandomRows {
  int rows;

  COHORT_FUNCTION int operator()(int row, int* entries) const {
    const int length = row + 3 >= rows ? 0 : static_cast<int>(mix(row) % 5);
    for (int k = 0; entries != nullptr && k < length; ++k) {
      entries[k] = static_cast<int>(mix(row, k + 1) % rows);
    }
    return length;
  }
};

inline Rows rows_of(const Graph& graph) {
  const auto offsets = to_vector(graph.row_map);
  const auto entries = to_vector(graph.entries);
  EXPECT_EQ(offsets.front(), 0);
  EXPECT_EQ(offsets.back(), static_cast<int>(entries.size()));
  Rows rows;
  for (int row = 0; row < graph.numRows(); ++row) {
    rows.emplace_back(entries.begin() + offsets[row], entries.begin() + offsets[row + 1]);
  }
  return rows;
}

TEST(Crs, IsBuiltInTwoPassesAndTransposed) {
  for (const int count : {0, 1, 700}) {
    Rows expected(count);
    Rows reversed(count);
    for (int row = 0; row < count; ++row) {
      expected[row].resize(RandomRows{count}(row, nullptr));
      RandomRows{count}(row, expected[row].data());
      for (const int target : expected[row]) reversed[target].push_back(row);
    }

    Graph graph;
    count_and_fill_crs(graph, count, RandomRows{count});
    EXPECT_EQ(rows_of(graph), expected);

    View<long*> counts;
    get_crs_transpose_counts(counts, graph);
    std::vector<long> lengths;
    lengths.reserve(count);
    for (const auto& row : reversed) lengths.push_back(static_cast<long>(row.size()));
    EXPECT_EQ(to_vector(counts), lengths);

    transpose_crs(graph, graph);
    Rows transposed = rows_of(graph);
    for (auto& row : transposed) std::sort(row.begin(), row.end());
    EXPECT_EQ(transposed, reversed);
  }
}

TEST(Crs, RefusesWhatItCannotHoldAndKeepsTheOldViews) {
  View<int*> offsets;
  EXPECT_EQ(get_crs_row_map_from_counts(offsets, to_view<int>({2, 0, 3})), 5);
  const auto too_long = to_view<int>({INT_MAX, 1});
  EXPECT_THAT([&] { get_crs_row_map_from_counts(offsets, too_long); },
              throws_error_with("row_map", "2147483648"));
  EXPECT_THAT(to_vector(offsets), testing::ElementsAre(0, 2, 2, 5));

  Graph graph(offsets, to_view<int>({0, 3, 1, -1, 2}));
  EXPECT_THAT([&] { transpose_crs(graph, graph); },
              throws_error_with("2 of the entries", "below 3"));
  EXPECT_EQ(graph.row_map, offsets);
}

TEST(StaticCrsGraph, BlocksOfSeveralRowsCostLessThanTwiceTheMean) {
  std::vector<int> lengths(300);
  for (int row = 0; row < 300; ++row) lengths[row] = row == 1 || row == 298 ? 5000 : mix(row) % 40;
  auto graph = create_staticcrsgraph<StaticCrsGraph<int, Space>>("graph", lengths);
  for (const std::size_t blocks : {1, 7, 400}) {
    graph.create_block_partitioning(blocks, 3);
    const auto host = create_mirror(graph);
    const auto starts = to_vector(host.row_block_offsets);
    const auto cost_before = [&](std::size_t row) { return host.row_map(row) + 3 * row; };
    ASSERT_EQ(starts.size(), blocks + 1);
    EXPECT_EQ(starts.front(), 0U);
    EXPECT_EQ(starts.back(), 300U);
    ASSERT_TRUE(std::is_sorted(starts.begin(), starts.end()));
    for (std::size_t b = 0; b < blocks; ++b) {
      if (starts[b + 1] - starts[b] < 2) continue;
      EXPECT_LT((cost_before(starts[b + 1]) - cost_before(starts[b])) * blocks,
                2 * cost_before(300));
    }
  }
  EXPECT_THAT([&] { graph.create_block_partitioning(0); }, throws_error_with("blocks is 0"));
  EXPECT_EQ(maximum_entry(create_staticcrsgraph<decltype(graph)>("two", Rows{{3, 9}, {4}})), 9);
}

}  // namespace crs_test
}  // namespace cohort::test
