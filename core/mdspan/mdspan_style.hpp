// View<T, extents<Index, N...>, Layout, Accessor>: a View that keeps an mdspan's mapping, and so
// works out its offsets in `Index`.
#pragma once

#include <cohort/core/mdspan/stride_mapping.hpp>
#include <cohort/core/view/traits.hpp>

namespace cohort {
namespace detail {

[[noreturn, gnu::cold]] void fail_index_type(std::size_t span, int bits);

/// The caller knows that `Mapping` can hold the extents and strides.
template <class Mapping, class Map, std::size_t... R>
COHORT_FORCEINLINE constexpr Mapping to_mdspan_mapping([[maybe_unused]] const Map& map,
                                                       std::index_sequence<R...> /*all*/) {
  using Index = typename Mapping::index_type;
  const Index strides[] = {static_cast<Index>(map.stride(R))..., 0};
  return Mapping(KnownStrides{}, typename Mapping::extents_type(map.extent(R)...), strides);
}

/// A View's mapping whose extents are all given at run time. The caller knows that `ViewLayout` can
/// hold the strides.
template <class ViewLayout, class Mapping, std::size_t... R>
COHORT_FORCEINLINE constexpr auto to_view_mapping([[maybe_unused]] const Mapping& mapping,
                                                  std::index_sequence<R...> /*all*/) {
  const std::size_t extents[] = {to_size(mapping.extents().template extent<R>())..., 0};
  const std::size_t strides[] = {to_size(mapping.template stride<R>())..., 0};
  using Open = Extents<typename Dimensions<R...>::all_dynamic>;
  return StridedMapping<ViewLayout, Open>(Open(extents), strides);
}

template <class Layout, class Sizes, class = std::make_index_sequence<Sizes::rank()>>
class WrappedMapping;

/// Gives an mdspan's mapping the interface of a View's.
template <class Layout, class Index, std::size_t... N, std::size_t... R>
class WrappedMapping<Layout, extents<Index, N...>, std::index_sequence<R...>> {
  using ViewLayout = typename LayoutFacts<Layout>::array_layout;
  using All = std::index_sequence<R...>;
  /// Shapes are worked out in 64 bits first, where they can be seen not to fit.
  using Wide = typename Layout::template mapping<extents<std::size_t, N...>>;

 public:
  using Mapping = typename Layout::template mapping<extents<Index, N...>>;
  static constexpr unsigned rank = sizeof...(N);
  static constexpr bool is_adapted = true;
  static constexpr bool always_contiguous = Mapping::is_always_exhaustive();

  WrappedMapping() = default;
  COHORT_FORCEINLINE explicit constexpr WrappedMapping(const Mapping& mapping)
      : wrapped_(mapping) {}

  template <Extent... Sizes>
  COHORT_FORCEINLINE constexpr WrappedMapping(FromArguments /*tag*/, const Sizes&... sizes)
      : WrappedMapping(checked(typename Wide::extents_type(to_size(sizes)...))) {}

  COHORT_FORCEINLINE constexpr WrappedMapping(FromArguments /*tag*/, const ViewLayout& layout)
      : WrappedMapping(checked(widened(layout))) {}

  /// From extents or a mapping. On the host, throws if the offsets would not fit the index type.
  template <class Shape>
  COHORT_FORCEINLINE static constexpr WrappedMapping checked(const Shape& shape) {
    const Wide wide(shape);
#if !COHORT_DEVICE_PASS
    if constexpr (sizeof(Index) < sizeof(std::size_t)) {
      const std::size_t span = to_view_mapping<ViewLayout>(wide, All{}).saturated_span();
      if (!fits_in<Index>(span) || (... || !fits_in<Index>(wide.extents().extent(R)))) {
        fail_index_type(span, index_digits<Index>);
      }
    }
#endif
    return WrappedMapping(
        to_mdspan_mapping<Mapping>(to_view_mapping<ViewLayout>(wide, All{}), All{}));
  }

  COHORT_FORCEINLINE constexpr const Mapping& wrapped() const { return wrapped_; }

  COHORT_FORCEINLINE constexpr Index extent(std::size_t r) const {
    return wrapped_.extents().extent(r);
  }
  COHORT_FORCEINLINE constexpr Index stride(std::size_t r) const { return wrapped_.stride(r); }
  COHORT_FORCEINLINE constexpr std::size_t size() const {
    return (std::size_t{1} * ... * to_size(extent(R)));
  }
  COHORT_FORCEINLINE constexpr std::size_t span() const { return wrapped_.required_span_size(); }
  COHORT_FUNCTION constexpr std::size_t saturated_span() const {
    return general().saturated_span();
  }
  COHORT_FUNCTION constexpr ViewLayout layout() const { return general().layout(); }

