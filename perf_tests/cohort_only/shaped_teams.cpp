// The kernels of the examples that use a TeamShape, and a tridiagonal solver written the same way.
#include "../batched.hpp"

#define EXAMPLE_KERNEL_ONLY
// NOLINTBEGIN(bugprone-suspicious-include): so that what is timed is what the examples teach
#include "../../examples/batched_lu.cpp"
#include "../../examples/softmax.cpp"
#include "../../examples/spectral_elements.cpp"
// NOLINTEND(bugprone-suspicious-include)

#include <cstring>

namespace bench::batched::shaped {

template <int N>
struct Laplacian {
  static Result run(int count) {
    const Elements<N> in(count);
    spectral_elements::Laplacian<N> kernel{in.u, in.metric, in.w, {}, {}};
    std::memcpy(kernel.d, in.d, sizeof in.d);
    return in.time([&] { kernel.launch(); });
  }
};

template <int N>
struct Softmax {
  static Result run(int count) {
    const Rows<N> in(count);
    return in.time([&] { softmax::softmax<N>(in.x, in.y); });
  }
};

template <int N>
struct Lu {
  static Result run(int count) {
    const Systems<N> in(count);
    return in.time([&] { batched_lu::solve<N>(in.a, in.x); });
  }
};

/// Each item eliminates within its own run of rows. That leaves one equation for each item, in the
/// last unknowns of the runs, which parallel cyclic reduction solves with shuffles.
template <int N>
struct Tridiagonal {
  static constexpr int rows = 4, items = N / rows;
  using Policy = cohort::TeamPolicy<cohort::TeamShape<items>>;
  /// before * (an earlier unknown) + (its own) + after * (a later one) = value
  struct Equation {
    double before, after, value;
  };

  cohort::View<cohort::ElementPack<double, rows>* [items], cohort::LayoutRight> lower, diagonal,
      upper, x;

  static Result run(int count) {
    const Tridiagonals<N> in(count);
    const Tridiagonal kernel{cohort::as_packs<rows>(in.lower), cohort::as_packs<rows>(in.diagonal),
                             cohort::as_packs<rows>(in.upper), cohort::as_packs<rows>(in.x)};
    return in.time([&] { cohort::parallel_for(label(), Policy(count), kernel); });
  }

  /// Takes the unknowns of `up` and `down`, its neighbours, out of `e`.
  COHORT_FUNCTION static Equation eliminate(Equation up, Equation e, Equation down) {
    const double scale = 1 / (1 - e.before * up.after - e.after * down.before);
    return {-e.before * up.before * scale, -e.after * down.after * scale,
            (e.value - e.before * up.value - e.after * down.value) * scale};
  }

  COHORT_FUNCTION void operator()(const typename Policy::member_type& team) const {
    const int system = team.league_rank();
    // Past either end it gives any value, which meets a coefficient of 0.
    const auto from_offset = [&](const auto& values, int offset) {
      auto from = cohort::per_item<int>(team);
      cohort::for_items(team,
                        [&](auto item) { from(item) = (item.rank() + items + offset) % items; });
      return cohort::item_shuffle(team, values, from);
    };
    auto own = cohort::per_item<Equation, rows>(team);
    cohort::for_items(team, [&](auto item) {
      const int run = item.rank();
      const auto a = lower(system, run), b = diagonal(system, run), c = upper(system, run);
      const auto d = x(system, run);
      Equation e{-1, 0, 0};
      COHORT_UNROLL
      for (int i = 0; i < rows; ++i) {
        const double scale = 1 / (b[i] - a[i] * e.after);
        own[i](item) =
            e = {-a[i] * e.before * scale, c[i] * scale, (d[i] - a[i] * e.value) * scale};
      }
      COHORT_UNROLL
      for (int i = rows - 3; i >= 0; --i) {
        const Equation row = own[i](item), next = own[i + 1](item);
        own[i](item) = {row.before - row.after * next.before, -row.after * next.after,
                        row.value - row.after * next.value};
      }
    });

    auto last = own[rows - 1];
    const auto next_first = from_offset(own[0], 1);
    cohort::for_items(
        team, [&](auto item) { last(item) = eliminate({-1, 0, 0}, last(item), next_first(item)); });
    for (int distance = 1; distance < items; distance *= 2) {
      const auto up = from_offset(last, -distance), down = from_offset(last, distance);
      cohort::for_items(
          team, [&](auto item) { last(item) = eliminate(up(item), last(item), down(item)); });
    }

    auto known = cohort::per_item<double>(team);
    cohort::for_items(team, [&](auto item) { known(item) = last(item).value; });
    const auto earlier = from_offset(known, -1);
    cohort::for_items(team, [&](auto item) {
      cohort::ElementPack<double, rows> solved;
      COHORT_UNROLL
      for (int i = 0; i < rows - 1; ++i) {
        const Equation e = own[i](item);
        solved[i] = e.value - e.before * earlier(item) - e.after * known(item);
      }
      solved[rows - 1] = known(item);
      x(system, item.rank()) = solved;
    });
  }
};

const Group cases("Batched team kernels",
                  {element_case<Laplacian>(".TeamShape"), softmax_case<Softmax>(".TeamShape"),
                   lu_case<Lu>(".TeamShape"), tridiagonal_case<Tridiagonal>(".TeamShape")});

}  // namespace bench::batched::shaped
