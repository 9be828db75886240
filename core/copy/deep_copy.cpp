#include <cohort/core/copy/deep_copy.hpp>

#include <algorithm>

namespace cohort::detail {
namespace {

/// Whether two elements of the innermost `depth` loops lie `distance` apart.
bool is_step_within(const LoopNest& nest, std::size_t depth, std::size_t distance) {
  if (depth == 0 || distance == 0) return distance == 0;
  const LoopNest::Loop& loop = nest.loop[depth - 1];
  if (loop.to_stride == 0) return is_step_within(nest, depth - 1, distance);
  const std::size_t steps = distance / loop.to_stride;
  const std::size_t rest = distance % loop.to_stride;
  // The inner loops may go forward from the step before, or back from the step after.
  return (steps < loop.extent && is_step_within(nest, depth - 1, rest)) ||
         (steps + 1 < loop.extent && is_step_within(nest, depth - 1, loop.to_stride - rest));
}

}  // namespace

bool check_copy(const CopyEnd& to, const CopyEnd& from, bool strided) {
  if (!std::ranges::equal(to.shape.extent, from.shape.extent)) {
    fail(
        "cohort: deep_copy to \"%s\" %s from \"%s\" %s: the extents differ. Resize the "
        "destination, or copy between subviews of the same extents.",
        to.label().c_str(), describe_extents(to.shape).c_str(), from.label().c_str(),
        describe_extents(from.shape).c_str());
  }
  const LoopNest nest = plan_loops(to.shape, from.shape);
  if (nest.count == 0 || to.data == nullptr || from.data == nullptr) return false;
  if (!strided) return true;

  const bool same_strides = to.element_bytes == from.element_bytes &&
                            std::ranges::all_of(nest.loop, [](const LoopNest::Loop& loop) {
                              return loop.to_stride == loop.from_stride;
                            });
  if (same_strides && to.data == from.data) return false;

  // Views with gaps may interleave without sharing an element.
  const auto target = reinterpret_cast<std::uintptr_t>(to.data);
  const auto source = reinterpret_cast<std::uintptr_t>(from.data);
  const std::size_t apart = larger(target, source) - smaller(target, source);
  const bool overlap = same_strides ? apart % to.element_bytes == 0 &&
                                          is_step_within(nest, nest.depth, apart / to.element_bytes)
                                    : apart < nest.count * (target < source ? to.element_bytes
                                                                            : from.element_bytes) &&
                                          plan_loops(to.shape, to.shape).contiguous() &&
                                          plan_loops(from.shape, from.shape).contiguous();
  if (overlap) {
    fail("cohort: deep_copy to \"%s\" from \"%s\": the Views overlap. Copy through a third View.",
         to.label().c_str(), from.label().c_str());
  }
  return true;
}

}  // namespace cohort::detail
