// A team for each row of a dense matrix: reductions at one, two and three levels, and a scan.
#include "bench.hpp"

namespace bench {

/// A 96-byte reduction value: the sums of the first twelve powers.
struct Moments {
  static constexpr int count = 12;
  double sums[count] = {};

  KOKKOS_INLINE_FUNCTION Moments& operator+=(const Moments& other) {
    for (int k = 0; k < count; ++k) sums[k] += other.sums[k];
    return *this;
  }
};

}  // namespace bench

namespace Kokkos {
template <>
struct reduction_identity<bench::Moments> {
  KOKKOS_FORCEINLINE_FUNCTION static bench::Moments sum() { return {}; }
};
}  // namespace Kokkos

namespace bench {
namespace row_reductions_cases {

Result row_dot(const Size& size) {
  const int rows = size[0], columns = size[1];
  const auto a = random_view<Matrix>("a", rows, columns);
  const auto x = random_view<Vector>("x", columns);
  const Vector y("y", rows);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        "row_dot", team_policy(rows), KOKKOS_LAMBDA(const Member& team) {
          const int i = team.league_rank();
          double dot = 0;
          Kokkos::parallel_reduce(
              Kokkos::TeamThreadRange(team, columns),
              [&](int j, double& sum) { sum += a(i, j) * x(j); }, dot);
          Kokkos::single(Kokkos::PerTeam(team), [&] { y(i) = dot; });
        });
  });
  return {seconds, checksum(y)};
}

Result row_sum(const Size& size) {
  const int rows = size[0], columns = size[1];
  const auto a = random_view<Matrix>("a", rows, columns);
  const Vector y("y", rows);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        "row_sum", team_policy(rows), KOKKOS_LAMBDA(const Member& team) {
          const int i = team.league_rank();
          double total = 0;
          Kokkos::parallel_reduce(
              Kokkos::TeamThreadRange(team, columns), [&](int j, double& sum) { sum += a(i, j); },
              total);
          Kokkos::single(Kokkos::PerTeam(team), [&] { y(i) = total; });
        });
  });
  return {seconds, checksum(y)};
}

Result league_reduce(const Size& size) {
  const int rows = size[0], columns = size[1];
  const auto a = random_view<Matrix>("a", rows, columns);
  const auto x = random_view<Vector>("x", columns);
  const auto y = random_view<Vector>("y", rows);
  double total = 0;
  const double seconds = time_calls([&] {
    Kokkos::parallel_reduce(
        "league_reduce", team_policy(rows),
        KOKKOS_LAMBDA(const Member& team, double& league_sum) {
          const int i = team.league_rank();
          double dot = 0;
          Kokkos::parallel_reduce(
              Kokkos::TeamThreadRange(team, columns),
              [&](int j, double& sum) { sum += a(i, j) * x(j); }, dot);
          Kokkos::single(Kokkos::PerTeam(team), [&] { league_sum += y(i) * dot; });
        },
        total);
  });
  return {seconds, total};
}

Result three_level_reduce(const Size& size) {
  const int blocks = size[0], rows = size[1], columns = size[2];
  const auto a = random_view<Tensor>("a", blocks, rows, columns);
  const auto x = random_view<Matrix>("x", blocks, columns);
  const Vector y("y", blocks);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        "three_level_reduce", team_policy(blocks, 32), KOKKOS_LAMBDA(const Member& team) {
          const int b = team.league_rank();
          double block_sum = 0;
          Kokkos::parallel_reduce(
              Kokkos::TeamThreadRange(team, rows),
              [&](int i, double& thread_sum) {
                double dot = 0;
                Kokkos::parallel_reduce(
                    Kokkos::ThreadVectorRange(team, columns),
                    [&](int j, double& sum) { sum += a(b, i, j) * x(b, j); }, dot);
                thread_sum += dot;
              },
              block_sum);
          Kokkos::single(Kokkos::PerTeam(team), [&] { y(b) = block_sum; });
        });
  });
  return {seconds, checksum(y)};
}

Result team_scan(const Size& size) {
  const int rows = size[0], columns = size[1];
  const auto a = random_view<Matrix>("a", rows, columns);
  const Matrix b("b", rows, columns);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        "team_scan", team_policy(rows), KOKKOS_LAMBDA(const Member& team) {
          const int i = team.league_rank();
          Kokkos::parallel_scan(Kokkos::TeamThreadRange(team, columns),
                                [&](int j, double& sum, bool final) {
                                  if (final) b(i, j) = sum;
                                  sum += a(i, j);
                                });
        });
  });
  return {seconds, checksum(b)};
}

Result struct_reduce(const Size& size) {
  const int rows = size[0], columns = size[1];
  const auto a = random_view<Matrix>("a", rows, columns);
  const Matrix result("result", rows, Moments::count);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        "struct_reduce", team_policy(rows), KOKKOS_LAMBDA(const Member& team) {
          const int i = team.league_rank();
          Moments moments;
          Kokkos::parallel_reduce(
              Kokkos::TeamThreadRange(team, columns),
              [&](int j, Moments& partial) {
                const double value = a(i, j);
                double power = 1;
                for (double& sum : partial.sums) sum += power *= value;
              },
              Kokkos::Sum<Moments>(moments));
          Kokkos::single(Kokkos::PerTeam(team), [&] {
            for (int k = 0; k < Moments::count; ++k) result(i, k) = moments.sums[k];
          });
        });
  });
  return {seconds, checksum(result)};
}

const Case cases[] = {
    {"row_dot",
     row_dot,
     {{large(1 << 20), 24},
      {large(1 << 18), 200},
      {large(8192), 5000},
      {large(96), 400'000},
      {256, 256}},
     {{large(1'500'000), 11},
      {large(300'000), 75},
      {large(20'000), 1300},
      {large(400), 70'001},
      {700, 90}}},
    {"row_sum",
     row_sum,
     {},
     {{large(256), 3000}, {large(2048), 4096}, {large(128), 100'000}, {large(16'384), 5000}}},
    {"league_reduce",
     league_reduce,
     {{64, 64}, {large(1 << 18), 100}, {large(8192), 4096}},
     {{150, 37}, {large(500'000), 45}, {large(3000), 9000}}},
    {"three_level_reduce", three_level_reduce, {{large(8192), 48, 56}}, {{large(5000), 30, 150}}},
    {"team_scan", team_scan, {{large(65'536), 300}}, {{large(15'000), 1100}}},
    {"struct_reduce", struct_reduce, {{large(32'768), 400}}, {{large(80'000), 130}}},
};

}  // namespace row_reductions_cases
}  // namespace bench
