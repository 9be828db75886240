// How a warp runs the rows of a ragged loop.
#pragma once

#include <cohort/backends/gpu/collectives/member.hpp>
#include <cohort/core/ragged/ragged_rows.hpp>

#include <cstdint>
#include <type_traits>

namespace cohort::detail {

/// Runs `part` with `2^log_lanes` lanes, of which this is `lane`.
template <class Body, class Index>
COHORT_FORCEINLINE void share_row(const Body& body, int row, RowPart<Index> part, unsigned lane,
                                  int log_lanes, typename Body::value_type& value) {
  if (part.count <= lane) return;
  const auto step = static_cast<Length<Index>>(part.step);
  const Length<Index> rounds = ((part.count - lane - 1) >> log_lanes) + 1;
  Index index = advance(part.first, lane * step);
  for (Length<Index> done = 0; done < rounds; ++done, index = advance(index, step << log_lanes)) {
    body.accumulate(value, row, index);
  }
}

/// For rows of about the same length: a few lanes of a warp, which run one row of all those given.
struct EvenWorker {
  unsigned own_row;
  int log_lanes;
  WarpLanes lanes;

  COHORT_ANY_CALLEE
  template <class Body, class PartOf, class Emit>
  COHORT_FORCEINLINE void run_rows(const Body& body, int /*first_row*/, int rows,
                                   const PartOf& part_of, typename Body::value_type& value,
                                   const Emit& emit) const {
    const bool has_row = own_row < static_cast<unsigned>(rows);
    const int row = has_row ? static_cast<int>(own_row) : 0;
    auto part = part_of(row);
    if (!has_row) part.count = 0;
    if constexpr (std::is_same_v<Emit, IntoOneValue>) {
      share_row(body, row, part, lanes.rank, log_lanes, value);
    } else {
      auto total = identity_of(body);
      share_row(body, row, part, lanes.rank, log_lanes, total);
      lanes.reduce_to_first(body, total, 1);
      if (has_row && lanes.rank == 0) emit(row, total);
    }
  }
};

/// `2^log_width` lanes of a warp. Each lane owns one row of a batch, but the lanes stride
/// over the batch's items, whatever row those are in: so all stay busy, and their loads coalesce.
struct GpuWorker : GpuGroup<ThreadLanes> {
  int log_width;

  COHORT_FORCEINLINE static GpuWorker of(int lanes, int rank, int first_lane = 0) {
    int log_width = 0;
    while (2 << log_width <= lanes) ++log_width;
    const Divisor width{1U << log_width, std::uint64_t{1} << (63 - log_width)};
    return {{{first_lane, 1 << log_width, rank}, {static_cast<unsigned>(rank), width}}, log_width};
  }

  COHORT_ANY_CALLEE
  template <class Body, class PartOf, class Emit>
  COHORT_FORCEINLINE void run_rows(const Body& body, int first_row, int rows, const PartOf& part_of,
                                   typename Body::value_type& value, const Emit& emit) const {
    COHORT_DEVICE_UNROLL(1)
    for (int left = rows; left > 0; left -= count) {
      const int batch = first_row + (rows - left);
      auto part = part_of(rank < left ? batch + rank : batch);
      if (rank >= left) part.count = 0;
      if constexpr (std::is_same_v<Emit, IntoOneValue>) {
        run_batch<false>(body, batch, part, value);
      } else {
        auto total = identity_of(body);
        run_batch<true>(body, batch, part, total);
        if (rank < left) emit(batch + rank, total);
      }
    }
  }

 private:
  COHORT_FORCEINLINE WarpLanes lanes() const {
    return {first, count, rank, count == vendor::warp_size()};
  }

  template <class T>
  COHORT_FORCEINLINE T from_lane(const T& mine, int lane) const {
    T value = mine;
    lanes().broadcast(value, lane);
    return value;
  }

