// The kernels of the examples that use copy_async and the team's matrix product.
#include "../tiles.hpp"

#define EXAMPLE_KERNEL_ONLY
// NOLINTBEGIN(bugprone-suspicious-include): so that what is timed is what the examples teach
#include "../../examples/attention.cpp"
#include "../../examples/matrix_product.cpp"
#include "../../examples/stencil.cpp"
// NOLINTEND(bugprone-suspicious-include)

namespace bench::tiles::shaped {

Result product(const Size& size) {
  const Product in(size);
  return in.time([&] { matrix_product::multiply(in.c, in.a, in.b); });
}

Result laplacian(const Size& size) {
  const Cube cube(size);
  return cube.time([&] { stencil::apply(cube.out, cube.in); });
}

/// `size` is the number of heads and their length.
template <int D>
Result fused_attention(const Size& size) {
  using Heads = attention::Heads<D>;
  const auto q = noise<Heads>("q", 1, size[0], size[1]);
  const auto k = noise<Heads>("k", 2, size[0], size[1]);
  const auto v = noise<Heads>("v", 3, size[0], size[1]);
  const Heads output("output", size[0], size[1]);
  const double seconds = time_calls([&] { attention::attend<D>(output, q, k, v); });
  return {seconds, batched::weighted_sum(output.data(), output.size())};
}

const std::vector<Input> heads{memory({large(64), on_host ? 1024 : 4096}),
                               cache({large(64), 1500})};

const Group cases("Tiled team kernels",
                  {product_case(".TeamShape", product), stencil_case(".TeamShape", laplacian),
                   fixed_case("attention_64", fused_attention<64>, heads),
                   fixed_case("attention_128", fused_attention<128>, heads)});

}  // namespace bench::tiles::shaped
