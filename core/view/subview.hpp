// subview: a View of part of another View, which shares its allocation.
#pragma once

#include <cohort/core/base/pair.hpp>
#include <cohort/core/view/slices.hpp>
#include <cohort/core/view/view.hpp>

namespace cohort {
namespace detail {

/// What the types of the slices say about a subview.
struct SubviewPlan {
  std::size_t rank = 0;
  std::size_t source[max_rank] = {};  ///< the dimension of the whole that each one comes from
  std::size_t static_extent[max_rank] = {};
  bool keeps_layout = false;
};

template <class Layout, class Fixed, SliceKind... Kinds>
constexpr SubviewPlan plan_subview() {
  constexpr SliceKind kinds[] = {Kinds..., SliceKind::index};
  constexpr std::size_t whole_rank = sizeof...(Kinds);
  constexpr bool left = std::is_same_v<Layout, LayoutLeft>;

  SubviewPlan plan;
  std::size_t dynamic = 0;
  for (std::size_t r = 0; r != whole_rank; ++r) {
    if (kinds[r] == SliceKind::index) continue;
    plan.source[plan.rank++] = r;
    if (kinds[r] == SliceKind::range || Fixed::static_extent(r) == 0) dynamic = plan.rank;
  }

  const auto from_fastest = [&](std::size_t n) { return kinds[left ? n : whole_rank - 1 - n]; };
  bool whole_middle = true;  // Only the fastest dimensions are kept, and cut only at either end.
  for (std::size_t n = 0; n != plan.rank; ++n) {
    const bool at_end = n == 0 || n + 1 == plan.rank;
    whole_middle &=
        at_end ? from_fastest(n) != SliceKind::index : from_fastest(n) == SliceKind::all;
  }
  const bool gapless = whole_middle && (plan.rank <= 1 || from_fastest(0) == SliceKind::all);
  const bool has_leading_dimension =
      (left && whole_middle) || (plan.rank == 2 && from_fastest(0) != SliceKind::index);
  plan.keeps_layout = BuiltInLayout<Layout> && (gapless || has_leading_dimension);

  for (std::size_t r = dynamic; r < plan.rank; ++r) {
    plan.static_extent[r] = Fixed::static_extent(plan.source[r]);
  }
  return plan;
}

/// A slice as a half-open range.
struct Interval {
  std::size_t begin;
  std::size_t end;
};

template <class Slice>
COHORT_FORCEINLINE Interval to_interval([[maybe_unused]] const Slice& slice,
                                        [[maybe_unused]] std::size_t extent) {
  if constexpr (slice_kind<Slice> == SliceKind::all) {
    return {0, extent};
  } else if constexpr (slice_kind<Slice> == SliceKind::index) {
    return {to_size(slice), to_size(slice) + 1};
  } else {
    return {to_size(slice.first), to_size(slice.second)};
  }
}

[[noreturn, gnu::cold]] void fail_subview(Record record, std::size_t dimension, Interval interval,
                                          std::size_t extent, SliceKind kind);

/// Outside kernels, and everywhere in a checked build, refuses a slice that is out of range.
template <class State>
COHORT_FORCEINLINE void check_slice([[maybe_unused]] const State& whole,
                                    [[maybe_unused]] int dimension, Interval slice,
                                    std::size_t extent, [[maybe_unused]] SliceKind kind) {
  if (slice.begin <= slice.end && slice.end <= extent) return;
#if !COHORT_DEVICE_PASS
  if (!inside_kernel) fail_subview(whole.record(), dimension, slice, extent, kind);
#endif
#if COHORT_CHECKS
  const std::size_t outside = slice.begin > slice.end ? slice.begin : slice.end - 1;
  stop_for_index(whole.label, dimension, static_cast<long long>(outside), extent);
#endif
}

/// Spares the kernels of a plain build the comparisons.
COHORT_FORCEINLINE bool slices_are_checked() {
#if COHORT_DEVICE_PASS || COHORT_CHECKS
  return COHORT_CHECKS;
#else
  return !inside_kernel;
#endif
}

template <class Traits, SliceKind... Kinds>
struct Slicer {
  static constexpr SubviewPlan plan =
      plan_subview<typename Traits::array_layout, typename Traits::dimension, Kinds...>();
  template <std::size_t K>
  static constexpr std::size_t source = plan.source[K];
  using Kept = std::make_index_sequence<plan.rank>;

  template <std::size_t... K>
  static Dimensions<plan.static_extent[K]...> extents_type(std::index_sequence<K...>);

  using type =
      View<typename MakeDataType<typename Traits::value_type, decltype(extents_type(Kept{}))>::type,
           std::conditional_t<plan.keeps_layout, typename Traits::array_layout, LayoutStride>,
           typename Traits::device_type, MemoryTraits<(Traits::memory_traits::flags & ~Aligned)>>;

  template <class Whole, std::size_t... R, std::size_t... K, class... Slices>
  COHORT_FORCEINLINE static type cut(const Whole& whole, std::index_sequence<R...> /*all*/,
                                     std::index_sequence<K...> /*kept*/, const Slices&... slices) {
    const auto& map = ViewAccess::state(whole);
    [[maybe_unused]] const Interval part[] = {to_interval(slices, map.template extent<R>())..., {}};
    if (slices_are_checked()) (check_slice(map, R, part[R], map.template extent<R>(), Kinds), ...);
    const std::size_t extents[] = {(part[source<K>].end - part[source<K>].begin)..., 0};
    const std::size_t strides[] = {map.stride(source<K>)..., 0};
    return ViewAccess::part_of<type>(whole,
                                     map.offset(static_cast<std::ptrdiff_t>(part[R].begin)...),
                                     MappingOf<type>(ExtentsOf<type>(extents), strides));
  }
};

}  // namespace detail

/// Each slice is an index, which drops its dimension, a half-open pair, or ALL. Outside kernels, a
/// slice that is out of range throws. The result shares the allocation only if `whole` is a View.
template <AnyStridedView Whole, class... Slices>
COHORT_FORCEINLINE auto subview(const Whole& whole, Slices... slices) {
  using Traits = typename Whole::traits;
  static_assert(sizeof...(Slices) == Traits::rank,
                "Give subview one index, pair or ALL for each dimension of the View.");
  if constexpr (detail::MdspanStyle<Traits>) {
    return detail::MdspanBridge<Traits>::cut(detail::as_view(whole), slices...);
  } else if constexpr (sizeof...(Slices) == Traits::rank) {
    using Slicer = detail::Slicer<Traits, detail::slice_kind<Slices>...>;
    return Slicer::cut(detail::as_view(whole), std::index_sequence_for<Slices...>{},
                       typename Slicer::Kept{}, slices...);
  }
}

/// The type that `subview` returns.
template <class Whole, class... Slices>
using Subview = decltype(cohort::subview(std::declval<Whole>(), std::declval<Slices>()...));

}  // namespace cohort
