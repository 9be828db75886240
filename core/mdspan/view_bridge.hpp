// Joins View to the mdspan family: conversions of mappings, and Views with mdspan's arguments.
#pragma once

#include <cohort/core/mdspan/mdspan_style.hpp>
#include <cohort/core/mdspan/sharing_pointer.hpp>
#include <cohort/core/mdspan/submdspan.hpp>
#include <cohort/core/view/subview.hpp>

namespace cohort::detail {

/// For a View with a data type such as `double*[3]`.
template <class Traits>
struct MdspanBridge {
  using Map = MappingOf<Traits>;
  using Mapping = typename Traits::layout_type::template mapping<typename Traits::extents_type>;
  using All = std::make_index_sequence<Traits::rank>;

  COHORT_FORCEINLINE static constexpr Mapping to_mdspan(const Map& map) {
    static_assert(HasStrides<Map>, "Only a View whose layout has strides has an mdspan.");
    return to_mdspan_mapping<Mapping>(map, All{});
  }

  /// From extents or a mapping. Stops if the View's type cannot hold them.
  template <class Shape>
  COHORT_FORCEINLINE static constexpr Map to_view(const Shape& shape) {
    static_assert(
        BuiltInLayout<typename Traits::array_layout>,
        "Give a View in a layout of your own its extents one by one, or a layout object.");
    return Map(to_view_mapping<typename Traits::array_layout>(Mapping(shape), All{}));
  }
};

/// For a View with mdspan's arguments, which holds an mdspan's mapping already.
template <MdspanStyle Traits>
struct MdspanBridge<Traits> {
  using Map = MappingOf<Traits>;
  using Mapping = typename Map::Mapping;

  COHORT_FORCEINLINE static constexpr Mapping to_mdspan(const Map& map) { return map.wrapped(); }

  template <class Shape>
  COHORT_FORCEINLINE static constexpr Map to_view(const Shape& shape) {
    return Map::checked(shape);
  }

  template <class Whole, class... Slices>
  COHORT_FORCEINLINE static auto cut(const Whole& whole, const Slices&... slices) {
    const auto& state = ViewAccess::state(whole);
    if (slices_are_checked()) check(state, std::index_sequence_for<Slices...>{}, slices...);
    const auto part = submdspan_mapping(state.wrapped(), slices...);
    using Part = std::remove_const_t<decltype(part.mapping)>;
    using Result = View<typename Traits::value_type, typename Part::extents_type,
                        typename Part::layout_type, typename Traits::accessor_type::offset_policy>;
    return ViewAccess::part_of<Result>(whole, static_cast<std::ptrdiff_t>(part.offset),
                                       MappingOf<Result>(part.mapping));
  }

 private:
  template <class Slice>
  COHORT_FORCEINLINE static Interval bounds(const Slice& slice, std::size_t extent) {
    const Progression<std::size_t> part = to_progression(slice, extent);
    return {part.first, part.first + (part.count == 0 ? 0 : (part.count - 1) * part.step + 1)};
  }

  template <class State, std::size_t... R, class... Slices>
  COHORT_FORCEINLINE static void check([[maybe_unused]] const State& whole,
                                       std::index_sequence<R...> /*all*/, const Slices&... slices) {
    (check_slice(whole, R, bounds(slices, whole.extent(R)), whole.extent(R), slice_kind<Slices>),
     ...);
  }
};

}  // namespace cohort::detail
