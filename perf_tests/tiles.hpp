// The inputs of the tiled team kernels, which are written to the Kokkos API, with copy_async and
// the team's matrix product, and in CUDA. Each way gets the same inputs, so their checksums must
// agree.
#pragma once

#include "batched.hpp"

namespace bench::tiles {

using batched::Array;

template <class View, class... Extents>
View noise(const std::string& name, unsigned seed, Extents... extents) {
  const View view(name, extents...);
  using Flat = Array<typename View::value_type*>;
  Kokkos::deep_copy(Flat(view.data(), view.size()),
                    batched::noise<Flat>(name, static_cast<int>(view.size()), seed));
  return view;
}

/// c = a b, of m x k and k x n.
struct Product {
  explicit Product(const Size& size)
      : m(size[0]),
        n(size[1]),
        k(size[2]),
        a(noise<Array<double**>>("a", 1, m, k)),
        b(noise<Array<double**>>("b", 2, k, n)),
        c("c", m, n) {}
  Result time(const std::function<void()>& call) const {
    const double seconds = time_calls(call);
    return {seconds, batched::weighted_sum(c.data(), c.size())};
  }

  int m, n, k;
  Array<double**> a, b, c;
};

/// The eighth-order Laplacian of a cube of floats, whose side is a multiple of 64.
struct Cube {
  using Grid = Array<float***>;
  static constexpr int radius = 4;

  KOKKOS_INLINE_FUNCTION static constexpr float weight(int distance) {
    const float weights[] = {-205.0F / 24, 8.0F / 5, -1.0F / 5, 8.0F / 315, -1.0F / 560};
    return weights[distance];
  }

  explicit Cube(const Size& size)
      : n(size[0]), in(noise<Grid>("in", 1, n, n, n)), out("out", n, n, n) {}
  Result time(const std::function<void()>& call) const { return batched::timed(call, out, in); }

  int n;
  Grid in, out;
};

/// The same with a border of zeros, for kernels that test no index. The rows stay aligned.
struct BorderedCube : Cube {
  static constexpr int margin = 32;

  explicit BorderedCube(const Size& size)
      : Cube(size),
        wide_in("in", n + 2 * radius, n + 2 * radius, n + 2 * margin),
        wide_out("out", wide_in.layout()) {
    Kokkos::deep_copy(interior(wide_in), in);
  }
  Result time(const std::function<void()>& call) const {
    const double seconds = time_calls(call);
    Kokkos::deep_copy(out, interior(wide_out));
    return {seconds, batched::weighted_sum(out.data(), out.size()), bytes_of(in, out)};
  }

  Grid wide_in, wide_out;

 private:
  Kokkos::View<float***, Kokkos::LayoutStride> interior(const Grid& grid) const {
    const Kokkos::pair<int, int> across(radius, radius + n), along(margin, margin + n);
    return Kokkos::subview(grid, across, across, along);
  }
};

/// The types of these cases are fixed, so only the double benchmark has them.
inline Case fixed_case(const std::string& name, Result (*run)(const Size&),
                       const std::vector<Input>& inputs) {
  return {name, run, sizeof(Real) == sizeof(double) ? inputs : std::vector<Input>{}};
}

inline Case product_case(const std::string& way, Result (*run)(const Size&)) {
  constexpr int part = on_host ? 2 : 1;
  return fixed_case("matrix_product" + way, run,
                    {memory({4096 / part, 4096 / part, 4096 / part}),
                     memory({3000 / part, 5000 / part, 2000 / part}),
                     memory({4000 / part + 1, 2000 / part + 1, 2500 / part + 1}),
                     cache({1024 / part, 2048 / part, 1024 / part})});
}

inline Case stencil_case(const std::string& way, Result (*run)(const Size&)) {
  return fixed_case("radius4_stencil" + way, run, {memory({512}), memory({384}), memory({704})});
}

}  // namespace bench::tiles
