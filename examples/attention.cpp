// softmax(q k^T / sqrt(D)) v for each head, in bfloat16 with sums in float. The scores never leave
// the registers: a team takes the keys a tile at a time, and rescales its rows as their largest
// scores grow.
#include "run_example.hpp"

#include <cohort/algorithms/team_matrix.hpp>
#include <cohort/core/math.hpp>

#include <cmath>
#include <functional>

namespace attention {

using Half = cohort::bhalf_t;
/// Head, position and feature.
template <int D>
using Heads = cohort::View<Half** [D], cohort::LayoutRight>;

template <int D>
void attend(const Heads<D>& output, const Heads<D>& q, const Heads<D>& k, const Heads<D>& v) {
  constexpr int rows = 128, columns = 64;
  using Policy = cohort::TeamPolicy<cohort::TeamShape<128>, cohort::LaunchBounds<0, 2>>;
  using Padding = cohort::ScratchPadding<8>;
  cohort::ScratchLayout layout;
  const auto q_tile = layout.per_team<Half[rows][D], cohort::LayoutRight, Padding>(0);
  const auto k_tile = layout.per_team<Half[columns][D], cohort::LayoutRight, Padding>(0);
  const auto v_tile = layout.per_team<Half[columns][D], cohort::LayoutRight, Padding>(0);
  const int length = k.extent_int(1);
  const float scale = 1 / std::sqrt(float{D});
  Policy policy({q.extent(0), (q.extent(1) + rows - 1) / rows});

  cohort::parallel_for(
      "attention", policy.set_scratch(layout), COHORT_LAMBDA(const Policy::member_type& team) {
        const int head = team.league_index(0), row = team.league_index(1) * rows;
        const auto larger = [](float a, float b) { return cohort::fmax(a, b); };
        const auto queries = q_tile(team);
        const auto keys = k_tile(team), values = v_tile(team);
        cohort::copy_async(team, queries, q, head, row, 0);
        cohort::copy_async(team, keys, k, head, 0, 0);

        auto out = cohort::accumulator<float, rows, D, cohort::WholeRows>(team);
        auto top = cohort::per_row(out, -INFINITY), total = cohort::per_row(out, 0.0F);
        for (int first = 0; first < length; first += columns) {
          cohort::wait_copies(team);
          cohort::copy_async(team, values, v, head, first, 0);
          auto scores = cohort::accumulator<float, rows, columns, cohort::WholeRows>(team);
          cohort::multiply_add(team, scores, queries, cohort::transposed(keys));
          cohort::wait_copies(team);
          if (first + columns < length) cohort::copy_async(team, keys, k, head, first + columns, 0);

          if (first + columns > length) {
            cohort::for_elements(team, scores, [&](int /*i*/, int j, float& x) {
              if (first + j >= length) x = -INFINITY;
            });
          }
          auto shrink = cohort::reduce_rows(team, scores, larger);
          cohort::for_rows(team, scores, [&](auto i) {
            const float before = top(i);
            top(i) = larger(before, shrink(i) * scale);
            shrink(i) = cohort::approximate_exp(before - top(i));
          });
          cohort::for_elements(team, scores, [&](auto i, int /*j*/, float& x) {
            x = cohort::approximate_exp(x * scale - top(i));
          });
          const auto sums = cohort::reduce_rows(team, scores, std::plus<>());
          cohort::for_rows(team, out, [&](auto i) { total(i) = total(i) * shrink(i) + sums(i); });
          cohort::for_elements(team, out, [&](auto i, int /*j*/, float& x) { x *= shrink(i); });
          cohort::multiply_add(team, out, cohort::rounded_to<Half>(scores), values);
        }
        cohort::for_rows(team, out, [&](auto i) { total(i) = 1 / total(i); });
        cohort::for_elements(team, out, [&](auto i, int /*j*/, float& x) { x *= total(i); });
        cohort::store(team, out, cohort::subview(output, head, cohort::ALL, cohort::ALL), row, 0);
      });
}

#ifndef EXAMPLE_KERNEL_ONLY  // The benchmarks time the kernel above.

bool run() {
  constexpr int heads = 2, queries = 9, keys = 70, features = 16;
  const auto filled = [](const char* name, int length) {
    const Heads<features> view(name, heads, length);
    const auto host = cohort::create_mirror_view(view);
    for (std::size_t e = 0; e < host.size(); ++e) {
      host.data()[e] = Half(2 * std::sin(static_cast<double>(e * e + *name)));
    }
    cohort::deep_copy(view, host);
    return std::pair(view, host);
  };
  const auto [q, host_q] = filled("q", queries);
  const auto [k, host_k] = filled("k", keys);
  const auto [v, host_v] = filled("v", keys);
  const Heads<features> output("output", heads, queries);
  attend<features>(output, q, k, v);

  const auto found = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, output);
  for (int e = 0; e < heads * queries; ++e) {
    const int h = e / queries, i = e % queries;
    double total = 0, mixed[features] = {};
    for (int j = 0; j < keys; ++j) {
      double score = 0;
      for (int d = 0; d < features; ++d)
        score += static_cast<double>(host_q(h, i, d)) * host_k(h, j, d);
      const double weight = std::exp(score / std::sqrt(features));
      total += weight;
      for (int d = 0; d < features; ++d) mixed[d] += weight * host_v(h, j, d);
    }
    for (int d = 0; d < features; ++d) {
      // The weights and the result are each rounded to 8 bits.
      if (!(std::abs(found(h, i, d) - mixed[d] / total) < 0.016)) return false;
    }
  }
  return true;
}

#endif

}  // namespace attention

#ifndef EXAMPLE_KERNEL_ONLY
int main(int argc, char** argv) { return run_example(argc, argv, attention::run); }
#endif
