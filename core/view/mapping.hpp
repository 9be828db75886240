// From a View's indices to an offset: the mapping of the built-in layouts, and how any layout's
// mapping is made. Only what the type leaves open is stored.
#pragma once

#include <cohort/core/view/extents.hpp>
#include <cohort/core/view/shape.hpp>

namespace cohort::detail {

template <class T, class... Choices>
concept OneOf = (... || std::is_same_v<T, Choices>);

template <class Layout>
concept BuiltInLayout = OneOf<Layout, LayoutLeft, LayoutRight, LayoutStride>;

/// LayoutLeft and LayoutRight keep a leading dimension, so that blocks of an array keep their
/// layout, unless the type fixes it: `double*[3]` in LayoutRight is indexed as `3 * i + j`.
template <class Layout, class Fixed>
inline constexpr std::size_t stored_strides =
    std::is_same_v<Layout, LayoutStride>
        ? Fixed::rank
        : Fixed::rank > 1 && Fixed::rank_dynamic > (std::is_same_v<Layout, LayoutLeft> ? 0 : 1);

template <class Layout, class Fixed, std::size_t... R>
class StridedMapping<Layout, Extents<Fixed, std::index_sequence<R...>>>
    : public Extents<Fixed>, Stored<Layout, stored_strides<Layout, Fixed>> {
  using Strides = Stored<Layout, stored_strides<Layout, Fixed>>;
  static constexpr bool left = std::is_same_v<Layout, LayoutLeft>;
  static constexpr bool strided = std::is_same_v<Layout, LayoutStride>;
  static constexpr bool padded = !strided && stored_strides<Layout, Fixed> == 1;
  static constexpr std::size_t leading = left ? 1 : 0;

 public:
  using Extents<Fixed>::rank;
  using Extents<Fixed>::size;

  /// The type alone shows that the elements have no gaps between them.
  static constexpr bool always_contiguous = stored_strides<Layout, Fixed> == 0;

  StridedMapping() = default;

  /// Without gaps.
  COHORT_FORCEINLINE explicit constexpr StridedMapping(const Extents<Fixed>& extents)
      : Extents<Fixed>(extents) {
    static_assert(!strided || rank == 0,
                  "Give a LayoutStride View its shape as LayoutStride(extent, stride, ...).");
    if constexpr (padded) Strides::stored[0] = dense_leading();
  }

  /// The caller knows that the type can hold these strides.
  COHORT_FORCEINLINE constexpr StridedMapping(const Extents<Fixed>& extents,
                                              [[maybe_unused]] const std::size_t* strides)
      : Extents<Fixed>(extents) {
    if constexpr (strided) ((Strides::stored[R] = strides[R]), ...);
    if constexpr (padded) Strides::stored[0] = strides[leading];
  }

  COHORT_FORCEINLINE constexpr StridedMapping(const Extents<Fixed>& extents,
                                              [[maybe_unused]] const Layout& layout)
      : Extents<Fixed>(extents) {
    if constexpr (strided) ((Strides::stored[R] = layout.stride[R]), ...);
    if constexpr (padded) {
      Strides::stored[0] = layout.stride == unspecified ? dense_leading() : layout.stride;
    }
  }

  /// Stops if `other` has extents or strides that this type cannot hold.
  template <class OtherLayout, class OtherExtents>
  COHORT_FORCEINLINE explicit constexpr StridedMapping(
      const StridedMapping<OtherLayout, OtherExtents>& other)
      : Extents<Fixed>(static_cast<const OtherExtents&>(other)) {
    if constexpr (strided) ((Strides::stored[R] = other.template stride<R>()), ...);
    if constexpr (padded) Strides::stored[0] = other.template stride<leading>();
    if constexpr (!strided && !(padded && std::is_same_v<Layout, OtherLayout>)) {
      // A stride that no element is reached through does not matter.
      ((size() != 0 && this->template extent<R>() > 1
            ? expect_same("stride", R, stride<R>(), other.template stride<R>())
            : void()),
       ...);
    }
  }

  template <std::size_t I>
  COHORT_FORCEINLINE constexpr std::size_t stride() const {
    if constexpr (strided) {
      return Strides::stored[I];
    } else if constexpr (I == (left ? 0 : rank - 1)) {
      return 1;
    } else if constexpr (padded && I == leading) {
      return Strides::stored[0];
    } else {
      constexpr std::size_t faster = left ? I - 1 : I + 1;
      return stride<faster>() * this->template extent<faster>();
    }
  }

  COHORT_FORCEINLINE constexpr std::size_t stride([[maybe_unused]] std::size_t r) const {
    return (std::size_t{0} + ... + (r == R ? stride<R>() : 0));
  }

  /// From the first element to the last, with the gaps.
  COHORT_FORCEINLINE constexpr std::size_t span() const {
    if (always_contiguous || size() == 0) return size();
    return (std::size_t{1} + ... + ((this->template extent<R>() - 1) * stride<R>()));
  }

  /// The span, or the largest size_t if that overflows.
  COHORT_FUNCTION constexpr std::size_t saturated_span() const {
    if ((... || (this->template extent<R>() == 0))) return 0;
    std::size_t elements = 1;
    ((elements = add_sizes(elements, multiply_sizes(this->template extent<R>() - 1, stride<R>()))),
     ...);
    std::size_t product = 1;  // catches dense strides that have wrapped
    if constexpr (!strided) ((product = multiply_sizes(product, this->template extent<R>())), ...);
    return larger(elements, product);
  }

  /// Signed, so that the compiler may assume no overflow and step through loops by pointer.
  COHORT_FORCEINLINE constexpr std::ptrdiff_t offset(decltype(std::ptrdiff_t{} +
                                                              int{R})... i) const {
    if constexpr (strided || rank <= 1) {
      return (std::ptrdiff_t{0} + ... + (i * static_cast<std::ptrdiff_t>(stride<R>())));
    } else if constexpr (left) {
      return left_offset<0>(i...);
    } else {
      return right_offset(i...);
    }
  }

  COHORT_FUNCTION constexpr Layout layout() const {
    Layout result(unspecified);
    ((result.dimension[R] = this->template extent<R>()), ...);
    if constexpr (strided) ((result.stride[R] = stride<R>()), ...);
    if constexpr (padded) {
      if (span() != size()) result.stride = stride<leading>();
    }
    return result;
  }

 private:
  COHORT_FORCEINLINE constexpr std::size_t dense_leading() const {
    return left ? this->template extent<0>()
                : (std::size_t{1} * ... * (R == 0 ? 1 : this->template extent<R>()));
  }

  template <std::size_t I, class... Slower>
  COHORT_FORCEINLINE constexpr std::ptrdiff_t left_offset(std::ptrdiff_t i,
                                                          Slower... slower) const {
    if constexpr (sizeof...(slower) == 0) {
      return i;
    } else {
      const auto step =
          static_cast<std::ptrdiff_t>(I == 0 ? stride<1>() : this->template extent<I>());
      return i + step * left_offset<I + 1>(slower...);
    }
  }

  template <class... Faster>
  COHORT_FORCEINLINE constexpr std::ptrdiff_t right_offset(std::ptrdiff_t i,
                                                           Faster... faster) const {
    const std::ptrdiff_t index[] = {0, faster...};
    std::ptrdiff_t inner = 0;
    ((inner = inner * static_cast<std::ptrdiff_t>(this->template extent<R>()) + index[R]), ...);
    return i * static_cast<std::ptrdiff_t>(stride<0>()) + inner;
  }
};

// `V` is a View type or its traits.

template <class V>
using ExtentsOf = Extents<typename V::dimension>;

template <class V>
using MappingOf = typename V::array_layout::template mapping<ExtentsOf<V>>;

template <class V>
concept AlwaysContiguous = MappingOf<V>::always_contiguous;

/// From extents or one layout object. Programs rely on missing extents being 1, and on surplus ones
/// being ignored.
template <class V, class... Sizes>
COHORT_FORCEINLINE constexpr MappingOf<V> make_mapping(const Sizes&... sizes) {
  if constexpr ((... && Extent<Sizes>)) {
    const std::size_t extents[] = {to_size(sizes)..., 1, 1, 1, 1, 1, 1, 1, 1};
    return MappingOf<V>(ExtentsOf<V>(extents));
  } else {
    return MappingOf<V>(ExtentsOf<V>(sizes...), sizes...);
  }
}

/// The offset that `map` gives to element number `n` of an array with these extents. The first
/// index runs fastest if `Order` is LayoutLeft, and otherwise the last.
template <class Order, class Fixed, std::size_t... R, class Map>
COHORT_FORCEINLINE std::size_t nth_offset(const Extents<Fixed, std::index_sequence<R...>>& extents,
                                          const Map& map, std::size_t n) {
  [[maybe_unused]] std::size_t index[max_rank] = {};
  for (std::size_t k = 0; k != Fixed::rank; ++k) {
    const std::size_t r = std::is_same_v<Order, LayoutLeft> ? k : Fixed::rank - 1 - k;
    index[r] = k + 1 == Fixed::rank ? n : n % extents.extent(r);
    n /= extents.extent(r);
  }
  return static_cast<std::size_t>(map.offset(static_cast<std::ptrdiff_t>(index[R])...));
}

}  // namespace cohort::detail
