// The kernels of shaped_teams.cpp, written by hand in CUDA; and cuSPARSE's tridiagonal solver.
#include <cuda_bf16.h>
#include <cusparse.h>

#include <bit>
#include <cstring>

#include "../../batched.hpp"

namespace bench::batched::twins {

constexpr unsigned whole_warp = ~0U;

template <int N>
struct Derivative {
  double d[N][N];
};

template <int N>
__global__ void __launch_bounds__(N* N, 16 / ((N * N + 31) / 32))
    laplacian(const double* __restrict__ u, const double* __restrict__ metric,
              double* __restrict__ w, const double* __restrict__ matrix,
              const __grid_constant__ Derivative<N> constant) {
  constexpr int plane = N * N, points = N * plane;
  __shared__ __align__(16) double s[N][N][N], flux[2][2][N][N], d[N][N + 1];
  const unsigned i = threadIdx.x, j = threadIdx.y, t = j * N + i;
  const std::size_t first = std::size_t{blockIdx.x} * points;
  double column[N], sums[N] = {}, along_i[N], along_j[N];
  d[j][i] = matrix[t];
#pragma unroll
  for (int k = 0; k < N; ++k) s[k][j][i] = column[k] = u[first + k * plane + t];
  __syncthreads();
#pragma unroll
  for (int m = 0; m < N; ++m) along_i[m] = d[i][m], along_j[m] = d[j][m];
#pragma unroll
  for (int k = 0; k < N; ++k) {
    double g[6], x = 0, y = 0, z = 0;
#pragma unroll
    for (int c = 0; c < 6; ++c) g[c] = metric[6 * first + c * points + k * plane + t];
#pragma unroll
    for (int m = 0; m < N; ++m) {
      x += along_i[m] * s[k][j][m];
      y += along_j[m] * s[k][m][i];
      z += constant.d[k][m] * column[m];
    }
    flux[k % 2][0][j][i] = g[0] * x + g[1] * y + g[2] * z;
    flux[k % 2][1][j][i] = g[1] * x + g[3] * y + g[4] * z;
    const double along_column = g[2] * x + g[4] * y + g[5] * z;
#pragma unroll
    for (int m = 0; m < N; ++m) sums[m] += constant.d[k][m] * along_column;
    __syncthreads();
#pragma unroll
    for (int m = 0; m < N; ++m) {
      sums[k] += d[m][i] * flux[k % 2][0][j][m];
      sums[k] += d[m][j] * flux[k % 2][1][m][i];
    }
  }
#pragma unroll
  for (int k = 0; k < N; ++k) w[first + k * plane + t] = sums[k];
}

template <int N>
struct Laplacian {
  static Result run(int count) {
    const Elements<N> in(count);
    Derivative<N> constant;
    std::memcpy(constant.d, in.d, sizeof in.d);
    const Array<double*> matrix("d", N * N);
    Kokkos::deep_copy(matrix, Kokkos::View<double*, Kokkos::HostSpace>(constant.d[0], N * N));
    const cudaStream_t stream = Space().cuda_stream();
    return in.time([&] {
      laplacian<N><<<count, dim3(N, N), 0, stream>>>(in.u.data(), in.metric.data(), in.w.data(),
                                                     matrix.data(), constant);
    });
  }
};

/// `parts` has room for a value from each warp.
template <int Threads, class Op>
__device__ float block_reduce(float value, float* parts, Op op) {
#pragma unroll
  for (int d = 16; d > 0; d /= 2) value = op(value, __shfl_xor_sync(whole_warp, value, d));
  if constexpr (Threads > 32) {
    if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = value;
    __syncthreads();
    value = parts[0];
#pragma unroll
    for (int warp = 1; warp < Threads / 32; ++warp) value = op(value, parts[warp]);
  }
  return value;
}

/// A thread takes 16 elements. Rows of one warp go four to a block.
template <int Threads, int RowsPerBlock>
__global__ void __launch_bounds__(Threads* RowsPerBlock)
    softmax_rows(const uint4* __restrict__ x, uint4* __restrict__ y) {
  __shared__ __align__(16) float parts[2][32];
  const std::size_t first =
      (std::size_t{blockIdx.x} * RowsPerBlock + threadIdx.y) * 2 * Threads + threadIdx.x;
  uint4 packs[2] = {x[first], x[first + Threads]};
  auto* const pairs = reinterpret_cast<__nv_bfloat162*>(packs);
  float2 values[8];
  float top = -INFINITY, sum = 0;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    values[i] = __bfloat1622float2(pairs[i]);
    top = fmaxf(top, fmaxf(values[i].x, values[i].y));
  }
  top = block_reduce<Threads>(top, parts[0], [](float a, float b) { return fmaxf(a, b); });
#pragma unroll
  for (float2& value : values) {
    value = {__expf(value.x - top), __expf(value.y - top)};
    sum += value.x + value.y;
  }
  sum = block_reduce<Threads>(sum, parts[1], [](float a, float b) { return a + b; });
  const float scale = __fdividef(1, sum);
#pragma unroll
  for (int i = 0; i < 8; ++i)
    pairs[i] = __floats2bfloat162_rn(values[i].x * scale, values[i].y * scale);
  y[first] = packs[0];
  y[first + Threads] = packs[1];
}

