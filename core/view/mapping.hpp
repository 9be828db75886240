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
/// layout. As in Kokkos, that holds even where the type fixes the contiguous extent.
template <class Layout, class Fixed>
inline constexpr std::size_t stored_strides =
    std::is_same_v<Layout, LayoutStride> ? Fixed::rank : std::size_t{Fixed::rank > 1};

/// The offset of `index` in a left or right layout, by Horner's rule. `room` is the extents, with
/// the leading dimension in place of the contiguous one.
template <bool Left, std::size_t... R, class Index>
COHORT_FORCEINLINE constexpr Index dense_offset([[maybe_unused]] const Index* room,
                                                [[maybe_unused]] const Index* index) {
  [[maybe_unused]] constexpr std::size_t last = sizeof...(R) - 1;
  Index offset = 0;
  ((offset = offset * room[Left ? last - R : R] + index[Left ? last - R : R]), ...);
  return offset;
}

/// From the first element of a View's or an mdspan's mapping to the last, with the gaps.
template <std::size_t... R, class Extents, class Map>
COHORT_FORCEINLINE constexpr auto strided_span(const Extents& extents, const Map& map) {
  using Index = decltype(extents.extent(0));
  if ((... || (extents.template extent<R>() == 0))) return Index{0};
  return static_cast<Index>(
      (Index{1} + ... + ((extents.template extent<R>() - 1) * map.template stride<R>())));
}

/// The leading dimension with which a left or right layout comes nearest to `map`. The stride of a
/// dimension whose extent is 1 may be anything, so the next one that is longer decides.
template <bool Left, std::size_t... R, class Extents, class Map>
COHORT_FORCEINLINE constexpr auto leading_of(const Extents& extents, const Map& map) {
  constexpr std::size_t last = sizeof...(R) - 1;
  auto leading = map.template stride<(Left ? 1 : last - 1)>();
  if constexpr (last > 1) {
    ((leading = R != last && extents.template extent<(Left ? last - R : R)>() > 1
                    ? map.template stride<(Left ? last - R : R)>()
                    : leading),
     ...);
  }
  return leading;
}

/// Stops unless the two mappings agree in each stride through which an element is reached.
template <std::size_t... R, class Extents, class Ours, class Theirs>
COHORT_FORCEINLINE constexpr void expect_same_strides([[maybe_unused]] const Extents& extents,
                                                      [[maybe_unused]] const Ours& ours,
                                                      [[maybe_unused]] const Theirs& theirs) {
  if ((... || (extents.template extent<R>() == 0))) return;
  ((extents.template extent<R>() > 1
        ? expect_same("stride", R, ours.template stride<R>(), theirs.template stride<R>())
        : void()),
   ...);
}

template <class Layout, class Fixed, std::size_t... R>
class StridedMapping<Layout, Extents<Fixed, std::index_sequence<R...>>>
    : public Extents<Fixed>, Stored<Layout, stored_strides<Layout, Fixed>> {
  using Strides = Stored<Layout, stored_strides<Layout, Fixed>>;
  static constexpr bool left = std::is_same_v<Layout, LayoutLeft>;
  static constexpr bool strided = std::is_same_v<Layout, LayoutStride>;
  static constexpr bool padded = !strided && stored_strides<Layout, Fixed> == 1;
  static constexpr std::size_t fastest = left ? 0 : Fixed::rank - 1;
  static constexpr std::size_t leading = left ? 1 : Fixed::rank - 2;

 public:
  using Extents<Fixed>::rank;
  using Extents<Fixed>::size;

  /// The type alone shows that the elements have no gaps between them.
  static constexpr bool always_contiguous = stored_strides<Layout, Fixed> == 0;

  COHORT_FORCEINLINE constexpr StridedMapping() {
    if constexpr (padded) Strides::stored[0] = this->template extent<fastest>();
  }

  /// Without gaps.
  COHORT_FORCEINLINE explicit constexpr StridedMapping(const Extents<Fixed>& extents)
      : Extents<Fixed>(extents) {
    static_assert(!strided || rank == 0,
                  "Give a LayoutStride View its shape as LayoutStride(extent, stride, ...).");
    if constexpr (padded) Strides::stored[0] = this->template extent<fastest>();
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
      // The stride in a layout of lower rank is that of another dimension.
      const bool given = layout.stride != unspecified && layout.dimension[fastest] != unspecified;
      Strides::stored[0] = larger(this->template extent<fastest>(), given ? layout.stride : 0);
    }
  }

  /// Stops if `other` has extents or strides that this type cannot hold.
  template <class OtherLayout, class OtherExtents>
  COHORT_FORCEINLINE explicit constexpr StridedMapping(
      const StridedMapping<OtherLayout, OtherExtents>& other)
      : Extents<Fixed>(static_cast<const OtherExtents&>(other)) {
    if constexpr (strided) ((Strides::stored[R] = other.template stride<R>()), ...);
    if constexpr (padded && std::is_same_v<Layout, OtherLayout>) {
      Strides::stored[0] = other.template stride<leading>();
    } else if constexpr (padded) {
      Strides::stored[0] = leading_of<left, R...>(*this, other);
    }
    if constexpr (!strided && !(padded && std::is_same_v<Layout, OtherLayout>)) {
      expect_same_strides<R...>(*this, *this, other);
    }
  }

  template <std::size_t I>
  COHORT_FORCEINLINE constexpr std::size_t stride() const {
    if constexpr (strided) {
      return Strides::stored[I];
    } else if constexpr (I == fastest) {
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
    if constexpr (always_contiguous) {
      return size();
    } else {
      return strided_span<R...>(*this, *this);
    }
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
    } else {
      const std::ptrdiff_t room[] = {static_cast<std::ptrdiff_t>(
          R == fastest ? stride<leading>() : this->template extent<R>())...};
      const std::ptrdiff_t index[] = {i...};
      return dense_offset<left, R...>(room, index);
    }
  }

  COHORT_FUNCTION constexpr Layout layout() const {
    Layout result(unspecified);
    ((result.dimension[R] = this->template extent<R>()), ...);
    if constexpr (strided) ((result.stride[R] = stride<R>()), ...);
    if constexpr (!strided && rank > 1) result.stride = stride<leading>();
    return result;
  }
};

