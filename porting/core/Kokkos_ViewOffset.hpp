// A program's own layout in Kokkos's way, which is a specialisation of Impl::ViewOffset.
#pragma once

#include <cohort/core/view/mapping.hpp>

namespace Kokkos {

inline constexpr int ARRAY_LAYOUT_MAX_RANK = cohort::detail::max_rank;

namespace Impl {

template <class Dimension, class Layout, class Enable = void>
struct ViewOffset;

/// Only named: subview needs a layout's strides, and nothing else from it.
template <unsigned DomainRank, unsigned RangeRank>
struct SubviewExtents;

// Gives a class the member N0, N1 and so on, which is a constant where the View's type fixes it.
#define COHORT_NAMED_EXTENT(R)                                             \
  template <std::size_t Fixed>                                             \
  struct ViewDimension##R {                                                \
    static constexpr std::size_t N##R = Fixed;                             \
    ViewDimension##R() = default;                                          \
    COHORT_FORCEINLINE explicit constexpr ViewDimension##R(std::size_t) {} \
  };                                                                       \
  template <>                                                              \
  struct ViewDimension##R<0> {                                             \
    std::size_t N##R = 0;                                                  \
  };
COHORT_NAMED_EXTENT(0)
COHORT_NAMED_EXTENT(1)
COHORT_NAMED_EXTENT(2)
COHORT_NAMED_EXTENT(3)
COHORT_NAMED_EXTENT(4)
COHORT_NAMED_EXTENT(5)
COHORT_NAMED_EXTENT(6)
COHORT_NAMED_EXTENT(7)
#undef COHORT_NAMED_EXTENT

/// The first argument of ViewOffset. An `N` of 0 is given at run time.
template <std::size_t... N>
struct ViewDimension : cohort::detail::Dimensions<N...>,
                       ViewDimension0<cohort::detail::Dimensions<N...>::static_extent(0)>,
                       ViewDimension1<cohort::detail::Dimensions<N...>::static_extent(1)>,
                       ViewDimension2<cohort::detail::Dimensions<N...>::static_extent(2)>,
                       ViewDimension3<cohort::detail::Dimensions<N...>::static_extent(3)>,
                       ViewDimension4<cohort::detail::Dimensions<N...>::static_extent(4)>,
                       ViewDimension5<cohort::detail::Dimensions<N...>::static_extent(5)>,
                       ViewDimension6<cohort::detail::Dimensions<N...>::static_extent(6)>,
                       ViewDimension7<cohort::detail::Dimensions<N...>::static_extent(7)> {
  using Fixed = cohort::detail::Dimensions<N...>;

  ViewDimension() = default;
  COHORT_FORCEINLINE constexpr ViewDimension(std::size_t n0, std::size_t n1, std::size_t n2,
                                             std::size_t n3, std::size_t n4, std::size_t n5,
                                             std::size_t n6, std::size_t n7)
      : ViewDimension0<Fixed::static_extent(0)>{n0},
        ViewDimension1<Fixed::static_extent(1)>{n1},
        ViewDimension2<Fixed::static_extent(2)>{n2},
        ViewDimension3<Fixed::static_extent(3)>{n3},
        ViewDimension4<Fixed::static_extent(4)>{n4},
        ViewDimension5<Fixed::static_extent(5)>{n5},
        ViewDimension6<Fixed::static_extent(6)>{n6},
        ViewDimension7<Fixed::static_extent(7)>{n7} {}

  COHORT_FORCEINLINE constexpr std::size_t extent(std::size_t r) const {
    const std::size_t all[] = {this->N0, this->N1, this->N2, this->N3,
                               this->N4, this->N5, this->N6, this->N7};
    return r < sizeof...(N) ? all[r] : 1;
  }
};

}  // namespace Impl
}  // namespace Kokkos

namespace cohort::detail {

/// Gives a ViewOffset the interface of a View's mapping.
template <class Layout, std::size_t... N>
struct OffsetMapping : Dimensions<N...> {
  using Offset = Kokkos::Impl::ViewOffset<Kokkos::Impl::ViewDimension<N...>, Layout, void>;
  static constexpr bool is_adapted = true;

  Offset plugin;

  OffsetMapping() = default;
  template <class... Sizes>
  COHORT_FORCEINLINE constexpr OffsetMapping(FromArguments /*tag*/, const Sizes&... sizes)
      : plugin(std::integral_constant<unsigned, 0>(), Layout(sizes...)) {}
  template <std::size_t... M>
  COHORT_FORCEINLINE explicit constexpr OffsetMapping(const OffsetMapping<Layout, M...>& other)
      : plugin(other.plugin) {
    for (int r = 0; r != sizeof...(N); ++r) expect_same("extent", r, extent(r), other.extent(r));
  }

  template <class... Indices>
  COHORT_FORCEINLINE constexpr std::ptrdiff_t offset(Indices... indices) const {
    return static_cast<std::ptrdiff_t>(plugin(indices...));
  }

  COHORT_FORCEINLINE constexpr std::size_t extent(std::size_t r) const {
    return plugin.m_dim.extent(r);
  }
  template <std::size_t I>
  COHORT_FORCEINLINE constexpr std::size_t extent() const {
    return extent(I);
  }

  COHORT_FORCEINLINE std::size_t stride(std::size_t r) const
    requires(Offset::is_regular::value)
  {
    std::size_t strides[max_rank + 1] = {};
    plugin.stride(strides);
    return strides[r];
  }

  COHORT_FORCEINLINE constexpr std::size_t size() const { return plugin.size(); }
  COHORT_FORCEINLINE constexpr std::size_t span() const { return plugin.span(); }
  COHORT_FORCEINLINE constexpr Layout layout() const { return plugin.layout(); }
};

template <class Layout, class Sizes>
concept HasMapping = requires { typename Layout::template mapping<Sizes>; };

template <class Layout, std::size_t... N, class Indices>
  requires(!HasMapping<Layout, Extents<Dimensions<N...>, Indices>>)
struct LayoutMapping<Layout, Extents<Dimensions<N...>, Indices>> {
  using type = OffsetMapping<Layout, N...>;
};

}  // namespace cohort::detail
