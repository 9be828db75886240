// 100 steps of conjugate gradients on a small sparse matrix, which launches bound.
#pragma once

#include "bench.hpp"

namespace bench {

/// A five-point stencil on a grid that is 128 wide, in compressed rows.
struct Solver {
  static constexpr int steps = 100;
  static constexpr int width = 128;

  explicit Solver(int rows)
      : n(rows),
        start("start", n + 1),
        column("column", 5 * n),
        value("value", 5 * n),
        b(random_view<Vector>("b", n)),
        x("x", n),
        r("r", n),
        p("p", n),
        q("q", n) {
    Kokkos::parallel_scan("matrix", n, *this);
  }

  KOKKOS_FUNCTION void operator()(int i, int& entries, bool is_final) const {
    const int neighbours[5] = {i - width, i % width > 0 ? i - 1 : -1, i,
                               (i + 1) % width > 0 ? i + 1 : -1, i + width};
    for (const int j : neighbours) {
      if (j < 0 || j >= n) continue;
      if (is_final) {
        column(entries) = j;
        value(entries) = j == i ? Real(4.05) : Real(-1);
      }
      ++entries;
    }
    if (is_final) start(i + 1) = entries;
  }

  // One row of each of the solver's kernels. The first three return their term of a sum.

  KOKKOS_FORCEINLINE_FUNCTION Real begin(int i) const {
    x(i) = 0;
    p(i) = r(i) = b(i);
    return b(i) * b(i);
  }

  KOKKOS_FORCEINLINE_FUNCTION Real multiply(int i) const {
    Real sum = 0;
    for (int k = start(i); k < start(i + 1); ++k) sum += value(k) * p(column(k));
    q(i) = sum;
    return p(i) * sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION Real advance(int i, Real alpha) const {
    x(i) += alpha * p(i);
    const Real residual = r(i) -= alpha * q(i);
    return residual * residual;
  }

  KOKKOS_FORCEINLINE_FUNCTION void turn(int i, Real beta) const { p(i) = r(i) + beta * p(i); }

  int n;
  Kokkos::View<int*> start, column;
  Vector value, b, x, r, p, q;
};

inline std::vector<Input> solver_inputs() {
  return {launch({8192}), launch({2560}), cache({65536})};
}

}  // namespace bench
