// c = a b for matrices of any size. Each team keeps one block of c in its registers, and multiplies
// tiles in scratch while the next ones are on their way there.
#include "run_example.hpp"

#include <cohort/algorithms/team_matrix.hpp>

namespace matrix_product {

using Matrix = cohort::View<double**, cohort::LayoutRight>;

template <int depth = 32>
void multiply(const Matrix& c, const Matrix::const_type& a, const Matrix::const_type& b) {
  constexpr int rows = 128, columns = 64;
  using Policy = cohort::TeamPolicy<cohort::TeamShape<128>, cohort::LaunchBounds<0, 2>>;
  using Padding = cohort::ScratchPadding<4>;
  cohort::ScratchLayout layout;
  const auto a_tiles = layout.per_team<double[2][rows][depth], cohort::LayoutRight, Padding>(0);
  const auto b_tiles = layout.per_team<double[2][depth][columns], cohort::LayoutRight, Padding>(0);
  if constexpr (depth > 16) {  // Many GPUs have no room for the deepest tiles.
    if (layout.bytes(0) > Policy(1).team_scratch_max(0)) return multiply<depth / 2>(c, a, b);
  }
  const int steps = (a.extent_int(1) + depth - 1) / depth;
  Policy policy({(c.extent(0) + rows - 1) / rows, (c.extent(1) + columns - 1) / columns});

  cohort::parallel_for(
      "matrix product", policy.set_scratch(layout), COHORT_LAMBDA(const Policy::member_type& team) {
        const int row = team.league_index(0) * rows;
        const int column = team.league_index(1) * columns;
        const auto left = a_tiles(team);
        const auto right = b_tiles(team);
        const auto stage = [](const auto& tiles, int step) {
          return cohort::subview(tiles, step % 2, cohort::ALL, cohort::ALL);
        };
        const auto fetch = [&](int step) {
          cohort::copy_async(team, stage(left, step), a, row, step * depth);
          cohort::copy_async(team, stage(right, step), b, step * depth, column);
        };

        auto sum = cohort::accumulator<double, rows, columns>(team);
        fetch(0);
        for (int step = 0; step < steps; ++step) {
          cohort::wait_copies(team);  // Its barrier also frees the other stage.
          if (step + 1 < steps) fetch(step + 1);
          cohort::multiply_add(team, sum, stage(left, step), stage(right, step));
        }
        cohort::store(team, sum, c, row, column);
      });
}

#ifndef EXAMPLE_KERNEL_ONLY  // The benchmarks time the kernel above.

bool run() {
  constexpr int m = 150, n = 70, k = 45;
  const Matrix a("a", m, k), b("b", k, n), c("c", m, n);
  cohort::parallel_for("a", m * k, COHORT_LAMBDA(int e) { a.data()[e] = e % 11 - 5; });
  cohort::parallel_for("b", k * n, COHORT_LAMBDA(int e) { b.data()[e] = e % 13 - 6; });
  multiply(c, a, b);

  const auto found = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, c);
  for (int i = 0; i < m; ++i) {
    for (int j = 0; j < n; ++j) {
      int expected = 0;
      for (int l = 0; l < k; ++l) expected += ((i * k + l) % 11 - 5) * ((l * n + j) % 13 - 6);
      if (found(i, j) != expected) return false;
    }
  }
  return true;
}

#endif

}  // namespace matrix_product

#ifndef EXAMPLE_KERNEL_ONLY
int main(int argc, char** argv) { return run_example(argc, argv, matrix_product::run); }
#endif
