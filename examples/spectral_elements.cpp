// The Laplacian on spectral elements of N x N x N points. A team takes an element, and each of its
// N x N items keeps one column of points in registers while the team sweeps through the planes.
#include "run_example.hpp"

#include <cmath>
#include <iostream>

namespace spectral_elements {

template <int N>
struct Laplacian {
  // With only 16 warps on a multiprocessor, each has the registers to keep many loads in flight.
  using Policy = cohort::TeamPolicy<cohort::TeamShape<N, N>,
                                    cohort::LaunchBounds<0, 16 / ((N * N + 31) / 32)>>;
  template <class DataType>
  using Buffer = cohort::ScratchBuffer<DataType, cohort::LayoutRight, cohort::AtLevel0>;

  cohort::View<const double* [N][N][N], cohort::LayoutRight> u;
  /// The six entries of the symmetric metric at each point.
  cohort::View<const double* [6][N][N][N], cohort::LayoutRight> metric;
  cohort::View<double* [N][N][N], cohort::LayoutRight> result;
  /// The derivative matrix. A GPU reads a member with constant indices as fast as a register.
  double d[N][N];
  Buffer<double[N + 6][N][N]> planes;

  void launch() {
    cohort::ScratchLayout layout;
    planes = layout.per_team<double[N + 6][N][N], cohort::LayoutRight>(0);
    cohort::parallel_for("laplacian", Policy(u.extent(0)).set_scratch(layout), *this);
  }

  COHORT_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const int e = team.league_rank();
    // The element's planes, then d and its transpose, then two pairs of fluxes.
    const auto s = planes(team);
    constexpr int matrix = N, transpose = N + 1;
    auto column = cohort::per_item<double, N>(team);
    auto sums = cohort::per_item<double, N>(team);
    // The metric is loaded a plane ahead, since no load moves up past a barrier by itself.
    auto next = cohort::per_item<double, 6>(team);
    const auto load_metric = [&](auto item, int k) {
      COHORT_UNROLL
      for (int c = 0; c < 6; ++c) next[c](item) = metric(e, c, k, item[0], item[1]);
    };
    cohort::for_items(team, [&](auto item) {
      const int j = item[0], i = item[1];
      load_metric(item, 0);
      s(matrix, j, i) = s(transpose, i, j) = d[j][i];
      COHORT_UNROLL
      for (int k = 0; k < N; ++k) s(k, j, i) = column[k](item) = u(e, k, j, i);
    });
    team.team_barrier();  // The element is in scratch.

    COHORT_UNROLL
    for (int k = 0; k < N; ++k) {
      const int flux = N + 2 + k % 2 * 2;  // With two pairs, one barrier a plane is enough.
      cohort::for_items(team, [&](auto item) {
        const int j = item[0], i = item[1];
        double g[6], x = 0, y = 0, z = 0;
        COHORT_UNROLL
        for (int c = 0; c < 6; ++c) g[c] = next[c](item);
        if (k + 1 < N) load_metric(item, k + 1);
        COHORT_UNROLL
        for (int m = 0; m < N; ++m) {
          x += s(transpose, m, i) * s(k, j, m);
          y += s(matrix, j, m) * s(k, m, i);
          z += d[k][m] * column[m](item);
        }
        s(flux, j, i) = g[0] * x + g[1] * y + g[2] * z;
        s(flux + 1, j, i) = g[1] * x + g[3] * y + g[4] * z;
        const double along_column = g[2] * x + g[4] * y + g[5] * z;
        COHORT_UNROLL
        for (int m = 0; m < N; ++m) sums[m](item) += d[k][m] * along_column;
      });
      team.team_barrier();  // The plane's fluxes are written.
      cohort::for_items(team, [&](auto item) {
        const int j = item[0], i = item[1];
        COHORT_UNROLL
        for (int m = 0; m < N; ++m) {
          sums[k](item) += s(matrix, m, i) * s(flux, j, m);
          sums[k](item) += s(transpose, j, m) * s(flux + 1, m, i);
        }
      });
    }
    cohort::for_items(team, [&](auto item) {
      COHORT_UNROLL
      for (int k = 0; k < N; ++k) result(e, k, item[0], item[1]) = sums[k](item);
    });
  }
};

#ifndef EXAMPLE_KERNEL_ONLY  // The benchmarks time the kernel above.

/// Compares with the sum of D' G D u, point by point.
bool run() {
  constexpr int n = 8, elements = 5;
  const cohort::View<double* [n][n][n], cohort::LayoutRight> u("u", elements), w("w", elements);
  const cohort::View<double* [6][n][n][n], cohort::LayoutRight> metric("metric", elements);
  cohort::parallel_for(
      "fill", metric.size(), COHORT_LAMBDA(int i) {
        metric.data()[i] = std::cos(i);
        if (i % 6 == 0) u.data()[i / 6] = std::sin(0.1 * i);
      });
  Laplacian<n> laplacian{u, metric, w, {}, {}};
  auto& d = laplacian.d;
  for (int i = 0; i < n * n; ++i) d[i / n][i % n] = std::sin(i * i);
  laplacian.launch();

  const auto v = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, u);
  const auto g = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, metric);
  const auto error = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, w);
  for (int p = 0; p < elements * n * n * n; ++p) {
    const int e = p / (n * n * n), k = p / (n * n) % n, j = p / n % n, i = p % n;
    double x = 0, y = 0, z = 0;
    for (int m = 0; m < n; ++m) {
      x += d[i][m] * v(e, k, j, m);
      y += d[j][m] * v(e, k, m, i);
      z += d[k][m] * v(e, m, j, i);
    }
    const auto flux = [&](int a, int b, int c) {
      return g(e, a, k, j, i) * x + g(e, b, k, j, i) * y + g(e, c, k, j, i) * z;
    };
    for (int m = 0; m < n; ++m) {
      error(e, k, j, m) -= d[i][m] * flux(0, 1, 2);
      error(e, k, m, i) -= d[j][m] * flux(1, 3, 4);
      error(e, m, j, i) -= d[k][m] * flux(2, 4, 5);
    }
  }
  for (std::size_t p = 0; p < error.size(); ++p) {
    if (!(std::abs(error.data()[p]) < 1e-11)) return false;
  }
  return true;
}

#endif

}  // namespace spectral_elements

#ifndef EXAMPLE_KERNEL_ONLY
int main(int argc, char** argv) { return run_example(argc, argv, spectral_elements::run); }
#endif
