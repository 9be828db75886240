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

void refuse_entry_count(const std::string& label, std::int64_t total) {
  fail(
      "cohort: the row map %s cannot hold %lld, the sum of the rows' lengths. Give the Crs a wider "
      "size type, and check that no length is negative.",
      in_quotes(label).c_str(), static_cast<long long>(total));
}

void refuse_stray_entries(const std::string& label, std::int64_t strays, std::uint64_t rows) {
  fail("cohort: %lld of the entries in %s name no row of their graph. Each must be below %llu.",
       static_cast<long long>(strays), in_quotes(label).c_str(),
       static_cast<unsigned long long>(rows));
}

void refuse_cycle(std::string_view label, unsigned nodes_run, unsigned nodes) {
  fail(
      "cohort: the kernel %s ran only %u of its work graph's %u nodes. The others lie on a cycle, "
      "or wait for one.",
      in_quotes(label).c_str(), nodes_run, nodes);
}

}  // namespace cohort::detail
