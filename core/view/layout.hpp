// The three built-in layouts. A layout object holds extents for a constructor, and its member
// template `mapping` turns indices into offsets. docs/views.md says how to add one.
#pragma once

#include <cohort/core/base/associated.hpp>
#include <cohort/core/macros.hpp>

#include <concepts>
#include <cstddef>

namespace cohort {
namespace detail {

inline constexpr std::size_t max_rank = 8;

/// Marks an extent or a stride that a layout was not given.
inline constexpr std::size_t unspecified = ~std::size_t{0};

template <class Layout, class Extents>
class StridedMapping;

/// What LayoutLeft and LayoutRight share.
template <class Self>
struct DenseLayout : Kokkos::CohortAssociated<Self> {
  using array_layout = Self;
  template <class Extents>
  using mapping = StridedMapping<Self, Extents>;
  static constexpr bool is_extent_constructible = true;

  std::size_t dimension[max_rank];
  /// The leading dimension of a block cut from a larger array: the stride of the second index in
  /// LayoutLeft, and of the last but one in LayoutRight. One too small for the extents is ignored.
  std::size_t stride = unspecified;

  COHORT_FUNCTION explicit constexpr DenseLayout(
      std::size_t n0 = unspecified, std::size_t n1 = unspecified, std::size_t n2 = unspecified,
      std::size_t n3 = unspecified, std::size_t n4 = unspecified, std::size_t n5 = unspecified,
      std::size_t n6 = unspecified, std::size_t n7 = unspecified)
      : dimension{n0, n1, n2, n3, n4, n5, n6, n7} {}

  COHORT_FUNCTION friend constexpr bool operator==(const Self& a, const Self& b) {
    for (std::size_t r = 0; r < max_rank; ++r) {
      if (a.dimension[r] != b.dimension[r]) return false;
    }
    return true;
  }
};

}  // namespace detail

/// The first index is the contiguous one, as in Fortran.
struct LayoutLeft : detail::DenseLayout<LayoutLeft> {
  using DenseLayout::DenseLayout;
};

/// The last index is the contiguous one, as in C.
struct LayoutRight : detail::DenseLayout<LayoutRight> {
  using DenseLayout::DenseLayout;
};

/// Every index has a stride of its own, counted in elements.
struct LayoutStride {
  using array_layout = LayoutStride;
  template <class Extents>
  using mapping = detail::StridedMapping<LayoutStride, Extents>;
  static constexpr bool is_extent_constructible = false;

  std::size_t dimension[detail::max_rank];
  std::size_t stride[detail::max_rank];

  COHORT_FUNCTION explicit constexpr LayoutStride(
      std::size_t n0 = detail::unspecified, std::size_t s0 = 0,
      std::size_t n1 = detail::unspecified, std::size_t s1 = 0,
      std::size_t n2 = detail::unspecified, std::size_t s2 = 0,
      std::size_t n3 = detail::unspecified, std::size_t s3 = 0,
      std::size_t n4 = detail::unspecified, std::size_t s4 = 0,
      std::size_t n5 = detail::unspecified, std::size_t s5 = 0,
      std::size_t n6 = detail::unspecified, std::size_t s6 = 0,
      std::size_t n7 = detail::unspecified, std::size_t s7 = 0)
      : dimension{n0, n1, n2, n3, n4, n5, n6, n7}, stride{s0, s1, s2, s3, s4, s5, s6, s7} {}

  /// A layout without gaps. `order` lists the indices from the fastest to the slowest.
  template <class Order, class Extent>
  COHORT_FUNCTION static constexpr LayoutStride order_dimensions(int rank, const Order* order,
                                                                 const Extent* extents) {
    LayoutStride layout;
    std::size_t step = 1;
    for (int r = 0; r < rank; ++r) {
      layout.dimension[order[r]] = static_cast<std::size_t>(extents[order[r]]);
      layout.stride[order[r]] = step;
      step *= layout.dimension[order[r]];
    }
    return layout;
  }

  COHORT_FUNCTION friend constexpr bool operator==(const LayoutStride& a, const LayoutStride& b) {
    for (std::size_t r = 0; r < detail::max_rank; ++r) {
      if (a.dimension[r] != b.dimension[r] || a.stride[r] != b.stride[r]) return false;
    }
    return true;
  }
};

template <class T>
concept ArrayLayout = std::same_as<std::remove_cv_t<T>, typename T::array_layout>;

template <class T>
struct is_array_layout : std::bool_constant<ArrayLayout<T>> {};
template <class T>
inline constexpr bool is_array_layout_v = ArrayLayout<T>;

}  // namespace cohort
