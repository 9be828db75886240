// What gives CUDA and HIP native kernels, and the handle with which those reach a ScratchLayout.
#pragma once

#include <cohort/backends/gpu/runtime/native_kernel.hpp>
#include <cohort/core/native/native.hpp>

#include COHORT_VENDOR_DEVICE_HEADER

#include <cstddef>

namespace cohort {

/// As much of a team handle as a ScratchBuffer and a ScratchPhase need. Only for device code.
class NativeBlock {
 public:
  using scratch_memory_space = ScratchMemorySpace<DefaultExecutionSpace>;

  /// The thread's place in its block, with x running fastest.
  COHORT_FORCEINLINE int team_rank() const {
    COHORT_IF_ON_DEVICE(
        (return static_cast<int>((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x +
                                 threadIdx.x);))
    COHORT_IF_ON_HOST((detail::vendor::not_on_the_host();))
  }

  COHORT_FORCEINLINE int team_size() const {
    COHORT_IF_ON_DEVICE((return static_cast<int>(blockDim.x * blockDim.y * blockDim.z);))
    COHORT_IF_ON_HOST((detail::vendor::not_on_the_host();))
  }

  /// The block's place in the grid, with x running fastest.
  COHORT_FORCEINLINE std::size_t league_rank() const {
    COHORT_IF_ON_DEVICE(
        (return (std::size_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;))
    COHORT_IF_ON_HOST((detail::vendor::not_on_the_host();))
  }

  COHORT_FORCEINLINE void team_barrier() const { detail::vendor::block_barrier("team_barrier"); }

  COHORT_FORCEINLINE friend detail::TeamMemory memory_of(const NativeBlock& block) {
    const detail::BlockScratch& scratch = block.scratch_;
    char* const level0 = detail::vendor::shared_memory();
    char* const level1 = scratch.level1 == nullptr
                             ? level0 + scratch.level1_distance
                             : scratch.level1 + block.league_rank() * scratch.level1_distance;
    return {{{level0}, {level1}}, &scratch.table};
  }

 private:
  /// The launch writes a BlockScratch in this parameter's place.
  NativeBlock() = default;
  detail::BlockScratch scratch_;
};

static_assert(sizeof(NativeBlock) == sizeof(detail::BlockScratch));

}  // namespace cohort
