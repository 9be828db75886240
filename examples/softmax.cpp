// The softmax of each row of a bfloat16 matrix, with sums in float. A team reads its row once, in
// packs of 16 bytes, and its items keep the row in registers across two reductions.
#include "run_example.hpp"

#include <cohort/core/math.hpp>

#include <cmath>
#include <functional>

namespace softmax {

using Half = cohort::bhalf_t;

template <int Columns>
void softmax(const cohort::View<const Half* [Columns], cohort::LayoutRight>& input,
             const cohort::View<Half* [Columns], cohort::LayoutRight>& output) {
  constexpr int width = 8, packs = 2, items = Columns / (width * packs);
  static_assert(Columns % (width * packs) == 0);
  using Policy = cohort::TeamPolicy<cohort::TeamShape<items>>;
  const auto x = cohort::as_packs<width>(input);
  const auto y = cohort::as_packs<width>(output);

  cohort::parallel_for(
      "softmax", Policy(x.extent(0)), COHORT_LAMBDA(const typename Policy::member_type& team) {
        const int row = team.league_rank();
        const auto larger = [](float a, float b) { return a > b ? a : b; };
        auto values = cohort::per_item<float, packs * width>(team);
        auto top = cohort::per_item<float>(team, -INFINITY);
        cohort::for_items(team, [&](auto item) {
          COHORT_UNROLL
          for (int p = 0; p < packs; ++p) {
            const auto pack = x(row, p * items + item.rank());  // The copy is one wide load.
            COHORT_UNROLL
            for (int i = 0; i < width; ++i) {
              const float value = values[p * width + i](item) = static_cast<float>(pack[i]);
              top(item) = larger(top(item), value);
            }
          }
        });
        top = cohort::item_reduce(team, top, larger);

        auto sum = cohort::per_item<float>(team);
        COHORT_UNROLL
        for (auto& value : values) {
          cohort::for_items(team, [&](auto item) {
            sum(item) += value(item) = cohort::approximate_exp(value(item) - top(item));
          });
        }
        const float scale = 1 / cohort::item_reduce(team, sum, std::plus<>()).uniform();

        COHORT_UNROLL
        for (int p = 0; p < packs; ++p) {
          cohort::for_items(team, [&](auto item) {
            cohort::ElementPack<Half, width> pack;
            COHORT_UNROLL
            for (int i = 0; i < width; ++i) pack[i] = Half(values[p * width + i](item) * scale);
            y(row, p * items + item.rank()) = pack;
          });
        }
      });
}

#ifndef EXAMPLE_KERNEL_ONLY  // The benchmarks time the kernel above.

bool run() {
  constexpr int rows = 5, columns = 4096;
  const cohort::View<Half* [columns], cohort::LayoutRight> x("x", rows), y("y", rows);
  // The exponentials of the last rows would overflow if their largest were not taken off.
  cohort::parallel_for(
      "fill", x.size(), COHORT_LAMBDA(int i) {
        const int row = i / columns;
        x.data()[i] = Half(4 * std::sin(i) + 30 * row);
      });
  softmax<columns>(x, y);

  const auto given = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, x);
  const auto found = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, y);
  for (int i = 0; i < rows; ++i) {
    double sum = 0;
    for (int j = 0; j < columns; ++j) sum += std::exp(static_cast<double>(given(i, j)));
    for (int j = 0; j < columns; ++j) {
      const double expected = std::exp(static_cast<double>(given(i, j))) / sum;
      if (!(std::abs(static_cast<double>(found(i, j)) / expected - 1) < 0.004))
        return false;  // One rounding.
    }
  }
  return true;
}

#endif

}  // namespace softmax

#ifndef EXAMPLE_KERNEL_ONLY
int main(int argc, char** argv) { return run_example(argc, argv, softmax::run); }
#endif
