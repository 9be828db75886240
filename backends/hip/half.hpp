// AMD's 2-byte floating-point types and instructions; core/numerics/half_format.hpp says what each
// does.
#pragma once

#include <cohort/core/numerics/half.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): HIP's names
struct __half;
struct __hip_bfloat16;
struct hip_bfloat16;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace cohort::detail {

template <>
struct VendorHalf<5> : std::type_identity<__half> {};
template <>
struct VendorHalf<8> : std::type_identity<hip_bfloat16> {};
template <>
inline constexpr int vendor_exponent_bits<__half> = 5;
template <>
inline constexpr int vendor_exponent_bits<hip_bfloat16> = 8;
template <>
inline constexpr int vendor_exponent_bits<__hip_bfloat16> = 8;

// The compiler turns a float's arithmetic between these conversions into 16-bit instructions.
#if COHORT_DEVICE_PASS
template <>
struct HalfInstructions<5> : BuiltInHalf<_Float16> {};
#endif

}  // namespace cohort::detail
