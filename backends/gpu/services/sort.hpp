// A GPU's sort_items: the vendor's sort, in memory that the instance lends, so that nothing waits.
#pragma once

#include <cohort/backends/gpu/profile/stream_timer.hpp>
#include <cohort/core/sort/items.hpp>
#include <cohort/core/view/elements.hpp>

// The vendors use this name, which some programs define for KOKKOS_FUNCTION.
#pragma push_macro("Function")
#undef Function
#include COHORT_VENDOR_SORT_HEADER
#pragma pop_macro("Function")

namespace cohort::detail {

/// The keys that every vendor's radix sort takes.
template <class T>
concept RadixKey = OneOf<T, char, signed char, unsigned char, short, unsigned short, int, unsigned,
                         long, unsigned long, long long, unsigned long long, float, double>;

/// Lays arrays out one after another in temporary memory, after the vendor's own `vendor_bytes`.
struct TemporaryLayout {
  std::size_t bytes = 0;

  explicit TemporaryLayout(std::size_t vendor_bytes) { add(larger(vendor_bytes, 1)); }

  /// The offset of a new array.
  std::size_t add(std::size_t count, std::size_t element_bytes = 1) {
    const std::size_t offset = bytes;
    bytes = add_sizes(bytes, round_up(multiply_sizes(count, element_bytes), memory_alignment));
    return offset;
  }
};

template <class T>
struct CopySortColumn {
  SortColumn<T> to;
  SortColumn<T> from;

  COHORT_FUNCTION void operator()(std::int64_t i) const { to(i) = from(i); }
};

/// Packs halves into words or back. A word's low 16 bits are in the order of the numbers, with both
/// zeros equal so that a sort is stable, and its high 16 are the half itself.
template <class Half>
struct PackHalves {
  SortColumn<Half> halves;
  std::uint32_t* words;
  bool back;

  COHORT_FUNCTION void operator()(std::int64_t i) const {
    if (back) {
      halves(i) = Half::from_bits(static_cast<std::uint16_t>(words[i] >> 16));
    } else {
      constexpr std::uint32_t sign = 0x8000;
      const std::uint32_t bits = halves(i).bits();
      words[i] = bits << 16 | (bits < sign ? sign + bits : sign - (bits - sign));
    }
  }
};

/// Gives the vendor's sort a column as a contiguous array of `Staged`, and puts the result back.
/// `Staged` is `T`, or a word for a half, which not every vendor can radix sort.
template <class T, class Staged>
class StagedColumn {
 public:
  StagedColumn(SortColumn<T> column, std::size_t count, bool needs_spare, TemporaryLayout& layout)
      : column_(column),
        count_(count),
        in_place_(std::is_same_v<T, Staged> && column.stride == 1),
        packed_(layout.add(in_place_ ? 0 : count, sizeof(Staged))),
        spare_(layout.add(needs_spare ? count : 0, sizeof(Staged))) {}

  template <class Space>
  vendor::SortBuffers<Staged> open(const Space& gpu, char* memory) const {
    auto* const array =
        static_cast<Staged*>(in_place_ ? static_cast<void*>(column_.data) : memory + packed_);
    copy(gpu, array, false);
    return {array, reinterpret_cast<Staged*>(memory + spare_)};
  }

  /// Copies the column to `array`, or back. A long radix sort of 4 or 8 bytes in place takes an
  /// even number of passes, and leaves nothing to copy.
  template <class Space>
  void copy(const Space& gpu, Staged* array, bool back) const {
    if constexpr (!std::is_same_v<T, Staged>) {
      for_each_index("cohort::sort", gpu, count_, PackHalves<T>{column_, array, back});
    } else if (array != column_.data) {
      const SortColumn<T> packed{array};
      for_each_index("cohort::sort", gpu, count_,
                     CopySortColumn<T>{back ? column_ : packed, back ? packed : column_});
    }
  }

 private:
  SortColumn<T> column_;
  std::size_t count_;
  bool in_place_;
  std::size_t packed_;
  std::size_t spare_;
};

template <class Space, class Key, class Value, class Less>
  requires runs_on_gpu<Space>
void sort_items(const Space& gpu, const SortItems<Key, Value>& items, std::size_t count,
                [[maybe_unused]] const Less& less) {
  constexpr bool by_digits = (RadixKey<Key> || is_half<Key>) && std::is_same_v<Less, AscendingKeys>;
  using StagedKey = std::conditional_t<by_digits && is_half<Key>, std::uint32_t, Key>;
  require_on_gpu_of(gpu, items.keys.data, "the sort");
  if constexpr (has_values<Value>) require_on_gpu_of(gpu, items.values.data, "the sort");
  const vendor::Stream stream = stream_of(instance_of(gpu));
  vendor::SortBuffers<StagedKey> keys;
  vendor::SortBuffers<std::conditional_t<has_values<Value>, Value, void>> values;
  std::size_t vendor_bytes = 0;
  const auto run = [&](void* temporary) {
    if constexpr (by_digits) {
      vendor::radix_sort(stream, temporary, vendor_bytes, keys, values, count, 8 * sizeof(Key));
    } else {
      vendor::merge_sort(stream, temporary, vendor_bytes, keys.current, values.current, count,
                         less);
    }
  };
  run(nullptr);

  TemporaryLayout layout(vendor_bytes);
  const StagedColumn<Key, StagedKey> staged_keys(items.keys, count, by_digits, layout);
  [[maybe_unused]] const StagedColumn<Value, Value> staged_values(
      items.values, has_values<Value> ? count : 0, by_digits, layout);
  with_temporary(instance_of(gpu), layout.bytes, "cohort::sort", [&](char* memory) {
    const StreamTimer timer(instance_of(gpu), "sort", "cohort::sort", count);
    keys = staged_keys.open(gpu, memory);
    if constexpr (has_values<Value>) values = staged_values.open(gpu, memory);
    run(memory);
    staged_keys.copy(gpu, keys.current, true);
    if constexpr (has_values<Value>) staged_values.copy(gpu, values.current, true);
  });
}

}  // namespace cohort::detail
