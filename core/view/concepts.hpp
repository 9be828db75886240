// What copies, mirrors and algorithms ask of an array. A program may add models besides View.
#pragma once

#include <cohort/core/macros.hpp>

#include <concepts>
#include <string>

namespace cohort {

template <class DataType, class... Properties>
class View;

namespace detail {

template <class V, class D, class... P>
View<D, P...> view_base(const View<D, P...>*);
template <class V>
V view_base(const void*);

/// A class, since nvcc 12.0 garbles the members of an alias of a decltype.
template <class V>
// NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion): V may be any type
struct ViewBaseOf : std::type_identity<decltype(view_base<V>(static_cast<V*>(nullptr)))> {};

/// A class that derives from a View is used as that View, whichever members it hides.
template <class V>
using ViewBase = typename ViewBaseOf<V>::type;

template <class V>
COHORT_FORCEINLINE const ViewBase<V>& base_of(const V& view) {
  return view;
}

template <class T>
concept HasStrides = requires(const T& array, std::size_t r) { array.stride(r); };

}  // namespace detail

/// A handle to a multidimensional array: its copies refer to the same elements. A class gets the
/// member types by deriving from its `traits`, which is a ViewTraits. `data()` is the address of
/// offset 0, and `layout()` maps indices that start at 0 to offsets. Algorithms also index it.
template <class V>
concept AnyView = requires(const detail::ViewBase<V>& view, std::size_t r) {
  { view.data() } -> std::same_as<typename V::traits::value_type*>;
  { view.layout() } -> std::same_as<typename V::traits::array_layout>;
  { view.extent(r) } -> std::convertible_to<std::size_t>;
  { view.size() } -> std::convertible_to<std::size_t>;
  { view.label() } -> std::convertible_to<std::string>;
};

/// One whose element (i, j, ...) is at `data() + i * stride(0) + j * stride(1) + ...`.
template <class V>
concept AnyStridedView = AnyView<V> && detail::HasStrides<detail::ViewBase<V>>;

}  // namespace cohort
