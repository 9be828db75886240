// Solves many N x N systems by LU with partial pivoting. A team takes a system, and each item keeps
// one row in registers. No row is ever moved: the pivot row reaches the others by shuffles.
#include "run_example.hpp"

#include <cohort/core/bit.hpp>

#include <cmath>

namespace batched_lu {

/// `systems` is indexed by system, column and row. Its last column is the right-hand side.
template <int N>
void solve(const cohort::View<const double * [N + 1][N], cohort::LayoutRight>& systems,
           const cohort::View<double* [N], cohort::LayoutRight>& x) {
  using Policy = cohort::TeamPolicy<cohort::TeamShape<N>>;
  cohort::parallel_for(
      "LU", Policy(x.extent(0)), COHORT_LAMBDA(const typename Policy::member_type& team) {
        const int system = team.league_rank();
        auto a = cohort::per_item<double, N + 1>(team);
        // The step in which the item's row became the pivot, or N, and 1 over that pivot.
        auto step = cohort::per_item<int>(team, N);
        auto inverse = cohort::per_item<double>(team);
        int pivots[N];
        cohort::for_items(team, [&](auto row) {
          COHORT_UNROLL
          for (int j = 0; j <= N; ++j) a[j](row) = systems(system, j, row.rank());
        });

        COHORT_UNROLL
        for (int k = 0; k < N; ++k) {
          auto size = cohort::per_item<double>(team);
          cohort::for_items(team, [&](auto row) {
            const double own = std::abs(a[k](row));
            size(row) = step(row) == N ? own : -1;
          });
          const auto top =
              cohort::item_reduce(team, size, [](double p, double q) { return p > q ? p : q; });
          auto is_top = cohort::per_item<int>(team);
          // Written so that a NaN, too, leaves some row to choose.
          cohort::for_items(team, [&](auto row) {
            is_top(row) = int{step(row) == N} & int{!(size(row) < top(row))};
          });
          const int pivot = pivots[k] =
              cohort::countr_zero(cohort::item_ballot(team, is_top).uniform());

          const double scale = 1 / cohort::item_shuffle(team, a[k], pivot).uniform();
          auto factor = cohort::per_item<double>(team);
          cohort::for_items(team, [&](auto row) {
            step(row) = row.rank() == pivot ? k : step(row);
            inverse(row) = row.rank() == pivot ? scale : inverse(row);
            factor(row) = a[k](row) * (step(row) == N ? scale : 0);
          });
          COHORT_UNROLL
          for (int j = k + 1; j <= N; ++j) {
            const double above = cohort::item_shuffle(team, a[j], pivot).uniform();
            cohort::for_items(team, [&](auto row) { a[j](row) -= factor(row) * above; });
          }
        }

        auto unknown = cohort::per_item<double>(team);
        COHORT_UNROLL
        for (int k = N - 1; k >= 0; --k) {
          cohort::for_items(team, [&](auto row) { unknown(row) = a[N](row) * inverse(row); });
          const double known = cohort::item_shuffle(team, unknown, pivots[k]).uniform();
          cohort::for_items(
              team, [&](auto row) { a[N](row) -= a[k](row) * (step(row) < k ? known : 0); });
        }
        cohort::for_items(team, [&](auto row) { x(system, step(row)) = unknown(row); });
      });
}

#ifndef EXAMPLE_KERNEL_ONLY  // The benchmarks time the kernel above.

/// Checks the residuals. A zero diagonal makes the pivoting matter.
bool run() {
  constexpr int n = 16, count = 21;
  const cohort::View<double * [n + 1][n], cohort::LayoutRight> systems("systems", count);
  const cohort::View<double* [n], cohort::LayoutRight> x("x", count);
  cohort::parallel_for(
      "fill", systems.size(), COHORT_LAMBDA(int i) {
        systems.data()[i] = i / n % (n + 1) == i % n ? 0 : std::sin(1.0 * i * i);
      });
  solve<n>(systems, x);

  const auto a = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, systems);
  const auto found = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, x);
  for (int system = 0; system < count; ++system) {
    for (int row = 0; row < n; ++row) {
      double residual = a(system, n, row);
      for (int j = 0; j < n; ++j) residual -= a(system, j, row) * found(system, j);
      if (!(std::abs(residual) < 1e-10)) return false;
    }
  }
  return true;
}

#endif

}  // namespace batched_lu

#ifndef EXAMPLE_KERNEL_ONLY
int main(int argc, char** argv) { return run_example(argc, argv, batched_lu::run); }
#endif
