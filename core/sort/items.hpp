// What algorithms and backends sort: keys, with or without values, in strided memory.
#pragma once

#include <cohort/core/macros.hpp>

#include <cstddef>
#include <type_traits>

namespace cohort::detail {

/// The value type of a sort of keys alone.
struct KeysOnly {};

template <class Value>
inline constexpr bool has_values = !std::is_same_v<Value, KeysOnly>;

/// The default comparator. With it, a GPU may use a radix sort for numbers.
struct AscendingKeys {
  COHORT_ANY_CALLEE
  template <class T>
  COHORT_FORCEINLINE bool operator()(const T& a, const T& b) const {
    return a < b;
  }
};

/// The elements of a View of rank 1, so that all layouts and spaces share one instantiation.
template <class T>
struct SortColumn {
  T* data = nullptr;
  std::size_t stride = 1;

  COHORT_FORCEINLINE T& operator()(std::size_t i) const { return data[i * stride]; }
};

/// The element type of a View that is given to a sort.
template <class V>
struct SortedElement {
  using type = typename V::value_type;
  static_assert(V::traits::rank == 1 && !std::is_const_v<type>,
                "cohort: a sort takes Views of rank 1 that are not const");
};
template <>
struct SortedElement<KeysOnly> : std::type_identity<KeysOnly> {};

template <class Key, class Value>
struct SortItem {
  Key key;
  Value value;
};

/// Moves each key together with its value. `Keys` and `Values` are Views or SortColumns.
template <class Key, class Value, class Keys = SortColumn<Key>, class Values = SortColumn<Value>>
struct SortItems {
  Keys keys;
  Values values;

  COHORT_ANY_CALLEE
  COHORT_FORCEINLINE SortItem<Key, Value> load(std::size_t i) const {
    if constexpr (has_values<Value>) {
      return {keys(i), values(i)};
    } else {
      return {keys(i), {}};
    }
  }

  COHORT_ANY_CALLEE
  COHORT_FORCEINLINE void store(std::size_t i, const SortItem<Key, Value>& item) const {
    keys(i) = item.key;
    if constexpr (has_values<Value>) values(i) = item.value;
  }
};

/// Up to this many items, insertion is the fastest sort. It is stable too.
inline constexpr std::size_t few_sort_items = 16;

/// Orders the items that lie `gap` apart.
COHORT_ANY_CALLEE
template <class Items, class Less>
COHORT_FORCEINLINE void sort_by_insertion(const Items& items, std::size_t count, const Less& less,
                                          std::size_t gap) {
  for (std::size_t next = gap; next < count; ++next) {
    const auto item = items.load(next);
    std::size_t hole = next;
    for (; hole >= gap && less(item.key, items.keys(hole - gap)); hole -= gap) {
      items.store(hole, items.load(hole - gap));
    }
    items.store(hole, item);
  }
}

/// Sorts on the calling thread, in place and without recursion: by insertion, or in a heap.
COHORT_ANY_CALLEE
template <class Items, class Less>
COHORT_FUNCTION void sort_serially(const Items& items, std::size_t count, const Less& less) {
  if (count <= few_sort_items) return sort_by_insertion(items, count, less, 1);
  // The first count / 2 rounds build the heap, and each later one takes its largest item out.
  for (std::size_t top = count / 2; count > 1;) {
    const bool building = top > 0;
    const auto item = items.load(building ? --top : --count);
    if (!building) items.store(count, items.load(0));
    // The hole sinks to a leaf and the item rises from there, which halves the comparisons.
    std::size_t hole = top;
    for (std::size_t child = 2 * hole + 1; child < count; hole = child, child = 2 * hole + 1) {
      if (child + 1 < count) child += less(items.keys(child), items.keys(child + 1)) ? 1 : 0;
      items.store(hole, items.load(child));
    }
    for (; hole > top && less(items.keys((hole - 1) / 2), item.key); hole = (hole - 1) / 2) {
      items.store(hole, items.load((hole - 1) / 2));
    }
    items.store(hole, item);
  }
}

}  // namespace cohort::detail
