// A program's own macros and global names come first, and Kokkos's headers must still compile.
// NOLINTBEGIN(readability-identifier-naming,modernize-macro-to-enum): as programs write them
#define Real double
#define Float float
#define Complex 0
#define Status int
#define Q 19
#define J 1

// Inside namespace Kokkos, these are ambiguous with Cohort's unless those are qualified.
struct Array {};
struct DefaultExecutionSpace {};
struct DefaultHostExecutionSpace {};
struct Device {};
struct DynRankView {};
struct HostSpace {};
struct LayoutLeft {};
struct LayoutRight {};
struct LayoutStride {};
struct View {};
// NOLINTEND(readability-identifier-naming,modernize-macro-to-enum)

#include <Kokkos_Bitset.hpp>
#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_DynamicView.hpp>
#include <Kokkos_OffsetView.hpp>
#include <Kokkos_Random.hpp>
#include <Kokkos_SIMD.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_UnorderedMap.hpp>

static_assert(sizeof(Kokkos::Array<Real, Q>) == 19 * sizeof(double));

// Cohort has functions of these names, and Kokkos has none.
constexpr int groups = 1, store = 2, accumulator = 3, transposed = 4;

namespace program_names {

using namespace Kokkos;
static_assert(groups + store + accumulator + transposed == 10);

}  // namespace program_names
