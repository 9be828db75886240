// copy_async and wait_copies: a team fills its scratch while it goes on computing.
#pragma once

#include <cohort/core/team/team_handle.hpp>
#include <cohort/core/tiles/tile_copy.hpp>

#include <concepts>

namespace cohort {
namespace detail {

template <class To, class From, std::size_t Corners>
COHORT_FORCEINLINE constexpr bool require_tile_copy() {
  // Kokkos programs also lay Unmanaged Views of the usual memory space over their scratch.
  constexpr bool to_scratch =
      To::memory_space::kind == MemoryKind::scratch || To::memory_traits::is_unmanaged;
  constexpr bool same_elements =
      std::is_same_v<typename To::value_type, typename From::non_const_value_type>;
  constexpr bool ranks_agree =
      To::rank() > 0 && (Corners == 0 ? To::rank() == From::rank()
                                      : To::rank() <= From::rank() && Corners == From::rank());
  if constexpr (!to_scratch) {
    static_assert(to_scratch,
                  "cohort: copy_async(team, to, from) copies into a scratch View, or an "
                  "Unmanaged one. For another destination, use local_deep_copy");
  } else if constexpr (!same_elements) {
    static_assert(same_elements,
                  "cohort: copy_async needs Views of the same element type, and the first must not "
                  "be const");
  } else if constexpr (!ranks_agree) {
    static_assert(ranks_agree,
                  "cohort: copy_async needs two Views of the same rank, at least 1, or else one "
                  "index of the corner for each dimension of the source");
  } else if constexpr (Corners == 0 &&
                       !extents_can_agree(typename To::dimension{}, typename From::dimension{})) {
    static_assert(Corners != 0,
                  "cohort: copy_async needs Views of the same extents. To copy a part, give its "
                  "corner in the source: copy_async(team, to, from, row, column)");
  } else {
    return true;
  }
  return false;
}

/// A GPU tests each index that it copies, so those tests are of 32 bits. A wider corner becomes the
/// origin of the source's indices.
template <bool IsWide>
COHORT_FORCEINLINE TileDimension tile_dimension(int extent, std::ptrdiff_t corner,
                                                std::size_t source_extent, std::size_t to_stride,
                                                std::size_t from_stride) {
  // A tile is shorter than this, and any index that an int corner reaches is below 3 times it.
  constexpr std::ptrdiff_t far = 1 << 30;
  if constexpr (IsWide) {
    source_extent -= smaller(source_extent, larger(corner, 0));
    corner = larger(smaller(corner, 0), -far);
  }
  return {extent, static_cast<int>(corner), static_cast<unsigned>(smaller(source_extent, 3 * far)),
          static_cast<std::ptrdiff_t>(to_stride), static_cast<std::ptrdiff_t>(from_stride)};
}

/// Takes the dimensions in the source's order, so that neighbouring threads read neighbours.
template <bool IsWide, class To, class From, std::size_t... R, std::size_t... S>
COHORT_FORCEINLINE auto tile_copy(const To& to, const From& from, const std::ptrdiff_t* corner,
                                  std::index_sequence<R...> /*of_tile*/,
                                  std::index_sequence<S...> /*of_source*/) {
  constexpr std::size_t rank = sizeof...(R);
  constexpr std::size_t skipped = sizeof...(S) - rank;
  using Order = std::conditional_t<OneOf<typename From::array_layout, LayoutLeft, LayoutRight>,
                                   typename From::array_layout, typename To::array_layout>;
  constexpr bool left = std::is_same_v<Order, LayoutLeft>;
  const auto dimension = [&](std::size_t r) __attribute__((always_inline)) {
    return tile_dimension<IsWide>(to.extent_int(r), corner[skipped + r], from.extent(skipped + r),
                                  to.stride(r), from.stride(skipped + r));
  };
  return TileCopy<typename To::value_type, rank>{
      to.data(),
      from.data(),
      (... + (corner[S] * static_cast<std::ptrdiff_t>(from.stride(S)))),
      (... && (S >= skipped || to_size(corner[S]) < to_size(from.extent(S)))),
      (corner[skipped + (left ? 0 : rank - 1)] | ... |
       (S < skipped ? static_cast<std::ptrdiff_t>(from.stride(S)) : 0)),
      {dimension(left ? rank - 1 - R : R)...}};
}

COHORT_FORCEINLINE void require_same_extent(const char* call, int dimension, std::size_t to,
                                            std::size_t from) {
  if (to != from) [[unlikely]] {
    COHORT_STOP_KERNEL(
        "cohort: %s needs the same extents on both sides, but extent %d is %llu in the destination "
        "and %llu in the source. For a partial tile, pass the whole View and the tile's corner.\n",
        call, dimension, static_cast<unsigned long long>(to),
        static_cast<unsigned long long>(from));
  }
}

}  // namespace detail

/// Starts a copy into the scratch View `to`. The whole team must make the same call, once it is
/// done with what `to` held. Until wait_copies, `to` holds anything and `from` must not change.
///
/// Without a corner, the extents must be equal, or the kernel stops. A corner has an index for each
/// dimension of `from`, and may lie outside it: `to` gets the block that starts there and spans the
/// last dimensions, with zeros where `from` has no element.
template <TeamMember Team, AnyStridedView To, AnyStridedView From,
          std::convertible_to<std::ptrdiff_t>... Indices>
COHORT_FORCEINLINE void copy_async(const Team& team, const To& to, const From& from,
                                   Indices... corner) {
  if constexpr (detail::require_tile_copy<To, From, sizeof...(Indices)>()) {
    nesting_of(team).require_whole_team("copy_async");
    if constexpr (sizeof...(Indices) == 0) {
      COHORT_DEVICE_UNROLL(8)
      for (int r = 0; r < static_cast<int>(To::rank()); ++r) {
        detail::require_same_extent("copy_async", r, to.extent(r), from.extent(r));
      }
    }
    const std::ptrdiff_t indices[From::rank()] = {static_cast<std::ptrdiff_t>(corner)...};
    using Copies = typename detail::Backend<typename Team::execution_space>::Copies;
    constexpr bool is_fixed = To::rank_dynamic() == 0 && requires { typename Team::shape_type; };
    constexpr bool is_wide = (... || !std::is_same_v<Indices, int>);
    Copies::template start<is_fixed>(
        detail::group<detail::Level::all>(team),
        detail::tile_copy<is_wide>(to, from, indices, std::make_index_sequence<To::rank()>{},
                                   std::make_index_sequence<From::rank()>{}));
  }
}

/// Returns once all but the team's last `in_flight` calls of copy_async have arrived. It is also a
/// team barrier.
template <TeamMember Team>
COHORT_FORCEINLINE void wait_copies(const Team& team, int in_flight = 0) {
  nesting_of(team).require_whole_team("wait_copies");
  detail::Backend<typename Team::execution_space>::Copies::wait(in_flight);
  team.team_barrier();  // Each thread has waited only for its own part.
}

}  // namespace cohort
