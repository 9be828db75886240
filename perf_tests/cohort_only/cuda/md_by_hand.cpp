// The cases of md_layouts.cpp, as CUDA kernels that know where the elements lie.
#include "../../boxes.hpp"

namespace bench {
namespace md_by_hand_cases {

constexpr int side = 32, rows_together = 8, block = side * rows_together;

dim3 tiles_over(int rows, int columns, int tile_rows) {
  return {static_cast<unsigned>((columns + side - 1) / side) *
          ((rows + tile_rows - 1) / tile_rows)};
}

__global__ void star_kernel(const Real* u, Real* v, int rows, int columns) {
  const unsigned across = (columns + side - 1) / side;
  const int column = static_cast<int>(blockIdx.x % across * side + threadIdx.x);
  const int first = static_cast<int>(blockIdx.x / across * side + threadIdx.y * 4);
  for (int row = first; row < first + 4; ++row) {
    if (row < 1 || row >= rows - 1 || column < 1 || column >= columns - 1) continue;
    const std::ptrdiff_t at = std::ptrdiff_t{row} * columns + column;
    v[at] = u[at - columns] + u[at + columns] + u[at - 1] + u[at + 1] - 3 * u[at];
  }
}

template <Kokkos::Iterate Contiguous>
Result star(const Size& n) {
  const auto u = random_view<Vector>("u", n[0] * n[1]);
  const Vector v("v", u.size());
  const int columns = n[Contiguous == left ? 0 : 1], rows = n[Contiguous == left ? 1 : 0];
  const double seconds = time_calls([&] {
    star_kernel<<<tiles_over(rows, columns, side), dim3(side, rows_together)>>>(u.data(), v.data(),
                                                                                rows, columns);
  });
  return {seconds, checksum(v), bytes_of(u, v)};
}

/// `a` has `rows` of `columns`.
__global__ void transpose_kernel(const Real* a, Real* b, int rows, int columns) {
  __shared__ Real tile[side][side + 1];
  const unsigned across = (columns + side - 1) / side;
  const auto row = static_cast<int>(blockIdx.x / across * side);
  const auto column = static_cast<int>(blockIdx.x % across * side);
  const auto x = static_cast<int>(threadIdx.x);
  for (int k = 0; k < side; k += rows_together) {
    const int y = k + static_cast<int>(threadIdx.y);
    if (row + y < rows && column + x < columns) {
      tile[y][x] = a[std::ptrdiff_t{row + y} * columns + column + x];
    }
  }
  __syncthreads();
  for (int k = 0; k < side; k += rows_together) {
    const int y = k + static_cast<int>(threadIdx.y);
    if (column + y < columns && row + x < rows) {
      b[std::ptrdiff_t{column + y} * rows + row + x] = tile[x][y];
    }
  }
}

/// A rotation of three indices is a transpose too, of the first with the other two.
template <Kokkos::Iterate Contiguous>
Result transpose(const Size& n) {
  const int rest = n.size() == 2 ? n[1] : n[1] * n[2];
  const auto a = random_view<Vector>("a", n[0] * rest);
  const Vector b("b", a.size());
  const int rows = Contiguous == left ? n[0] : rest, columns = Contiguous == left ? rest : n[0];
  const double seconds = time_calls([&] {
    transpose_kernel<<<tiles_over(rows, columns, side), dim3(side, rows_together)>>>(
        a.data(), b.data(), rows, columns);
  });
  return {seconds, checksum(b), bytes_of(a, b)};
}

__global__ void dot_kernel(const Real* a, const Real* b, int count, double* total) {
  double sum = 0;
  for (unsigned i = blockIdx.x * block + threadIdx.x; i < static_cast<unsigned>(count);
       i += gridDim.x * block) {
    sum += a[i] * b[i];
  }
  for (int lanes = side / 2; lanes > 0; lanes /= 2) sum += __shfl_xor_sync(~0U, sum, lanes);
  if (threadIdx.x % side == 0) atomicAdd(total, sum);
}

Result dot(const Size& n) {
  const int count = n[0] * n[1] * n[2];
  const auto a = random_view<Vector>("a", count);
  const auto b = random_view<Vector>("b", count);
  const Kokkos::View<double> sum("sum");
  const int blocks = Space().concurrency() / block;
  double total = 0;
  const double seconds = time_calls([&] {
    cudaMemsetAsync(sum.data(), 0, sizeof total);
    dot_kernel<<<blocks, block>>>(a.data(), b.data(), count, sum.data());
    cudaMemcpy(&total, sum.data(), sizeof total, cudaMemcpyDeviceToHost);
  });
  return {seconds, total, bytes_of(a, b)};
}

__global__ void scale_kernel(const Real* a, Real* b, unsigned count) {
  for (unsigned i = blockIdx.x * 4 * block + threadIdx.x, k = 0; k < 4; ++k, i += block) {
    if (i < count) b[i] = 2 * a[i];
  }
}

Result scale(const Size& n) {
  const int count = n[0] * n[1] * n[2] * n[3];
  const auto a = random_view<Vector>("a", count);
  const Vector b("b", count);
  const double seconds = time_calls([&] {
    scale_kernel<<<(count + 4 * block - 1) / (4 * block), block>>>(a.data(), b.data(), count);
  });
  return {seconds, checksum(b), bytes_of(a, b)};
}

const Group cases("MD layouts", {{"left_star.CUDA", star<left>, planes},
                                 {"right_star.CUDA", star<right>, planes},
                                 {"tiled_star.CUDA", star<right>, planes},
                                 {"left_transpose.CUDA", transpose<left>, planes},
                                 {"right_transpose.CUDA", transpose<right>, planes},
                                 {"left_rotate.CUDA", transpose<left>, cubes},
                                 {"right_rotate.CUDA", transpose<right>, cubes},
                                 {"left_dot.CUDA", dot, cubes},
                                 {"right_dot.CUDA", dot, cubes},
                                 {"left_rank4.CUDA", scale, fields},
                                 {"right_rank4.CUDA", scale, fields}});

}  // namespace md_by_hand_cases
}  // namespace bench
