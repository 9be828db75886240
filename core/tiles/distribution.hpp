// Which elements of a team's M x N matrix each of its threads holds. A thread holds every crossing
// of its `rows` rows and `columns` columns, so it can do a product as outer products in registers.
// Where the threads do not divide the matrix, some of those lie beyond it.
#pragma once

#include <cohort/core/base/arithmetic.hpp>

#include <cstddef>

namespace cohort::detail {

/// Of the ways to set `parts` in a grid over `height` x `width` blocks, the number of grid columns
/// that leaves each the fewest blocks, and then the fewest operands to load. A block is `tall`
/// times as high as it is wide.
constexpr int best_grid_columns(int parts, int height, int width, int tall) {
  int best = 1;
  long long least = -1;
  for (int across = 1; across <= parts; ++across) {
    if (parts % across != 0) continue;
    const long long rows = divide_up(height, parts / across);
    const long long columns = divide_up(width, across);
    const long long cost = (rows * columns << 24) + rows * tall + columns;
    if (least < 0 || cost < least) {
      least = cost;
      best = across;
    }
  }
  return best;
}

/// Threads in a grid, which take the rows and the columns in turn. A host's one thread has all.
template <int M, int N, int Threads, bool WholeRows>
struct GridDistribution {
  static constexpr bool has_fragments = false;
  static constexpr int across = WholeRows ? 1 : best_grid_columns(Threads, M, N, 1);
  static constexpr int down = Threads / across;
  static constexpr int rows = divide_up(M, down);
  static constexpr int columns = divide_up(N, across);
  static constexpr bool rows_fit = rows * down == M;
  static constexpr bool columns_fit = columns * across == N;

  COHORT_FORCEINLINE static int row(unsigned thread, int i) {
    return static_cast<int>(thread / across) + i * down;
  }
  COHORT_FORCEINLINE static int column(unsigned thread, int j) {
    return static_cast<int>(thread % across) + j * across;
  }
};

/// Groups of 32 threads in a grid. Each has a block of 16 x 8 fragments, which its lanes hold as a
/// matrix unit does (see backends/gpu/vendor/tile_instructions.hpp).
template <int M, int N, int Threads, bool WholeRows>
struct FragmentDistribution {
  static constexpr bool has_fragments = true;
  static constexpr int across =
      WholeRows ? 1 : best_grid_columns(Threads / 32, divide_up(M, 16), divide_up(N, 8), 2);
  static constexpr int down = Threads / 32 / across;
  static constexpr int rows = 2 * divide_up(M, 16 * down);
  static constexpr int columns = 2 * divide_up(N, 8 * across);
  static constexpr bool rows_fit = rows * 8 * down == M;
  static constexpr bool columns_fit = columns * 4 * across == N;

  // The corner of the group's block.
  COHORT_FORCEINLINE static int first_row(unsigned thread) {
    return static_cast<int>(thread / 32 / across) * rows * 8;
  }
  COHORT_FORCEINLINE static int first_column(unsigned thread) {
    return static_cast<int>(thread / 32 % across) * columns * 4;
  }

  COHORT_FORCEINLINE static int row(unsigned thread, int i) {
    return first_row(thread) + static_cast<int>(thread % 32 / 4) + 8 * i;
  }
  COHORT_FORCEINLINE static int column(unsigned thread, int j) {
    return first_column(thread) + static_cast<int>(thread % 4 * 2) + (j / 2 * 8 + j % 2);
  }
};

template <int M, int N, int Threads, bool WholeRows>
using Distribution =
    std::conditional_t<Threads % 32 == 0, FragmentDistribution<M, N, Threads, WholeRows>,
                       GridDistribution<M, N, Threads, WholeRows>>;

}  // namespace cohort::detail
