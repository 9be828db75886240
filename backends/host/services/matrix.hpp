// A team's matrix product on a host: blocks of the sum stay in vector registers along the depth.
#pragma once

#include <cohort/core/simd/abi.hpp>
#include <cohort/core/tiles/operands.hpp>

namespace cohort::detail {

/// backends/services/matrix.hpp says what each member does.
struct HostMatrices {
  COHORT_ANY_CALLEE
  template <class Team, class Matrix, class Left, class Right>
  COHORT_FORCEINLINE static void multiply_add(const Team& /*team*/, Matrix& sum, const Left& a,
                                              const Right& b) {
    using T = typename Matrix::value_type;
    constexpr int depth = Left::depth;
    constexpr int step = smaller(depth, most_depth);
    for (int k = 0; k + step <= depth; k += step) add_slice<step, T>(sum.slots[0], a, b, k);
    if constexpr (depth % step != 0) {
      add_slice<depth % step, T>(sum.slots[0], a, b, depth - depth % step);
    }
  }

  template <class Distribution, class Team, class T, class Op>
  COHORT_FORCEINLINE static T join_row(const Team& /*team*/, const T& own, const Op& /*op*/,
                                       int /*columns*/) {
    return own;
  }

 private:
  /// Every x86-64 processor has vectors of 16 bytes.
  static constexpr int vector_bytes = larger(simd_register_bytes, 16);
  /// Six rows of this many vectors leave registers for one row of the right side and a broadcast:
  /// there are 16 registers on x86 without AVX-512, and otherwise 32.
  static constexpr int block_rows = 6;
  static constexpr int block_vectors =
      simd_register_bytes == 0 || simd_register_bytes == 32 ? 2 : 4;
  /// Keeps a panel of the right side in the L1 cache.
  static constexpr int most_depth = 64;

  COHORT_ANY_CALLEE
  template <int Depth, class T, class Left, class Right>
  COHORT_FORCEINLINE static void add_slice(T* sum, const Left& a, const Right& b, int first) {
    constexpr int lanes = fits_a_lane<T> && lanes_are_vector<2> ? vector_bytes / sizeof(T) : 1;
    using Slice = StridedOperand<T, Left::count, Depth>;
    if constexpr (!Left::in_registers && std::is_same_v<typename Left::Element, T>) {
      add_panels<0, lanes>(sum, Slice{a.address(0, first), a.stride, a.depth_stride}, b, first);
    } else {
      // Each element is used once for each panel, so it is converted once before.
      T converted[Left::count][Depth];
      for (int i = 0; i < Left::count; ++i) {
        for (int k = 0; k < Depth; ++k) {
          if constexpr (Left::in_registers) {
            converted[i][k] =
                static_cast<T>(static_cast<typename Left::Element>(a.matrix.slots[i][first + k]));
          } else {
            converted[i][k] = static_cast<T>(*a.address(i, first + k));
          }
        }
      }
      add_panels<0, lanes>(sum, Slice{converted[0], Depth, 1}, b, first);
    }
  }

  /// The columns from `Column`: in the widest panels that fit, and then in narrower vectors.
  template <int Column, int Width, class T, class Left, class Right>
  COHORT_FORCEINLINE static void add_panels(T* sum, const Left& a, const Right& b, int first) {
    constexpr int vectors = smaller((Right::count - Column) / Width, block_vectors);
    if constexpr (vectors > 0) {
      constexpr int end = Right::count - (Right::count - Column) % (vectors * Width);
      for (int j = Column; j < end; j += vectors * Width) {
        add_panel<vectors, Width>(sum, a, b, first, j);
      }
      add_panels<end, Width>(sum, a, b, first);
    } else if constexpr (Column < Right::count) {
      add_panels<Column, Width / 2>(sum, a, b, first);
    }
  }

  COHORT_ANY_CALLEE
  template <int Vectors, int Width, class T, class Left, class Right>
  COHORT_FUNCTION static void add_panel(T* sum, const Left a, const Right b, int first,
                                        int column) {
    // The copy is contiguous, aligned and of the sum's type, and every block of rows reads it.
    alignas(vector_bytes) alignas(T) T panel[Left::depth][Vectors * Width];
    for (int k = 0; k < Left::depth; ++k) {
      const auto* const row = b.address(column, first + k);
      if (b.stride == 1) {
        for (int j = 0; j < Vectors * Width; ++j) panel[k][j] = static_cast<T>(row[j]);
      } else {
        for (int j = 0; j < Vectors * Width; ++j) panel[k][j] = static_cast<T>(row[j * b.stride]);
      }
    }
    constexpr int rest = Left::count % block_rows;
    for (int i = 0; i < Left::count - rest; i += block_rows) {
      add_block<block_rows, Vectors, Width, Right::count>(sum + column, a, panel[0], i);
    }
    if constexpr (rest > 0) {
      add_block<rest, Vectors, Width, Right::count>(sum + column, a, panel[0], Left::count - rest);
    }
  }

  template <int Width, class T>
  COHORT_FORCEINLINE static auto load(const T* from) {
    if constexpr (Width == 1) {
      return *from;
    } else {
      const Lanes<T, Width> lanes =
          *reinterpret_cast<const typename LanesOf<T, Width>::Unaligned*>(from);
      return lanes;
    }
  }

  template <int Width, class T, class Vector>
  COHORT_FORCEINLINE static void put(T* to, const Vector& lanes) {
    if constexpr (Width == 1) {
      *to = lanes;
    } else {
      *reinterpret_cast<typename LanesOf<T, Width>::Unaligned*>(to) = lanes;
    }
  }

  template <int Rows, int Vectors, int Width, int Pitch, class T, class Left>
  COHORT_FORCEINLINE static void add_block(T* sum, const Left& a, const T* panel, int row) {
    add_vectors<Vectors, Width, Pitch>(sum + row * Pitch, a, panel, row,
                                       std::make_integer_sequence<int, Rows * Vectors>{});
  }

  /// Folds, since nvcc passes no request to unroll on to its host compiler.
  COHORT_ANY_CALLEE
  template <int Vectors, int Width, int Pitch, class T, class Left, int... V>
  COHORT_FORCEINLINE static void add_vectors(T* sum, const Left& a, const T* panel, int row,
                                             std::integer_sequence<int, V...> /*vectors*/) {
    decltype(load<Width>(sum)) block[] = {
        load<Width>(sum + V / Vectors * Pitch + V % Vectors * Width)...};
    COHORT_HOST_UNROLL(1)
    for (int k = 0; k < Left::depth; ++k, panel += Vectors * Width) {
      ((block[V] += *a.address(row + V / Vectors, k) * load<Width>(panel + V % Vectors * Width)),
       ...);
    }
    (put<Width>(sum + V / Vectors * Pitch + V % Vectors * Width, block[V]), ...);
  }
};

}  // namespace cohort::detail
