// The kernel of a scan over a range: one pass over memory, with decoupled look-back. Blocks take
// tiles in order, and each gets its prefix from what earlier tiles have published. Unlike CUB's, it
// joins those in one fixed order whatever their timing, so floating-point results repeat.
#pragma once

#include <cohort/backends/gpu/collectives/strided.hpp>
#include <cohort/backends/gpu/kernels/loop_kernel.hpp>
#include <cohort/backends/gpu/kernels/range_loops.hpp>
#include <cohort/backends/gpu/kernels/stamped_values.hpp>

namespace cohort::detail {

/// With `WholeWarps`, a block is known to be at least a warp, which saves many registers.
template <class Body, class PolicyIndex, bool WholeWarps>
struct ScanKernel {
  using Value = typename Body::value_type;
  using Index = LoopIndex<Body, PolicyIndex, bool>;
  /// Enough to hide the wait for a prefix, and few enough that the tiles in flight stay in cache.
  static constexpr unsigned most_rows = sizeof(Value) <= 4 ? 16 : 8;
  static constexpr bool host_can_join = false;

  GridResults<Body> results;
  PolicyIndex begin;
  std::uint64_t length;
  unsigned block_threads;
  unsigned rows;
  std::uint64_t tiles;

  /// There is a state for each tile, with its aggregate. Then there is one for each group of
  /// `width` tiles, with first its aggregate and later its inclusive prefix.
  std::size_t tile_state_bytes(unsigned width) const {
    return multiply_sizes(tiles + divide_up(tiles, width),
                          StampedValues<Value>::words * sizeof(std::uint64_t));
  }

  static std::size_t counter_bytes() { return GridResults<Body>::counter_bytes; }
  /// Room for the total.
  static std::size_t partial_bytes(unsigned /*threads*/) { return sizeof(ValueWords<Value>); }

  template <class Argument>
  COHORT_DEVICE void run(const Argument& argument) const {
    const Body body{functor_from<typename Body::functor_type>(argument), results.reducer};
    require_device_code(body, TypeList<Index>{}, typename Body::Parts{}, false);
    [[maybe_unused]] unsigned current_half = 0;  // nvcc 12.0 does not see its use.
    const unsigned threads =
        WholeWarps ? block_threads & ~(vendor::warp_size() - 1U) : block_threads;
    const BlockThreads block = flat_block(threads, {results.half_workspace_bytes, &current_half});
    auto* const next_tile = reinterpret_cast<std::uint64_t*>(results.memory.counters) + 1;

    // A tile waits only for tiles that were taken before it, whose blocks are therefore running.
    std::uint64_t tile = 0;
    COHORT_DEVICE_UNROLL(1)
    for (;;) {
      if (block.is_leader()) tile = tiles > 1 ? cohort::atomic_fetch_inc(next_tile) : tile;
      block.broadcast(tile, 0);
      if (tile >= tiles) break;
      scan_tile(body, block, tile++);
    }
    if (!results.is_last(block) || !block.is_leader()) return;
    *next_tile = 0;
    if (last_block_writes_total()) {
      Value total = identity_of(body);
      kept_total().load(0, total);
      store_results(body, total, results.targets);
    }
    results.signal_done();
  }

 private:
  /// A total that goes into a View may replace an element that other tiles have yet to read.
  COHORT_FORCEINLINE bool last_block_writes_total() const {
    return results.targets.each[0].direct && results.targets.each[0].pointer != nullptr;
  }
  COHORT_FORCEINLINE WordArray<Value> kept_total() const {
    return WordArray<Value>(results.memory.partials);
  }

