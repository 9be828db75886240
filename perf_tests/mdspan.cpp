// The mdspan family, and Views with an index type. A Kokkos that lacks those runs a plain View.
#include "bench.hpp"

#ifdef BENCH_DIRECT
#include <cohort/core/mdspan.hpp>
#endif

namespace bench {
namespace mdspan_cases {

using Box = Kokkos::dextents<int, 3>;
using Span = Kokkos::mdspan<Real, Box>;

#if defined(BENCH_DIRECT) || KOKKOS_VERSION >= 50200
using Narrow = Kokkos::View<Real, Box, Kokkos::layout_right, Tensor::accessor_type>;
#else
using Narrow = Tensor;
#endif

Span span_of(const Tensor& view) {
  return Span(view.data(), view.extent(0), view.extent(1), view.extent(2));
}

template <class Array>
double time_stencil(const Array& a, const Array& b, const Size& size) {
  using Interior =
      Kokkos::MDRangePolicy<Kokkos::Rank<3, Kokkos::Iterate::Right, Kokkos::Iterate::Right>,
                            Kokkos::IndexType<int>>;
  const Interior interior({1, 1, 1}, {size[0] - 1, size[1] - 1, size[2] - 1});
  return time_calls([&] {
    Kokkos::parallel_for(
        label(), interior, KOKKOS_LAMBDA(int i, int j, int k) {
          b(i, j, k) = a(i - 1, j, k) + a(i + 1, j, k) + a(i, j - 1, k) + a(i, j + 1, k) +
                       a(i, j, k - 1) + a(i, j, k + 1);
        });
  });
}

Result span_stencil(const Size& size) {
  const auto a = random_view<Tensor>("a", size[0], size[1], size[2]);
  const Tensor b("b", size[0], size[1], size[2]);
  return {time_stencil(span_of(a), span_of(b), size), checksum(b), bytes_of(a, b)};
}

Result narrow_stencil(const Size& size) {
  const auto a = random_view<Narrow>("a", size[0], size[1], size[2]);
  const Narrow b("b", size[0], size[1], size[2]);
  return {time_stencil(a, b, size), checksum(b), bytes_of(a, b)};
}

Result row_parts(const Size& size) {
  const auto a = random_view<Tensor>("a", size[0], size[1], size[2]);
  const Tensor b("b", size[0], size[1], size[2]);
  const Span to = span_of(b);
  const auto from = a.to_mdspan();
  const int rows = size[1];
  const int length = size[2];
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), team_policy(size[0] * rows, length), KOKKOS_LAMBDA(const Member& team) {
          const int i = team.league_rank() / rows;
          const int j = team.league_rank() % rows;
          const auto x = Kokkos::submdspan(from, i, j, Kokkos::full_extent);
          const auto y = Kokkos::submdspan(to, i, j, Kokkos::full_extent);
          Kokkos::parallel_for(Kokkos::TeamVectorRange(team, length),
                               [&](int k) { y(k) = 2 * x(k); });
        });
  });
  return {seconds, checksum(b), bytes_of(a, b)};
}

const std::vector<Input> cubes{launch({16, 16, 16}), cache({large(64), 64, 120}),
                               memory({large(512), 256, 250})};

const Group cases("Mdspan", {{"span_stencil", span_stencil, cubes},
                             {"narrow_stencil", narrow_stencil, cubes},
                             {"row_parts", row_parts, cubes}});

}  // namespace mdspan_cases
}  // namespace bench
