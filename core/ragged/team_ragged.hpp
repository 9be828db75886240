// Ragged loops inside a team. Each of the team's workers finds its own tile, so that they exchange
// only a few values, through the kernel's workspace.
#pragma once

#include <cohort/core/ragged/ragged_rows.hpp>
#include <cohort/core/team/nested.hpp>

#include <cstdint>

namespace cohort {
namespace detail {

template <class Member, class Bounds>
struct RaggedRange {
  static constexpr Level level = Level::all;
  const Member& member;
  int rows;
  Bounds bounds;

  COHORT_ANY_CALLEE COHORT_FORCEINLINE Steps steps_of(int row) const {
    const Steps steps = bounds(row);
    if (steps.step < 1) [[unlikely]] {
      COHORT_STOP_KERNEL(
          "cohort: row %d of a TeamRaggedRange has a step below 1, decreasing offsets or a bound "
          "of 2^63 or more.\n",
          row);
    }
    return steps;
  }

  COHORT_FORCEINLINE std::uint64_t units_of(int row) const { return steps_of(row).count() + 1; }
};

template <class Offsets>
struct OffsetBounds {
  Offsets offsets;

  COHORT_FORCEINLINE Steps operator()(int row) const {
    const auto begin = offsets(row);
    const auto end = offsets(row + 1);
    return {begin, end, begin <= end ? 1 : 0};
  }
};

/// Where a worker's tile starts: after `done` items of `row`.
struct TeamTileStart {
  int row = 0;
  std::uint64_t done = 0;
};

struct TeamTile {
  TeamTileStart from;
  TeamTileStart to;
};

/// Finds the unit that lies `position` units after the start of row `first`, and before row `stop`.
template <class Worker, class Range>
COHORT_FORCEINLINE TeamTileStart find_tile_start(const Worker& worker, const Range& range,
                                                 int first, int stop, std::uint64_t position) {
  // One lane finds it and the others keep zeros, so the sums below act as a broadcast.
  TeamTileStart start;
  const auto look = [&](int row, std::uint64_t& before, bool final) {
    const std::uint64_t units = range.units_of(row);
    if (final && before <= position && position < before + units) start = {row, position - before};
    before += units;
  };
  const PlainSum<std::uint64_t> sum;
  std::uint64_t total = 0;
  worker.scan_loop(Body<void, decltype(look), PlainSum<std::uint64_t>>{look, sum}, first, stop,
                   total);
  worker.reduce(PlainSum<int>{}, start.row);
  worker.reduce(sum, start.done);
  return start;
}

/// The calling worker's tile. All the team's workers must make the call.
template <class Workers, class Range>
COHORT_FORCEINLINE TeamTile find_tile(const Workers& workers, const Range& range) {
  const TeamTileStart end{range.rows, 0};
  if (workers.count == 1) return {{}, end};

  // Each worker measures an equal run of the rows.
  const auto run_start = [&](int index) {
    return static_cast<int>(split_point(range.rows, workers.count, smaller(index, workers.count)));
  };
  const auto measure = [&](int row, std::uint64_t& units) { units += range.units_of(row); };
  const PlainSum<std::uint64_t> sum;
  std::uint64_t mine = 0;
  if (workers.is_active()) {
    workers.worker.loop(Body<void, decltype(measure), PlainSum<std::uint64_t>>{measure, sum},
                        run_start(workers.index), run_start(workers.index + 1), mine);
    workers.worker.reduce(sum, mine);
  }

  std::uint64_t total = 0;
  workers.for_each(mine, [&](int /*index*/, std::uint64_t units) { total += units; });
  const std::uint64_t share = divide_up(total, workers.count);
  TeamTile tile{end, end};
  COHORT_DEVICE_UNROLL(1)
  for (int side = 0; side < 2; ++side) {
    int run = -1;
    std::uint64_t position = share * (workers.index + side);
    workers.for_each(mine, [&](int index, std::uint64_t units) {
      if (run < 0 && position < units) run = index;
      if (run < 0) position -= units;
    });
    if (run < 0 || !workers.is_active()) continue;
    const TeamTileStart start =
        find_tile_start(workers.worker, range, run_start(run), run_start(run + 1), position);
    if (side == 0) tile.from = start;
    if (side == 1) tile.to = start;
  }
  return tile;
}

template <class Workers, class Range, class Body, class Emit>
COHORT_FORCEINLINE void run_team_tile(const Workers& workers, const Range& range,
                                      const TeamTile& tile, const Body& body,
                                      typename Body::value_type& value, const Emit& emit) {
  if constexpr (check_ragged_body<Body>()) {
    if (!workers.is_active()) return;
    using Index = ColumnIndex<Body>;
    const auto part_of = [&](int row) {
      const Steps steps = range.steps_of(row);
      require_index_for<Index>(steps.begin, steps.end);
      const std::uint64_t begin = row == tile.from.row ? tile.from.done : 0;
      const std::uint64_t end = row == tile.to.row ? tile.to.done : steps.count();
      return RowPart<Index>{static_cast<Index>(advance(steps.begin, begin * steps.step)),
                            static_cast<Index>(steps.step),
                            static_cast<Length<Index>>(end - begin)};
    };
    const int rows = tile.to.row - tile.from.row + (tile.to.done > 0 ? 1 : 0);
    workers.worker.run_rows(body, tile.from.row, rows, part_of, value, emit);
  }
}

template <class Member, class Bounds, class Body>
COHORT_FORCEINLINE void run_share(const RaggedRange<Member, Bounds>& range, const Body& body,
                                  typename Body::value_type& value) {
  const auto workers = workers_of(range.member);
  run_team_tile(workers, range, find_tile(workers, range), body, value, IntoOneValue{});
}

}  // namespace detail

/// Shared among all lanes of all the team's threads, every one of which must make the call.
/// `bounds(i)` gives row i's Steps. It may be called several times for a row, by any lane.
template <TeamMember Member, class Bounds>
COHORT_FORCEINLINE auto TeamRaggedRange(const Member& team, int rows, const Bounds& bounds) {
  return detail::RaggedRange<Member, Bounds>{team, detail::larger(rows, 0), bounds};
}

/// Row i has the indices from offsets(i) to below offsets(i + 1).
template <TeamMember Member, class Offsets>
COHORT_FORCEINLINE auto TeamRaggedRange(const Member& team, const Offsets& offsets) {
  return TeamRaggedRange(team, offsets.extent_int(0) - 1, detail::OffsetBounds<Offsets>{offsets});
}

/// With PerRow: one lane stores each row's total, and no barrier follows. Stops the kernel if the
/// View has fewer elements than there are rows.
template <class Member, class Bounds, class Lambda, class Sink, class RowReducer>
COHORT_FORCEINLINE void parallel_reduce(const detail::RaggedRange<Member, Bounds>& range,
                                        const Lambda& lambda,
                                        detail::PerRowResult<Sink, RowReducer> result) {
  auto reducer = result.template reducer_for<void>(lambda);
  const detail::Body<void, Lambda, decltype(reducer)> body{lambda, reducer};
  using Value = typename decltype(reducer)::value_type;
  if constexpr (detail::ResultView<Sink>) {
    if (result.sink.extent_int(0) < range.rows) [[unlikely]] {
      COHORT_STOP_KERNEL(
          "cohort: a TeamRaggedRange has %d rows, but the View in PerRow has %d elements.\n",
          range.rows, result.sink.extent_int(0));
    }
  }
  const detail::DivergentScope divergent(nesting_of(range.member), range.level,
                                         "a nested parallel_reduce");
  const auto workers = workers_of(range.member);
  const detail::TeamTile tile = detail::find_tile(workers, range);

  // This worker's partial results: `carry` for the row that continues in the next tile, and
  // `ending` for the row that began in an earlier one.
  struct Carry {
    Value part;
    int row;
  } carry{detail::identity_of(body), tile.to.done > 0 ? tile.to.row : -1};
  Value ending = detail::identity_of(body);
  const bool ends_split_row = tile.from.done > 0 && tile.to.row != tile.from.row;
  Value unused = detail::identity_of(body);
  detail::run_team_tile(workers, range, tile, body, unused, [&](int row, const Value& total) {
    if (row == carry.row) {
      carry.part = total;
    } else if (ends_split_row && row == tile.from.row) {
      ending = total;
    } else {
      result.store(body, row, total);
    }
  });
  if (workers.count == 1) return;

  // Some lane has each part, and the others have the identity.
  if (workers.is_active()) {
    workers.worker.reduce(body, carry.part);
    workers.worker.reduce(body, ending);
  }
  Value total = detail::identity_of(body);
  workers.for_each(carry, [&](int /*index*/, const Carry& earlier) {
    if (ends_split_row && earlier.row == tile.from.row) body.join(total, earlier.part);
  });
  if (!ends_split_row || !workers.worker.is_leader()) return;
  body.join(total, ending);
  result.store(body, tile.from.row, total);
}

}  // namespace cohort
