// The few operations for which the compiler's vector types have no syntax. Each has a lane-by-lane
// form beside its caller, which serves wherever this file has no instruction.
#pragma once

#include <cohort/core/simd/abi.hpp>

#include <cmath>

#if !COHORT_DEVICE_PASS && defined(__AVX2__)
#include <immintrin.h>
#elif !COHORT_DEVICE_PASS && defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace cohort::detail {

/// Specialisations have `sqrt`, `fma`, `floor`, `ceil`, `trunc` and `nearbyint`.
template <class T, int N>
struct MathInstructions {
  static constexpr bool exist = false;
};

/// For lanes of this many bytes. Specialisations have `bits(mask)`, which gives a bit for each
/// lane, and `load`, `store` and `gather`, which touch no memory of a lane that is masked out.
template <std::size_t Bytes, int N>
struct MaskInstructions {
  static constexpr bool exist = false;
};

// clang-format off
#define COHORT_INSTRUCTION(result, signature, ...) \
  __attribute__((always_inline)) static result signature { return (result)__VA_ARGS__; }

#define COHORT_MATH_INSTRUCTIONS(T, N, root, fused, down, up, inward, nearest)      \
  template <>                                                                       \
  struct MathInstructions<T, N> {                                                   \
    static constexpr bool exist = true;                                             \
    using V = Lanes<T, N>;                                                          \
    COHORT_INSTRUCTION(V, sqrt(V x), root)                                          \
    COHORT_INSTRUCTION(V, fma(V x, V y, V z), fused)                                \
    COHORT_INSTRUCTION(V, floor(V x), down)                                         \
    COHORT_INSTRUCTION(V, ceil(V x), up)                                            \
    COHORT_INSTRUCTION(V, trunc(V x), inward)                                       \
    COHORT_INSTRUCTION(V, nearbyint(V x), nearest)                                  \
  };

#define COHORT_MASK_INSTRUCTIONS(T, N, to_bits, loaded, stored, gathered)           \
  template <>                                                                       \
  struct MaskInstructions<sizeof(T), N> {                                           \
    static constexpr bool exist = true;                                             \
    using V = Lanes<T, N>;                                                          \
    using Mask = Lanes<LaneBits<T>, N>;                                             \
    using Indices = Lanes<std::int32_t, N>;                                         \
    using Element = T;                                                              \
    COHORT_INSTRUCTION(unsigned, bits(Mask m), to_bits)                             \
    COHORT_INSTRUCTION(V, load(const T* p, Mask m), loaded)                         \
    COHORT_INSTRUCTION(void, store(T* p, Mask m, V x), stored)                      \
    COHORT_INSTRUCTION(V, gather(const T* p, Mask m, Indices at), gathered)         \
  };

#if !COHORT_DEVICE_PASS && defined(__AVX2__)

#define COHORT_X86_MATH(T, N, root, fused, round, ...)                              \
  COHORT_MATH_INSTRUCTIONS(T, N, root, fused,                                       \
                           round(__VA_ARGS__, _MM_FROUND_FLOOR),                    \
                           round(__VA_ARGS__, _MM_FROUND_CEIL),                     \
                           round(__VA_ARGS__, _MM_FROUND_TRUNC),                    \
                           round(__VA_ARGS__, _MM_FROUND_NEARBYINT))

// -mavx2 alone does not enable fused multiply-adds.
#ifdef __FMA__
#define COHORT_AVX2_FMA(N, mm, type) mm##_fmadd_##type(x, y, z)
#else
#define COHORT_AVX2_FMA(N, mm, type) \
  [&] { for (int i = 0; i < N; ++i) x[i] = std::fma(x[i], y[i], z[i]); return x; }()
#endif

#define COHORT_AVX2(T, N, mm, type, Integers, Index)                                \
  COHORT_X86_MATH(T, N, mm##_sqrt_##type(x), COHORT_AVX2_FMA(N, mm, type),          \
                  mm##_round_##type, x)                                             \
  COHORT_MASK_INSTRUCTIONS(T, N, mm##_movemask_##type((V)m),                        \
                           mm##_maskload_##type(p, (Integers)m),                    \
                           mm##_maskstore_##type(p, (Integers)m, x),                \
                           mm##_mask_i32gather_##type(V{}, p, (Index)at, (V)m, sizeof(T)))
COHORT_AVX2(float, 4, _mm, ps, __m128i, __m128i)
COHORT_AVX2(float, 8, _mm256, ps, __m256i, __m256i)
COHORT_AVX2(double, 4, _mm256, pd, __m256i, __m128i)
#undef COHORT_AVX2
#undef COHORT_AVX2_FMA

#ifdef __AVX512F__
// With every lane selected, since g++ 12 warns of an unset variable in the plain forms.
#define COHORT_AVX512(T, N, type, integer, Index)                                   \
  COHORT_X86_MATH(T, N, _mm512_maskz_sqrt_##type((1 << N) - 1, x),                  \
                  _mm512_fmadd_##type(x, y, z),                                     \
                  _mm512_maskz_roundscale_##type, (1 << N) - 1, x)                  \
  COHORT_MASK_INSTRUCTIONS(T, N,                                                    \
                           _mm512_test_##integer##_mask((__m512i)m, (__m512i)m),    \
                           _mm512_maskz_loadu_##type(bits(m), p),                   \
                           _mm512_mask_storeu_##type(p, bits(m), x),                \
                           _mm512_mask_i32gather_##type(V{}, bits(m), (Index)at, p, sizeof(T)))
COHORT_AVX512(float, 16, ps, epi32, __m512i)
COHORT_AVX512(double, 8, pd, epi64, __m256i)
#undef COHORT_AVX512
#endif
#undef COHORT_X86_MATH

#elif !COHORT_DEVICE_PASS && defined(__aarch64__)

#define COHORT_NEON(T, N, type)                                                     \
  COHORT_MATH_INSTRUCTIONS(T, N, vsqrt##type(x), vfma##type(z, x, y), vrndm##type(x), \
                           vrndp##type(x), vrnd##type(x), vrndi##type(x))
COHORT_NEON(float, 2, _f32)
COHORT_NEON(float, 4, q_f32)
COHORT_NEON(double, 2, q_f64)
#undef COHORT_NEON

#endif
// clang-format on

#undef COHORT_MASK_INSTRUCTIONS
#undef COHORT_MATH_INSTRUCTIONS
#undef COHORT_INSTRUCTION

}  // namespace cohort::detail