template <int N>
struct Softmax {
  static Result run(int count) {
    constexpr int threads = N / 16, rows = threads == 32 ? 4 : 1;
    const Rows<N> in(count);
    const cudaStream_t stream = Space().cuda_stream();
    return in.time([&] {
      softmax_rows<threads, rows><<<count / rows, dim3(threads, rows), 0, stream>>>(
          reinterpret_cast<const uint4*>(in.x.data()), reinterpret_cast<uint4*>(in.y.data()));
    });
  }
};

/// A system takes `Width` lanes, of which those past N repeat the last row and never pivot.
template <int N, int Width>
__global__ void __launch_bounds__(128)
    solve_lu(const double* __restrict__ systems, double* __restrict__ x) {
  const unsigned lane = threadIdx.x % Width;
  const std::size_t system = (blockIdx.x * 128 + threadIdx.x) / Width;
  double a[N + 1], inverse = 0;
  int step = lane < N ? N : N + 1, pivots[N];
#pragma unroll
  for (int j = 0; j <= N; ++j) a[j] = systems[(system * (N + 1) + j) * N + min(lane, N - 1)];
#pragma unroll
  for (int k = 0; k < N; ++k) {
    const double size = step == N ? fabs(a[k]) : -1;
    double top = size;
#pragma unroll
    for (int d = 1; d < Width; d *= 2) {
      const double other = __shfl_xor_sync(whole_warp, top, d);
      top = other > top ? other : top;
    }
    const unsigned votes = __ballot_sync(whole_warp, size == top) >> (threadIdx.x % 32 - lane);
    const int pivot = pivots[k] = __ffs(static_cast<int>(votes)) - 1;
    const double scale = 1 / __shfl_sync(whole_warp, a[k], pivot, Width);
    if (static_cast<int>(lane) == pivot) step = k, inverse = scale;
    const double factor = step == N ? a[k] * scale : 0;
#pragma unroll
    for (int j = k + 1; j <= N; ++j) a[j] -= factor * __shfl_sync(whole_warp, a[j], pivot, Width);
  }
#pragma unroll
  for (int k = N - 1; k > 0; --k) {
    const double known = __shfl_sync(whole_warp, a[N] * inverse, pivots[k], Width);
    if (step < k) a[N] -= a[k] * known;
  }
  if (lane < N) x[system * N + step] = a[N] * inverse;
}

template <int N>
struct Lu {
  static Result run(int count) {
    constexpr int width = std::bit_ceil<unsigned>(N);
    const Systems<N> in(count);
    const cudaStream_t stream = Space().cuda_stream();
    return in.time([&] {
      solve_lu<N, width><<<count / (128 / width), 128, 0, stream>>>(in.a.data(), in.x.data());
    });
  }
};

template <int N>
struct Tridiagonal {
  static Result run(int count) {
    const auto check = [](cusparseStatus_t status) {
      if (status != CUSPARSE_STATUS_SUCCESS)
        throw std::runtime_error(cusparseGetErrorString(status));
    };
    const Tridiagonals<N> in(count);
    cusparseHandle_t handle = nullptr;
    const auto call = [&](auto function, auto last) {
      check(function(handle, N, in.lower.data(), in.diagonal.data(), in.upper.data(), in.x.data(),
                     count, N, last));
    };
    check(cusparseCreate(&handle));
    check(cusparseSetStream(handle, Space().cuda_stream()));
    std::size_t bytes = 0;
    call(cusparseDgtsv2StridedBatch_bufferSizeExt, &bytes);
    const Array<char*> buffer("buffer", bytes + 1);
    const Result result = in.time([&] { call(cusparseDgtsv2StridedBatch, buffer.data()); });
    check(cusparseDestroy(handle));
    return result;
  }
};

const Group cases("Batched team kernels",
                  {element_case<Laplacian>(".CUDA"), softmax_case<Softmax>(".CUDA"),
                   lu_case<Lu>(".CUDA"), tridiagonal_case<Tridiagonal>(".cuSPARSE")});

}  // namespace bench::batched::twins
