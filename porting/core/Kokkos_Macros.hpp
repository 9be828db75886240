// Kokkos's macros, in terms of Cohort's.
#pragma once

#include <cohort/core/macros.hpp>

#define KOKKOS_VERSION 40701
#define KOKKOS_VERSION_MAJOR 4
#define KOKKOS_VERSION_MINOR 7
#define KOKKOS_VERSION_PATCH 1

#define COHORT_KOKKOS_VERSION(major, minor, patch) ((major) * 10000 + (minor) * 100 + (patch))
#define KOKKOS_VERSION_LESS(...) (KOKKOS_VERSION < COHORT_KOKKOS_VERSION(__VA_ARGS__))
#define KOKKOS_VERSION_GREATER(...) (KOKKOS_VERSION > COHORT_KOKKOS_VERSION(__VA_ARGS__))
#define KOKKOS_VERSION_EQUAL(...) (KOKKOS_VERSION == COHORT_KOKKOS_VERSION(__VA_ARGS__))
#define KOKKOS_VERSION_LESS_EQUAL(...) (!KOKKOS_VERSION_GREATER(__VA_ARGS__))
#define KOKKOS_VERSION_GREATER_EQUAL(...) (!KOKKOS_VERSION_LESS(__VA_ARGS__))

#define KOKKOS_ENABLE_CXX20

#ifdef __NVCC__
#define KOKKOS_COMPILER_NVCC (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ * 10)
#endif
#if defined(__clang__)
#define KOKKOS_COMPILER_CLANG (__clang_major__ * 100 + __clang_minor__ * 10 + __clang_patchlevel__)
#elif defined(__GNUC__)
#define KOKKOS_COMPILER_GNU (__GNUC__ * 100 + __GNUC_MINOR__ * 10 + __GNUC_PATCHLEVEL__)
#endif

#define KOKKOS_ENABLE_SERIAL
#ifdef COHORT_ENABLE_OPENMP
#define KOKKOS_ENABLE_OPENMP
#endif
#ifdef COHORT_ENABLE_CUDA
#define KOKKOS_ENABLE_CUDA
#define KOKKOS_ENABLE_CUDA_LAMBDA
#define KOKKOS_ENABLE_CUDA_CONSTEXPR
#endif
#ifdef COHORT_ENABLE_HIP
#define KOKKOS_ENABLE_HIP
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
#define KOKKOS_IF_ON_HOST COHORT_IF_ON_HOST
#define KOKKOS_IF_ON_DEVICE COHORT_IF_ON_DEVICE
#define KOKKOS_RESTRICT __restrict__
#define KOKKOS_DEDUCTION_GUIDE COHORT_DEDUCTION_GUIDE
#define KOKKOS_RELOCATABLE_FUNCTION COHORT_FUNCTION
#define KOKKOS_IMPL_HOST_FUNCTION
#define KOKKOS_IMPL_DISABLE_UNREACHABLE_WARNINGS_PUSH()
#define KOKKOS_IMPL_DISABLE_UNREACHABLE_WARNINGS_POP()
#define KOKKOS_IMPL_CTOR_DEFAULT_ARG (~std::size_t{0})

// Programs may leave out the semicolon.
#define KOKKOS_ASSERT(...)      \
  {                             \
    COHORT_ASSERT(__VA_ARGS__); \
  }
#define KOKKOS_EXPECTS KOKKOS_ASSERT
#define KOKKOS_ENSURES KOKKOS_ASSERT

// GPU compilers work out for themselves where a defaulted function can run.
#define KOKKOS_DEFAULTED_FUNCTION inline
