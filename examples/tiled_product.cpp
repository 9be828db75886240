// A matrix product whose tiles are as large as the scratch of this device allows.
#include "run_example.hpp"

#include <cmath>
#include <iostream>

namespace {

using Matrix = cohort::View<double**, cohort::LayoutRight>;
using Policy = cohort::TeamPolicy<>;
using Member = Policy::member_type;
using Tile = cohort::ScratchBuffer<double**, cohort::LayoutRight, cohort::AtLevel0>;

/// Each team computes one tile of c = a b.
struct Product {
  Matrix a, b, c;
  int side = 0;
  Tile a_tile{}, b_tile{}, c_tile{};

  COHORT_FUNCTION void operator()(const Member& team) const {
    const int n = c.extent_int(0);
    const int tiles = (n + side - 1) / side;
    const int row = team.league_rank() / tiles * side;
    const int column = team.league_rank() % tiles * side;
    const auto left = a_tile(team);
    const auto right = b_tile(team);
    const auto sums = c_tile(team);
    const auto entries = cohort::TeamThreadMDRange<cohort::Rank<2, cohort::Iterate::Right>, Member>(
        team, side, side);

    cohort::parallel_for(entries, [&](int i, int j) { sums(i, j) = 0; });
    for (int first = 0; first < n; first += side) {
      cohort::parallel_for(entries, [&](int i, int j) {
        left(i, j) = row + i < n && first + j < n ? a(row + i, first + j) : 0;
        right(i, j) = first + i < n && column + j < n ? b(first + i, column + j) : 0;
      });
      team.team_barrier();  // Both tiles are whole.
      cohort::parallel_for(entries, [&](int i, int j) {
        double sum = sums(i, j);
        for (int k = 0; k < side; ++k) sum += left(i, k) * right(k, j);
        sums(i, j) = sum;
      });
      team.team_barrier();  // The tiles can be overwritten.
    }
    cohort::parallel_for(entries, [&](int i, int j) {
      if (row + i < n && column + j < n) c(row + i, column + j) = sums(i, j);
    });
  }
};

bool run() {
  constexpr int n = 250;
  const Matrix a("a", n, n);
  const Matrix b("b", n, n);
  cohort::parallel_for(
      "fill", n * n, COHORT_LAMBDA(int entry) {
        const int i = entry / n;
        const int j = entry % n;
        a(i, j) = i + 1;
        b(i, j) = i * j;
      });

  // Three square tiles, as large as still lets two teams share a multiprocessor.
  Product product{a, b, Matrix("c", n, n)};
  const Policy any_league(1, cohort::AUTO);
  const cohort::ResidentTeams resident{cohort::DefaultExecutionSpace().concurrency() > 1 ? 2 : 1};
  const std::size_t bytes =
      any_league.team_scratch_max(0, product, cohort::ParallelForTag{}, resident);
  const int side = product.side = static_cast<int>(std::sqrt(bytes / (3 * sizeof(double))));

  cohort::ScratchLayout layout;
  product.a_tile = layout.named("a").per_team<double**, cohort::LayoutRight>(0, side, side);
  product.b_tile = layout.named("b").per_team<double**, cohort::LayoutRight>(0, side, side);
  product.c_tile = layout.named("c").per_team<double**, cohort::LayoutRight>(0, side, side);
  const int tiles = (n + side - 1) / side;
  const Policy policy = Policy(tiles * tiles, cohort::AUTO).set_scratch(layout);
  std::cout << "Tiles of " << side << " x " << side << "\n"
            << cohort::plan(policy, product, cohort::ParallelForTag{});
  cohort::parallel_for("product", policy, product);

  const auto c = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, product.c);
  constexpr double sum_of_rows = n * (n - 1) / 2.0;
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      if (c(i, j) != (i + 1) * j * sum_of_rows) return false;
    }
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, run); }
