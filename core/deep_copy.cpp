#include <cohort/core/deep_copy.hpp>

#include <algorithm>
#include <cstdint>

namespace cohort::detail {

bool check_copy(const CopyEnd& to, const CopyEnd& from) {
  if (!std::ranges::equal(to.shape.extent, from.shape.extent)) {
    fail(
        "cohort: deep_copy to \"%s\" %s from \"%s\" %s: the extents differ. Resize the "
        "destination, or copy between subviews of the same extents.",
        label_of(to.record).c_str(), describe_extents(to.shape).c_str(),
        label_of(from.record).c_str(), describe_extents(from.shape).c_str());
  }
  const LoopNest nest = plan_loops(to.shape, from.shape);
  if (nest.count == 0 || to.data == nullptr || from.data == nullptr) return false;

  const auto same_stride = [](const LoopNest::Loop& loop) {
    return loop.to_stride == loop.from_stride;
  };
  if (to.data == from.data && to.element_bytes == from.element_bytes &&
      std::ranges::all_of(nest.loop, same_stride)) {
    return false;
  }

  // Views with gaps may interleave without sharing an element.
  const auto target = reinterpret_cast<std::uintptr_t>(to.data);
  const auto source = reinterpret_cast<std::uintptr_t>(from.data);
  if (target < source + nest.count * from.element_bytes &&
      source < target + nest.count * to.element_bytes &&
      plan_loops(to.shape, to.shape).contiguous() &&
      plan_loops(from.shape, from.shape).contiguous()) {
    fail("cohort: deep_copy to \"%s\" from \"%s\": the Views overlap. Copy through a third View.",
         label_of(to.record).c_str(), label_of(from.record).c_str());
  }
  return true;
}

}  // namespace cohort::detail
