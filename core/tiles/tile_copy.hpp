// A copy into a tile with its Views taken apart, as a backend gets it.
#pragma once

#include <cohort/core/view/view.hpp>

#include <cstddef>

namespace cohort::detail {

/// One dimension of such a copy. Index `i` of the tile is `corner + i` of the source.
struct TileDimension {
  int extent;
  std::ptrdiff_t corner;
  std::ptrdiff_t source_extent;
  std::ptrdiff_t to_stride;
  std::ptrdiff_t from_stride;

  COHORT_FORCEINLINE bool has(int i) const {
    return static_cast<std::size_t>(corner + i) < static_cast<std::size_t>(source_extent);
  }
  COHORT_FORCEINLINE bool is_whole() const {
    return corner >= 0 && corner + extent <= source_extent;
  }
};

/// The dimensions run from the slowest to the fastest. Elements that the source lacks become `T()`.
template <class T, int Rank>
struct TileCopy {
  T* to;
  const T* from;
  /// The offset from `from` of the tile's first element, which need not exist.
  std::ptrdiff_t origin;
  TileDimension dimensions[Rank];
};

}  // namespace cohort::detail
