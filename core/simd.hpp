// SIMD types: simd<T>, its masks, loads and stores, gathers, reductions and maths functions.
#pragma once

#include <cohort/core/simd/names.hpp>

namespace cohort {

namespace simd_abi = datapar::simd_abi;
using datapar::simd, datapar::simd_mask;

#define COHORT_FROM_DATAPAR(name) using datapar::name;
COHORT_SIMD_NAMES(COHORT_FROM_DATAPAR)
#undef COHORT_FROM_DATAPAR

}  // namespace cohort
