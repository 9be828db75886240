// Rows of awkward shapes for the ragged tests, and what two plain loops make of them.
#pragma once

#include "support.hpp"

#include <cmath>
#include <random>

namespace cohort::test {

/// Depends on both of its indices, so a sum of these shows a missing, doubled or misplaced visit.
COHORT_INLINE std::uint64_t term(int row, std::int64_t index) { return mix(row, index); }

struct TestRows {
  std::string name;
  std::vector<Steps> rows;

  std::vector<std::uint64_t> row_sums() const {
    std::vector<std::uint64_t> sums(rows.size());
    for (int i = 0; i < std::ssize(rows); ++i) {
      for (auto j = rows[i].begin; j < rows[i].end; j += rows[i].step) sums[i] += term(i, j);
    }
    return sums;
  }

  std::uint64_t sum() const {
    std::uint64_t total = 0;
    for (const std::uint64_t part : row_sums()) total += part;
    return total;
  }

  /// Rows of the same lengths, one after another from `first`.
  TestRows packed(int first) const {
    TestRows result{name + ", packed", {}};
    for (const Steps& row : rows) {
      const int begin = first;
      for (auto j = row.begin; j < row.end; j += row.step) ++first;
      result.rows.emplace_back(begin, first);
    }
    return result;
  }

  /// Of packed rows.
  View<int*> offsets() const {
    std::vector<int> values{rows.empty() ? 0 : static_cast<int>(rows[0].begin)};
    for (const Steps& row : rows) values.push_back(static_cast<int>(row.end));
    return to_view(values);
  }
};

struct StoredBounds {
  View<Steps*> rows;
  COHORT_FUNCTION Steps operator()(int i) const { return rows(i); }
};

/// `scale` sets the number of rows, and the length of the long ones.
inline std::vector<TestRows> awkward_rows(int scale) {
  std::mt19937 random(5);
  const auto pick = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  std::vector<TestRows> all;
  const auto add = [&](const char* name, int count, auto steps_of) {
    all.push_back({name, {}});
    for (int i = 0; i < count; ++i) all.back().rows.push_back(steps_of(i));
  };
  add("no rows", 0, [](int) { return Steps(); });
  add("one item", 1, [](int) { return Steps(4, 5); });
  add("all empty", scale, [](int i) { return Steps(i, i); });
  add("only a giant", 1, [&](int) { return Steps(0, 37 * scale); });
  add("a giant among empty rows", scale,
      [&](int i) { return Steps(0, i == scale / 3 ? 30 * scale : 0); });
  add("giants side by side", 5, [&](int i) { return Steps(0, 7 * scale + i); });
  add("even", scale, [](int) { return Steps(0, 27); });
  add("nearly even", scale, [&](int i) { return Steps(i, i + pick(0, 40), pick(1, 2)); });
  add("power law", scale, [&](int) {
    return Steps(0,
                 std::min(20 * scale, static_cast<int>(std::pow(pick(1, 10'000) / 1e4, -1.3)) - 1));
  });
  // Tiles are a power of two long here, and a row takes one unit more than its items.
  for (const int over : {-1, 0, 1}) {
    add("rows that end on a tile's edge", 7,
        [&](int i) { return Steps(0, (i % 3 == 0 ? 255 : 2047) + (i == 1 ? over : 0)); });
  }
  add("begins, steps and backward rows", scale, [&](int i) {
    const int begin = pick(-50, 1000);
    return Steps(begin, begin + (i % 97 == 5 ? 20 * scale : pick(-10, 60)), pick(1, 7));
  });
  return all;
}

}  // namespace cohort::test
