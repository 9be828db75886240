// The array classes beside View.
#include "bench.hpp"

#ifdef BENCH_DIRECT
#include <cohort/containers/dyn_rank_view.hpp>
#include <cohort/containers/dynamic_view.hpp>
#include <cohort/containers/offset_view.hpp>
#else
#include <Kokkos_DynRankView.hpp>
#include <Kokkos_DynamicView.hpp>
#include <Kokkos_OffsetView.hpp>
#endif

namespace bench {
namespace array_cases {

using Grid = Kokkos::View<Real***>;

/// The same stencil for each class. Indices start at `first`.
template <class Array>
double time_stencil(const Array& to, const Array& from, int first, int n) {
  const Kokkos::MDRangePolicy<Kokkos::Rank<3>> inside(
      {first + 1, first + 1, first + 1}, {first + n - 1, first + n - 1, first + n - 1});
  return time_calls([&] {
    Kokkos::parallel_for(
        label(), inside, KOKKOS_LAMBDA(int i, int j, int k) {
          to(i, j, k) = from(i - 1, j, k) + from(i + 1, j, k) + from(i, j - 1, k) +
                        from(i, j + 1, k) + from(i, j, k - 1) + from(i, j, k + 1);
        });
  });
}

template <class Array>
Result stencil(const Size& size) {
  const int n = size[0];
  const Grid to("to", n, n, n);
  return {time_stencil<Array>(to, random_view<Grid>("from", n, n, n), 0, n), checksum(to)};
}

Result offset_stencil(const Size& size) {
  const int n = size[0];
  const Grid to("to", n, n, n);
  const KE::OffsetView<Real***> shifted_to(to, {-1, -1, -1});
  const KE::OffsetView<Real***> shifted_from(random_view<Grid>("from", n, n, n), {-1, -1, -1});
  return {time_stencil(shifted_to, shifted_from, -1, n), checksum(to)};
}

Result dyn_rank_resize(const Size& size) {
  const int n = size[0];
  Kokkos::DynRankView<Real> array = random_view<Grid>("array", n, n, n);
  const double seconds = time_calls([&] {
    Kokkos::resize(array, n + 1, n, n + 1);
    Kokkos::resize(array, n, n, n);
  });
  return {seconds, checksum(array)};
}

/// Grows by a quarter, is filled, and shrinks again.
Result dynamic_view(const Size& size) {
  const int n = size[0];
  KE::DynamicView<Real*> array("array", 1 << 14, n);
  const Vector x = random_view<Vector>("x", n);
  const double seconds = time_calls([&] {
    array.resize_serial(n - n / 4);
    array.resize_serial(n);
    Kokkos::parallel_for(label(), n, KOKKOS_LAMBDA(int i) { array(i) = 2 * x(i); });
  });
  Kokkos::deep_copy(x, array);
  return {seconds, checksum(x)};
}

const std::vector<Input> grids{launch({16}), cache({on_host ? 40 : 80}),
                               memory({on_host ? 160 : 320})};

const Group cases("Arrays", {{"view_stencil", stencil<Grid>, grids},
                             {"dyn_rank_stencil", stencil<Kokkos::DynRankView<Real>>, grids},
                             {"offset_stencil", offset_stencil, grids},
                             {"dyn_rank_resize", dyn_rank_resize, grids},
                             {"dynamic_view", dynamic_view, vector_inputs(1 << 24)}});

}  // namespace array_cases
}  // namespace bench
