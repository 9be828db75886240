#include <cohort/core/view/allocation.hpp>

#include <cohort/core/base/error.hpp>
#include <cohort/core/graph/graph_backend.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace cohort::detail {
namespace {

struct Allocation {
  /// debugger/cohort_gdb.py reads this first word, with no debugging information.
  const char* label_text = "";
  std::atomic<int> count = 1;
  std::string label;
  MemoryKind kind = MemoryKind::host;
  void* block = nullptr;
  std::size_t block_bytes = 0;
  void* data = nullptr;
  DestroyElements destroy = nullptr;
  std::size_t constructed = 0;
  bool free_waits = true;
  /// Its elements if its first index is the contiguous one, or if its last is. Otherwise 0.
  std::size_t left_elements = 0;
  std::size_t right_elements = 0;
};

// A Record is an Allocation's address, and counted_bit.
Allocation& allocation_of(Record record) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return *reinterpret_cast<Allocation*>(static_cast<std::uintptr_t>(borrowed(record)));
}

Record first_share(Allocation* made) {
  const Record record{reinterpret_cast<std::uintptr_t>(made) | counted_bit};
  if (is_recording()) current_recording->keep(record);
  return record;
}

/// The blocks whose elements have destructors to run: where each ends, and where it starts.
struct LiveBlocks {
  std::mutex mutex;
  std::map<const void*, const void*> start_by_end;

  static const void* end_of(const Allocation& allocation) {
    return static_cast<const char*>(allocation.block) + allocation.block_bytes;
  }
};

LiveBlocks& live_blocks() {
  static LiveBlocks& kept = *new LiveBlocks;  // Never destroyed, since static Views need it.
  return kept;
}

constinit thread_local bool copies_borrow = false;
constinit thread_local LayoutCount* layout_count = nullptr;

void note_layout(Allocation& allocation, const Shape& shape, std::size_t span) {
  std::size_t first = 0;
  std::size_t end = shape.rank;
  while (first < end && shape.extent[first] == 1) ++first;
  while (first < end && shape.extent[end - 1] == 1) --end;
  if (end - first < 2) return;
  if (shape.stride[first] == 1) allocation.left_elements = span;
  if (shape.stride[end - 1] == 1) allocation.right_elements = span;
}

}  // namespace

BorrowViews::BorrowViews(bool borrow) noexcept : before_(std::exchange(copies_borrow, borrow)) {}
BorrowViews::~BorrowViews() { copies_borrow = before_; }

LayoutCount::LayoutCount(std::size_t least) noexcept
    : before_(std::exchange(layout_count, this)), least_(least) {}
LayoutCount::~LayoutCount() { layout_count = before_; }

void LayoutCount::add(std::size_t left, std::size_t right) noexcept {
  if (left >= least_) ++left_;
  if (right >= least_) ++right_;
}

std::string describe_extents(const Shape& shape) {
  std::string text = "(";
  for (std::size_t r = 0; r < shape.rank; ++r) {
    text += (r == 0 ? "" : ", ") + std::to_string(static_cast<std::ptrdiff_t>(shape.extent[r]));
  }
  return text + ")";
}

namespace {

struct Measured {
  std::size_t span = 0;
  std::string fault;  ///< empty unless no memory can have the shape
};

Measured measure(std::string_view label, const Shape& shape, std::size_t element_bytes) {
  constexpr std::size_t limit = std::numeric_limits<std::ptrdiff_t>::max();
  std::size_t size = 1;
  std::size_t span = 1;
  for (std::size_t r = 0; r < shape.rank; ++r) {
    if (shape.extent[r] > limit) {
      return {0, format_text("View \"%s\" cannot have the extents %s: extent %zu is negative. "
                             "Check the arithmetic that gave it for overflow.",
                             std::string(label).c_str(), describe_extents(shape).c_str(), r)};
    }
    size = multiply_sizes(size, shape.extent[r]);
    span = add_sizes(span, multiply_sizes(shape.extent[r] - 1, shape.stride[r]));
  }
  if (size == 0) return {};
  if (multiply_sizes(std::max(size, span), element_bytes) > limit) {
    return {0, format_text("View \"%s\" with extents %s and elements of %zu bytes overflows the "
                           "limit of %zu bytes. Use smaller extents or strides.",
                           std::string(label).c_str(), describe_extents(shape).c_str(),
                           element_bytes, limit)};
  }
  return {span, {}};
}

}  // namespace