  /// With `PerRow`, `value` gets the total of this lane's own row.
  COHORT_ANY_CALLEE
  template <bool PerRow, class Body, class Index>
  COHORT_FORCEINLINE void run_batch(const Body& body, int batch, RowPart<Index> own,
                                    typename Body::value_type& value) const {
    using Value = typename Body::value_type;
    using Item = Length<Index>;
    // Several slices are evaluated before any is joined, so that their loads overlap.
    constexpr int slices = PerRow && is_small_value<Value> ? 4 : 1;
    constexpr Item long_row_rounds = 4;
    const auto width = static_cast<Item>(count);

    // The batch's items are numbered from 0, and item k of this lane's row has index base + k *
    // step.
    const auto [begin, items] = lanes().scan(PlainSum<Item>{}, own.count, 1);
    const Item end = begin + own.count;
    const auto step = static_cast<Item>(own.step);
    const Item base = static_cast<Item>(own.first) - begin * step;
    const bool has_steps = lanes().ballot(step != 1) != 0;
    const auto step_of = [&](int owner) { return has_steps ? from_lane(step, owner) : Item{1}; };

    COHORT_DEVICE_UNROLL(1)
    for (Item next = 0; next < items;) {
      const int current = vendor::lowest_lane(lanes().ballot(end > next));
      if (const Item rest = from_lane(end, current) - next; rest >= long_row_rounds * width) {
        // The lanes of a long row need only one reduce.
        const Item its_step = step_of(current);
        const RowPart<Index> part{static_cast<Index>(from_lane(base, current) + next * its_step),
                                  static_cast<Index>(its_step), rest};
        if constexpr (PerRow) {
          Value total = identity_of(body);
          share_row(body, batch + current, part, rank, log_width, total);
          lanes().reduce(body, total, 1);
          if (rank == current) body.join(value, total);
        } else {
          share_row(body, batch + current, part, rank, log_width, value);
        }
        next += rest;
        continue;
      }

      // A binary search among the lanes, for all slices side by side.
      int owner[slices] = {};
      COHORT_DEVICE_UNROLL(6)
      for (int half = vendor::widest_warp / 2; half > 0; half /= 2) {
        if (half >= count) continue;
        COHORT_DEVICE_UNROLL(slices)
        for (int s = 0; s < slices; ++s) {
          if (from_lane(end, owner[s] + half - 1) <= next + s * width + rank) owner[s] += half;
        }
      }
      Index index[slices];
      COHORT_DEVICE_UNROLL(slices)
      for (int s = 0; s < slices; ++s) {
        index[s] = static_cast<Index>(from_lane(base, owner[s]) +
                                      (next + s * width + rank) * step_of(owner[s]));
      }
      const Item left = items - next;
      if constexpr (PerRow) {
        Value each[slices];
        COHORT_DEVICE_UNROLL(slices)
        for (int s = 0; s < slices; ++s) {
          body.init(each[s]);
          if (s * width + rank < left) body.accumulate(each[s], batch + owner[s], index[s]);
        }
        COHORT_DEVICE_UNROLL(slices)
        for (int s = 0; s < slices; ++s) {
          if (s * width < left)
            collect(body, next + s * width, begin, end, owner[s], each[s], value);
        }
      } else if (static_cast<Item>(rank) < left) {
        body.accumulate(value, batch + owner[0], index[0]);
      }
      next += smaller(left, slices * width);
    }
  }

  /// Joins a slice's values, which start at item `start`, into the totals of the lanes that own
  /// them.
  COHORT_ANY_CALLEE
  template <class Body, class Item, class Value>
  COHORT_FORCEINLINE void collect(const Body& body, Item start, Item begin, Item end, int owner,
                                  Value& mine, Value& total) const {
    const auto lane_of = [&](Item item) {
      return item > start ? static_cast<int>(smaller(item - start, count)) : 0;
    };
    const int from = lane_of(begin);
    const int to = lane_of(end);
    lanes().scan_runs(body, mine, rank - from_lane(from, owner));
    const Value joined = from_lane(mine, larger(to - 1, 0));
    if (from < to) body.join(total, joined);
  }
};

}  // namespace cohort::detail
