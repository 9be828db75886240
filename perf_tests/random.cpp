// Random numbers. The libraries' streams differ, so a checksum is a coarsely rounded moment.
#include "bench.hpp"

#ifdef BENCH_DIRECT
#include <cohort/algorithms/random.hpp>
#else
#include <Kokkos_Random.hpp>
#endif

namespace bench {
namespace random_cases {

using Pool64 = Kokkos::Random_XorShift64_Pool<>;
using Pool1024 = Kokkos::Random_XorShift1024_Pool<>;

/// For values uniform in [0, 1) the mean square is 1/3. Chance does not move it by 1/24.
double rounded_moment(const Vector& values) {
  double total = 0;
  Kokkos::parallel_reduce(
      label(), values.size(), KOKKOS_LAMBDA(int i, double& sum) { sum += values(i) * values(i); },
      total);
  return std::round(12 * total / static_cast<double>(values.size()));
}

/// Each item takes a generator, makes `size[1]` draws and keeps the fraction of their sum.
template <class Pool>
Result pool_draws(const Size& size) {
  const int count = size[1];
  const Pool pool(1);
  const Vector values("values", size[0]);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), values.size(), KOKKOS_LAMBDA(int i) {
          auto generator = pool.get_state();
          double sum = 0;
          for (int k = 0; k < count; ++k) sum += generator.drand();
          pool.free_state(generator);
          values(i) = sum - static_cast<int>(sum);
        });
  });
  return {seconds, rounded_moment(values)};
}

Result fill(const Size& size) {
  const Pool64 pool(1);
  const Vector values("values", size[0]);
  const double seconds = time_calls([&] { Kokkos::fill_random(values, pool, Real(1)); });
  return {seconds, rounded_moment(values)};
}

#ifdef BENCH_DIRECT
Result fill_by_index(const Size& size) {
  const Vector values("values", size[0]);
  const cohort::Random_Philox4x32 generator(1, 0);
  const double seconds = time_calls([&] { cohort::fill_random(values, generator, Real(1)); });
  return {seconds, rounded_moment(values)};
}

const Group ways("Random numbers", {{"fill_random.Philox", fill_by_index, vector_inputs(1 << 25)}});
#endif

Result make_pool(const Size& size) {
  const Vector values("values", size[0]);
  const double seconds = time_calls([&] { Kokkos::fill_random(values, Pool64(1), Real(1)); });
  return {seconds, rounded_moment(values)};
}

const std::vector<Input> draws{launch({4000, 1}), cache({large(1 << 19), 4}),
                               memory({large(1 << 22), 16})};

const Group cases("Random numbers", {{"pool64_draws", pool_draws<Pool64>, draws},
                                     {"pool1024_draws", pool_draws<Pool1024>, draws},
                                     {"fill_random", fill, vector_inputs(1 << 25)},
                                     {"new_pool_and_fill", make_pool, vector_inputs(1 << 25)}});

#if defined(BENCH_DIRECT) || KOKKOS_VERSION >= 50200
const Group sfc64("Random numbers",
                  {{"pool64_draws.SFC64", pool_draws<Kokkos::Random_SFC64_Pool<>>, draws}});
#endif

}  // namespace random_cases
}  // namespace bench
