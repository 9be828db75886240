// A copy into a tile with its Views taken apart, as a backend gets it.
#pragma once

#include <cohort/core/view/view.hpp>

#include <cstddef>

namespace cohort::detail {

/// One dimension of such a copy.
struct TileDimension {
  int extent;
  /// The source has index `i` of the tile if `corner + i` is from 0 to below `limit`.
  int corner;
  unsigned limit;
  std::ptrdiff_t to_stride;
  std::ptrdiff_t from_stride;

  COHORT_FORCEINLINE unsigned source_index(unsigned i) const {
    return static_cast<unsigned>(corner) + i;
  }
  COHORT_FORCEINLINE bool has(unsigned i) const { return source_index(i) < limit; }
};

/// The dimensions run from the slowest to the fastest.
template <class T, int Rank>
struct TileCopy {
  T* to;
  const T* from;
  /// The offset from `from` of the tile's first element, which need not exist.
  std::ptrdiff_t origin;
  /// Whether the corner is within the source's dimensions that the tile does not span.
  bool exists;
  /// The bitwise or of those dimensions' strides, and of the corner along the fastest.
  std::ptrdiff_t offset_bits;
  TileDimension dimensions[Rank];
};

/// What a tile holds where its source has no element: the zero bytes that hardware writes.
COHORT_ANY_CALLEE
template <class T>
COHORT_FORCEINLINE void set_to_zero(T& element) {
  if constexpr (std::is_trivially_copyable_v<T> && !std::is_arithmetic_v<T>) {
    __builtin_memset(static_cast<void*>(&element), 0, sizeof(T));
  } else {
    element = T();
  }
}

}  // namespace cohort::detail
