// What copies, mirrors and algorithms ask of an array. View is one model, and a program may add
// more.
#pragma once

#include <concepts>
#include <cstddef>
#include <string>

namespace cohort {

/// A handle to a multidimensional array: its copies refer to the same elements. A class gets the
/// member types by deriving from its `traits`, which is a ViewTraits. `data()` is the address of
/// offset 0, and `layout()` maps indices that start at 0 to offsets. Algorithms also call
/// `v(i...)`.
template <class V>
concept AnyView = requires(const V& view, std::size_t r) {
  typename V::traits;
  typename V::execution_space;
  typename V::memory_space;
  { view.data() } -> std::same_as<typename V::value_type*>;
  { view.layout() } -> std::same_as<typename V::array_layout>;
  { view.extent(r) } -> std::convertible_to<std::size_t>;
  { view.size() } -> std::convertible_to<std::size_t>;
  { view.label() } -> std::convertible_to<std::string>;
};

/// One whose element (i, j, ...) is at `data() + i * stride(0) + j * stride(1) + ...`.
template <class V>
concept AnyStridedView = AnyView<V> && requires(const V& view, std::size_t r) {
  { view.stride(r) } -> std::convertible_to<std::size_t>;
};

}  // namespace cohort
