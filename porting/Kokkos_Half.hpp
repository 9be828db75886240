// Cohort has no 16-bit floating point, and Kokkos's convention for that is float and a macro.
#pragma once

#define KOKKOS_HALF_T_IS_FLOAT true
#define KOKKOS_BHALF_T_IS_FLOAT true

namespace Kokkos::Experimental {

using half_t = float;
using bhalf_t = float;

}  // namespace Kokkos::Experimental
