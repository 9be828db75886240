// The mdspan family, View's mdspan members, and conversions between a View and the mdspan of any
// other library.
#pragma once

#include <cohort/core/base/error.hpp>
#include <cohort/core/mdspan/view_bridge.hpp>

#include <cstddef>
#include <utility>

namespace cohort {
namespace detail {

template <class Span, class V, std::size_t... R>
COHORT_FUNCTION typename Span::mapping_type mdspan_mapping(const V& view,
                                                           std::index_sequence<R...> /*all*/) {
  using Mapping = typename Span::mapping_type;
  using Index = typename Span::index_type;
  const typename Span::extents_type extents(static_cast<Index>(
      Span::static_extent(R) == unspecified ? view.extent(R) : Span::static_extent(R))...);
  if constexpr (requires { Mapping(extents); }) {
    return Mapping(extents);
  } else {
    // The array type differs between libraries, and strides() names it.
    using Strides = std::remove_cvref_t<decltype(std::declval<Mapping>().strides())>;
    return Mapping(extents, Strides{static_cast<Index>(view.stride(R))...});
  }
}

template <class V, class Span>
COHORT_FUNCTION void require_same_shape([[maybe_unused]] const V& view,
                                        [[maybe_unused]] const Span& span) {
  static_assert(Span::rank() == V::traits::rank, "cohort: give the mdspan and the View one rank.");
  if constexpr (Span::rank() > 0) {
    for (std::size_t r = 0; r < Span::rank(); ++r) {
      const auto extent = static_cast<std::size_t>(span.extent(r));
      const auto stride = static_cast<std::size_t>(span.stride(r));
      if (extent == view.extent(r) && (stride == view.stride(r) || extent < 2 || view.size() == 0))
        continue;
      COHORT_STOP_KERNEL(
          "cohort: dimension %d has extent %lu and stride %lu in the View, but %lu and %lu in the "
          "mdspan. Convert to a type with run-time extents and a strided layout.",
          static_cast<int>(r), view.extent(r), view.stride(r), extent, stride);
    }
  }
}

}  // namespace detail

/// Refers to the View's elements. An error if `Span` cannot have its extents and strides.
template <class Span, class D, class... P>
COHORT_FUNCTION Span to_mdspan(const View<D, P...>& view) {
  const Span span(view.data(),
                  detail::mdspan_mapping<Span>(view, std::make_index_sequence<Span::rank()>()));
  detail::require_same_shape(view, span);
  return span;
}

/// A View that owns nothing, of elements that are in the memory space of `V`.
template <class V, class Span>
COHORT_FUNCTION V from_mdspan(const Span& span) {
  typename V::array_layout layout;
  if constexpr (Span::rank() > 0) {
    for (std::size_t r = 0; r < Span::rank(); ++r) {
      layout.dimension[r] = static_cast<std::size_t>(span.extent(r));
      if constexpr (!V::array_layout::is_extent_constructible) {
        layout.stride[r] = static_cast<std::size_t>(span.stride(r));
      }
    }
  }
  V view(span.data_handle(), layout);
  detail::require_same_shape(view, span);
  return view;
}

}  // namespace cohort
