// The less common policies and their hints. A Kokkos that lacks one runs the nearest that it has.
#include "bench.hpp"

#ifdef BENCH_DIRECT
#include <cohort/core/location_reducers.hpp>
#endif

namespace bench {
namespace policies_cases {

#if defined(BENCH_DIRECT) || KOKKOS_VERSION >= 50200
using Line = Kokkos::MDRangePolicy<Kokkos::Rank<1>>;
KOKKOS_INLINE_FUNCTION auto range_of(const Member& team, int end) {
  return Kokkos::RangePolicy<Member>(team, 0, end);
}
#else
using Line = Kokkos::RangePolicy<>;
KOKKOS_INLINE_FUNCTION auto range_of(const Member& team, int end) {
  return Kokkos::TeamVectorRange(team, 0, end);
}
#endif

#if defined(BENCH_DIRECT) || KOKKOS_VERSION >= 50000
using Batched = Kokkos::RangePolicy<KE::StaticBatchSize<4>>;
#else
using Batched = Kokkos::RangePolicy<>;
#endif

template <class Policy>
Result scale(const Policy& policy, int n) {
  const auto x = random_view<Vector>("x", n);
  const Vector y("y", n);
  const double seconds = time_calls(
      [&] { Kokkos::parallel_for(label(), policy, KOKKOS_LAMBDA(int i) { y(i) = 2 * x(i); }); });
  return {seconds, checksum(y), bytes_of(x, y)};
}

Result rank_one(const Size& size) { return scale(Line(0, size[0]), size[0]); }

Result static_batch(const Size& size) { return scale(Batched(0, size[0]), size[0]); }

Result half_occupancy(const Size& size) {
  return scale(KE::prefer(Kokkos::RangePolicy<>(0, size[0]), KE::DesiredOccupancy(50)), size[0]);
}

Result team_range(const Size& size) {
  const int columns = size[1];
  const auto a = random_view<Matrix>("a", size[0], columns);
  const Matrix b("b", size[0], columns);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), team_policy(size[0], columns), KOKKOS_LAMBDA(const Member& team) {
          const int i = team.league_rank();
          Kokkos::parallel_for(range_of(team, columns), [&](int j) { b(i, j) = 2 * a(i, j); });
        });
  });
  return {seconds, checksum(b), bytes_of(a, b)};
}

Result first_and_last_extremes(const Size& size) {
  using Reducer = Kokkos::MinMaxFirstLastLoc<Real, int>;
  const auto x = random_view<Vector>("x", size[0]);
  Reducer::value_type found{};
  const double seconds = time_calls([&] {
    Kokkos::parallel_reduce(
        label(), size[0],
        KOKKOS_LAMBDA(int i, Reducer::value_type& best) {
          if (x(i) < best.min_val) best = {x(i), best.max_val, i, best.max_loc};
          if (x(i) >= best.max_val) best = {best.min_val, x(i), best.min_loc, i};
        },
        Reducer(found));
  });
  return {seconds, found.min_loc + 2.0 * found.max_loc, bytes_of(x)};
}

Result first_location(const Size& size) {
  using Reducer = Kokkos::FirstLoc<int>;
  const auto x = random_view<Vector>("x", size[0]);
  Reducer::value_type found{};
  const double seconds = time_calls([&] {
    Kokkos::parallel_reduce(
        label(), size[0],
        KOKKOS_LAMBDA(int i, Reducer::value_type& first) {
          if (x(i) > Real(1.49) && i < first.min_loc_true) first.min_loc_true = i;
        },
        Reducer(found));
  });
  return {seconds, static_cast<double>(found.min_loc_true), bytes_of(x)};
}

const Group cases("Policies",
                  {{"rank_one", rank_one, vector_inputs(1 << 26)},
                   {"static_batch", static_batch, vector_inputs(1 << 26)},
                   {"half_occupancy", half_occupancy, vector_inputs(1 << 26)},
                   {"team_range",
                    team_range,
                    {launch({64, 60}), cache({large(4096), 120}), memory({large(240'000), 120})}},
                   {"first_and_last_extremes", first_and_last_extremes, vector_inputs(1 << 26)},
                   {"first_location", first_location, vector_inputs(1 << 26)}});

}  // namespace policies_cases
}  // namespace bench
