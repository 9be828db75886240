// Extents and strides as run-time values, for code that serves every rank and layout at once.
#pragma once

#include <cohort/core/view/concepts.hpp>
#include <cohort/core/view/layout.hpp>

#include <cstddef>

namespace cohort::detail {

struct Shape {
  std::size_t rank = 0;
  std::size_t extent[max_rank] = {};
  std::size_t stride[max_rank] = {};
};

/// The strides stay 0 if `view` has none.
template <AnyView V>
Shape shape_of(const V& view) {
  Shape shape{V::traits::rank};
  for (std::size_t r = 0; r < shape.rank; ++r) {
    shape.extent[r] = view.extent(r);
    if constexpr (AnyStridedView<V>) shape.stride[r] = view.stride(r);
  }
  return shape;
}

}  // namespace cohort::detail
