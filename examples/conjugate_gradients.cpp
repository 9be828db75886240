// Solves a small sparse system by conjugate gradients. Its kernels are so short that launching them
// would take most of the time, so one step is recorded and the GPU repeats it until it converges.
#include "run_example.hpp"

#include <cohort/cohort.hpp>
#include <cohort/core/graph.hpp>
#include <cohort/core/math.hpp>

#include <cstdio>

namespace {

using cohort::View;
using Space = cohort::DefaultExecutionSpace;

constexpr int width = 32;
constexpr int rows = width * width;
constexpr int most_steps = 200;
constexpr double tolerance = 1e-8;

/// Row i of A times v, for the five-point Laplacian plus a mass term.
COHORT_INLINE double row_times(int i, const View<double*>& v) {
  double sum = 5 * v(i);
  if (i % width > 0) sum -= v(i - 1);
  if (i % width < width - 1) sum -= v(i + 1);
  if (i >= width) sum -= v(i - width);
  if (i < rows - width) sum -= v(i + width);
  return sum;
}

/// Returns the number of steps. `x` starts at 0.
int solve(const Space& instance, const View<double*>& b, const View<double*>& x) {
  const cohort::RangePolicy all(instance, 0, rows);
  const View<double*> r("residual", rows);
  const View<double*> p("direction", rows);
  const View<double*> q("A p", rows);
  // The scalars live in Views, since the host is not there to pass them from kernel to kernel.
  const View<double> rr("r.r");
  const View<double> old_rr("last r.r");
  const View<double> pq("p.q");
  const View<int> steps("steps");
  const View<int> again("again");

  const auto start = COHORT_LAMBDA(int i, double& sum) {
    p(i) = r(i) = b(i);
    sum += r(i) * r(i);
  };
  const auto multiply = COHORT_LAMBDA(int i, double& sum) {
    q(i) = row_times(i, p);
    sum += p(i) * q(i);
    if (i == 0) old_rr() = rr();
  };
  const auto advance = COHORT_LAMBDA(int i, double& sum) {
    const double alpha = old_rr() / pq();
    x(i) += alpha * p(i);
    r(i) -= alpha * q(i);
    sum += r(i) * r(i);
  };
  const auto turn = COHORT_LAMBDA(int i) {
    p(i) = r(i) + rr() / old_rr() * p(i);
    if (i == 0) again() = ++steps() < most_steps && rr() > tolerance * tolerance ? 1 : 0;
  };

  const auto step = cohort::record(instance, [&] {
    cohort::parallel_reduce("multiply", all, multiply, pq);
    cohort::parallel_reduce("advance", all, advance, rr);
    cohort::parallel_for("turn", all, turn);
  });
  cohort::parallel_reduce("start", all, start, rr);
  step.replay_while(again);

  int taken = 0;
  cohort::deep_copy(taken, steps);
  return taken;
}

bool run() {
  const View<double*> b("b", rows);
  const View<double*> x("x", rows);
  cohort::parallel_for("sources", rows, COHORT_LAMBDA(int i) { b(i) = i % 7 - 3; });
  const int steps = solve(Space(), b, x);

  double error = 0;
  cohort::parallel_reduce(
      "check", rows,
      COHORT_LAMBDA(int i, double& sum) { sum += cohort::pow(b(i) - row_times(i, x), 2); }, error);
  error = cohort::sqrt(error);
  std::printf("%d steps leave a residual of %.1e\n", steps, error);
  return steps < most_steps && error < 2 * tolerance;
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, run); }
