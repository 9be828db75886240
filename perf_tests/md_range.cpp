// Multi-dimensional loops, each over Views whose layout matches its order.
#include "bench.hpp"

namespace bench {
namespace md_range_cases {

constexpr auto left = Kokkos::Iterate::Left;
constexpr auto right = Kokkos::Iterate::Right;

template <class DataType, Kokkos::Iterate Order>
using Field =
    Kokkos::View<DataType,
                 std::conditional_t<Order == left, Kokkos::LayoutLeft, Kokkos::LayoutRight>>;

template <unsigned N, Kokkos::Iterate Order>
using Box = Kokkos::MDRangePolicy<Kokkos::Rank<N, Order, Order>, Kokkos::IndexType<int>>;

template <Kokkos::Iterate Order>
Result stencil(const Size& n) {
  const auto u = random_view<Field<double***, Order>>("u", n[0], n[1], n[2]);
  const Field<double***, Order> v("v", n[0], n[1], n[2]);
  // A fourth number is the extent of a cubic tile.
  const int tile = n.size() > 3 ? n[3] : 0;
  const Box<3, Order> interior({1, 1, 1}, {n[0] - 1, n[1] - 1, n[2] - 1}, {tile, tile, tile});
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        "stencil", interior, KOKKOS_LAMBDA(int i, int j, int k) {
          v(i, j, k) = 0.4 * u(i, j, k) + 0.1 * (u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) +
                                                 u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1));
        });
  });
  return {seconds, checksum(v)};
}

template <Kokkos::Iterate Order>
Result maximum(const Size& n) {
  const auto u = random_view<Field<double***, Order>>("u", n[0], n[1], n[2]);
  double result = 0;
  const double seconds = time_calls([&] {
    Kokkos::parallel_reduce(
        "maximum", Box<3, Order>({0, 0, 0}, {n[0], n[1], n[2]}),
        KOKKOS_LAMBDA(int i, int j, int k, double& most) {
          most = u(i, j, k) > most ? u(i, j, k) : most;
        },
        Kokkos::Max<double>(result));
  });
  return {seconds, result};
}

Result rank2_update(const Size& n) {
  const auto x = random_view<Matrix>("x", n[0], n[1]);
  const auto scale = random_view<Vector>("scale", n[0]);
  const Matrix y("y", n[0], n[1]);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        "update", Box<2, right>({0, 0}, {n[0], n[1]}),
        KOKKOS_LAMBDA(int i, int j) { y(i, j) = scale(i) * x(i, j); });
  });
  return {seconds, checksum(y)};
}

Result rank4_sum(const Size& n) {
  const auto u = random_view<Field<double****, right>>("u", n[0], n[1], n[2], n[3]);
  double total = 0;
  const double seconds = time_calls([&] {
    Kokkos::parallel_reduce(
        "sum", Box<4, right>({0, 0, 0, 0}, {n[0], n[1], n[2], n[3]}),
        KOKKOS_LAMBDA(int m, int k, int j, int i, double& sum) { sum += u(m, k, j, i); }, total);
  });
  return {seconds, total};
}

Result team_block_sums(const Size& n) {
  const auto u = random_view<Tensor>("u", n[0], n[1], n[2]);
  const Vector sums("sums", n[0]);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        "block sums", team_policy(n[0]), KOKKOS_LAMBDA(const Member& team) {
          const int block = team.league_rank();
          double total = 0;
          Kokkos::parallel_reduce(
              Kokkos::TeamThreadMDRange<Kokkos::Rank<2, right>, Member>(team, u.extent_int(1),
                                                                        u.extent_int(2)),
              [&](int j, int k, double& sum) { sum += u(block, j, k); }, total);
          Kokkos::single(Kokkos::PerTeam(team), [&] { sums(block) = total; });
        });
  });
  return {seconds, checksum(sums)};
}

const Case cases[] = {
    {"md_stencil_right",
     stencil<right>,
     {{large(384), 384, 384}, {32, 32, 32}},
     {{large(301), 275, 211}}},
    {"md_stencil_left", stencil<left>, {{384, 384, large(384)}}, {{211, 275, large(301)}}},
    {"md_stencil_tiled", stencil<right>, {}, {{large(301), 275, 211, 8}}},
    {"md_maximum_right",
     maximum<right>,
     {{large(384), 384, 384}, {32, 32, 32}},
     {{large(301), 275, 211}}},
    {"md_maximum_left", maximum<left>, {{384, 384, large(384)}}, {{211, 275, large(301)}}},
    {"md_rank2_update", rank2_update, {}, {{large(5'000'011), 3}, {large(203), 100'003}}},
    {"md_rank4_sum", rank4_sum, {}, {{large(601), 35, 33, 37}, {large(1001), 65, 67, 3}}},
    {"md_team_block_sums", team_block_sums, {}, {{large(30'011), 27, 29}}},
};

}  // namespace md_range_cases
}  // namespace bench
