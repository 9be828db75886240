// The solver of replay.cpp as a hand-written CUDA graph. Its sums are atomic, so they do not
// repeat.
#include "../../solver.hpp"

#include <stdexcept>

namespace bench {
namespace solver_graph_cases {

constexpr int block = 256;

enum class Stage { begin, multiply, advance, turn };

__device__ Real warp_sum(Real value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

/// `rr` and `pq` have a zeroed element for each step, and point at this step's.
template <Stage Which>
__global__ void stage(const Solver s, Real* rr, Real* pq) {
  const int i = blockIdx.x * block + threadIdx.x;
  if constexpr (Which == Stage::turn) {
    s.turn(i, rr[1] / rr[0]);
  } else {
    __shared__ Real of_warp[block / 32];
    Real sum = warp_sum(Which == Stage::begin      ? s.begin(i)
                        : Which == Stage::multiply ? s.multiply(i)
                                                   : s.advance(i, *rr / *pq));
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x >= 32) return;
    sum = warp_sum(threadIdx.x < block / 32 ? of_warp[threadIdx.x] : 0);
    Real* const total = Which == Stage::begin ? rr : Which == Stage::multiply ? pq : rr + 1;
    if (threadIdx.x == 0) atomicAdd(total, sum);
  }
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

Result by_hand(const Size& size) {
  const Solver s(size[0]);
  const Vector sums("sums", 2 * (Solver::steps + 1));
  Real* const rr = sums.data();
  Real* const pq = rr + Solver::steps + 1;
  const int blocks = s.n / block;
  const cudaStream_t stream = Space().cuda_stream();

  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  check(cudaMemsetAsync(sums.data(), 0, bytes_of(sums), stream));
  stage<Stage::begin><<<blocks, block, 0, stream>>>(s, rr, pq);
  for (int step = 0; step < Solver::steps; ++step) {
    stage<Stage::multiply><<<blocks, block, 0, stream>>>(s, rr + step, pq + step);
    stage<Stage::advance><<<blocks, block, 0, stream>>>(s, rr + step, pq + step);
    stage<Stage::turn><<<blocks, block, 0, stream>>>(s, rr + step, pq + step);
  }
  check(cudaStreamEndCapture(stream, &graph));
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiateWithFlags(&executable, graph, 0));

  const double seconds = time_calls([&] { check(cudaGraphLaunch(executable, stream)); });
  check(cudaGraphExecDestroy(executable));
  check(cudaGraphDestroy(graph));
  return {seconds, checksum(s.x)};
}

const Group cases("Replay", {{"solver.CUDA", by_hand, solver_inputs()}});

}  // namespace solver_graph_cases
}  // namespace bench
