// The SIMD types under Kokkos's names.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/core/simd/names.hpp>

#define COHORT_FROM_DATAPAR(name) using cohort::datapar::name;

namespace Kokkos {

COHORT_SIMD_FUNCTIONS(COHORT_FROM_DATAPAR)

namespace Experimental {

COHORT_SIMD_FUNCTIONS(COHORT_FROM_DATAPAR)
COHORT_SIMD_NAMES(COHORT_FROM_DATAPAR)

namespace simd_abi {

using cohort::datapar::simd_abi::scalar;

// One implementation serves every instruction set.
template <int N>
using avx2_fixed_size = cohort::datapar::simd_abi::fixed_size<N>;
template <int N>
using avx512_fixed_size = cohort::datapar::simd_abi::fixed_size<N>;
template <int N>
using neon_fixed_size = cohort::datapar::simd_abi::fixed_size<N>;
template <int N>
using sve_fixed_size = cohort::datapar::simd_abi::fixed_size<N>;

template <class T, class Space>
using ForSpace =
    cohort::detail::AbiOfDoubles<T, cohort::detail::runs_on_gpu<typename Space::execution_space>>;
template <class T>
using native = ForSpace<T, cohort::DefaultExecutionSpace>;

}  // namespace simd_abi

template <class T>
using native_simd = basic_simd<T, simd_abi::native<T>>;
template <class T>
using native_simd_mask = basic_simd_mask<T, simd_abi::native<T>>;

#if KOKKOS_VERSION >= 50000
using cohort::datapar::simd, cohort::datapar::simd_mask;
#else
// Kokkos 4 gives every type as many lanes as a double has.
template <class T, int N = 0>
using simd = cohort::datapar::simd<T, N == 0 ? simd_abi::native<T>::lanes : N>;
template <class T, int N = 0>
using simd_mask = cohort::datapar::simd_mask<T, N == 0 ? simd_abi::native<T>::lanes : N>;
#endif

template <class Mask, class V>
KOKKOS_FORCEINLINE_FUNCTION auto hmin(const const_where_expression<Mask, V>& x) {
  return cohort::datapar::reduce_min(x);
}
template <class Mask, class V>
KOKKOS_FORCEINLINE_FUNCTION auto hmax(const const_where_expression<Mask, V>& x) {
  return cohort::datapar::reduce_max(x);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION auto round_half_to_nearest_even(const T& x) {
  return cohort::nearbyint(x);
}

// What programs and tests use to go through every type and ABI.
namespace simd_abi::Impl {

template <class T>
using host_fixed_native = cohort::detail::AbiOfDoubles<T>;
template <class T, class Space = cohort::DefaultExecutionSpace>
using native_fixed_abi = ForSpace<T, Space>;
template <class T, int N, class Space = cohort::DefaultExecutionSpace>
using native_abi = cohort::detail::NativeAbi<T, N, cohort::detail::runs_on_gpu<Space>>;

}  // namespace simd_abi::Impl

namespace Impl {

using simd_size_t = int;

template <class... Abis>
class abi_set {};
template <class... Types>
class data_types {};

using device_abi_set = abi_set<simd_abi::scalar>;
using host_abi_set =
    std::conditional_t<cohort::detail::simd_register_bytes == 0, device_abi_set,
                       abi_set<simd_abi::scalar, cohort::detail::NativeAbi<double, 0, false>,
                               cohort::detail::NativeAbi<float, 0, false>>>;
using data_type_set =
    data_types<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, double, float>;

template <class T, class Operation>
struct Identity {
  KOKKOS_FORCEINLINE_FUNCTION constexpr operator T() const {
    return cohort::detail::identity_of_operation<T, Operation>();
  }
};

}  // namespace Impl
}  // namespace Experimental
}  // namespace Kokkos

#undef COHORT_FROM_DATAPAR
