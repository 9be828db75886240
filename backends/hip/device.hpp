// AMD's device primitives; backends/gpu/vendor/primitives.hpp says what each does.
#pragma once

#ifdef __HIP_PLATFORM_NVIDIA__
// There HIP's device code is CUDA's.
#include <cohort/backends/cuda/device.hpp>
#else

#include <cohort/backends/gpu/vendor/runtime.hpp>
#include <cohort/backends/hip/half.hpp>
#include <cohort/core/macros.hpp>

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdint>

namespace cohort::detail::vendor {

// The lanes of a wavefront run in step, so no primitive needs its mask.
using LaneMask = std::uint64_t;
inline constexpr int widest_warp = 64;
inline constexpr std::size_t most_argument_bytes = 4096;
inline constexpr bool second_bound_counts_warps = true;

#if COHORT_DEVICE_PASS

// The compilers of older ROCm releases lack the builtin, and those of newer ones the macro.
#if __has_builtin(__builtin_amdgcn_wavefrontsize)
COHORT_FORCEINLINE int warp_size() { return static_cast<int>(__builtin_amdgcn_wavefrontsize()); }
#else
COHORT_FORCEINLINE int warp_size() { return __AMDGCN_WAVEFRONT_SIZE; }
#endif

COHORT_FORCEINLINE Dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
COHORT_FORCEINLINE unsigned block_index() { return blockIdx.x; }

COHORT_FORCEINLINE unsigned thread_slot() {
  return ((blockIdx.x * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x +
         threadIdx.x;
}

COHORT_FORCEINLINE char* shared_memory() {
  extern __shared__ __attribute__((aligned(16))) char cohort_shared_memory[];
  return cohort_shared_memory;
}

COHORT_FORCEINLINE void block_barrier(const char* /*purpose*/, int /*needed*/ = every_thread) {
  __syncthreads();
}

/// Not __syncthreads_or, which would give the kernel static shared memory.
COHORT_FORCEINLINE bool block_any(bool vote, unsigned* spare) {
  *spare = 0;
  __syncthreads();  // No vote is overwritten.
  if (vote) *spare = 1;
  __syncthreads();
  return *spare != 0;
}

COHORT_FORCEINLINE void lanes_barrier(LaneMask /*mask*/) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

COHORT_FORCEINLINE constexpr bool warp_is_converged() { return false; }

COHORT_FORCEINLINE std::uint32_t shuffle(LaneMask /*mask*/, std::uint32_t word, int lane) {
  return __shfl(word, lane, warp_size());
}
COHORT_FORCEINLINE std::uint32_t shuffle_xor(LaneMask /*mask*/, std::uint32_t word, int bits) {
  return __shfl_xor(word, bits, warp_size());
}
COHORT_FORCEINLINE std::uint32_t shuffle_up(LaneMask /*mask*/, std::uint32_t word, int distance) {
  return __shfl_up(word, static_cast<unsigned>(distance), warp_size());
}

COHORT_FORCEINLINE LaneMask ballot(LaneMask mask, bool vote) {
  return __ballot(vote ? 1 : 0) & mask;
}
COHORT_FORCEINLINE int lowest_lane(LaneMask mask) { return __builtin_ctzll(mask); }

COHORT_FORCEINLINE void wait_for_earlier_kernels() {}

COHORT_FORCEINLINE void release_add(unsigned* count, unsigned term) {
  __hip_atomic_fetch_add(count, term, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
}

COHORT_FORCEINLINE unsigned count_arrival(unsigned* count, unsigned last) {
  // ROCm 5's atomicInc does not link with a later clang.
  const unsigned before = atomicAdd(count, 1U);
  if (before == last) *count = 0;
  return before;
}

COHORT_FORCEINLINE void system_fence() { __threadfence_system(); }

COHORT_FORCEINLINE void end_loop(std::uint64_t /*condition*/) {}  // HIP's graphs have no loops.

#endif

}  // namespace cohort::detail::vendor

#if COHORT_DEVICE_PASS
#include <cohort/backends/hip/atomics.hpp>
#else
#include <cohort/backends/gpu/vendor/primitives.hpp>
#endif

#ifdef __HIP__
// HIP's second bound counts wavefronts on a SIMD unit, not blocks. It is passed on unchanged, which
// is what programs tuned with Kokkos expect.
#define COHORT_GLOBAL(Bounds)                                                         \
  __global__ void __launch_bounds__((Bounds::maxTperB > 0 ? Bounds::maxTperB : 1024), \
                                    (Bounds::minBperSM > 0 ? Bounds::minBperSM : 1))
#else
#define COHORT_GLOBAL(Bounds) void
#endif
#define COHORT_ARGUMENT

#include <cohort/backends/gpu/vendor/hardware.hpp>

#endif
