// A sparse matrix times a vector, where row i has about n / (i + 1) entries.
#include "run_example.hpp"

#include <iostream>

namespace {

bool run() {
  // Row i has a 2 in every column that is a multiple of i + 1.
  constexpr int n = 5000;
  const cohort::View<int*> offsets("offsets", n + 1);
  int entries = 0;
  cohort::parallel_scan(
      "offsets", n,
      COHORT_LAMBDA(int i, int& before, bool final) {
        before += (n + i) / (i + 1);
        if (final) offsets(i + 1) = before;
      },
      entries);

  // The policy is made once, and serves every loop over these rows.
  const cohort::RaggedPolicy rows(offsets);
  const cohort::View<int*> columns("columns", entries);
  const cohort::View<double*> values("values", entries);
  cohort::parallel_for(
      "fill", rows, COHORT_LAMBDA(int i, int k) {
        columns(k) = (k - offsets(i)) * (i + 1);
        values(k) = 2;
      });

  const cohort::View<double*> x("x", n);
  const cohort::View<double*> y("y", n);
  cohort::parallel_for("x", n, COHORT_LAMBDA(int j) { x(j) = j; });
  cohort::parallel_reduce(
      "product", rows,
      COHORT_LAMBDA(int /*i*/, int k, double& sum) { sum += values(k) * x(columns(k)); },
      cohort::PerRow(y));

  std::cout << rows.rows() << " rows with " << rows.items() << " entries\n";
  const auto found = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, y);
  for (int i = 0; i < n; ++i) {
    double expected = 0;
    for (int j = 0; j < n; j += i + 1) expected += 2 * j;
    if (found(i) != expected) return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, run); }
