// The library under test. The cases are written to the Kokkos API. With BENCH_DIRECT their names
// are Cohort's own, and no header of porting/ is in reach.
#pragma once

#ifdef BENCH_DIRECT

#include <cohort/cohort.hpp>

namespace Kokkos {
using namespace cohort;
}  // namespace Kokkos
namespace KE = cohort;  // NOLINT(misc-unused-alias-decls): only some cases use it
#define KOKKOS_LAMBDA COHORT_LAMBDA
#define KOKKOS_FUNCTION COHORT_FUNCTION
#define KOKKOS_INLINE_FUNCTION COHORT_INLINE
#define KOKKOS_FORCEINLINE_FUNCTION COHORT_FORCEINLINE

#else

#include <Kokkos_Core.hpp>

namespace KE = Kokkos::Experimental;  // NOLINT(misc-unused-alias-decls): only some cases use it

#endif
