#include <cohort/containers/errors.hpp>

#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/view/allocation.hpp>

#include <algorithm>

namespace cohort::detail {

void require_same_extents(const char* action, const std::string& label, const Shape& a,
                          const Shape& b) {
  if (std::equal(a.extent, a.extent + a.rank, b.extent, b.extent + b.rank)) return;
  fail("cohort: %s %s, with extents %s, and a View with extents %s. Give both the same extents.",
       action, in_quotes(label).c_str(), describe_extents(a).c_str(), describe_extents(b).c_str());
}

unsigned checked_count(const char* what, std::size_t count, unsigned least, unsigned most) {
  if (count < least || count > most) {
    fail("cohort: %s is %td, but must be from %u to %u.", what, static_cast<std::ptrdiff_t>(count),
         least, most);
  }
  return static_cast<unsigned>(count);
}

void refuse_second_side(const std::string& label, bool device) {
  const char* const side = device ? "device" : "host";
  fail(
      "cohort: the DualView %s cannot be modified on the %s: its %s side has changes that a sync "
      "would then overwrite. Call sync_%s() first, or clear_sync_state() to forget them.",
      in_quotes(label).c_str(), side, device ? "host" : "device", side);
}

}  // namespace cohort::detail
