// submdspan: an mdspan of part of another, in the simplest layout that the slices' types allow.
#pragma once

#include <cohort/core/mdspan/mdspan.hpp>
#include <cohort/core/view/slices.hpp>

namespace cohort {

/// Keeps the whole of a dimension, as ALL does.
struct full_extent_t {
  explicit full_extent_t() = default;
};
inline constexpr full_extent_t full_extent{};

/// Keeps every `stride`th of the `extent` indices that start at `offset`.
template <class Offset, class Extent, class Stride>
struct strided_slice {
  using offset_type = Offset;
  using extent_type = Extent;
  using stride_type = Stride;

  Offset offset{};
  Extent extent{};
  Stride stride{};
};

template <class Offset, class Extent, class Stride>
COHORT_DEDUCTION_GUIDE strided_slice(Offset, Extent, Stride)
    -> strided_slice<Offset, Extent, Stride>;

template <class Mapping>
struct submdspan_mapping_result {
  Mapping mapping{};
  std::size_t offset;
};

namespace detail {

template <>
inline constexpr SliceKind slice_kind<full_extent_t> = SliceKind::all;
template <class Offset, class Extent, class Stride>
inline constexpr SliceKind slice_kind<strided_slice<Offset, Extent, Stride>> = SliceKind::strided;

/// The value of a std::integral_constant, and otherwise dynamic_extent.
template <class T>
inline constexpr std::size_t constant_of = dynamic_extent;
template <class T, T Value>
inline constexpr std::size_t constant_of<std::integral_constant<T, Value>> = Value;

template <class T>
concept HasFirst = requires(const T& pair) { pair.first; };

/// An end of a range that is a pair, a tuple or an array.
template <std::size_t End, class Range>
COHORT_FORCEINLINE constexpr auto range_end(const Range& range) {
  if constexpr (!HasFirst<Range>) {
    return get<End>(range);
  } else if constexpr (End == 0) {
    return range.first;
  } else {
    return range.second;
  }
}

/// How many indices a slice keeps of the extent `Whole`, if the types fix that.
template <class Slice, std::size_t Whole>
constexpr std::size_t static_count() {
  if constexpr (slice_kind<Slice> == SliceKind::strided) {
    constexpr std::size_t length = constant_of<typename Slice::extent_type>;
    constexpr std::size_t step = constant_of<typename Slice::stride_type>;
    if (length == 0) return 0;
    return length == dynamic_extent || step == dynamic_extent ? dynamic_extent
                                                              : divide_up(length, step);
  } else if constexpr (slice_kind<Slice> == SliceKind::range) {
    constexpr std::size_t begin = constant_of<decltype(range_end<0>(std::declval<Slice>()))>;
    constexpr std::size_t end = constant_of<decltype(range_end<1>(std::declval<Slice>()))>;
    return begin == dynamic_extent || end == dynamic_extent ? dynamic_extent : end - begin;
  } else {
    return Whole;
  }
}

/// Any slice, as the indices that it keeps.
template <class Index>
struct Progression {
  Index first;
  Index count;
  Index step;
};

template <class Index, class Slice>
COHORT_FORCEINLINE constexpr Progression<Index> to_progression([[maybe_unused]] const Slice& slice,
                                                               [[maybe_unused]] Index extent) {
  if constexpr (slice_kind<Slice> == SliceKind::all) {
    return {0, extent, 1};
  } else if constexpr (slice_kind<Slice> == SliceKind::index) {
    return {static_cast<Index>(slice), 1, 1};
  } else if constexpr (slice_kind<Slice> == SliceKind::range) {
    const auto first = static_cast<Index>(range_end<0>(slice));
    return {first, static_cast<Index>(static_cast<Index>(range_end<1>(slice)) - first), 1};
  } else {
    const auto length = static_cast<Index>(slice.extent);
    const auto step = static_cast<Index>(slice.stride);
    return {static_cast<Index>(slice.offset),
            static_cast<Index>(length == 0 ? 0 : 1 + (length - 1) / step), step};
  }
}

/// What the types of the slices say about the extents of the part.
template <class Extents, class... Slices>
struct SlicedExtents {
  static_assert(sizeof...(Slices) == Extents::rank(),
                "Give one index, pair, strided_slice or full_extent for each dimension.");
  using Index = typename Extents::index_type;
  static constexpr std::size_t rank = (0 + ... + (slice_kind<Slices> == SliceKind::index ? 0 : 1));
  using All = std::index_sequence_for<Slices...>;
  using Kept = std::make_index_sequence<rank>;

  /// The dimension of the whole that dimension `k` of the part comes from.
  static constexpr std::size_t find_source(std::size_t k) {
    constexpr SliceKind kinds[] = {slice_kind<Slices>..., SliceKind::all};
    std::size_t r = 0;
    while (kinds[r] == SliceKind::index || k-- != 0) ++r;
    return r;
  }
  template <std::size_t K>
  static constexpr std::size_t source = find_source(K);

  template <std::size_t... R>
  static constexpr std::size_t count_at(std::size_t r, std::index_sequence<R...> /*all*/) {
    const std::size_t counts[] = {static_count<Slices, Extents::static_extent(R)>()..., 0};
    return counts[r];
  }

  template <class>
  struct Part;
  template <std::size_t... K>
  struct Part<std::index_sequence<K...>> {
    using type = extents<Index, count_at(source<K>, All{})...>;
  };
  using type = typename Part<Kept>::type;