  /// Each warp has a contiguous part of the tile, `rows` rows of an item for each lane.
  COHORT_DEVICE void scan_tile(const Body& body, const BlockThreads& block,
                               std::uint64_t tile) const {
    const int width =
        WholeWarps ? vendor::warp_size() : smaller(vendor::warp_size(), block.threads);
    const WarpLanes lanes{0, width, block.id & (width - 1), width == vendor::warp_size()};
    const std::uint64_t start = tile * rows * block_threads;
    const auto items = static_cast<unsigned>(smaller(length - start, rows * block_threads));
    const auto bound = [&](unsigned lanes_before) {
      return advance(static_cast<Index>(begin), start + smaller(lanes_before * rows, items));
    };
    const Index from = bound(block.id - lanes.rank);
    const Index to = bound(block.id - lanes.rank + width);
    const StridedLoop share{static_cast<unsigned>(lanes.rank), Divisor::of(width)};

    // Where order does not matter, the warp reduces once. Otherwise it does so after every row.
    Value in_warp = identity_of(body);
    const auto contribution = [&](Index i) {
      Value value = identity_of(body);
      body(i, value, false);
      return value;
    };
    if constexpr (Body::joins_in_any_order) {
      share.for_each(from, to, [&](Index i) { body.join(in_warp, contribution(i)); });
      lanes.reduce(body, in_warp, 1);
    } else {
      COHORT_DEVICE_UNROLL(1)
      for (unsigned done = 0; done < length_of(from, to); done += width) {
        const unsigned own = done + lanes.rank;
        Value row =
            own < length_of(from, to) ? contribution(advance(from, own)) : identity_of(body);
        lanes.reduce(body, row, 1);
        body.join(in_warp, row);
      }
    }
    const ScanResult<Value> in_tile = block.scan_warps(body, in_warp);

    Value prefix = identity_of(body);
    if (tiles > 1) {
      if (block.id < width) prefix = look_back(body, lanes, tile, in_tile.total);
      block.broadcast(prefix, 0);
    }
    if (tile == tiles - 1 && block.is_leader()) {
      Value total = prefix;
      body.join(total, in_tile.total);
      last_block_writes_total() ? kept_total().store(0, total)
                                : store_results(body, total, results.targets);
    }
    body.join(prefix, in_tile.before);
    // The tile is read again, now from cache: holding it in registers would halve the occupancy.
    share.scan_each(body, from, to, prefix,
                    [&](const Value& mine) { return lanes.scan(body, mine, 1); });
  }

  /// For one warp: publishes the tile's aggregate, and returns the join of all earlier tiles.
  COHORT_DEVICE Value look_back(const Body& body, const WarpLanes& lanes, std::uint64_t tile,
                                const Value& total) const {
    const StampedValues<Value> states{results.memory.stamped, results.memory.stamp};
    const int log_width = vendor::lowest_lane(lanes.count);
    const std::uint64_t group = tile >> log_width;
    const int in_group = static_cast<int>(tile) & (lanes.count - 1);
    using State = typename StampedValues<Value>::State;
    const bool closes_group = in_group == lanes.count - 1 && lanes.rank == 0;
    if (lanes.rank == 0) states.publish(tile, total);

    Value neighbours = identity_of(body);
    for (bool missing = in_group > lanes.rank;;) {
      if (missing)
        missing = states.read(tile - in_group + lanes.rank, neighbours) == State::missing;
      if (lanes.ballot(missing) == 0) break;
    }
    lanes.reduce(body, neighbours, 1);
    Value group_total = neighbours;
    body.join(group_total, total);
    if (closes_group) states.publish(tiles + group, group_total);

    // Lane k looks k + 1 groups back. Groups are always joined from left to right, so starting at
    // the nearest inclusive prefix gives the same bits as starting at any other.
    Value seen = identity_of(body);
    State state = group > static_cast<unsigned>(lanes.rank) ? State::missing : State::prefix;
    int nearest = lanes.count;
    // All waiting tiles read the same few cache lines, so a lane polls only while it matters.
    for (;;) {
      if (nearest > lanes.rank &&
          (state == State::missing || (state == State::aggregate && nearest == lanes.count))) {
        state = states.read(tiles + group - 1 - lanes.rank, seen);
      }
      const vendor::LaneMask starts = lanes.ballot(state == State::prefix);
      if (starts == 0) continue;
      nearest = vendor::lowest_lane(starts);
      if (lanes.ballot(state == State::missing && nearest > lanes.rank) == 0) break;
    }
    Value prefix = identity_of(body);
    COHORT_DEVICE_UNROLL(1)
    for (int lane = nearest; lane >= 0; --lane) {
      Value part = seen;
      lanes.broadcast(part, lane);
      if (lane == nearest) {
        prefix = part;
      } else {
        body.join(prefix, part);
      }
    }
    if (closes_group) {
      Value so_far = prefix;
      body.join(so_far, group_total);
      states.publish(tiles + group, so_far, true);
    }
    body.join(prefix, neighbours);
    return prefix;
  }
};

}  // namespace cohort::detail
