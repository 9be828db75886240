// CUDA's 2-byte floating-point types and instructions; core/numerics/half_format.hpp says what each
// does.
#pragma once

#include <cohort/core/numerics/half.hpp>

#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA's names
struct __half;
struct __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace cohort::detail {

template <>
struct VendorHalf<5> : std::type_identity<__half> {};
template <>
struct VendorHalf<8> : std::type_identity<__nv_bfloat16> {};
template <>
inline constexpr int vendor_exponent_bits<__half> = 5;
template <>
inline constexpr int vendor_exponent_bits<__nv_bfloat16> = 8;

#if COHORT_DEVICE_PASS

#define COHORT_PTX_CONVERSION(name, instruction, To, to, From, from) \
  COHORT_FORCEINLINE static To name(From x) {                        \
    To result;                                                       \
    asm(instruction " %0, %1;" : to(result) : from(x));              \
    return result;                                                   \
  }

// The named rounding keeps a product and a sum from being fused, which no other backend would do.
#define COHORT_PTX_ARITHMETIC(name, instruction)                                   \
  COHORT_FORCEINLINE static std::uint16_t name(std::uint16_t a, std::uint16_t b) { \
    std::uint16_t result;                                                          \
    asm(instruction " %0, %1, %2;" : "=h"(result) : "h"(a), "h"(b));               \
    return result;                                                                 \
  }

template <>
struct HalfInstructions<5> {
  COHORT_PTX_CONVERSION(to_float, "cvt.f32.f16", float, "=f", std::uint16_t, "h")
  COHORT_PTX_CONVERSION(from, "cvt.rn.f16.f32", std::uint16_t, "=h", float, "f")
  COHORT_PTX_CONVERSION(from, "cvt.rn.f16.f64", std::uint16_t, "=h", double, "d")
  COHORT_PTX_ARITHMETIC(add, "add.rn.f16")
  COHORT_PTX_ARITHMETIC(subtract, "sub.rn.f16")
  COHORT_PTX_ARITHMETIC(multiply, "mul.rn.f16")
};

#if __CUDA_ARCH__ >= 800
template <>
struct HalfInstructions<8> {
  COHORT_PTX_CONVERSION(from, "cvt.rn.bf16.f32", std::uint16_t, "=h", float, "f")
#if __CUDA_ARCH__ >= 900
  COHORT_PTX_CONVERSION(from, "cvt.rn.bf16.f64", std::uint16_t, "=h", double, "d")
  COHORT_PTX_ARITHMETIC(add, "add.rn.bf16")
  COHORT_PTX_ARITHMETIC(subtract, "sub.rn.bf16")
  COHORT_PTX_ARITHMETIC(multiply, "mul.rn.bf16")
#else
  static void from(double) = delete;
#endif
};
#endif

#undef COHORT_PTX_CONVERSION
#undef COHORT_PTX_ARITHMETIC

#endif

}  // namespace cohort::detail
