#include <cohort/core/copy/loop_nest.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace cohort::detail {
namespace {

/// The dimensions in order of stride, then the unused ones.
std::array<std::size_t, max_rank> fastest_first(const Shape& shape) {
  std::array<std::size_t, max_rank> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t r) {
    return std::pair(r < shape.rank ? shape.stride[r] : unspecified, r);
  });
  return order;
}

void add_outer_loop(LoopNest& nest, const LoopNest::Loop& next) {
  nest.count *= next.extent;
  if (next.extent == 1) return;
  if (nest.depth != 0) {
    LoopNest::Loop& last = nest.loop[nest.depth - 1];
    if (next.to_stride == last.extent * last.to_stride &&
        next.from_stride == last.extent * last.from_stride) {
      last.extent *= next.extent;
      return;
    }
  }
  nest.loop[nest.depth++] = next;
}

}  // namespace

LoopNest plan_loops(const Shape& to, const Shape& from, std::size_t words) {
  LoopNest nest;
  add_outer_loop(nest, {words, 1, 1});
  for (const std::size_t r : fastest_first(to)) {
    if (r >= to.rank) break;
    add_outer_loop(nest, {to.extent[r], to.stride[r] * words, from.stride[r] * words});
  }
  if (nest.depth == 0) nest.loop[nest.depth++] = {1, 1, 1};
  return nest;
}

TiledNest::TiledNest(const LoopNest& nest, unsigned log_elements, unsigned log_row)
    : LoopNest(nest) {
  Loop* const source_fastest = std::ranges::min_element(loop, loop + depth, {}, &Loop::from_stride);
  if (source_fastest == loop) return;
  std::rotate(loop + 1, source_fastest, source_fastest + 1);
  const std::size_t plane = loop[0].extent * loop[1].extent;
  if (loop[0].extent <= 1U << log_row || plane >> log_elements == 0) return;

  log_side[1] = std::min<unsigned>(std::bit_width(loop[1].extent - 1), log_elements - log_row);
  log_side[0] = log_elements - log_side[1];
  count /= plane;
  for (const int d : {0, 1}) {
    length[d] = loop[d].extent;
    loop[d].extent = divide_up(length[d], std::size_t{1} << log_side[d]);
    count *= loop[d].extent;
  }
}

Shape packed_like(const Shape& shape) {
  Shape packed = shape;
  std::size_t step = 1;
  for (const std::size_t r : fastest_first(shape)) {
    if (r >= shape.rank) break;
    packed.stride[r] = step;
    step *= shape.extent[r];
  }
  return packed;
}

}  // namespace cohort::detail
