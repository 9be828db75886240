// Reads a ragged policy's rows, checks them, and splits them into tiles.
#pragma once

#include <cohort/core/launch/parallel_for.hpp>
#include <cohort/core/launch/parallel_reduce.hpp>
#include <cohort/core/launch/parallel_scan.hpp>
#include <cohort/core/ragged/ragged_tiles.hpp>
#include <cohort/core/view/view.hpp>

namespace cohort::detail {

/// Returns the count, or throws unless it is from 0 to below INT_MAX.
int checked_row_count(std::int64_t rows);

/// Throws for a bad row, or for more items than can be numbered.
void check_rows(const RowStats& stats);

/// The first pass, for rows that are given as offsets.
template <class Offsets>
struct MeasureOffsets {
  Offsets offsets;
  std::uint32_t* starts;

  COHORT_FUNCTION void operator()(int row, RowStats& stats) const {
    const Steps steps(offsets(row), offsets(row + 1));
    starts[row] = static_cast<std::uint32_t>(steps.begin);
    stats.add(row, steps, steps.step < 1 || steps.end < steps.begin);
  }
};

/// The first pass, for rows that a function gives. Leaves each row's count in `offsets`, and its
/// begin in `bases`.
template <class Bounds>
struct MeasureBounds {
  Bounds bounds;
  std::int64_t* offsets;
  std::int64_t* bases;
  std::int64_t* steps;

  COHORT_ANY_CALLEE COHORT_FUNCTION void operator()(int row, RowStats& stats) const {
    const Steps mine = bounds(row);
    offsets[row] = mine.step < 1 ? 0 : static_cast<std::int64_t>(mine.count());
    bases[row] = mine.begin;
    steps[row] = mine.step;
    stats.add(row, mine, mine.step < 1);
  }
};

/// Turns what MeasureBounds left into offsets and bases.
struct NumberItems {
  int rows;
  std::int64_t* offsets;
  std::uint32_t* starts;
  std::int64_t* bases;
  const std::int64_t* steps;

  COHORT_FUNCTION void operator()(int row, std::int64_t& before, bool final) const {
    const std::int64_t count = offsets[row];
    if (final) {
      offsets[row] = before;
      starts[row] = static_cast<std::uint32_t>(before);
      // It may wrap, and wraps back when an item's number is added.
      bases[row] = advance(bases[row], (0 - static_cast<std::uint64_t>(before)) * steps[row]);
      if (row == rows - 1) offsets[rows] = before + count;
    }
    before += count;
  }
};

/// The merge-path search: a binary search for the row in which each tile's first unit lies.
template <class Offsets>
struct FindTileStarts {
  Offsets offsets;
  int rows;
  std::uint64_t tile_units;
  /// A row up to this long is never split: a tile that would start inside it starts at its start.
  std::uint64_t whole_length;
  TileStart* tile_starts;

  COHORT_FUNCTION void operator()(int tile) const {
    const auto start = [&](int row) { return static_cast<std::int64_t>(offsets(row)); };
    const auto units_before = [&](int row) { return length_of(start(0), start(row)) + row; };
    const std::uint64_t position = tile * tile_units;
    int row = 0;
    for (int high = rows; row < high;) {
      const int middle = high - (high - row) / 2;
      if (units_before(middle) <= position) {
        row = middle;
      } else {
        high = middle - 1;
      }
    }
    const bool may_split = row < rows && length_of(start(row), start(row + 1)) > whole_length;
    const std::uint64_t done = may_split ? position - units_before(row) : 0;
    tile_starts[tile] = {advance(start(row), done), row, done > 0};
  }
};

/// A scan over the tiles, which lists the rows that span several.
struct ListSplitRows {
  const TileStart* tile_starts;
  SplitRow* list;

  COHORT_FUNCTION void operator()(int tile, int& count, bool final) const {
    const TileStart from = tile_starts[tile];
    const TileStart to = tile_starts[tile + 1];
    const bool inside_one = from.splits_row && to.row == from.row;
    if (final && from.splits_row && !inside_one) list[count - 1].last = tile;
    if (!to.splits_row || inside_one) return;
    if (final) {
      list[count].row = to.row;
      list[count].first = tile;
    }
    ++count;
  }
};

/// The rows and their tiles. It is a snapshot, and refers to nothing that it was made from.
template <class Space>
class RaggedPartition {
  template <class T>
  using Array = View<T*, typename Space::memory_space>;

