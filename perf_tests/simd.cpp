// Loops in SIMD types. cohort_only/simd_intrinsics.cpp has the same loops in AVX2's intrinsics.
#include "simd.hpp"

#ifdef BENCH_DIRECT
#include <cohort/core/simd.hpp>
#else
#include <Kokkos_SIMD.hpp>
#endif

namespace bench {
namespace simd_cases {

using Simd = KE::simd<Real>;
using Mask = Simd::mask_type;
constexpr int width = static_cast<int>(Simd::size());

KOKKOS_INLINE_FUNCTION Simd load(const Real* from) { return Simd(from, KE::element_aligned_tag()); }

// Kokkos 4 and 5 have no spelling of these in common.
#if defined(BENCH_DIRECT) || KOKKOS_VERSION >= 50000
KOKKOS_INLINE_FUNCTION Simd load(const Real* from, const Mask& mask) {
  return KE::simd_partial_load(from, mask, KE::element_aligned_tag());
}
KOKKOS_INLINE_FUNCTION void store(const Simd& x, Real* to) {
  KE::simd_unchecked_store(x, to, KE::element_aligned_tag());
}
KOKKOS_INLINE_FUNCTION void store(const Simd& x, Real* to, const Mask& mask) {
  KE::simd_partial_store(x, to, mask, KE::element_aligned_tag());
}
#else
KOKKOS_INLINE_FUNCTION Simd load(const Real* from, const Mask& mask) {
  Simd x(0);
  KE::where(mask, x).copy_from(from, KE::element_aligned_tag());
  return x;
}
KOKKOS_INLINE_FUNCTION void store(const Simd& x, Real* to) {
  x.copy_to(to, KE::element_aligned_tag());
}
KOKKOS_INLINE_FUNCTION void store(const Simd& x, Real* to, const Mask& mask) {
  KE::where(mask, x).copy_to(to, KE::element_aligned_tag());
}
#endif

KOKKOS_INLINE_FUNCTION Mask first_lanes(int count) {
  return Simd([](int lane) { return static_cast<Real>(lane); }) < Simd(static_cast<Real>(count));
}

struct Triad {
  KOKKOS_FUNCTION Real operator()(const Real* x, const Real* y, Real* z, int count) const {
    const Simd scale(3);
    int i = 0;
    for (; i + width <= count; i += width) store(load(x + i) + scale * load(y + i), z + i);
    const Mask rest = first_lanes(count - i);
    store(load(x + i, rest) + scale * load(y + i, rest), z + i, rest);
    return 0;
  }
};

/// The sum of 1 / r over the points within the cutoff of (1, 1, 1).
struct Potential {
  KOKKOS_INLINE_FUNCTION static Simd term(const Simd& x, const Simd& y, const Simd& z) {
    const Simd one(1);
    const Simd squared = (x - one) * (x - one) + (y - one) * (y - one) + (z - one) * (z - one);
    return KE::condition(squared < Simd(cutoff_squared), one / Kokkos::sqrt(squared), Simd(0));
  }

  KOKKOS_FUNCTION Real operator()(const Real* x, const Real* y, const Real* z, int count) const {
    Simd sum(0);
    int i = 0;
    for (; i + width <= count; i += width) sum += term(load(x + i), load(y + i), load(z + i));
    // The lanes that are masked out hold the origin, which is beyond the cutoff.
    const Mask rest = first_lanes(count - i);
    sum += term(load(x + i, rest), load(y + i, rest), load(z + i, rest));
    return KE::reduce(sum, Mask(true), std::plus<>(), Real(0));
  }
};

Result triad(const Size& size) { return time_rows(size, Triad()); }
Result potential(const Size& size) { return time_rows(size, Potential()); }

const Group cases("SIMD", {{"simd_triad", triad, row_inputs()},
                           {"simd_potential", potential, row_inputs()}});

}  // namespace simd_cases
}  // namespace bench