/// Porting code specialises this for layouts that have no member `mapping`.
template <class Layout, class Extents>
struct LayoutMapping {
  using type = typename Layout::template mapping<Extents>;
};

/// Tells a mapping that adapts another kind to take the arguments of a View's constructor.
struct FromArguments {};

template <class Map>
concept AdaptedMapping = Map::is_adapted;

// `V` is a View type or its traits.

template <class V>
using ExtentsOf = Extents<typename V::dimension>;

template <class V>
struct ViewMapping : LayoutMapping<typename V::array_layout, ExtentsOf<V>> {};
template <MdspanStyle V>
struct ViewMapping<V> : std::type_identity<typename V::mdspan_style_mapping> {};

template <class V>
using MappingOf = typename ViewMapping<V>::type;

template <class V>
concept AlwaysContiguous = MappingOf<V>::always_contiguous;

/// From extents, or one layout object, or an mdspan's extents or mapping. Programs rely on missing
/// extents being 1, and on surplus ones being ignored.
template <class V, class... Sizes>
COHORT_FORCEINLINE constexpr MappingOf<V> make_mapping(const Sizes&... sizes) {
  if constexpr ((... || MdspanShape<Sizes>)) {
    return MdspanBridge<V>::to_view(sizes...);
  } else if constexpr (AdaptedMapping<MappingOf<V>>) {
    return MappingOf<V>(FromArguments{}, sizes...);
  } else if constexpr ((... && Extent<Sizes>)) {
    const std::size_t extents[] = {to_size(sizes)..., 1, 1, 1, 1, 1, 1, 1, 1};
    return MappingOf<V>(ExtentsOf<V>(extents));
  } else {
    return MappingOf<V>(ExtentsOf<V>(sizes...), sizes...);
  }
}

/// The offset that `map` gives to element number `n` of an array with these extents. The first
/// index runs fastest if `Order` is LayoutLeft, and otherwise the last.
template <class Order, class Sizes, class Map, std::size_t... R>
COHORT_FORCEINLINE std::size_t nth_offset(const Sizes& extents, const Map& map, std::size_t n,
                                          std::index_sequence<R...> /*all*/) {
  constexpr std::size_t rank = sizeof...(R);
  [[maybe_unused]] std::size_t index[max_rank] = {};
  for (std::size_t k = 0; k != rank; ++k) {
    const std::size_t r = std::is_same_v<Order, LayoutLeft> ? k : rank - 1 - k;
    index[r] = k + 1 == rank ? n : n % extents.extent(r);
    n /= extents.extent(r);
  }
  return static_cast<std::size_t>(map.offset(static_cast<std::ptrdiff_t>(index[R])...));
}

template <class Order, class Sizes, class Map>
COHORT_FORCEINLINE std::size_t nth_offset(const Sizes& extents, const Map& map, std::size_t n) {
  return nth_offset<Order>(extents, map, n, std::make_index_sequence<Sizes::rank>{});
}

}  // namespace cohort::detail
