// A sum in a __global__ function of the program's own, with dynamic shared memory.
//
// Each block adds a share of the input in a tree, and writes one partial sum. A second launch of
// the same kernel adds those.
#include "../run_example.hpp"

#include <cstdint>
#include <iostream>

namespace {

using Value = std::int64_t;

/// Works with any block size, so that Cohort can choose one.
__global__ void add_up(cohort::NativeBlock block,
                       cohort::ScratchBuffer<Value, cohort::AtLevel0> own_sum,
                       cohort::View<const Value*> input, cohort::View<Value*> partial_sums) {
  Value sum = 0;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = block.league_rank() * blockDim.x + threadIdx.x; i < input.size();
       i += stride) {
    sum += input(i);
  }
  // The values of a per-thread buffer follow one another, so mine[n] is that of the nth next
  // thread.
  Value* const mine = own_sum(block).data();
  *mine = sum;

  for (unsigned count = blockDim.x; count > 1;) {
    const unsigned kept = (count + 1) / 2;
    __syncthreads();  // The first `count` sums are written.
    if (threadIdx.x + kept < count) *mine += mine[kept];
    count = kept;
  }
  if (threadIdx.x == 0) partial_sums(blockIdx.x) = *mine;
}

bool run() {
  constexpr Value count = 10'000'019;
  constexpr int blocks = 1024;
  const cohort::View<Value*> input("input", count);
  const cohort::View<Value*> partial_sums("partial sums", blocks);
  const cohort::View<Value*> total("total", 1);
  cohort::parallel_for("count up", count, COHORT_LAMBDA(Value i) { input(i) = i; });

  // One value for each thread, whatever AUTO becomes.
  cohort::ScratchLayout layout;
  const auto own_sum = layout.named("sums").per_thread<Value>(0);

  const cohort::NativePolicy policy(blocks, cohort::AUTO, layout);
  std::cout << cohort::plan(policy, add_up) << "\nThere is room for "
            << policy.shared_mem_max(add_up) << " more bytes of shared memory.\n";
  cohort::launch("partial sums", policy, add_up, own_sum, input, partial_sums);
  cohort::launch("total", cohort::NativePolicy(1, cohort::AUTO, layout), add_up, own_sum,
                 partial_sums, total);

  const Value sum = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, total)(0);
  std::cout << "The sum is " << sum << ".\n";
  return sum == count * (count - 1) / 2;
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, run); }
