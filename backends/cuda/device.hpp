// CUDA's device primitives; backends/gpu/vendor/primitives.hpp says what each does.
#pragma once

#include <cohort/backends/cuda/half.hpp>
#include <cohort/backends/cuda/tile_instructions.hpp>
#include <cohort/backends/gpu/vendor/runtime.hpp>
#include <cohort/core/macros.hpp>

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace cohort::detail::vendor {

using LaneMask = std::uint32_t;
inline constexpr int widest_warp = 32;
inline constexpr std::size_t most_argument_bytes = CUDART_VERSION >= 12010 ? 32764 : 4096;
inline constexpr bool second_bound_counts_warps = false;

#if COHORT_DEVICE_PASS

COHORT_FORCEINLINE constexpr int warp_size() { return 32; }
COHORT_FORCEINLINE Dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
COHORT_FORCEINLINE unsigned block_index() { return blockIdx.x; }

COHORT_FORCEINLINE unsigned thread_slot() {
  unsigned multiprocessor = 0, warps = 0, warp = 0, lane = 0;
  asm("mov.u32 %0, %%smid; mov.u32 %1, %%nwarpid; mov.u32 %2, %%warpid; mov.u32 %3, %%laneid;"
      : "=r"(multiprocessor), "=r"(warps), "=r"(warp), "=r"(lane));
  return (multiprocessor * warps + warp) * 32 + lane;
}

COHORT_FORCEINLINE char* shared_memory() {
  extern __shared__ __align__(16) char cohort_shared_memory[];
  return cohort_shared_memory;
}

COHORT_FORCEINLINE void block_barrier(const char* /*purpose*/, int /*needed*/ = every_thread) {
  __syncthreads();
}

/// Not __syncthreads_or, whose instruction needs each warp's threads at one and the same call.
/// Lanes that meet at different calls all run the code of one, so every call must leave its answer
/// in the same place. ptxas sees to that for a count, but not for the predicate of barrier.red.or.
COHORT_FORCEINLINE bool block_any(bool vote, unsigned* /*spare*/) {
  unsigned count = vote ? 1 : 0;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; barrier.red.popc.u32 %0, 0, p; }"
               : "+r"(count)
               :
               : "memory");
  return count != 0;
}

COHORT_FORCEINLINE void lanes_barrier(LaneMask mask) { __syncwarp(mask); }
COHORT_FORCEINLINE bool warp_is_converged() { return __activemask() == ~LaneMask{0}; }

COHORT_FORCEINLINE std::uint32_t shuffle(LaneMask mask, std::uint32_t word, int lane) {
  return __shfl_sync(mask, word, lane);
}
COHORT_FORCEINLINE std::uint32_t shuffle_xor(LaneMask mask, std::uint32_t word, int bits) {
  return __shfl_xor_sync(mask, word, bits);
}
COHORT_FORCEINLINE std::uint32_t shuffle_up(LaneMask mask, std::uint32_t word, int distance) {
  return __shfl_up_sync(mask, word, distance);
}

COHORT_FORCEINLINE LaneMask ballot(LaneMask mask, bool vote) {
  return __ballot_sync(mask, vote ? 1 : 0);
}
COHORT_FORCEINLINE int lowest_lane(LaneMask mask) { return __ffs(static_cast<int>(mask)) - 1; }

COHORT_FORCEINLINE void wait_for_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  // Nothing forbids a compiler to move a read-only load above the wait, but it cannot move one
  // above a branch on the clock. unit_tests/codegen/early_start.cmake checks the machine code.
  if (clock64() < 0) __trap();
#endif
}

/// A fence and a plain atomic would also empty the multiprocessor's cache.
COHORT_FORCEINLINE void release_add(unsigned* count, unsigned term) {
  asm volatile("red.release.gpu.add.u32 [%0], %1;" ::"l"(count), "r"(term) : "memory");
}

/// ptxas would pool an atomicAdd over the warp, with a shuffle that waits for its answer at once.
COHORT_FORCEINLINE unsigned count_arrival(unsigned* count, unsigned last) {
  return atomicInc(count, last);
}

COHORT_FORCEINLINE void system_fence() { asm volatile("fence.acq_rel.sys;" ::: "memory"); }

COHORT_FORCEINLINE void end_loop([[maybe_unused]] std::uint64_t condition) {
#if CUDART_VERSION >= 12040
  cudaGraphSetConditional(condition, 0);
#endif
}

#endif

}  // namespace cohort::detail::vendor

#if COHORT_DEVICE_PASS
#include <cohort/backends/cuda/atomics.hpp>
#else
#include <cohort/backends/gpu/vendor/primitives.hpp>
#endif

#ifdef __NVCC__
// A bound of 0 leaves the choice to the compiler. Without __grid_constant__, a functor whose
// address is taken is copied to each thread's stack.
#define COHORT_GLOBAL(Bounds) __global__ void __launch_bounds__(Bounds::maxTperB, Bounds::minBperSM)
#define COHORT_ARGUMENT __grid_constant__
#else
#define COHORT_GLOBAL(Bounds) __global__ void
#define COHORT_ARGUMENT
#endif

#include <cohort/backends/gpu/vendor/hardware.hpp>
