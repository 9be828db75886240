// cuBLAS's matrix product, and the wide stencil in hand-written CUDA.
#include "../../tiles.hpp"

#include <cublas_v2.h>
#include <cuda_pipeline_primitives.h>

#include <memory>

namespace bench::tiles::twins {

void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

Result product(const Size& size) {
  const Product in(size);
  cublasHandle_t handle = nullptr;
  require(cublasCreate(&handle));
  const std::unique_ptr<cublasContext, decltype(&cublasDestroy)> owner(handle, cublasDestroy);
  require(cublasSetStream(handle, Space().cuda_stream()));
  const double one = 1, zero = 0;
  // To cuBLAS each matrix is its transpose, so the two change places.
  return in.time([&] {
    require(cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, in.n, in.m, in.k, &one, in.b.data(), in.n,
                        in.a.data(), in.k, &zero, in.c.data(), in.n));
  });
}

constexpr int radius = Cube::radius, depth = 64, stages = 8;
struct alignas(16) Four {
  float at[4];
};
using Plane = Four[16 + 2 * radius][18];

/// A ring of planes runs from the middle one to three beyond the last that the queue holds.
__global__ void __launch_bounds__(256, 3)
    march(const Four* __restrict__ in, Four* __restrict__ out, int row, int plane) {
  extern __shared__ Four storage[];
  auto* const ring = reinterpret_cast<Plane*>(storage);
  const int x = static_cast<int>(threadIdx.x) + 1, y = static_cast<int>(threadIdx.y) + radius;
  const int at =
      static_cast<int>((radius + blockIdx.z * depth) * plane + (blockIdx.y * 16 + y) * row +
                       BorderedCube::margin / 4 + blockIdx.x * 16 + threadIdx.x);
  const auto fetch = [&](int z) {
    const auto copy = [&](int dy, int dx) {
      __pipeline_memcpy_async(&ring[z % stages][y + dy][x + dx],
                              in + at + z * plane + dy * row + dx, sizeof(Four));
    };
    if (z < depth + radius) copy(0, 0);
    if (z < depth && y < 3 * radius) copy(y < 2 * radius ? -radius : 16 - radius, 0);
    if (z < depth && x < 3) copy(0, x == 1 ? -1 : 15);
    __pipeline_commit();
  };
#pragma unroll
  for (int z = 0; z < stages - 1; ++z) fetch(z);
  Four queue[9];
  for (int r = 1; r < 5; ++r) queue[r] = in[at + (r - 5) * plane];
  __pipeline_wait_prior(3);
  for (int r = 5; r < 9; ++r) queue[r] = ring[r - 5][y][x];
#pragma unroll stages
  for (int z = 0; z < depth; ++z) {
    __pipeline_wait_prior(2);
    __syncthreads();  // The middle plane's halo is whole, and the plane before it is free.
    fetch(z + stages - 1);
    for (int r = 0; r < 8; ++r) queue[r] = queue[r + 1];
    queue[8] = ring[(z + radius) % stages][y][x];
    const Plane& middle = ring[z % stages];
    const Four line[] = {middle[y][x - 1], queue[4], middle[y][x + 1]};
    Four sum;
    for (int v = 0; v < 4; ++v) sum.at[v] = Cube::weight(0) * queue[4].at[v];
#pragma unroll
    for (int r = 1; r <= radius; ++r) {
      const Four up = middle[y - r][x], down = middle[y + r][x];
      for (int v = 0; v < 4; ++v) {
        sum.at[v] +=
            Cube::weight(r) *
            (up.at[v] + down.at[v] + queue[4 - r].at[v] + queue[4 + r].at[v] +
             line[(4 + v - r) / 4].at[(4 + v - r) % 4] + line[(4 + v + r) / 4].at[(v + r) % 4]);
      }
    }
    out[at + z * plane] = sum;
  }
}

Result laplacian(const Size& size) {
  const BorderedCube cube(size);
  const int n = cube.n, row = cube.wide_in.extent_int(2) / 4, bytes = stages * sizeof(Plane);
  if (cudaFuncSetAttribute(march, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes) !=
      cudaSuccess) {
    throw std::runtime_error("the GPU has too little shared memory");
  }
  return cube.time([&] {
    march<<<dim3(n / 64, n / 16, n / depth), dim3(16, 16), bytes, Space().cuda_stream()>>>(
        reinterpret_cast<const Four*>(cube.wide_in.data()),
        reinterpret_cast<Four*>(cube.wide_out.data()), row, row * (n + 2 * radius));
  });
}

const Group cases("Tiled team kernels",
                  {product_case(".cuBLAS", product), stencil_case(".CUDA", laplacian)});

}  // namespace bench::tiles::twins
