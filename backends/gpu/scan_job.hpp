// The kernel of a scan over a range, in one pass over memory. Blocks draw tiles in order, and each
// gets its prefix from what earlier tiles have posted. Unlike the usual look-back, it joins those
// in one fixed way whatever their timing, so floating-point results repeat.
#pragma once

#include <cohort/backends/gpu/job.hpp>
#include <cohort/backends/gpu/post.hpp>
#include <cohort/backends/gpu/work.hpp>

namespace cohort::detail {

template <class Body, class Offered>
struct ScanJob {
  using Value = typename Body::value_type;
  using Index = LoopIndex<Body, Offered, bool>;
  /// A thread keeps this many values of a tile in registers.
  static constexpr unsigned most_rows = sizeof(Value) <= 8 ? 8 : is_small_value<Value> ? 4 : 1;

  Delivery<Body> delivery;
  Offered begin;
  std::uint64_t length;
  unsigned block_threads;
  unsigned rows;
  std::uint64_t tiles;

  /// Each tile posts its total. Each group of `width` tiles then posts its own, and the join of
  /// all groups so far.
  std::size_t post_bytes(unsigned width) const {
    return multiply_sizes(tiles + 2 * divide_up(tiles, width),
                          Posts<Value>::words * sizeof(std::uint64_t));
  }

  template <class Argument>
  COHORT_DEVICE void run(const Argument& argument) const {
    const Body body{functor_from<typename Body::functor_type>(argument), delivery.reducer};
    require_device_code(body, TypeList<Index>{}, typename Body::Parts{}, false);
    unsigned turn = 0;
    const BlockThreads block = flat_block(block_threads, {delivery.half_workspace_bytes, &turn});
    auto* const drawn = reinterpret_cast<std::uint64_t*>(delivery.memory.ticket) + 1;

    // A tile waits only for tiles that were drawn before it, whose blocks are therefore running.
    std::uint64_t tile = 0;
    COHORT_DEVICE_UNROLL(1)
    for (;;) {
      if (block.is_leader()) tile = tiles > 1 ? cohort::atomic_fetch_inc(drawn) : tile;
      block.broadcast(tile, 0);
      if (tile >= tiles) break;
      scan_tile(body, block, tile++);
    }
    if (!delivery.is_last(block) || !block.is_leader()) return;
    *drawn = 0;
    delivery.signal_done();
  }

 private:
  /// Each warp has a contiguous part of the tile, `rows` rows of an item for each lane.
  COHORT_DEVICE void scan_tile(const Body& body, const BlockThreads& block,
                               std::uint64_t tile) const {
    const int width = smaller(vendor::warp_size(), block.threads);
    const WarpLanes lanes{0, width, block.id & (width - 1), width == vendor::warp_size()};
    const std::uint64_t start = tile * rows * block_threads;
    const auto items = static_cast<unsigned>(smaller(length - start, rows * block_threads));
    const Index first = advance(static_cast<Index>(begin), start);
    const unsigned own = (block.id - lanes.rank) * rows + lanes.rank;
    const auto has = [&](unsigned row) { return row < rows && own + row * width < items; };

    Value values[most_rows];
    COHORT_DEVICE_UNROLL(most_rows)
    for (unsigned row = 0; row < most_rows; ++row) {
      body.init(values[row]);
      if (has(row)) body(advance(first, own + row * width), values[row], false);
    }
    // Each contribution becomes the join of those before it in the warp.
    Value in_warp = identity_of(body);
    COHORT_DEVICE_UNROLL(most_rows)
    for (unsigned row = 0; row < most_rows; ++row) {
      if (row >= rows) continue;
      const Scanned<Value> scanned = lanes.scan(body, values[row], 1);
      values[row] = in_warp;
      body.join(values[row], scanned.before);
      body.join(in_warp, scanned.total);
    }
    BlockThreads warps = block;
    warps.stride = width;
    const Scanned<Value> in_tile = warps.scan(body, in_warp);

    Value prefix = identity_of(body);
    if (tiles > 1) {
      if (block.id < width) prefix = look_back(body, lanes, tile, in_tile.total);
      block.broadcast(prefix, 0);
    }
    if (tile == tiles - 1 && block.is_leader()) {
      Value total = prefix;
      body.join(total, in_tile.total);
      store_results(body, total, delivery.targets);
    }
    body.join(prefix, in_tile.before);
    COHORT_DEVICE_UNROLL(most_rows)
    for (unsigned row = 0; row < most_rows; ++row) {
      Value before = prefix;
      body.join(before, values[row]);
      if (has(row)) body(advance(first, own + row * width), before, true);
    }
  }

  /// For one warp: posts the tile's total, and returns the join of all earlier tiles.
  COHORT_DEVICE Value look_back(const Body& body, const WarpLanes& lanes, std::uint64_t tile,
                                const Value& total) const {
    const Posts<Value> posts{delivery.memory.posts, delivery.memory.stamp};
    const int log_width = vendor::lowest_lane(lanes.count);
    const std::uint64_t group = tile >> log_width;
    const int in_group = static_cast<int>(tile) & (lanes.count - 1);
    const auto total_of = [&](std::uint64_t which) { return tiles + 2 * which; };
    const auto up_to = [&](std::uint64_t which) { return tiles + 2 * which + 1; };
    const bool closes_group = in_group == lanes.count - 1 && lanes.rank == 0;
    if (lanes.rank == 0) posts.post(tile, total);

    Value neighbours = identity_of(body);
    for (bool missing = in_group > lanes.rank; lanes.ballot(missing) != 0;) {
      if (missing) missing = !posts.read(tile - in_group + lanes.rank, neighbours);
    }
    lanes.reduce(body, neighbours, 1);
    Value group_total = neighbours;
    body.join(group_total, total);
    if (closes_group) posts.post(total_of(group), group_total);

    // Lane k looks k + 1 groups back. Groups are always joined from left to right, so starting at
    // the nearest finished join gives the same bits as starting at any other.
    Value seen = identity_of(body);
    int nearest = -1;
    for (const bool exists = static_cast<unsigned>(lanes.rank) < group; nearest < 0;) {
      const bool finished = !exists || posts.read(up_to(group - 1 - lanes.rank), seen);
      const bool missing = !finished && !posts.read(total_of(group - 1 - lanes.rank), seen);
      const vendor::LaneMask starts = lanes.ballot(finished);
      const vendor::LaneMask gaps = lanes.ballot(missing);
      if (starts != 0 && (gaps == 0 || vendor::lowest_lane(starts) < vendor::lowest_lane(gaps))) {
        nearest = vendor::lowest_lane(starts);
      }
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
      posts.post(up_to(group), so_far);
    }
    body.join(prefix, neighbours);
    return prefix;
  }
};

}  // namespace cohort::detail
