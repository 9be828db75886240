// Copies, fills and parts of Views.
#include "bench.hpp"

namespace bench {
namespace views_cases {

/// The report takes the best bandwidth of these two as the machine's limit.
Result deep_copy(const Size& size) {
  const auto x = random_view<Vector>("x", size[0]);
  const Vector y("y", size[0]);
  const double seconds = time_calls([&] { Kokkos::deep_copy(Space(), y, x); });
  return {seconds, checksum(y), bytes_of(x, y)};
}

Result copy_loop(const Size& size) {
  const auto x = random_view<Vector>("x", size[0]);
  const Vector y("y", size[0]);
  const double seconds = time_calls(
      [&] { Kokkos::parallel_for(label(), size[0], KOKKOS_LAMBDA(int i) { y(i) = x(i); }); });
  return {seconds, checksum(y), bytes_of(x, y)};
}

Result fill(const Size& size) {
  const Vector y("y", size[0]);
  const double seconds = time_calls([&] { Kokkos::deep_copy(y, Real(1.25)); });
  return {seconds, checksum(y), bytes_of(y)};
}

Result transpose(const Size& size) {
  const auto a = random_view<Matrix>("a", size[0], size[1]);
  const Kokkos::View<Real**, Kokkos::LayoutLeft> b("b", size[0], size[1]);
  const double seconds = time_calls([&] { Kokkos::deep_copy(b, a); });
  return {seconds, checksum(b), bytes_of(a, b)};
}

template <class Memory>
Result mirror_round_trip(const Size& size) {
  const auto x = random_view<Vector>("x", size[0]);
  const Vector y("y", size[0]);
  const auto host = Kokkos::create_mirror(Memory(), x);
  const double seconds = time_calls([&] {
    Kokkos::deep_copy(host, x);
    Kokkos::deep_copy(y, host);
  });
  return {seconds, checksum(y)};
}

Result grow_and_shrink(const Size& size) {
  auto x = random_view<Vector>("x", size[0]);
  const double seconds = time_calls([&] {
    Kokkos::resize(x, size[0] + size[0] / 2);
    Kokkos::resize(x, size[0]);
  });
  return {seconds, checksum(x)};
}

Result row_subviews(const Size& size) {
  const auto a = random_view<Matrix>("a", size[0], size[1]);
  const Matrix b("b", size[0], size[1]);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), team_policy(size[0], size[1]), KOKKOS_LAMBDA(const Member& team) {
          KE::local_deep_copy(team, Kokkos::subview(b, team.league_rank(), Kokkos::ALL),
                              Kokkos::subview(a, team.league_rank(), Kokkos::ALL));
        });
  });
  return {seconds, checksum(b), bytes_of(a, b)};
}

const std::vector<Input> matrices{launch({60, 70}), cache({large(2048), 250}),
                                  memory({large(80'000), 400}), untuned({large(6007), 4513})};
const std::vector<Input> transfers{launch({4000}), cache({large(1 << 17)}), cache({large(1 << 19)}),
                                   memory({large(1 << 23)})};

const Group cases("Views", {{"deep_copy", deep_copy, vector_inputs(1 << 27)},
                            {"copy_loop", copy_loop, vector_inputs(1 << 27)},
                            {"fill", fill, vector_inputs(1 << 26)},
                            {"transpose", transpose, matrices},
                            {"mirror_round_trip", mirror_round_trip<Kokkos::HostSpace>, transfers},
                            {"mirror_round_trip.pinned",
                             mirror_round_trip<Kokkos::SharedHostPinnedSpace>, transfers},
                            {"resize", grow_and_shrink, vector_inputs(1 << 24)},
                            {"row_subviews", row_subviews, matrices}});

}  // namespace views_cases
}  // namespace bench
