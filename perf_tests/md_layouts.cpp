// Multi-dimensional loops in the default order, over Views of either layout.
#include "boxes.hpp"

namespace bench {
namespace md_layout_cases {

template <unsigned N>
using DefaultBox = Kokkos::MDRangePolicy<Kokkos::Rank<N>>;

/// Programs often give a host the tiles that they chose for a GPU. 0 is for none.
template <Kokkos::Iterate Contiguous, int Tile = 0>
Result star(const Size& n) {
  const auto u = random_view<Field<Real**, Contiguous>>("u", n[0], n[1]);
  const Field<Real**, Contiguous> v("v", n[0], n[1]);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), DefaultBox<2>({1, 1}, {n[0] - 1, n[1] - 1}, {Tile, Tile}),
        KOKKOS_LAMBDA(int i, int j) {
          v(i, j) = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 3 * u(i, j);
        });
  });
  return {seconds, checksum(v), bytes_of(u, v)};
}

template <Kokkos::Iterate Contiguous>
Result transpose(const Size& n) {
  const auto a = random_view<Field<Real**, Contiguous>>("a", n[1], n[0]);
  const Field<Real**, Contiguous> b("b", n[0], n[1]);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), DefaultBox<2>({0, 0}, {n[0], n[1]}),
        KOKKOS_LAMBDA(int i, int j) { b(i, j) = a(j, i); });
  });
  return {seconds, checksum(b), bytes_of(a, b)};
}

/// As between the stages of a three-dimensional Fourier transform.
template <Kokkos::Iterate Contiguous>
Result rotate(const Size& n) {
  const auto a = random_view<Field<Real***, Contiguous>>("a", n[1], n[2], n[0]);
  const Field<Real***, Contiguous> b("b", n[0], n[1], n[2]);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), DefaultBox<3>({0, 0, 0}, {n[0], n[1], n[2]}),
        KOKKOS_LAMBDA(int i, int j, int k) { b(i, j, k) = a(j, k, i); });
  });
  return {seconds, checksum(b), bytes_of(a, b)};
}

template <Kokkos::Iterate Contiguous>
Result dot(const Size& n) {
  const auto a = random_view<Field<Real***, Contiguous>>("a", n[0], n[1], n[2]);
  const auto b = random_view<Field<Real***, Contiguous>>("b", n[0], n[1], n[2]);
  double total = 0;
  const double seconds = time_calls([&] {
    Kokkos::parallel_reduce(
        label(), DefaultBox<3>({0, 0, 0}, {n[0], n[1], n[2]}),
        KOKKOS_LAMBDA(int i, int j, int k, double& sum) { sum += a(i, j, k) * b(i, j, k); }, total);
  });
  return {seconds, total, bytes_of(a, b)};
}

template <Kokkos::Iterate Contiguous>
Result transposed_dot(const Size& n) {
  const auto a = random_view<Field<Real**, Contiguous>>("a", n[1], n[0]);
  const auto b = random_view<Field<Real**, Contiguous>>("b", n[0], n[1]);
  double total = 0;
  const double seconds = time_calls([&] {
    Kokkos::parallel_reduce(
        label(), DefaultBox<2>({0, 0}, {n[0], n[1]}),
        KOKKOS_LAMBDA(int i, int j, double& sum) { sum += a(j, i) * b(i, j); }, total);
  });
  return {seconds, total, bytes_of(a, b)};
}

template <Kokkos::Iterate Contiguous>
Result scale(const Size& n) {
  const auto a = random_view<Field<Real****, Contiguous>>("a", n[0], n[1], n[2], n[3]);
  const Field<Real****, Contiguous> b("b", n[0], n[1], n[2], n[3]);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), DefaultBox<4>({0, 0, 0, 0}, {n[0], n[1], n[2], n[3]}),
        KOKKOS_LAMBDA(int m, int k, int j, int i) { b(m, k, j, i) = 2 * a(m, k, j, i); });
  });
  return {seconds, checksum(b), bytes_of(a, b)};
}

const Group cases("MD layouts", {{"left_star", star<left>, planes},
                                 {"right_star", star<right>, planes},
                                 {"tiled_star", star<right, 16>, planes},
                                 {"left_transpose", transpose<left>, planes},
                                 {"right_transpose", transpose<right>, planes},
                                 {"left_rotate", rotate<left>, cubes},
                                 {"right_rotate", rotate<right>, cubes},
                                 {"left_dot", dot<left>, cubes},
                                 {"right_dot", dot<right>, cubes},
                                 {"transposed_dot", transposed_dot<left>, planes},
                                 {"left_rank4", scale<left>, fields},
                                 {"right_rank4", scale<right>, fields}});

}  // namespace md_layout_cases
}  // namespace bench
