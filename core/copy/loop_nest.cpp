#include <cohort/core/copy/loop_nest.hpp>

#include <algorithm>
#include <array>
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