std::size_t checked_span(std::string_view label, const Shape& shape, std::size_t element_bytes) {
  const Measured measured = measure(label, shape, element_bytes);
  if (!measured.fault.empty()) fail("cohort: %s", measured.fault.c_str());
  return measured.span;
}

void check_static_extent(std::string_view label, std::size_t dimension, std::size_t given,
                         std::size_t fixed) {
  if (given <= fixed || given == unspecified) return;
  fail(
      "cohort: extent %zu of View \"%s\" is %td, but its type fixes it at %zu. Give only the "
      "run-time extents, or change the type.",
      dimension, std::string(label).c_str(), static_cast<std::ptrdiff_t>(given), fixed);
}

NewAllocation allocate_record(MemoryKind kind, std::string_view label, const Shape& shape,
                              std::size_t element_bytes, std::size_t alignment, Placement place) {
  const auto [span, fault] = measure(label, shape, element_bytes);
  if (!fault.empty()) refuse_allocation(kind, too_large, label, fault);
  const std::size_t bytes = span * element_bytes;
  auto made = std::make_unique<Allocation>();
  made->label = label;
  made->label_text = made->label.c_str();
  made->kind = kind;
  note_layout(*made, shape, span);
  made->block_bytes = bytes + (bytes != 0 && alignment > memory_alignment ? alignment : 0);
  made->block = allocate_bytes(kind, made->block_bytes, label, place);
  made->data = made->block;
  std::size_t room = made->block_bytes;
  void* const data = std::align(alignment, bytes, made->data, room);
  return {first_share(made.release()), data, span};
}

NewAllocation allocate_words(std::string_view label, std::size_t count) {
  const std::size_t bytes = multiply_sizes(count, sizeof(std::uint64_t));
  auto made = std::make_unique<Allocation>();
  void* const data = made->block = std::memset(allocate_on_host(bytes, label), 0, bytes);
  made->free_waits = false;
  return {first_share(made.release()), data, count};
}

void destroy_on_release(Record record, DestroyElements destroy, std::size_t count) {
  Allocation& allocation = allocation_of(record);
  allocation.constructed = count;
  if (std::exchange(allocation.destroy, destroy) != nullptr) return;
  const std::scoped_lock lock(live_blocks().mutex);
  live_blocks().start_by_end[LiveBlocks::end_of(allocation)] = allocation.block;
}

bool is_destroyed_on_release(const void* address) {
  const std::scoped_lock lock(live_blocks().mutex);
  const auto block = live_blocks().start_by_end.upper_bound(address);
  return block != live_blocks().start_by_end.end() && std::less_equal()(block->second, address);
}

Record retain(Record record) noexcept {
  if (layout_count != nullptr) {
    layout_count->add(allocation_of(record).left_elements, allocation_of(record).right_elements);
  }
  if (is_recording() && current_recording->origin != nullptr && !views_are_bytes) {
    current_recording->keep(record);
  }
  if (copies_borrow || views_are_bytes) return borrowed(record);
  add_share(record);
  return record;
}

void add_share(Record record) noexcept {
  allocation_of(record).count.fetch_add(1, std::memory_order_relaxed);
}

void release(Record record) noexcept {
  if (views_are_bytes) return;
  Allocation& allocation = allocation_of(record);
  if (allocation.count.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  // Recorded work may have its address, and freeing would wait for the device.
  if (is_recording()) return current_recording->keep(record);
  if (some_thread_records_gpu && release_after_gpu_recording(record)) return;
  if (allocation.destroy != nullptr) {
    allocation.destroy(allocation.data, allocation.constructed);
    const std::scoped_lock lock(live_blocks().mutex);
    live_blocks().start_by_end.erase(LiveBlocks::end_of(allocation));
  }
  if (allocation.free_waits) {
    free_bytes(allocation.kind, allocation.block, allocation.block_bytes);
  } else {
    free_on_host(allocation.block);
  }
  delete &allocation;
}

int count_of(Record record) noexcept {
  return record == Record::none ? 0 : allocation_of(record).count.load(std::memory_order_relaxed);
}

std::string label_of(Record record) {
  return record == Record::none ? std::string() : allocation_of(record).label;
}

}  // namespace cohort::detail
