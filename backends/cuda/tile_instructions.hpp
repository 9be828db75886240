// CUDA's asynchronous copies and matrix units, from compute capability 8.0.
// backends/gpu/vendor/tile_instructions.hpp says what each member does.
#pragma once

#include <cohort/backends/cuda/half.hpp>
#include <cohort/backends/gpu/vendor/tile_instructions.hpp>

#include <cstdint>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800

namespace cohort::detail::vendor {

COHORT_FORCEINLINE unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

template <class Dependent>
struct AsyncCopies<Dependent, void> {
  COHORT_FORCEINLINE static bool can_copy(const void* to, const void* from) {
    return __isShared(to) != 0 && __isGlobal(from) != 0;
  }

  COHORT_FORCEINLINE static unsigned destination(void* to) { return shared_address(to); }

  template <int Bytes>
  COHORT_FORCEINLINE static void start(unsigned to, std::uintptr_t from, bool exists) {
#define COHORT_COPY_ASYNC(cache)                                                               \
  asm volatile("{ .reg .pred absent; setp.eq.u32 absent, %3, 0; cp.async." cache               \
               ".shared.global [%0], [%1], %2, absent; }" ::"r"(to),                           \
               "l"(__cvta_generic_to_global(reinterpret_cast<const void*>(from))), "n"(Bytes), \
               "r"(exists ? 1U : 0U)                                                           \
               : "memory")
    if constexpr (Bytes == 16) {
      COHORT_COPY_ASYNC("cg");  // Only this size can go past the L1 cache.
    } else if constexpr (Bytes >= 4) {
      COHORT_COPY_ASYNC("ca");
    } else {
      PlainCopies::start<Bytes>(__cvta_shared_to_generic(to), from, exists);
    }
#undef COHORT_COPY_ASYNC
  }

  COHORT_FORCEINLINE static void end_batch() {
    asm volatile("cp.async.commit_group;" ::: "memory");
  }

  /// The instruction takes a constant. Waiting for more than was asked is always right.
  template <int Most = 15>
  COHORT_FORCEINLINE static void wait(int in_flight) {
    if constexpr (Most > 0) {
      if (in_flight < Most) return wait<Most - 1>(in_flight);
    }
    asm volatile("cp.async.wait_group %0;" ::"n"(Most) : "memory");
  }
};

template <>
struct MatrixUnit<double, double> {
  using Word = double;
  static constexpr int per_word = 1;

  template <class Number>
  COHORT_FORCEINLINE static Word word(Number x) {
    return static_cast<double>(x);
  }

  COHORT_FORCEINLINE static void multiply_add(double* top, double* bottom, const Word* a,
                                              const Word* b) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+d"(top[0]), "+d"(top[1]), "+d"(bottom[0]), "+d"(bottom[1])
        : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
#else
    COHORT_UNROLL
    for (int i = 0; i < 4; ++i) {
      double* const sums = i % 2 == 0 ? top : bottom;
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+d"(sums[0]), "+d"(sums[1])
          : "d"(a[i]), "d"(b[i / 2]));
    }
#endif
  }
};

template <int ExponentBits>
struct MatrixUnit<BasicHalf<ExponentBits>, float> {
  using Word = std::uint32_t;
  static constexpr int per_word = 2;

  template <class Number>
  COHORT_FORCEINLINE static Word word(Number low, Number high) {
    using Half = BasicHalf<ExponentBits>;
    Word both = 0;
    if constexpr (!std::is_same_v<Number, float>) {
      both = Half(low).bits() | Word{Half(high).bits()} << 16;
    } else if constexpr (ExponentBits == 5) {
      asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(both) : "f"(high), "f"(low));
    } else {
      asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(both) : "f"(high), "f"(low));
    }
    return both;
  }

  COHORT_FORCEINLINE static void multiply_add(float* top, float* bottom, const Word* a,
                                              const Word* b) {
#define COHORT_HALF_MMA(type)                                                \
  asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type                 \
      ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+f"(top[0]), "+f"(top[1]), "+f"(bottom[0]), "+f"(bottom[1])         \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))
    if constexpr (ExponentBits == 5) {
      COHORT_HALF_MMA("f16");
    } else {
      COHORT_HALF_MMA("bf16");
    }
#undef COHORT_HALF_MMA
  }

  COHORT_FORCEINLINE static bool can_load(const void* address) { return __isShared(address) != 0; }

  template <bool Transpose>
  COHORT_FORCEINLINE static void load(Word* words, const void* row) {
#define COHORT_LOAD_MATRICES(options)                                                        \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" options ".shared.b16 {%0, %1, %2, %3}, [%4];" \
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])              \
               : "r"(shared_address(row))                                                    \
               : "memory")
    if constexpr (Transpose) {
      COHORT_LOAD_MATRICES(".trans");
    } else {
      COHORT_LOAD_MATRICES("");
    }
#undef COHORT_LOAD_MATRICES
  }
};

}  // namespace cohort::detail::vendor

#endif
