#include <cohort/backends/emulated/async_copies.hpp>

#include <cohort/backends/emulated/device.hpp>
#include <cohort/backends/emulated/memory.hpp>

#include <algorithm>
#include <cstring>
#include <vector>

namespace cohort::detail::emulated {
namespace {

struct PendingCopy {
  void* to;
  const void* from;
  std::size_t bytes;
  long batch;
};

struct ThreadCopies {
  std::vector<PendingCopy> pending;
  long batches = 0;
};

ThreadCopies& copies_of_this_thread() {
  // Never destroyed, since a kernel may run while static objects are.
  static auto& all = *new std::vector<ThreadCopies>;
  const std::size_t slot = vendor::thread_slot();
  if (slot >= all.size()) all.resize(slot + 1);
  return all[slot];
}

}  // namespace

void start_copy(void* to, const void* from, std::size_t bytes) {
  if (!is_multiple_of(to, bytes) || !is_multiple_of(from, bytes)) {
    fail("copy_async was given a View whose elements are not aligned to their type.");
  }
  fill_with_poison(to, bytes);
  ThreadCopies& copies = copies_of_this_thread();
  copies.pending.push_back({to, from, bytes, copies.batches});
}

void end_batch_of_copies() { ++copies_of_this_thread().batches; }

void wait_for_copies(int in_flight) {
  ThreadCopies& copies = copies_of_this_thread();
  auto next = copies.pending.begin();
  for (; next != copies.pending.end() && next->batch < copies.batches - in_flight; ++next) {
    std::memcpy(next->to, next->from, next->bytes);
  }
  copies.pending.erase(copies.pending.begin(), next);
}

void forget_copies() { copies_of_this_thread().pending.clear(); }

}  // namespace cohort::detail::emulated
