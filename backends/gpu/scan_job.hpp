// The kernel of a scan over a range. Each warp has one contiguous run. The first pass totals the
// runs, and the second scans each from the join of those before it, always in the same order.
#pragma once

#include <cohort/backends/gpu/job.hpp>
#include <cohort/backends/gpu/strided.hpp>
#include <cohort/backends/gpu/work.hpp>

namespace cohort::detail {

template <class Body, class Offered>
struct ScanJob {
  using Value = typename Body::value_type;
  static constexpr int rows_at_once = is_small_value<Value> ? 4 : 1;

  Offered begin;
  std::uint64_t length;
  std::uint64_t warp_items;
  unsigned block_threads;
  Delivery<Body> delivery;

  /// Each block's total, then each warp's prefix within its block.
  static std::size_t partial_bytes(std::size_t blocks, std::size_t block_warps) {
    return blocks * (1 + block_warps) * sizeof(ValueWords<Value>);
  }

  template <class Argument>
  COHORT_DEVICE void run(const Argument& argument) const {
    using Index = LoopIndex<Body, Offered, bool>;
    const Body body{functor_from<typename Body::functor_type>(argument), delivery.reducer};
    require_device_code(body, TypeList<Index>{}, typename Body::Parts{}, false);
    unsigned turn = 0;
    BlockThreads block = flat_block(block_threads, {delivery.half_workspace_bytes, &turn});

    const auto width = static_cast<unsigned>(smaller(vendor::warp_size(), block.threads));
    const unsigned lane = block.id & (width - 1);
    const WarpLanes lanes{0, static_cast<int>(width), static_cast<int>(lane),
                          block.threads >= vendor::warp_size()};
    const unsigned warp = (vendor::block_index() * block_threads + block.id) / width;
    const auto bound = [&](std::uint64_t at) {
      return advance(static_cast<Index>(begin), smaller(at * warp_items, length));
    };
    const WordArray<Value> partials(delivery.memory.partials);

    if (delivery.memory.pass == 0) {
      const Value total = total_of(body, lanes, bound(warp), bound(warp + 1));
      block.stride = lanes.count;
      const Scanned<Value> in_block = block.scan(body, total);
      if (lane == 0) partials.store(delivery.blocks + warp, in_block.before);
      if (block.is_leader()) partials.store(vendor::block_index(), in_block.total);
      return;
    }

    // Each thread joins a contiguous run of the earlier blocks, so the reduce keeps their order.
    Value prefix = identity_of(body);
    Value part = prefix;
    const unsigned each = divide_up(vendor::block_index(), block_threads);
    const unsigned stop = smaller((block.id + 1) * each, vendor::block_index());
    COHORT_DEVICE_UNROLL(1)
    for (unsigned other = block.id * each; other < stop; ++other) {
      partials.load(other, part);
      body.join(prefix, part);
    }
    block.reduce(body, prefix);
    partials.load(delivery.blocks + warp, part);
    body.join(prefix, part);

    Turn{lane, {width}}.scan_each<rows_at_once>(
        body, bound(warp), bound(warp + 1), prefix,
        [&](const Value& mine) { return lanes.scan(body, mine, 1); });
    if (vendor::block_index() == delivery.blocks - 1 && block.id == block.threads - 1) {
      store_results(body, prefix, delivery.targets);
    }
  }

 private:
  template <class Index>
  COHORT_DEVICE static Value total_of(const Body& body, const WarpLanes& lanes, Index from,
                                      Index to) {
    // Where order does not matter, the lanes meet once. Otherwise they meet after every row.
    constexpr bool any_order = Body::joins_in_any_order;
    const Length<Index> items = length_of(from, to);
    const Length<Index> rows = divide_up(items, lanes.count);
    Value total = identity_of(body);
    // Unrolled by hand, since compilers move no load past a shuffle and clang warns if asked to.
    COHORT_DEVICE_UNROLL(1)
    for (Length<Index> row = 0; row < rows; row += rows_at_once) {
      Value mine[rows_at_once];
      COHORT_DEVICE_UNROLL(rows_at_once)
      for (unsigned k = 0; k < rows_at_once; ++k) {
        const Length<Index> offset = (row + k) * lanes.count + lanes.rank;
        mine[k] = identity_of(body);
        if (offset < items) body(advance(from, offset), mine[k], false);
      }
      COHORT_DEVICE_UNROLL(rows_at_once)
      for (unsigned k = 0; k < rows_at_once; ++k) {
        if (!any_order && row + k < rows) lanes.reduce(body, mine[k], 1);
        body.join(total, mine[k]);
      }
    }
    if (any_order) lanes.reduce(body, total, 1);
    return total;
  }
};

}  // namespace cohort::detail
