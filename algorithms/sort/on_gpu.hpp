// A GPU's sort: the vendor's, in memory that the instance lends, so that nothing has to wait.
#pragma once

#include <cohort/algorithms/sort/items.hpp>

#ifdef COHORT_ENABLE_GPU
#include COHORT_VENDOR_SORT_HEADER

namespace cohort::detail {

/// The keys that every vendor sorts by their digits.
template <class T>
concept RadixKey = OneOf<T, char, signed char, unsigned char, short, unsigned short, int, unsigned,
                         long, unsigned long, long long, unsigned long long, float, double>;

/// Lays arrays out one after another in temporary memory.
struct SortSpace {
  std::size_t bytes = 0;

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

/// Gives the vendor's sort a column as an array, and puts the result back.
template <class T>
class StagedColumn {
 public:
  StagedColumn(SortColumn<T> column, std::size_t count, bool needs_spare, SortSpace& space)
      : column_(column),
        count_(count),
        packed_(space.add(column.stride == 1 ? 0 : count, sizeof(T))),
        spare_(space.add(needs_spare ? count : 0, sizeof(T))) {}

  vendor::SortBuffers<T> open(const DefaultExecutionSpace& gpu, char* memory) const {
    T* const spare = reinterpret_cast<T*>(memory + spare_);
    if (column_.stride == 1) return {column_.data, spare};
    T* const packed = reinterpret_cast<T*>(memory + packed_);
    for_each_index("cohort::sort", gpu, count_, CopySortColumn<T>{{packed}, column_});
    return {packed, spare};
  }

  /// A long radix sort of 4 or 8 bytes takes an even number of passes, and leaves nothing to copy.
  void close(const DefaultExecutionSpace& gpu, T* result) const {
    if (result == column_.data) return;
    for_each_index("cohort::sort", gpu, count_, CopySortColumn<T>{column_, {result}});
  }

 private:
  SortColumn<T> column_;
  std::size_t count_;
  std::size_t packed_;
  std::size_t spare_;
};

template <>
class StagedColumn<KeysOnly> {
 public:
  StagedColumn(SortColumn<KeysOnly>, std::size_t, bool, SortSpace&) {}
  vendor::SortBuffers<void> open(const DefaultExecutionSpace&, char*) const { return {}; }
  void close(const DefaultExecutionSpace&, void*) const {}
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

/// A StagedColumn of keys that not every vendor can sort by their digits.
template <class Half>
class StagedHalves {
 public:
  StagedHalves(SortColumn<Half> column, std::size_t count, bool /*needs_spare*/, SortSpace& space)
      : column_(column),
        count_(count),
        packed_(space.add(count, sizeof(std::uint32_t))),
        spare_(space.add(count, sizeof(std::uint32_t))) {}

  vendor::SortBuffers<std::uint32_t> open(const DefaultExecutionSpace& gpu, char* memory) const {
    auto* const packed = reinterpret_cast<std::uint32_t*>(memory + packed_);
    for_each_index("cohort::sort", gpu, count_, PackHalves<Half>{column_, packed, false});
    return {packed, reinterpret_cast<std::uint32_t*>(memory + spare_)};
  }

  void close(const DefaultExecutionSpace& gpu, std::uint32_t* result) const {
    for_each_index("cohort::sort", gpu, count_, PackHalves<Half>{column_, result, true});
  }

 private:
  SortColumn<Half> column_;
  std::size_t count_;
  std::size_t packed_;
  std::size_t spare_;
};

template <class Key, class Value, class Less>
void sort_on_gpu(const DefaultExecutionSpace& gpu, const SortItems<Key, Value>& items,
                 std::size_t count, [[maybe_unused]] const Less& less) {
  constexpr bool by_digits = (RadixKey<Key> || is_half<Key>) && std::is_same_v<Less, AscendingKeys>;
  constexpr bool packs = by_digits && is_half<Key>;
  using StagedKeys = std::conditional_t<packs, StagedHalves<Key>, StagedColumn<Key>>;
  const vendor::Stream stream = stream_of(instance_of(gpu));
  vendor::SortBuffers<std::conditional_t<packs, std::uint32_t, Key>> keys;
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

  SortSpace space;
  space.add(larger(vendor_bytes, 1));
  const StagedKeys staged_keys(items.keys, count, by_digits, space);
  const StagedColumn<Value> staged_values(items.values, count, by_digits, space);
  with_temporary(instance_of(gpu), space.bytes, "cohort::sort", [&](char* memory) {
    keys = staged_keys.open(gpu, memory);
    values = staged_values.open(gpu, memory);
    run(memory);
    staged_keys.close(gpu, keys.current);
    staged_values.close(gpu, values.current);
  });
}

}  // namespace cohort::detail

#endif
