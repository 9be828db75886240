// The 2-byte floating-point types under Kokkos's names.
#pragma once

#include <Kokkos_Macros.hpp>
#include <cohort/backends/api.hpp>

#define KOKKOS_HALF_T_IS_FLOAT false
#define KOKKOS_BHALF_T_IS_FLOAT false

namespace Kokkos::Experimental {

using cohort::bhalf_t, cohort::cast_from_bhalf, cohort::cast_to_bhalf;
using cohort::half_t, cohort::cast_from_half, cohort::cast_to_half;

namespace Impl {

template <class T>
using is_float16 = std::is_same<T, half_t>;
template <class T>
using is_bfloat16 = std::is_same<T, bhalf_t>;

}  // namespace Impl
}  // namespace Kokkos::Experimental
