// A Jacobi solver with habits that cost time, for the profiler to find. Run it with
// COHORT_PROFILE=1, and the grid's side as an argument. docs/profiling.md reads the report.
#include "run_example.hpp"

#include <cmath>
#include <cstdlib>

using namespace cohort;

namespace {

using Grid = View<double**, LayoutRight>;
using Team = TeamPolicy<>::member_type;

/// Each interior point becomes the mean of its neighbours.
void relax(const Grid& next, const Grid& now) {
  const int n = now.extent_int(0);
  parallel_for(
      "relax", MDRangePolicy({1, 1}, {n - 1, n - 1}), COHORT_LAMBDA(int i, int j) {
        next(i, j) = (now(i - 1, j) + now(i + 1, j) + now(i, j - 1) + now(i, j + 1)) / 4;
      });
}

/// A team stages one row's changes in scratch, and adds them up.
double total_change(const Grid& next, const Grid& now) {
  using Row = View<double*, DefaultExecutionSpace::scratch_memory_space>;
  const int n = now.extent_int(0);
  double total = 0;
  parallel_reduce(
      "change", TeamPolicy<>(n, AUTO).set_scratch_size(0, PerTeam(Row::shmem_size(n))),
      COHORT_LAMBDA(const Team& team, double& sum) {
        const int i = team.league_rank();
        const Row change(team.team_scratch(0), n);
        parallel_for(TeamThreadRange(team, n), [&](int j) { change(j) = next(i, j) - now(i, j); });
        team.team_barrier();
        parallel_for(TeamThreadRange(team, n), [&](int j) { sum += change(j); });
      },
      total);
  return total;
}

/// The default suits a GPU. A host, or the emulated GPU, gets a small one.
int side = COHORT_GPU_COMPILER ? 3700 : 8;

bool run() {
  const int n = side;
  const int steps = n / 4;
  Grid now("even", n, n);
  Grid next("odd", n, n);
  deep_copy(subview(now, 0, ALL), 1.0);
  deep_copy(subview(next, 0, ALL), 1.0);
  const auto snapshot = create_mirror(now);

  double heat = n;
  for (int step = 1; step <= steps; ++step) {
    relax(next, now);
    heat += total_change(next, now);
    std::swap(now, next);
    if (step % 25 == 0 || step == steps) {
      const ScopedRegion region("output");
      deep_copy(snapshot, now);
    }
  }

  double expected = 0;
  for (std::size_t k = 0; k < snapshot.size(); ++k) expected += snapshot.data()[k];
  return std::abs(heat - expected) < 1e-9 * expected;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc > 1 && std::atoi(argv[1]) >= 4) side = std::atoi(argv[1]);
  return run_example(argc, argv, run);
}
