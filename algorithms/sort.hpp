// sort and sort_by_key for Views of rank 1. It brings BinSort and the sorts inside a kernel too.
#pragma once

#include <cohort/algorithms/fenced.hpp>
#include <cohort/algorithms/nested_sort.hpp>
#include <cohort/algorithms/sort/bin_sort.hpp>
#include <cohort/backends/services/sort.hpp>

namespace cohort {
namespace detail {

template <class Execution, class V>
SortColumn<typename SortedElement<V>::type> sort_column(const V& view, std::size_t begin = 0) {
  static_assert(
      SpaceAccessibility<Execution, typename V::memory_space>::accessible,
      "cohort: the execution space cannot reach this View. Sort on the View's own space.");
  keep_views_of(view);
  return {view.data() + begin * view.stride(0), to_size(view.stride(0))};
}

template <class Execution, class Less, class Key, class Value = KeysOnly>
void sort_columns(const Execution& instance, std::size_t count, const Less& less,
                  SortColumn<Key> keys, SortColumn<Value> values = {}) {
  if (count > 1) sort_items(instance, SortItems<Key, Value>{keys, values}, count, less);
}

}  // namespace detail

// With an instance, a sort takes its place in that instance's queue. Without one, it waits for all
// earlier work and then for itself. The Views have rank 1, are not const, and lie in memory that
// the instance can reach. A sort throws if it cannot get its temporary memory.

/// Sorts by `less`, a strict weak order that kernels can call. Equal elements may change places.
template <AnyExecutionSpace Execution, AnyStridedView V, class Less = detail::AscendingKeys>
void sort(const Execution& instance, const V& array, const Less& less = {}) {
  const auto& view = detail::base_of(array);
  detail::sort_columns(instance, view.extent(0), less, detail::sort_column<Execution>(view));
}

/// Sorts the elements from `begin` up to `end`, and leaves the others. Throws unless
/// `begin <= end <= array.extent(0)`.
template <AnyExecutionSpace Execution, AnyStridedView V>
void sort(const Execution& instance, const V& array, std::size_t begin, std::size_t end) {
  const auto& view = detail::base_of(array);
  detail::check_sort_range("sort", view.label(), begin, end, view.extent(0));
  detail::sort_columns(instance, end - begin, detail::AscendingKeys{},
                       detail::sort_column<Execution>(view, begin));
}

/// A DynamicView is sorted through a copy.
template <AnyExecutionSpace Execution, detail::IndexedArray V>
void sort(const Execution& instance, const V& array, std::size_t begin, std::size_t end) {
  detail::check_sort_range("sort", array.label(), begin, end, array.extent(0));
  detail::change_as_view(instance, array, begin, end,
                         [&](const auto& copy) { cohort::sort(instance, copy); });
}

/// Any of the above, without an instance.
template <detail::SortableArray V, class... Rest>
void sort(const V& view, const Rest&... rest) {
  using Execution = typename detail::ViewBase<V>::execution_space;
  const void* data = nullptr;
  if constexpr (AnyStridedView<V>) data = detail::base_of(view).data();
  detail::run_fenced<Execution>(
      [&](const Execution& instance) { cohort::sort(instance, view, rest...); }, data);
}

/// Sorts the keys and moves each value with its key. Equal keys keep their order. Throws unless the
/// two Views have the same length.
template <AnyExecutionSpace Execution, AnyStridedView V, AnyStridedView W,
          class Less = detail::AscendingKeys>
void sort_by_key(const Execution& instance, const V& key_array, const W& value_array,
                 const Less& less = {}) {
  const auto& keys = detail::base_of(key_array);
  const auto& values = detail::base_of(value_array);
  if (keys.extent(0) != values.extent(0)) {
    detail::fail(
        "cohort: sort_by_key needs one value for each key, but View \"%s\" has %zu keys and View "
        "\"%s\" has %zu values. Pass subviews of the same length.",
        keys.label().c_str(), keys.extent(0), values.label().c_str(), values.extent(0));
  }
  detail::sort_columns(instance, keys.extent(0), less, detail::sort_column<Execution>(keys),
                       detail::sort_column<Execution>(values));
}

template <AnyStridedView V, AnyStridedView W, class Less = detail::AscendingKeys>
void sort_by_key(const V& keys, const W& values, const Less& less = {}) {
  detail::run_fenced<typename detail::ViewBase<V>::execution_space>(
      [&](const auto& instance) { cohort::sort_by_key(instance, keys, values, less); },
      detail::base_of(keys).data());
}

}  // namespace cohort
