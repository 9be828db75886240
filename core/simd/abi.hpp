// How many lanes a SIMD type has, and how they are stored.
#pragma once

#include <cohort/core/array.hpp>
#include <cohort/core/macros.hpp>

#include <cstdint>
#include <type_traits>

namespace cohort {

// A namespace of their own keeps `simd` and `where` out of `using namespace Kokkos`.
namespace datapar {

template <class T, class Abi>
class basic_simd;
template <class T, class Abi>
class basic_simd_mask;

namespace simd_abi {

/// `N` lanes, a power of two, on any backend. GPU code works on them one by one.
template <int N>
struct fixed_size {
  static_assert(N > 0 && (N & (N - 1)) == 0, "cohort: a simd's size must be a power of two.");
  static constexpr int lanes = N;
};

using scalar = fixed_size<1>;

}  // namespace simd_abi
}  // namespace datapar

namespace detail {

/// The width of the host's vector registers, or 0 where simd<T> is scalar, as it is in Kokkos.
inline constexpr int simd_register_bytes =
#if defined(__AVX512F__)
    64;
#elif defined(__AVX2__)
    32;
#elif defined(__aarch64__)
    16;
#else
    0;
#endif

template <class T>
inline constexpr bool fits_a_lane =
    std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

/// `N` lanes, or a register's worth for 0, where the processor has vectors of T.
template <class T, int N, bool OnGpu>
using NativeAbi =
    datapar::simd_abi::fixed_size<(OnGpu || simd_register_bytes == 0 || !fits_a_lane<T>) ? 1
                                  : N == 0 ? simd_register_bytes / static_cast<int>(sizeof(T))
                                           : N>;

/// As many lanes as a register of the host has doubles.
template <class T, bool OnGpu = false>
using AbiOfDoubles = NativeAbi<T, simd_register_bytes / 8, OnGpu>;

/// Whether the lanes are one of the compiler's vectors. Device code has none.
template <int N>
inline constexpr bool lanes_are_vector = N > 1 && !COHORT_DEVICE_PASS;

/// The same in both passes of a GPU compiler, and whatever instructions are enabled.
template <class T, int N>
inline constexpr std::size_t lanes_alignment = N == 1               ? alignof(T)
                                               : N * sizeof(T) < 64 ? N * sizeof(T)
                                                                    : 64;

template <class T, int N, bool IsVector = lanes_are_vector<N>>
struct LanesOf {
  using type = Array<T, N>;
};
template <class T, int N>
struct LanesOf<T, N, true> {
  // NOLINTBEGIN(modernize-use-using): compilers drop these attributes from an alias.
  typedef T type __attribute__((vector_size(N * sizeof(T)), aligned(lanes_alignment<T, N>)));
  /// For loads and stores. After a memcpy, the compiler would reload every pointer and bound.
  typedef T Unaligned __attribute__((vector_size(N * sizeof(T)), aligned(sizeof(T))));
  // NOLINTEND(modernize-use-using)
};
template <class T, int N>
using Lanes = typename LanesOf<T, N>::type;

/// The signed integer of T's size.
template <class T>
using LaneBits = std::conditional_t<sizeof(T) <= 2,
                                    std::conditional_t<sizeof(T) == 1, std::int8_t, std::int16_t>,
                                    std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>;

/// Such as __m256d or int32x4_t.
template <class Vector, std::size_t Bytes>
concept BuiltInVector =
    !std::is_class_v<Vector> && !std::is_scalar_v<Vector> && !std::is_array_v<Vector> &&
    std::is_object_v<Vector> && sizeof(Vector) == Bytes;

template <class Generator, class T>
concept LaneGenerator = std::is_invocable_r_v<T, Generator, std::integral_constant<int, 0>>;

}  // namespace detail
}  // namespace cohort
