// A compressed sparse row (CSR) matrix times a vector.
#include "sparse.hpp"

#include <cmath>
#include <cstdint>

namespace bench {
namespace sparse_cases {

// Each row has the first `length` of the 27 neighbours on a periodic cubic grid.
Csr stencil_matrix(int rows, int length) {
  const Csr a{Kokkos::View<int*>("offsets", rows + 1), Kokkos::View<int*>("columns", rows * length),
              random_view<Vector>("values", rows * length)};
  const int side = static_cast<int>(std::cbrt(rows));
  Kokkos::parallel_for(
      "stencil_matrix", rows, KOKKOS_LAMBDA(int row) {
        a.offsets(row + 1) = (row + 1) * length;
        for (int k = 0; k < length; ++k) {
          const int step = ((k / 9 - 1) * side + k / 3 % 3 - 1) * side + k % 3 - 1;
          a.columns(row * length + k) = (row + step + rows) % rows;
        }
      });
  return a;
}

/// The usual team kernel: eight lanes to a row.
void team_product(const Csr& a, const Vector& x, const Vector& y) {
  constexpr int lanes = 8;
  constexpr int rows_per_team = 32;
  const int rows = a.rows();
  const int teams = (rows + rows_per_team - 1) / rows_per_team;
  Kokkos::parallel_for(
      "csr_product", team_policy(teams, lanes), KOKKOS_LAMBDA(const Member& team) {
        const int first = team.league_rank() * rows_per_team;
        const int last = first + rows_per_team < rows ? first + rows_per_team : rows;
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, first, last), [&](int row) {
          double dot = 0;
          Kokkos::parallel_reduce(
              Kokkos::ThreadVectorRange(team, a.offsets(row), a.offsets(row + 1)),
              [&](int k, double& sum) { sum += a.values(k) * x(a.columns(k)); }, dot);
          Kokkos::single(Kokkos::PerThread(team), [&] { y(row) = dot; });
        });
      });
}

Result csr_product(const Size& size) {
  const Csr a = stencil_matrix(size[0], size[1]);
  return time_product(a, [&](const Vector& x, const Vector& y) { team_product(a, x, y); });
}

/// The best that each library offers: a RaggedPolicy, made beforehand, or the team kernel.
Result sparse_product(const Csr& a) {
#ifdef COHORT_VERSION_STRING
  const cohort::RaggedPolicy rows(a.offsets);
  return time_product(a, [&](const Vector& x, const Vector& y) { ragged_product(rows, a, x, y); });
#else
  return time_product(a, [&](const Vector& x, const Vector& y) { team_product(a, x, y); });
#endif
}

const Case cases[] = {
    {"csr_product", csr_product, {{large(1 << 20), 27}}, {{large(1'700'000), 13}}},
};

const PatternCases products("", sparse_product);

}  // namespace sparse_cases

#ifdef COHORT_VERSION_STRING
void ragged_product(const cohort::RaggedPolicy<>& rows, const Csr& a, const Vector& x,
                    const Vector& y) {
  cohort::parallel_reduce(
      "sparse_product", rows,
      COHORT_LAMBDA(int /*row*/, int k, double& sum) { sum += a.values(k) * x(a.columns(k)); },
      cohort::PerRow(y));
}
#endif

Csr patterned_matrix(Pattern pattern, int about_entries) {
  const int usual = pattern == Pattern::banded ? 27 : 16;
  const int rows = about_entries / usual;
  const double harmonic = std::log(rows) + 0.577;
  const Kokkos::View<int*> offsets("offsets", rows + 1);
  int entries = 0;
  Kokkos::parallel_scan(
      "row lengths", rows,
      KOKKOS_LAMBDA(int row, int& before, bool final) {
        // A prime step shuffles the ranks.
        const auto rank = static_cast<double>((row + 7) * std::int64_t{15'485'863} % rows + 1);
        if (pattern == Pattern::power_law) {
          before += static_cast<int>(std::lround(about_entries / harmonic / rank));
        } else {
          before += pattern == Pattern::giant_row && row == rows / 3 ? about_entries / 10 : usual;
        }
        if (final) offsets(row + 1) = before;
      },
      entries);

  const Csr a{offsets, Kokkos::View<int*>("columns", entries),
              random_view<Vector>("values", entries)};
  Kokkos::parallel_for(
      "columns", entries, KOKKOS_LAMBDA(int k) {
        const std::uint64_t spread = (k + 1ULL) * 0x9E3779B97F4A7C15ULL;
        const std::uint64_t random = (spread ^ spread >> 29) * 0xBF58476D1CE4E5B9ULL >> 32;
        a.columns(k) =
            static_cast<int>((pattern == Pattern::banded ? k / usual + k % usual : random) % rows);
      });
  return a;
}

}  // namespace bench
