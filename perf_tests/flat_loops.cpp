// Loops over a range, and the fixed costs of a launch and of an allocation.
#include "bench.hpp"

namespace bench {
namespace flat_loops_cases {

Result launch_and_fence(const Size& size) {
  const int teams = size[0];
  const auto x = random_view<Vector>("x", teams);
  const Vector y("y", teams);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        "launch", team_policy(teams), KOKKOS_LAMBDA(const Member& team) {
          const int i = team.league_rank();
          Kokkos::single(Kokkos::PerTeam(team), [&] { y(i) = x(i); });
        });
    Kokkos::fence();
  });
  return {seconds, checksum(y)};
}

Result range_reduce(const Size& size) {
  const int n = size[0];
  const auto x = random_view<Vector>("x", n);
  double total = 0;
  const double seconds = time_calls([&] {
    Kokkos::parallel_reduce("sum", n, KOKKOS_LAMBDA(int i, double& sum) { sum += x(i); }, total);
  });
  return {seconds, total};
}

Result temporary_view(const Size& size) {
  const int n = size[0];
  const auto x = random_view<Vector>("x", n);
  const Vector y("y", n);
  const double seconds = time_calls([&] {
    const Vector temporary("temporary", n);
    // Memory that is used again without being zeroed changes the checksum.
    Kokkos::parallel_for("use", n, KOKKOS_LAMBDA(int i) { y(i) = temporary(i) += x(i); });
  });
  return {seconds, checksum(y)};
}

Result triad(const Size& size) {
  const int n = size[0];
  const Vector a("a", n);
  const auto b = random_view<Vector>("b", n);
  const auto c = random_view<Vector>("c", n);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for("triad", n, KOKKOS_LAMBDA(int i) { a(i) = b(i) + 0.4 * c(i); });
  });
  return {seconds, checksum(a)};
}

Result dot(const Size& size) {
  const int n = size[0];
  const auto x = random_view<Vector>("x", n);
  const auto y = random_view<Vector>("y", n);
  double total = 0;
  const double seconds = time_calls([&] {
    Kokkos::parallel_reduce(
        "dot", n, KOKKOS_LAMBDA(int i, double& sum) { sum += x(i) * y(i); }, total);
  });
  return {seconds, total};
}

Result range_scan(const Size& size) {
  const int n = size[0];
  const auto x = random_view<Vector>("x", n);
  const Vector y("y", n);
  const double seconds = time_calls([&] {
    Kokkos::parallel_scan(
        "scan", n, KOKKOS_LAMBDA(int i, double& sum, bool final) {
          if (final) y(i) = sum;
          sum += x(i);
        });
  });
  return {seconds, checksum(y)};
}

const Case cases[] = {
    {"launch_and_fence", launch_and_fence, {{64}}, {{300}}},
    {"range_reduce", range_reduce, {{4096}}, {{25'000}}},
    {"temporary_view", temporary_view, {{1 << 18}}, {{90'000}}},
    {"triad", triad, {{large(1 << 26)}}, {{large(23'000'017)}}},
    {"dot", dot, {{large(1 << 26)}}, {{large(23'000'017)}}},
    {"range_scan", range_scan, {{large(1 << 26)}}, {{large(23'000'017)}}},
};

}  // namespace flat_loops_cases
}  // namespace bench
