// Shared ownership of a View's memory.
#pragma once

#include <cohort/core/base/spaces.hpp>
#include <cohort/core/view/checks.hpp>
#include <cohort/core/view/mapping.hpp>
#include <cohort/core/view/trusted_traits.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace cohort::detail {

/// Names an allocation's record: its memory, label and count. `none` owns nothing.
enum class Record : std::uintptr_t { none = 0 };

/// Set in a Record that holds a share in its allocation. One without it is borrowed: it can read
/// the label and the count, and its copies are borrowed too.
inline constexpr std::uintptr_t counted_bit = 1;

COHORT_FORCEINLINE bool is_counted(Record record) {
  return (static_cast<std::uintptr_t>(record) & counted_bit) != 0;
}

COHORT_FORCEINLINE Record borrowed(Record record) {
  return Record{static_cast<std::uintptr_t>(record) & ~counted_bit};
}

/// While it lives, this thread's copies of Views are borrowed, or with `false` counted again.
class BorrowViews {
 public:
  explicit BorrowViews(bool borrow = true) noexcept;
  BorrowViews(const BorrowViews&) = delete;
  BorrowViews& operator=(const BorrowViews&) = delete;
  ~BorrowViews();

 private:
  bool before_;
};

/// While it lives, it counts the Views that this thread copies, by which end of their indices is
/// contiguous. It leaves out allocations of one index, or of fewer than `least` elements.
class LayoutCount {
 public:
  explicit LayoutCount(std::size_t least) noexcept;
  LayoutCount(const LayoutCount&) = delete;
  LayoutCount& operator=(const LayoutCount&) = delete;
  ~LayoutCount();

  std::size_t left() const { return left_; }
  std::size_t right() const { return right_; }

  void add(std::size_t left, std::size_t right) noexcept;

 private:
  LayoutCount* before_;
  std::size_t least_;
  std::size_t left_ = 0;
  std::size_t right_ = 0;
};

struct NewAllocation {
  Record record;  ///< with a count of one
  void* data;
  std::size_t span;
};

using DestroyElements = void (*)(void* data, std::size_t count);

/// As in "(3, 4)", for messages.
std::string describe_extents(const Shape& shape);

/// The elements that `shape` spans. Throws if an extent is negative or the size overflows.
std::size_t checked_span(std::string_view label, const Shape& shape, std::size_t element_bytes);

/// Throws if a constructor asks for more than the View's type fixes. Less is harmless.
void check_static_extent(std::string_view label, std::size_t dimension, std::size_t given,
                         std::size_t fixed);

NewAllocation allocate_record(MemoryKind kind, std::string_view label, const Shape& shape,
                              std::size_t element_bytes, std::size_t alignment,
                              Placement place = {});

/// Zeroed 64-bit words that only host threads use. Making and freeing them wait for no kernel.
NewAllocation allocate_words(std::string_view label, std::size_t count);

/// Has `destroy` called on the first `count` elements before the memory is freed.
void destroy_on_release(Record record, DestroyElements destroy, std::size_t count);

/// Whether `address` lies among elements that their allocation will destroy.
bool is_destroyed_on_release(const void* address);

// These take the record by value, so that no View's address escapes and Views stay in registers.

/// The record for a copy of a counted one.
[[gnu::cold]] Record retain(Record record) noexcept;
[[gnu::cold]] void release(Record record) noexcept;
int count_of(Record record) noexcept;
std::string label_of(Record record);

/// One share in an allocation, unless it is borrowed. Copies made in device code always are.
class Owner {
 public:
  Owner() = default;
  /// Takes over a share that has been counted already.
  COHORT_FORCEINLINE explicit Owner(Record record) : record_(record) {}
  COHORT_FORCEINLINE Owner(const Owner& other) noexcept : record_(other.share()) {}
  COHORT_FORCEINLINE Owner(Owner&& other) noexcept : record_(other.give_up()) {}
  COHORT_FORCEINLINE ~Owner() { replace(Record::none); }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): the new share is taken first
  COHORT_FORCEINLINE Owner& operator=(const Owner& other) noexcept {
    replace(other.share());
    return *this;
  }
  COHORT_FORCEINLINE Owner& operator=(Owner&& other) noexcept {
    replace(other.give_up());
    return *this;
  }

  COHORT_FORCEINLINE Record record() const { return record_; }

  /// The record for another Owner to take over.
  COHORT_FORCEINLINE Record share() const {
#if COHORT_DEVICE_PASS
    return borrowed(record_);
#else
    return is_counted(record_) ? retain(record_) : record_;
#endif
  }

 private:
  COHORT_FORCEINLINE Record give_up() {
    const Record record = record_;
    record_ = Record::none;
    return record;
  }

  COHORT_FORCEINLINE void replace(Record record) {
    [[maybe_unused]] const Record old = record_;
    record_ = record;
#if !COHORT_DEVICE_PASS
    if (is_counted(old)) release(old);
#endif
  }

  Record record_ = Record::none;
};

/// All that a View holds. Without an owner it is trivially copyable.
template <class T, class Map, bool Owning, bool Restricted = false>
struct ViewState : Map {
  typename DataPointer<T, Restricted>::type data = nullptr;
#if COHORT_CHECKS
  ShortLabel label;
#endif

  ViewState() = default;
  COHORT_FORCEINLINE ViewState(T* pointer, const Map& map) : Map(map), data(pointer) {}
  template <class Source>
  COHORT_FORCEINLINE ViewState(T* pointer, const Map& map, [[maybe_unused]] const Source& source)
      : ViewState(pointer, map) {
#if COHORT_CHECKS
    label = source.label;
#endif
  }

  COHORT_FORCEINLINE const Map& mapping() const { return *this; }
  COHORT_FORCEINLINE Record record() const { return Record::none; }
  COHORT_FORCEINLINE Record share() const { return Record::none; }
};

template <class T, class Map, bool Restricted>
struct ViewState<T, Map, true, Restricted> : ViewState<T, Map, false, Restricted> {
  Owner owner;

  ViewState() = default;
  COHORT_FORCEINLINE ViewState(T* pointer, const Map& map, Record adopted = Record::none)
      : ViewState<T, Map, false, Restricted>(pointer, map), owner(adopted) {}
  /// Shares the allocation of another View's state.
  template <class Source>
  COHORT_FORCEINLINE ViewState(T* pointer, const Map& map, const Source& source)
      : ViewState<T, Map, false, Restricted>(pointer, map, source), owner(source.share()) {}

  COHORT_FORCEINLINE Record record() const { return owner.record(); }
  COHORT_FORCEINLINE Record share() const { return owner.share(); }
};

}  // namespace cohort::detail