  template <std::size_t... R, std::size_t... K>
  COHORT_FORCEINLINE static constexpr type cut([[maybe_unused]] const Extents& whole,
                                               std::index_sequence<R...> /*all*/,
                                               std::index_sequence<K...> /*kept*/,
                                               const Slices&... slices) {
    [[maybe_unused]] const Index counts[] = {
        to_progression(slices, whole.template extent<R>()).count..., 0};
    return type(counts[source<K>]...);
  }
};

/// What they say about its layout, if the whole is left or right.
struct SlicedLayoutPlan {
  bool gapless = false;
  bool padded = false;  ///< only the leading dimension has gaps
  std::size_t padding = dynamic_extent;
};

template <class Layout, class Extents, SliceKind... Kinds>
constexpr SlicedLayoutPlan plan_sliced_layout(std::size_t kept) {
  using Facts = LayoutFacts<Layout>;
  constexpr SliceKind kinds[] = {Kinds..., SliceKind::index};
  const auto from_fastest = [](std::size_t n) {
    return Facts::left ? n : sizeof...(Kinds) - 1 - n;
  };
  // Whether `count` dimensions from the nth fastest are whole, but for a range in the slowest.
  const auto is_block = [&](std::size_t n, std::size_t count) {
    for (; count > 1; --count) {
      if (kinds[from_fastest(n++)] != SliceKind::all) return false;
    }
    return kinds[from_fastest(n)] == SliceKind::all || kinds[from_fastest(n)] == SliceKind::range;
  };

  SlicedLayoutPlan plan;
  if (!Facts::dense) return plan;
  plan.gapless = kept == 0 || (is_block(0, kept) && (kept == 1 || !Facts::padded));
  if (plan.gapless || kept < 2 || !is_block(0, 1)) return plan;
  plan.padding = static_leading<Layout, Extents>();
  std::size_t next = 1;
  for (; kinds[from_fastest(next)] == SliceKind::index; ++next) {
    const std::size_t skipped = Extents::static_extent(from_fastest(next));
    const bool known = plan.padding != dynamic_extent && skipped != dynamic_extent;
    plan.padding = known ? plan.padding * skipped : dynamic_extent;
  }
  plan.padded = is_block(next, kept - 1);
  return plan;
}

template <class Mapping, class... Slices>
struct SlicedMapping {
  using Index = typename Mapping::index_type;
  using Sliced = SlicedExtents<typename Mapping::extents_type, Slices...>;
  static constexpr bool left = LayoutFacts<typename Mapping::layout_type>::left;
  static constexpr SlicedLayoutPlan plan =
      plan_sliced_layout<typename Mapping::layout_type, typename Mapping::extents_type,
                         slice_kind<Slices>...>(Sliced::rank);

  using Gapless = std::conditional_t<left, layout_left, layout_right>;
  using Padded =
      std::conditional_t<left, layout_left_padded<plan.padding>, layout_right_padded<plan.padding>>;
  using Layout = std::conditional_t<plan.gapless, Gapless,
                                    std::conditional_t<plan.padded, Padded, layout_stride>>;
  using type = typename Layout::template mapping<typename Sliced::type>;

  template <std::size_t... R, std::size_t... K>
  COHORT_FORCEINLINE static constexpr submdspan_mapping_result<type> cut(
      const Mapping& whole, std::index_sequence<R...> all, std::index_sequence<K...> kept,
      const Slices&... slices) {
    [[maybe_unused]] const Progression<Index> part[] = {
        to_progression(slices, whole.extents().template extent<R>())..., {}};
    const Index strides[] = {
        static_cast<Index>(whole.template stride<Sliced::template source<K>>() *
                           part[Sliced::template source<K>].step)...,
        0};
    // An empty slice may start at the end, where the mapping has no offset.
    const bool at_end = (... || (slice_kind<Slices> != SliceKind::index &&
                                 part[R].first == whole.extents().template extent<R>()));
    return {type(KnownStrides{}, Sliced::cut(whole.extents(), all, kept, slices...), strides),
            to_size(at_end ? whole.required_span_size() : whole(part[R].first...))};
  }
};

}  // namespace detail

// A slice is an index, which drops its dimension, a half-open pair, a strided_slice or full_extent.
// Slices are not tested. Those made of std::integral_constant give fixed extents.

template <class Index, std::size_t... N, class... Slices>
COHORT_FORCEINLINE constexpr auto submdspan_extents(const extents<Index, N...>& whole,
                                                    Slices... slices) {
  using Sliced = detail::SlicedExtents<extents<Index, N...>, Slices...>;
  return Sliced::cut(whole, typename Sliced::All{}, typename Sliced::Kept{}, slices...);
}

/// The mapping of the part, and its offset. A program overloads this for a layout of its own.
template <detail::BuiltInMapping Mapping, class... Slices>
COHORT_FORCEINLINE constexpr auto submdspan_mapping(const Mapping& whole, Slices... slices) {
  using Part = detail::SlicedMapping<Mapping, Slices...>;
  return Part::cut(whole, typename Part::Sliced::All{}, typename Part::Sliced::Kept{}, slices...);
}

template <class T, class Extents, class Layout, class Accessor, class... Slices>
COHORT_FORCEINLINE constexpr auto submdspan(const mdspan<T, Extents, Layout, Accessor>& whole,
                                            Slices... slices) {
  const auto part = submdspan_mapping(whole.mapping(), slices...);
  using Mapping = std::remove_const_t<decltype(part.mapping)>;
  using Policy = typename Accessor::offset_policy;
  return mdspan<T, typename Mapping::extents_type, typename Mapping::layout_type, Policy>(
      whole.accessor().offset(whole.data_handle(), part.offset), part.mapping,
      Policy(whole.accessor()));
}

}  // namespace cohort
