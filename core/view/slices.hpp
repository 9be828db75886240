// The kinds of slice that subview and submdspan take.
#pragma once

#include <cohort/core/view/extents.hpp>

#include <cstdint>

namespace cohort {

struct ALL_t {
  COHORT_FORCEINLINE constexpr ALL_t operator()() const { return {}; }
  COHORT_FORCEINLINE constexpr bool operator==(const ALL_t& /*other*/) const { return true; }
};

/// Keeps the whole of a dimension. `ALL()` means the same.
inline constexpr ALL_t ALL{};

namespace detail {

enum class SliceKind : std::uint8_t { index, range, all, strided };

template <class Slice>
inline constexpr SliceKind slice_kind = std::is_same_v<Slice, ALL_t> ? SliceKind::all
                                        : Extent<Slice>              ? SliceKind::index
                                                                     : SliceKind::range;

}  // namespace detail
}  // namespace cohort
