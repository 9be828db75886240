// Sorts of an array whose elements are not evenly spaced, such as a DynamicView, work on a copy.
#pragma once

#include <cohort/backends/services/services.hpp>

#include <cstddef>
#include <cstdint>

namespace cohort::detail {

template <class Array>
concept IndexedArray =
    !AnyStridedView<Array> && Array::traits::rank == 1 && requires(const Array& array) {
      array(array.extent(0));
      array.label();
    };

template <class Array, class Copy>
struct CopyRange {
  Array array;
  Copy copy;
  std::size_t begin;
  bool back;

  COHORT_FUNCTION void operator()(std::int64_t i) const {
    if (back) {
      array(begin + i) = copy(i);
    } else {
      copy(i) = array(begin + i);
    }
  }
};

/// Calls `change` with a View of the elements from `begin` up to `end`, and then stores them back.
template <class Execution, class Array, class Change>
void change_as_view(const Execution& instance, const Array& array, std::size_t begin,
                    std::size_t end, const Change& change) {
  static_assert(
      SpaceAccessibility<Execution, typename Array::memory_space>::accessible,
      "cohort: the execution space cannot reach this array. Sort on the array's own space.");
  using Copy = View<typename Array::value_type*, typename Array::memory_space>;
  const Copy copy(view_alloc(instance, array.label()), end - begin);
  constexpr const char* label = "cohort::sort copy";
  for_each_index(label, instance, copy.size(), CopyRange<Array, Copy>{array, copy, begin, false});
  change(copy);
  for_each_index(label, instance, copy.size(), CopyRange<Array, Copy>{array, copy, begin, true});
}

/// What sort and BinSort::sort can reorder.
template <class Array>
concept SortableArray = AnyStridedView<Array> || IndexedArray<Array>;

}  // namespace cohort::detail
