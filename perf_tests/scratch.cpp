// Teams that stage their input in scratch memory.
#include <cmath>

#include "bench.hpp"

namespace bench {
namespace scratch_cases {

using ScratchSpace = Kokkos::DefaultExecutionSpace::scratch_memory_space;
using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
using ScratchVector = Kokkos::View<double*, ScratchSpace, Unmanaged>;
using ScratchMatrix = Kokkos::View<double**, Kokkos::LayoutRight, ScratchSpace, Unmanaged>;

// Divides each row by its standard deviation.
template <int Level>
Result scale_rows(const Size& size) {
  const int rows = size[0], columns = size[1];
  const auto a = random_view<Matrix>("a", rows, columns);
  const Matrix b("b", rows, columns);
  const std::size_t bytes = ScratchVector::shmem_size(columns);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        "scale_rows", team_policy(rows).set_scratch_size(Level, Kokkos::PerTeam(bytes)),
        KOKKOS_LAMBDA(const Member& team) {
          const int i = team.league_rank();
          const ScratchVector row(team.team_scratch(Level), columns);
          const auto range = Kokkos::TeamThreadRange(team, columns);
          Kokkos::parallel_for(range, [&](int j) { row(j) = a(i, j); });
          team.team_barrier();  // The row is whole before it is read.

          double total = 0;
          Kokkos::parallel_reduce(range, [&](int j, double& sum) { sum += row(j); }, total);
          const double mean = total / columns;
          double squares = 0;
          Kokkos::parallel_reduce(
              range, [&](int j, double& sum) { sum += (row(j) - mean) * (row(j) - mean); },
              squares);
          const double scale = std::sqrt(columns / squares);
          Kokkos::parallel_for(range, [&](int j) { b(i, j) = scale * row(j); });
        });
  });
  return {seconds, checksum(b)};
}

Result batched_product(const Size& size) {
  const int batch = size[0], n = size[1];
  const auto a = random_view<Tensor>("a", batch, n, n);
  const auto b = random_view<Tensor>("b", batch, n, n);
  const Tensor c("c", batch, n, n);
  const std::size_t bytes = 2 * ScratchMatrix::shmem_size(n, n);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        "batched_product", team_policy(batch).set_scratch_size(0, Kokkos::PerTeam(bytes)),
        KOKKOS_LAMBDA(const Member& team) {
          const int m = team.league_rank();
          const ScratchMatrix left(team.team_scratch(0), n, n);
          const ScratchMatrix right(team.team_scratch(0), n, n);
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, n * n), [&](int entry) {
            const int i = entry / n, j = entry % n;
            left(i, j) = a(m, i, j);
            right(i, j) = b(m, i, j);
          });
          team.team_barrier();  // Both factors are whole before they are read.

          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, n * n), [&](int entry) {
            const int i = entry / n, j = entry % n;
            double sum = 0;
            for (int k = 0; k < n; ++k) sum += left(i, k) * right(k, j);
            c(m, i, j) = sum;
          });
        });
  });
  return {seconds, checksum(c)};
}

const Case cases[] = {
    {"scale_rows_level0", scale_rows<0>, {{large(65'536), 400}}, {{large(20'000), 1100}}},
    {"scale_rows_level1",
     scale_rows<1>,
     {{large(65'536), 400}, {large(4096), 12'000}},
     {{large(150'000), 140}, {large(1000), 35'000}}},
    {"batched_product", batched_product, {{large(65'536), 12}}, {{large(150'000), 7}}},
};

}  // namespace scratch_cases
}  // namespace bench
