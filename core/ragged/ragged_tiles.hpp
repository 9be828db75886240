// What a backend sees of a ragged policy's partition: its rows, and the tiles that they make.
#pragma once

#include <cohort/core/ragged/ragged_rows.hpp>

#include <climits>

namespace cohort::detail {

/// If no row is longer than this, none is split, which saves the kernel that joins their parts.
inline constexpr std::uint64_t least_split_length = 512;

/// Where a tile starts. Items are numbered through all rows.
struct TileStart {
  std::int64_t item;
  int row;
  /// Earlier tiles have some of this row's items.
  bool splits_row;
};

/// A row whose items lie in the tiles from `first` to `last`.
struct SplitRow {
  int row;
  int first;
  int last;
};

/// What kernels read of the rows.
struct RowTable {
  /// The low 32 bits of each row's first item number. They suffice for an offset within a tile.
  const std::uint32_t* starts;
  /// Item k of row r has the index bases[r] + k * steps[r]. Null stands for 0 and for 1.
  const std::int64_t* bases;
  const std::int64_t* steps;
};

/// What the first pass over the rows finds out. It is a reduction's value.
struct RowStats {
  std::uint64_t items = 0;
  std::uint64_t longest = 0;
  /// Of the rows that have items.
  std::int64_t lowest = INT64_MAX;
  std::int64_t highest_end = INT64_MIN;
  bool has_steps = false;
  int bad_row = INT_MAX;
  Steps bad_steps;
  /// Where row 0 begins.
  std::int64_t first_offset = 0;

  COHORT_FORCEINLINE void add(int row, const Steps& steps, bool is_bad) {
    if (row == 0) first_offset = steps.begin;
    if (is_bad) {
      RowStats bad;
      bad.bad_row = row;
      bad.bad_steps = steps;
      *this += bad;
    } else if (const std::uint64_t count = steps.count(); count > 0) {
      *this += RowStats{count, count, steps.begin, steps.end, steps.step != 1, INT_MAX, {}, 0};
    }
  }

  COHORT_FORCEINLINE RowStats& operator+=(const RowStats& other) {
    items = add_sizes(items, other.items);
    first_offset += other.first_offset;
    longest = larger(longest, other.longest);
    lowest = smaller(lowest, other.lowest);
    highest_end = larger(highest_end, other.highest_end);
    has_steps = has_steps || other.has_steps;
    if (other.bad_row < bad_row) {
      bad_row = other.bad_row;
      bad_steps = other.bad_steps;
    }
    return *this;
  }
};

}  // namespace cohort::detail
