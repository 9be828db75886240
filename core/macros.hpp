// Function annotations. This is the one header in core/ that knows about GPU compilers.
#pragma once

#include <cohort/config.hpp>

#if defined(__HIP__)
#define COHORT_FUNCTION __attribute__((host)) __attribute__((device))
#define COHORT_DEVICE __attribute__((device)) inline __attribute__((always_inline))
#elif defined(__CUDACC__)
#define COHORT_FUNCTION __host__ __device__
#define COHORT_DEVICE __device__ __forceinline__
#else
#define COHORT_FUNCTION
#define COHORT_DEVICE inline
#endif

#define COHORT_INLINE COHORT_FUNCTION inline
#define COHORT_FORCEINLINE COHORT_FUNCTION inline __attribute__((always_inline))
#define COHORT_LAMBDA [=] COHORT_FUNCTION
#define COHORT_CLASS_LAMBDA [ =, *this ] COHORT_FUNCTION

// 1 in both passes of a GPU compiler.
#if defined(__HIP__) || defined(__CUDACC__)
#define COHORT_GPU_COMPILER 1
#else
#define COHORT_GPU_COMPILER 0
#endif

// 1 in both passes of the compiler for AMD's GPUs. HIP over CUDA has 0.
#ifdef __HIP__
#define COHORT_GPU_IS_AMD 1
#else
#define COHORT_GPU_IS_AMD 0
#endif

// 1 while a GPU compiler makes device code. The emulated GPU runs host code, so it is 0 there.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define COHORT_DEVICE_PASS 1
#else
#define COHORT_DEVICE_PASS 0
#endif

// Statements for one pass alone, in double parentheses: COHORT_IF_ON_HOST((log(x);))
#define COHORT_UNWRAP(...) __VA_ARGS__
#if COHORT_DEVICE_PASS
#define COHORT_IF_ON_DEVICE(code) {COHORT_UNWRAP code}
#define COHORT_IF_ON_HOST(code) \
  {                             \
  }
#else
#define COHORT_IF_ON_DEVICE(code) \
  {                               \
  }
#define COHORT_IF_ON_HOST(code) {COHORT_UNWRAP code}
#endif

// Statements for a build with the emulated GPU alone, in double parentheses.
#ifdef COHORT_ENABLE_EMULATED
#define COHORT_IF_EMULATED(code) COHORT_UNWRAP code
#else
#define COHORT_IF_EMULATED(code)
#endif

#define COHORT_PRAGMA(text) _Pragma(#text)

// Precedes a loop with a constant trip count, and asks the compiler to unroll it fully, so that
// arrays that the loop indexes can stay in registers. g++ needs a limit, and nvcc passes no hint on
// to its host compiler.
#if COHORT_DEVICE_PASS || (defined(__clang__) && !defined(__NVCC__))
#define COHORT_UNROLL COHORT_PRAGMA(unroll)
#elif defined(__NVCC__)
#define COHORT_UNROLL
#else
#define COHORT_UNROLL COHORT_PRAGMA(GCC unroll 32)
#endif

// Unrolling keeps several loads in flight on a GPU.
#if COHORT_DEVICE_PASS
#define COHORT_DEVICE_UNROLL(count) COHORT_PRAGMA(unroll count)
#else
#define COHORT_DEVICE_UNROLL(count)
#endif

// Hides where a 32-bit value came from. nvcc would otherwise work out anew, in each turn of a loop,
// all that follows from a kernel's arguments, to save one register.
#ifdef __CUDA_ARCH__
#define COHORT_DEVICE_KEEP(variable) asm("" : "+r"(variable))
#else
#define COHORT_DEVICE_KEEP(variable) static_cast<void>(variable)
#endif

// The `T` at `address`, which is of 4, 8 or 16 bytes and which no running kernel writes.
#ifdef __CUDA_ARCH__
#define COHORT_LOAD_READ_ONLY(T, address)              \
  __builtin_bit_cast(                                  \
      T,                                               \
      __ldg(reinterpret_cast<const std::conditional_t< \
                sizeof(T) == 4, int, std::conditional_t<sizeof(T) == 8, int2, int4>>*>(address)))
#else
#define COHORT_LOAD_READ_ONLY(T, address) (*(address))
#endif

// For loops that only the host runs. nvcc does not pass the hint on.
#ifdef __NVCC__
#define COHORT_HOST_UNROLL(count)
#else
#define COHORT_HOST_UNROLL(count) COHORT_PRAGMA(GCC unroll count)
#endif

// For a host loop whose iterations are promised to be independent. g++ still sees a sum that they
// all add to, where clang would not. A loop that g++ unrolled fully at once would not vectorise, so
// `times` is below its length, and unrolls the vector loop.
#if COHORT_GPU_COMPILER || defined(__clang__)
#define COHORT_HOST_INDEPENDENT(times)
#define COHORT_HOST_SCALAR() static_cast<void>(0)
#else
#define COHORT_HOST_INDEPENDENT(times) COHORT_PRAGMA(GCC ivdep) COHORT_HOST_UNROLL(times)
// Keeps such a loop scalar. Vector code would lose updates that iterations make to one element.
#define COHORT_HOST_SCALAR() asm volatile("")
#endif

// 1 where the misuse of a team's items is reported: in the checked build and on the emulated GPU.
#if COHORT_CHECKS || defined(COHORT_ENABLE_EMULATED)
#define COHORT_TEAM_CHECKS 1
#else
#define COHORT_TEAM_CHECKS 0
#endif

// For a reference that threads share: g++ still sees what a call or an atomic does to the object,
// where clang would not. It makes full use of the promise only in a function that it neither
// inlines nor clones.
#ifdef __clang__
#define COHORT_HOST_RESTRICT
#define COHORT_HOST_RESTRICT_FUNCTION
#else
#define COHORT_HOST_RESTRICT __restrict
#define COHORT_HOST_RESTRICT_FUNCTION __attribute__((noinline, noclone))
#endif

// Precedes a host-and-device template that may be given a host-only callable, or the reverse.
#ifdef __NVCC__
#define COHORT_ANY_CALLEE COHORT_PRAGMA(nv_exec_check_disable)
#else
#define COHORT_ANY_CALLEE
#endif

// nvcc wraps a host-and-device lambda in a class of its own, which is slow to copy.
#ifdef __NVCC__
#define COHORT_IS_WRAPPED_LAMBDA(Type) __nv_is_extended_host_device_lambda_closure_type(Type)
#else
#define COHORT_IS_WRAPPED_LAMBDA(Type) false
#endif

// Precedes a deduction guide that kernels use. clang treats one as a host function otherwise.
#ifdef __HIP__
#define COHORT_DEDUCTION_GUIDE COHORT_FUNCTION
#else
#define COHORT_DEDUCTION_GUIDE
#endif

// Stops the running kernel; `message` and what follows are printf's arguments.
#if COHORT_DEVICE_PASS && defined(__NVCC__)
#define COHORT_STOP_KERNEL(...) (::printf(__VA_ARGS__), __trap(), __builtin_unreachable())
#elif COHORT_DEVICE_PASS
#define COHORT_STOP_KERNEL(...) (::printf(__VA_ARGS__), __builtin_trap())
#else
#define COHORT_STOP_KERNEL(...) ::cohort::detail::fail(__VA_ARGS__)
#endif

#ifdef __HIP__
#include <hip/hip_runtime.h>

// In ROCm 5 it specialises std::is_floating_point<_Float16>, so it must precede any use of that.
#include <hip/hip_fp16.h>
#endif
