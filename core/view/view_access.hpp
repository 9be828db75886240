// What View's definition and the functions that work on Views share.
#pragma once

#include <cohort/core/view/allocation.hpp>
#include <cohort/core/view/traits.hpp>

namespace cohort {

template <class T>
inline constexpr bool is_view_v = false;
template <class DataType, class... Properties>
inline constexpr bool is_view_v<View<DataType, Properties...>> = true;
template <class DataType, class... Properties>
inline constexpr bool is_view_v<const View<DataType, Properties...>> = true;
template <class T>
struct is_view : std::bool_constant<is_view_v<T>> {};

namespace detail {

/// The arguments that give a View its shape: extents, one layout object, or an mdspan's extents or
/// mapping.
template <class Layout, class... Arguments>
concept ShapeArguments =
    (... && Extent<Arguments>) ||
    (sizeof...(Arguments) == 1 && (OneOf<Layout, Arguments...> || (... && MdspanShape<Arguments>)));

/// Throws if these extents ask for more than the type fixes.
template <class Traits, class... Sizes>
void check_static_extents(std::string_view label, const Sizes&... sizes) {
  const std::size_t given[] = {to_size(sizes)..., 0};
  for (std::size_t r = Traits::dimension::rank_dynamic; r < smaller(sizeof...(Sizes), Traits::rank);
       ++r) {
    check_static_extent(label, r, given[r], Traits::dimension::static_extent(r));
  }
}

/// The uniform types of a View have one layout wherever left and right mean the same.
template <class Traits>
using UniformLayout =
    std::conditional_t<Traits::rank == 0 ||
                           (Traits::rank == 1 &&
                            std::is_same_v<typename Traits::array_layout, LayoutRight>),
                       LayoutLeft, typename Traits::array_layout>;

/// The state of a View that has hooks: see core/view/hooks.hpp.
template <class V, class State>
struct HookedState;

/// The way into a View for the functions that share its allocation or need its mapping.
struct ViewAccess {
  template <class V>
  COHORT_FORCEINLINE static const auto& state(const V& view) {
    return view.state_;
  }

  /// The mapping of `whole`, for a View with the traits `To`. Stops if that cannot hold it.
  template <class To, class Whole>
  COHORT_FORCEINLINE static MappingOf<To> converted(const Whole& whole) {
    if constexpr (MdspanStyle<To> || MdspanStyle<Whole>) {
      return make_mapping<To>(whole.mapping());
    } else if constexpr (BuiltInLayout<typename To::array_layout> &&
                         !BuiltInLayout<typename Whole::array_layout>) {
      LayoutStride layout;
      for (std::size_t r = 0; r != To::rank; ++r) {
        layout.dimension[r] = whole.extent(r);
        layout.stride[r] = whole.stride(r);
      }
      using Sizes = Extents<typename To::dimension::all_dynamic>;
      return MappingOf<To>(StridedMapping<LayoutStride, Sizes>(Sizes(layout), layout));
    } else if constexpr (BuiltInLayout<typename To::array_layout> ||
                         AdaptedMapping<MappingOf<To>>) {
      return MappingOf<To>(whole.state_.mapping());
    } else {
      return MappingOf<To>(ExtentsOf<To>(whole.state_.mapping()), whole.layout());
    }
  }

  /// A View of part of `whole`, which shares its allocation.
  template <class V, class Whole>
  COHORT_FORCEINLINE static V part_of(const Whole& whole, std::ptrdiff_t offset,
                                      const MappingOf<V>& map) {
    return V(ViewAccess{}, whole.data() + offset, map, whole.state_);
  }

  /// A View of `whole`'s bytes as elements of another type, which shares its allocation.
  template <class V, class Whole>
  COHORT_FORCEINLINE static V reinterpreted(const Whole& whole, const MappingOf<V>& map) {
    return V(ViewAccess{}, reinterpret_cast<typename V::pointer_type>(whole.data()), map,
             whole.state_);
  }
};

/// `view` as a View, which owns nothing if `view` is of another class.
COHORT_ANY_CALLEE
template <class V>
COHORT_FORCEINLINE decltype(auto) as_view(const V& view) {
  if constexpr (is_view_v<ViewBase<V>>) {
    return static_cast<const ViewBase<V>&>(view);
  } else {
    return View<typename V::data_type, typename V::array_layout, typename V::device_type,
                typename V::memory_traits>(view.data(), view.layout());
  }
}

}  // namespace detail
}  // namespace cohort