 public:
  RaggedPartition() = default;

  template <class Offsets>
  RaggedPartition(const Space& space, const Offsets& offsets)
      : rows(checked_row_count(larger<std::int64_t>(offsets.extent(0), 1) - 1)),
        starts_(allocate<std::uint32_t>(space, rows)) {
    measure_rows(space, MeasureOffsets<Offsets>{offsets, starts_.data()});
    first_item_ = stats.first_offset;
    make_tiles(space, offsets);
  }

  template <class Bounds>
  RaggedPartition(const Space& space, std::int64_t row_count, const Bounds& bounds)
      : rows(checked_row_count(row_count)),
        starts_(allocate<std::uint32_t>(space, rows)),
        bases_(allocate<std::int64_t>(space, rows)),
        steps_(allocate<std::int64_t>(space, rows)) {
    const auto offsets = allocate<std::int64_t>(space, rows + 1);
    measure_rows(space,
                 MeasureBounds<Bounds>{bounds, offsets.data(), bases_.data(), steps_.data()});
    cohort::parallel_scan(
        label, RangePolicy<Space>(space, 0, rows),
        NumberItems{rows, offsets.data(), starts_.data(), bases_.data(), steps_.data()});
    make_tiles(space, offsets);
    if (!stats.has_steps) steps_ = {};
  }

  RowTable table() const { return {starts_.data(), bases_.data(), steps_.data()}; }
  const TileStart* tile_starts() const { return tile_starts_.data(); }
  /// The bounds of one tile that holds everything.
  TileStart start() const { return {first_item_, 0, false}; }
  TileStart finish() const { return {advance(start().item, stats.items), rows, false}; }
  const SplitRow* split_rows() const { return split_rows_.data(); }

  int rows = 0;
  /// 0 for even rows that the backend runs without tiles.
  int tiles = 0;
  int split_row_count = 0;
  RowStats stats;

 private:
  static constexpr const char* label = "cohort::RaggedPolicy";

  template <class T>
  static Array<T> allocate(const Space& space, int count) {
    return Array<T>(view_alloc(space, WithoutInitializing, label), count);
  }

  template <class Measure>
  void measure_rows(const Space& space, const Measure& measure) {
    cohort::parallel_reduce(label, RangePolicy<Space>(space, 0, rows), measure, stats);
    check_rows(stats);
  }

  /// Waits until the partition is complete, so that any instance can use it.
  template <class Offsets>
  void make_tiles(const Space& space, const Offsets& offsets) {
    if (rows == 0) return;
    // Inside a tile, items are counted in 32 bits.
    constexpr std::uint64_t most_tile_units = std::uint64_t{1} << 29;
    const std::uint64_t tile_units =
        smaller(Backend<Space>::tile_units(space, stats, rows), most_tile_units);
    if (tile_units == 0) return space.fence();
    const std::uint64_t whole_length =
        stats.longest <= least_split_length ? least_split_length : tile_units;
    tiles = static_cast<int>(divide_up(stats.items + rows, tile_units));
    tile_starts_ = allocate<TileStart>(space, tiles + 1);
    cohort::parallel_for(
        label, RangePolicy<Space>(space, 0, tiles + 1),
        FindTileStarts<Offsets>{offsets, rows, tile_units, whole_length, tile_starts_.data()});
    if (stats.longest <= whole_length) return space.fence();
    split_rows_ = allocate<SplitRow>(space, tiles);
    cohort::parallel_scan(label, RangePolicy<Space>(space, 0, tiles),
                          ListSplitRows{tile_starts_.data(), split_rows_.data()}, split_row_count);
  }

  std::int64_t first_item_ = 0;
  Array<std::uint32_t> starts_;
  Array<std::int64_t> bases_;
  Array<std::int64_t> steps_;
  Array<TileStart> tile_starts_;
  Array<SplitRow> split_rows_;
};

}  // namespace cohort::detail
