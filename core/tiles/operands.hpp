// The two sides of a team's matrix product, as a backend gets them.
#pragma once

#include <cohort/core/base/arithmetic.hpp>

#include <cstddef>

namespace cohort::detail {

/// `Count` rows of the left side, or columns of the right, in memory. Each is `Depth` long.
template <class T, int Count, int Depth>
struct StridedOperand {
  using Element = T;
  static constexpr bool in_registers = false;
  static constexpr int count = Count;
  static constexpr int depth = Depth;

  const T* data;
  std::ptrdiff_t stride;
  std::ptrdiff_t depth_stride;

  COHORT_FORCEINLINE const T* address(int line, int k) const {
    return data + line * stride + k * depth_stride;
  }

  /// Unless the threads' lines `Fit`, they may ask for one beyond the last, and drop what it gives.
  template <bool Fit>
  COHORT_FORCEINLINE const T& at(int line, int k) const {
    return *address(Fit ? line : smaller(line, Count - 1), k);
  }
};

/// A left side that is an accumulator with whole rows. Its elements are first rounded to `T`.
template <class T, class Matrix>
struct RegisterOperand {
  using Element = T;
  static constexpr bool in_registers = true;
  static constexpr int count = Matrix::extent(0);
  static constexpr int depth = Matrix::extent(1);

  const Matrix& matrix;
};

}  // namespace cohort::detail
