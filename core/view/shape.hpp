// Extents and strides as run-time values, for code that serves every rank and layout at once.
#pragma once

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/view/concepts.hpp>
#include <cohort/core/view/layout.hpp>

namespace cohort::detail {

struct Shape {
  std::size_t rank = 0;
  std::size_t extent[max_rank] = {};
  std::size_t stride[max_rank] = {};
};

/// Of a View or a mapping. The strides stay 0 if it has none.
template <class Array>
Shape shape_of(const Array& array) {
  Shape shape;
  if constexpr (requires { array.rank(); }) {
    shape.rank = array.rank();
  } else {
    shape.rank = Array::rank;
  }
  for (std::size_t r = 0; r < shape.rank; ++r) {
    shape.extent[r] = array.extent(r);
    if constexpr (HasStrides<Array>) shape.stride[r] = array.stride(r);
  }
  return shape;
}

/// `shape`, without the indices that `other` lacks.
inline Shape clipped(Shape shape, const Shape& other) {
  for (std::size_t r = 0; r < shape.rank; ++r) {
    shape.extent[r] = smaller(shape.extent[r], other.extent[r]);
  }
  return shape;
}

}  // namespace cohort::detail
