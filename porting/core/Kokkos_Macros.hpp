// Kokkos's macros, in terms of Cohort's.
#pragma once

#include <KokkosCore_config.h>

#include <cohort/core/macros.hpp>

#define COHORT_KOKKOS_VERSION(major, minor, patch) ((major) * 10000 + (minor) * 100 + (patch))
#define KOKKOS_VERSION_LESS(...) (KOKKOS_VERSION < COHORT_KOKKOS_VERSION(__VA_ARGS__))
#define KOKKOS_VERSION_GREATER(...) (KOKKOS_VERSION > COHORT_KOKKOS_VERSION(__VA_ARGS__))
#define KOKKOS_VERSION_EQUAL(...) (KOKKOS_VERSION == COHORT_KOKKOS_VERSION(__VA_ARGS__))
#define KOKKOS_VERSION_LESS_EQUAL(...) (!KOKKOS_VERSION_GREATER(__VA_ARGS__))
#define KOKKOS_VERSION_GREATER_EQUAL(...) (!KOKKOS_VERSION_LESS(__VA_ARGS__))

#define KOKKOS_ENABLE_CXX11_DISPATCH_LAMBDA
#define KOKKOS_HAS_SHARED_SPACE
#define KOKKOS_HAS_SHARED_HOST_PINNED_SPACE
#define KOKKOS_ENABLE_IMPL_MDSPAN

#ifdef __NVCC__
#define KOKKOS_COMPILER_NVCC (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ * 10)
#endif
#if defined(__clang__)
#define KOKKOS_COMPILER_CLANG (__clang_major__ * 100 + __clang_minor__ * 10 + __clang_patchlevel__)
#elif defined(__GNUC__)
#define KOKKOS_COMPILER_GNU (__GNUC__ * 100 + __GNUC_MINOR__ * 10 + __GNUC_PATCHLEVEL__)
#endif

#ifdef __CUDA_ARCH__
#define KOKKOS_ENABLE_PRAGMA_UNROLL 1
#endif

// The widest vector instructions that the compiler may use.
#if defined(__AVX512F__)
#define KOKKOS_ARCH_AVX512XEON
#elif defined(__AVX2__)
#define KOKKOS_ARCH_AVX2
#elif defined(__AVX__)
#define KOKKOS_ARCH_AVX
#elif defined(__ARM_NEON)
#define KOKKOS_ARCH_ARM_NEON
#endif

#if defined(COHORT_ENABLE_CUDA)
#include <cuda.h>  // Programs test CUDA_VERSION.
#define KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_CUDA
#define KOKKOS_IMPL_CUDA_SAFE_CALL(call) \
  ::cohort::detail::require_success(call, cudaGetErrorString, #call, __FILE__, __LINE__)
#elif defined(COHORT_ENABLE_HIP)
#define KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_HIP
#define KOKKOS_IMPL_HIP_SAFE_CALL(call) \
  ::cohort::detail::require_success(call, hipGetErrorString, #call, __FILE__, __LINE__)
#elif defined(COHORT_ENABLE_EMULATED)  // Kokkos has no name for it.
#elif defined(COHORT_ENABLE_OPENMP)
#define KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_OPENMP
#else
#define KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_SERIAL
#endif

#ifdef COHORT_ENABLE_HIP
// What Kokkos::Experimental once held, and programs still look for there.
#define COHORT_KOKKOS_OLD_SPACE_NAMES \
  using cohort::HIP, cohort::HIPHostPinnedSpace, cohort::HIPManagedSpace, cohort::HIPSpace;
#else
#define COHORT_KOKKOS_OLD_SPACE_NAMES
#endif

#define KOKKOS_FUNCTION COHORT_FUNCTION
#define KOKKOS_INLINE_FUNCTION COHORT_INLINE
#define KOKKOS_FORCEINLINE_FUNCTION COHORT_FORCEINLINE
#define KOKKOS_LAMBDA COHORT_LAMBDA
#define KOKKOS_CLASS_LAMBDA COHORT_CLASS_LAMBDA
#define KOKKOS_FORCEINLINE_LAMBDA COHORT_LAMBDA  // C++20 has no place for the attribute.
#define KOKKOS_FORCEINLINE_CLASS_LAMBDA COHORT_CLASS_LAMBDA
#define KOKKOS_INLINE_FUNCTION_DELETED
#define KOKKOS_RESTRICT __restrict__
#define KOKKOS_DEDUCTION_GUIDE COHORT_DEDUCTION_GUIDE
#define KOKKOS_RELOCATABLE_FUNCTION COHORT_FUNCTION
#define KOKKOS_DEPRECATED [[deprecated]]
#define KOKKOS_DEPRECATED_WITH_COMMENT(comment) [[deprecated(comment)]]
#define KOKKOS_INVALID_INDEX (~std::size_t{0})

#if COHORT_GPU_COMPILER
#define KOKKOS_IMPL_DEVICE_FUNCTION __device__
#define KOKKOS_IMPL_HOST_FUNCTION __host__
#else
#define KOKKOS_IMPL_DEVICE_FUNCTION
#define KOKKOS_IMPL_HOST_FUNCTION
#endif
#define KOKKOS_IMPL_HOST_FORCEINLINE_FUNCTION inline __attribute__((always_inline))
#define KOKKOS_IMPL_UNREACHABLE() __builtin_unreachable()
#define KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_PUSH() \
  COHORT_PRAGMA(GCC diagnostic push)                   \
  COHORT_PRAGMA(GCC diagnostic ignored "-Wdeprecated-declarations")
#define KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_POP() COHORT_PRAGMA(GCC diagnostic pop)
#define KOKKOS_IMPL_DISABLE_UNREACHABLE_WARNINGS_PUSH()
#define KOKKOS_IMPL_DISABLE_UNREACHABLE_WARNINGS_POP()
#define KOKKOS_IMPL_CTOR_DEFAULT_ARG KOKKOS_INVALID_INDEX

// Programs may leave out the inner parentheses. Either way the code ends up behind one
// COHORT_OPENED, which pasting then turns into an empty macro.
#define COHORT_OPENED(...) COHORT_OPENED __VA_ARGS__
#define COHORT_DROP_COHORT_OPENED
#define COHORT_PASTE_DROP(...) COHORT_DROP_##__VA_ARGS__
#define COHORT_DROP_MARK(...) COHORT_PASTE_DROP(__VA_ARGS__)
#define KOKKOS_IF_ON_HOST(...) COHORT_IF_ON_HOST((COHORT_DROP_MARK(COHORT_OPENED __VA_ARGS__)))
#define KOKKOS_IF_ON_DEVICE(...) COHORT_IF_ON_DEVICE((COHORT_DROP_MARK(COHORT_OPENED __VA_ARGS__)))

// Programs may leave out the semicolon.
#define KOKKOS_ASSERT(...)      \
  {                             \
    COHORT_ASSERT(__VA_ARGS__); \
  }
#define KOKKOS_EXPECTS KOKKOS_ASSERT
#define KOKKOS_ENSURES KOKKOS_ASSERT

// GPU compilers work out for themselves where a defaulted function can run.
#define KOKKOS_DEFAULTED_FUNCTION inline

// Kokkos before 5.2 gave a generic functor an unsigned index, which programs put in braces for an
// array of size_t. A signed one is narrowed there. g++ only warns of that, so these do too.
#if defined(__NVCC__)
#pragma nv_diag_warning 2361
#elif defined(__clang__)
#pragma clang diagnostic warning "-Wc++11-narrowing"
#endif