  template <class... Indices>
  COHORT_FORCEINLINE constexpr std::ptrdiff_t offset(Indices... indices) const {
    return static_cast<std::ptrdiff_t>(wrapped_(indices...));
  }

  /// Stops if `layout` has a leading dimension, which this type could not keep.
  COHORT_FORCEINLINE constexpr void expect_room_for(
      [[maybe_unused]] const ViewLayout& layout) const {
    if constexpr (LayoutFacts<Layout>::dense && rank > 1) {
      if (layout.stride == unspecified) return;
      expect_same_strides<R...>(wrapped_.extents(), wrapped_,
                                General(GeneralExtents(layout), layout));
    }
  }

 private:
  using GeneralExtents = Extents<typename Dimensions<R...>::all_dynamic>;
  using General = StridedMapping<ViewLayout, GeneralExtents>;

  COHORT_FORCEINLINE constexpr General general() const {
    return to_view_mapping<ViewLayout>(wrapped_, All{});
  }

  COHORT_FORCEINLINE static constexpr Wide widened(ViewLayout layout) {
    ((layout.dimension[R] = N == dynamic_extent ? layout.dimension[R] : N), ...);
    const General given(GeneralExtents(layout), layout);
    if constexpr (LayoutFacts<Layout>::dense && LayoutFacts<Layout>::padding != dynamic_extent) {
      return Wide(typename Wide::extents_type(given.extent(R)...));
    } else {
      return to_mdspan_mapping<Wide>(given, All{});
    }
  }

  Mapping wrapped_;
};

/// The data type that comes nearest. In one, no fixed extent can precede a run-time one.
template <class T, class Sizes, class = std::make_index_sequence<Sizes::rank()>>
struct NearestDataType;
template <class T, class Index, std::size_t... N, std::size_t... R>
struct NearestDataType<T, extents<Index, N...>, std::index_sequence<R...>> {
  template <std::size_t I>
  static constexpr bool stays_fixed = (... && (R < I || (N != dynamic_extent && N != 0)));
  using type = typename MakeDataType<T, Dimensions<(stays_fixed<R> ? N : 0)...>>::type;
};

/// An accessor of a program's own owns nothing.
template <class Accessor>
struct AccessorTraits : std::type_identity<MemoryUnmanaged> {};
template <class T, class Memory, unsigned Flags>
struct AccessorTraits<SpaceAccessor<T, Memory, Flags>> : std::type_identity<MemoryTraits<Flags>> {};

template <class T, class Sizes, class Layout, class Accessor>
using NearestTraits =
    ViewTraits<typename NearestDataType<T, Sizes>::type, typename LayoutFacts<Layout>::array_layout,
               typename Accessor::memory_space, typename AccessorTraits<Accessor>::type>;

}  // namespace detail

template <class T, class Index, std::size_t... N, class... Properties>
struct ViewTraits<T, extents<Index, N...>, Properties...> {
  static_assert(sizeof...(Properties) == 2,
                "Write View<T, extents<...>, Layout, Accessor>, with all four arguments.");
};

template <class T, class Index, std::size_t... N, class Layout, class Accessor>
struct ViewTraits<T, extents<Index, N...>, Layout, Accessor>
    : detail::NearestTraits<T, extents<Index, N...>, Layout, Accessor> {
 private:
  using Nearest = detail::NearestTraits<T, extents<Index, N...>, Layout, Accessor>;
  template <class U, class Space, class Access>
  using Relative = View<U, extents<Index, N...>, Layout, ViewAccessor<U, Space, Access>>;
  static_assert(std::is_empty_v<Accessor> && std::is_same_v<T, typename Accessor::element_type>,
                "Give a View an accessor of its element type that has no data members.");

 public:
  using extents_type = extents<Index, N...>;
  using layout_type = Layout;
  using accessor_type = Accessor;
  using index_type = Index;
  using mdspan_style_mapping = detail::WrappedMapping<Layout, extents_type>;

  using type = View<T, extents_type, Layout, Accessor>;
  using const_type =
      Relative<const T, typename Nearest::memory_space, typename Nearest::memory_traits>;
  using non_const_type = Relative<std::remove_const_t<T>, typename Nearest::memory_space,
                                  typename Nearest::memory_traits>;
  using host_mirror_type =
      Relative<std::remove_const_t<T>, typename Nearest::host_mirror_space, MemoryTraits<>>;

  static constexpr unsigned rank_dynamic = extents_type::rank_dynamic();
};

}  // namespace cohort
