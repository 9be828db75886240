// Special functions and bit functions, one call for each element.
#include "bench.hpp"

#ifdef BENCH_DIRECT
#include <cohort/core/bit.hpp>
#include <cohort/core/special_functions.hpp>
#endif

namespace bench {
namespace function_cases {

// In double whatever Real is, since Kokkos's constants and stopping rules are for doubles.
using Complex = Kokkos::complex<double>;

/// `Function` takes a number from 0.5 to 1.5.
template <class Function>
Result each_element(const Size& size) {
  const auto x = random_view<Vector>("x", size[0]);
  const Vector y("y", size[0]);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), size[0], KOKKOS_LAMBDA(int i) { y(i) = static_cast<Real>(Function::of(x(i))); });
  });
  return {seconds, checksum(y)};
}

/// From near 0 to past where the asymptotic expansions take over.
KOKKOS_INLINE_FUNCTION Complex spread(double x) { return {30 * x - 14.9, x}; }

#define BENCH_FUNCTION(Name, ...)                                      \
  struct Name {                                                        \
    KOKKOS_FUNCTION static double of(double x) { return __VA_ARGS__; } \
  };
BENCH_FUNCTION(E1, KE::expint1(8 * x - 3.9))
BENCH_FUNCTION(Erfcx, KE::erfcx(Complex(6 * x - 3, 2 * x)).real())
BENCH_FUNCTION(J0, Kokkos::abs(KE::cyl_bessel_j0<Complex, double, int>(spread(x))))
BENCH_FUNCTION(Y1, Kokkos::abs(KE::cyl_bessel_y1<Complex, double, int>(spread(x))))
BENCH_FUNCTION(K0, Kokkos::abs(KE::cyl_bessel_k0<Complex, double, int>(spread(x))))
BENCH_FUNCTION(Bits, Kokkos::countl_zero(Kokkos::byteswap(static_cast<unsigned>(1e9 * x))))
#undef BENCH_FUNCTION

const std::vector<Input> inputs{launch({400}), cache({large(1 << 19)})};

const Group cases("Functions", {{"expint1", each_element<E1>, inputs},
                                {"complex_erfcx", each_element<Erfcx>, inputs},
                                {"bessel_j0", each_element<J0>, inputs},
                                {"bessel_y1", each_element<Y1>, inputs},
                                {"bessel_k0", each_element<K0>, inputs},
                                {"byteswap_and_count", each_element<Bits>, inputs}});

}  // namespace function_cases
}  // namespace bench
