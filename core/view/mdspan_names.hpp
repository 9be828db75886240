// The mdspan family by name alone, which is all that a View's member types need. The members that
// return or take these classes need their definitions, from <cohort/core/mdspan.hpp>.
#pragma once

#include <cohort/core/view/layout.hpp>

namespace cohort {

/// Marks an extent, or a padding, that is given at run time.
inline constexpr std::size_t dynamic_extent = ~std::size_t{0};

template <class Index, std::size_t... N>
class extents;

/// The first index is the contiguous one, and there are no gaps.
struct layout_left {
  template <class Extents>
  class mapping;
};

/// The last index is the contiguous one, and there are no gaps.
struct layout_right {
  template <class Extents>
  class mapping;
};

/// Every index has a stride of its own.
struct layout_stride {
  template <class Extents>
  class mapping;
};

/// As layout_left, but each column takes the room of a multiple of `Padding` elements.
template <std::size_t Padding = dynamic_extent>
struct layout_left_padded {
  template <class Extents>
  class mapping;
};

/// As layout_right, but each row takes the room of a multiple of `Padding` elements.
template <std::size_t Padding = dynamic_extent>
struct layout_right_padded {
  template <class Extents>
  class mapping;
};

template <class T>
struct default_accessor;

template <class T, class Extents, class Layout = layout_right, class Accessor = default_accessor<T>>
class mdspan;

namespace detail {

/// The mdspan layout that can describe every View in `Layout`.
template <class Layout>
using MdspanLayoutOf = std::conditional_t<
    std::is_same_v<Layout, LayoutLeft>, layout_left_padded<>,
    std::conditional_t<std::is_same_v<Layout, LayoutRight>, layout_right_padded<>, layout_stride>>;

/// An mdspan's extents or mapping.
template <class T>
concept MdspanShape =
    requires { typename T::rank_type; } && !requires { typename T::element_type; };

/// The traits of a View whose template arguments are those of an mdspan, or that View.
template <class V>
concept MdspanStyle = requires { typename V::mdspan_style_mapping; };

/// Converts the mappings of a View with these traits to and from an mdspan's.
template <class Traits>
struct MdspanBridge;  // If this is incomplete, include <cohort/core/mdspan.hpp>.

}  // namespace detail
}  // namespace cohort
