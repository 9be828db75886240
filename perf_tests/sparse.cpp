// A compressed sparse row (CSR) matrix times a vector.
#include <cmath>

#include "bench.hpp"

namespace bench {
namespace {

struct Csr {
  Kokkos::View<int*> offsets;
  Kokkos::View<int*> columns;
  Vector values;
};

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

Result csr_product(const Size& size) {
  constexpr int lanes = 8;
  constexpr int rows_per_team = 32;
  const int rows = size[0];
  const int teams = (rows + rows_per_team - 1) / rows_per_team;
  const Csr a = stencil_matrix(rows, size[1]);
  const auto x = random_view<Vector>("x", rows);
  const Vector y("y", rows);
  const double seconds = time_calls([&] {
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
  });
  return {seconds, checksum(y)};
}

const Case cases[] = {
    {"csr_product", csr_product, {{large(1 << 20), 27}}, {{large(1'700'000), 13}}},
};

}  // namespace
}  // namespace bench
