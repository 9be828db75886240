// half_t and bhalf_t in Views, reductions, scans, atomics and algorithms.
#include <cohort/algorithms/random.hpp>
#include <cohort/algorithms/sort.hpp>
#include <cohort/algorithms/std_algorithms.hpp>
#include <cohort/containers/scatter_view.hpp>

#include "support.hpp"

#include <numeric>

namespace cohort::test {
namespace half_kernel_test {

TEST(Half, ViewsStartAtZeroAndCopyToAndFromOtherNumbers) {
  const View<half_t*> halves("halves", 3);
  EXPECT_EQ(to_vector(halves), std::vector<half_t>(3, 0));
  deep_copy(halves, to_view<double>({0.1, -7, 1e5}));
  const View<float*> floats("floats", 3);
  deep_copy(floats, halves);
  EXPECT_THAT(to_vector(floats), testing::ElementsAre(0x1.998p-4F, -7, INFINITY));
  deep_copy(halves, 1.5);
  EXPECT_EQ(to_vector(halves), std::vector<half_t>(3, 1.5));
}

// Added one by one, eighths stop counting at 256 in a half_t and at 32 in a bhalf_t.
constexpr int many = 1 << 17;

KERNEL_TEST(Half, LongSumsLoseNoTerms) {
  half_t plain;
  const View<bhalf_t> in_view("sum");
  half_t least;
  parallel_reduce(
      many,
      COHORT_LAMBDA(int i, half_t& a, bhalf_t& b, half_t& low) {
        a += 0.125;
        b -= 0.125;
        if (i % 100 - 50 < low) low = i % 100 - 50;
      },
      plain, Sum<bhalf_t, Space>(in_view), Min<half_t>(least));
  EXPECT_EQ(plain, many / 8);
  EXPECT_EQ(value_of(in_view), -many / 8);
  EXPECT_EQ(least, -50);

  bhalf_t nested;
  parallel_reduce(
      Teams(4, AUTO),
      COHORT_LAMBDA(const Member& team, bhalf_t& sum) {
        bhalf_t row;
        parallel_reduce(TeamThreadRange(team, 8192), [](int, bhalf_t& part) { ++part; }, row);
        single(PerTeam(team), [&] { sum += row; });
      },
      nested);
  EXPECT_EQ(nested, 4 * 8192);

  const View<half_t*> eighths("eighths", many);
  deep_copy(eighths, 0.125);
  EXPECT_EQ(cohort::reduce(Space(), eighths), many / 8);
}

KERNEL_TEST(Half, LongScansLoseNoTerms) {
  constexpr int n = 5000;
  std::vector<bhalf_t> expected(n);
  for (int i = 0; i < n; ++i) expected[i] = i;
  const View<bhalf_t*> values("values", n);
  const auto in_place = COHORT_LAMBDA(int i, bhalf_t& sum, bool final) {
    const bhalf_t value = values(i);
    if (final) values(i) = sum;
    sum += value;
  };

  deep_copy(values, 1);
  bhalf_t total;
  parallel_scan(n, in_place, total);
  EXPECT_EQ(total, n);
  EXPECT_EQ(to_vector(values), expected);

  deep_copy(values, 1);
  parallel_for(
      Teams(1, AUTO),
      COHORT_LAMBDA(const Member& team) { parallel_scan(TeamThreadRange(team, n), in_place); });
  EXPECT_EQ(to_vector(values), expected);

  deep_copy(values, 1);
  cohort::exclusive_scan(Space(), values, values, bhalf_t());
  EXPECT_EQ(to_vector(values), expected);
}

KERNEL_TEST(Half, BoxesTeamsAndScatterViewsAddThem) {
  const View<half_t*> bins("bins", 2);
  const auto scatter = create_scatter_view(bins);
  half_t total;
  parallel_reduce(
      MDRangePolicy<Rank<2>>({0, 0}, {4, 2048}),
      COHORT_LAMBDA(int i, int j, half_t& sum) {
        sum += 1;
        if (j < 100) scatter.access()(i % 2) += 0.5;
      },
      total);
  contribute(bins, scatter);
  EXPECT_EQ(total, 8192);
  EXPECT_EQ(to_vector(bins), std::vector<half_t>(2, 100));

  const Checks checks;
  const auto collect = COHORT_LAMBDA(const Member& team) {
    half_t count = 1;
    checks.that(team.team_scan(count) == team.team_rank());
    team.team_reduce(Sum<half_t>(count));
    checks.that(count == team.team_size());
  };
  parallel_for(teams_of(2, 70, collect, ParallelForTag()), collect);
  EXPECT_TRUE(checks.passed());
}

struct Largest {
  COHORT_FUNCTION void operator()(int i, half_t& top) const { join(top, -1 - i); }
  COHORT_FUNCTION void init(half_t& top) const { top = reduction_identity<half_t>::max(); }
  COHORT_FUNCTION void join(half_t& top, const half_t& other) const {
    if (other > top) top = other;
  }
};

KERNEL_TEST(Half, OtherReductionsWork) {
  half_t product, all, any, largest;
  MinMaxLocScalar<bhalf_t, int> ends{};
  parallel_reduce(
      200,
      COHORT_LAMBDA(int i, half_t& p, half_t& a, half_t& o, MinMaxLocScalar<bhalf_t, int>& e) {
        const bhalf_t x = (i + 50) % 200 - 100;
        p *= i % 40 == 0 ? -2 : 1;
        a = a && x > -101;
        o = o || x > 99;
        if (x < e.min_val) e.min_val = x, e.min_loc = i;
        if (x > e.max_val) e.max_val = x, e.max_loc = i;
      },
      Prod<half_t>(product), LAnd<half_t>(all), LOr<half_t>(any), MinMaxLoc<bhalf_t, int>(ends));
  EXPECT_TRUE(product == -32 && all == 1 && any == 0);
  EXPECT_TRUE(ends.min_val == -100 && ends.min_loc == 150);
  EXPECT_TRUE(ends.max_val == 99 && ends.max_loc == 149);
  parallel_reduce(200, Largest(), largest);
  EXPECT_EQ(largest, -1);
}

template <class H>
void expect_atomics_to_spare_their_neighbours() {
  const View<H*> cells("cells", 6);
  const View<H*, MemoryTraits<Atomic>> atomic = cells;
  const View<int*> seen("seen", 200);
  parallel_for(
      200, COHORT_LAMBDA(int i) {
        atomic_inc(&seen(static_cast<int>(atomic_fetch_add(&cells(0), 1))));
        atomic_sub(&cells(1), 0.5);
        atomic_max(&cells(2), i);
        atomic(3) += 1;
        if (i % 50 == 0) atomic_min(&cells(4), -i);
        if (atomic_compare_exchange(&cells(5), 0, 7) == 0) atomic_dec(&cells(3));
      });
  EXPECT_EQ(to_vector(cells), (std::vector<H>{200, -100, 199, 199, -150, 7}));
  EXPECT_EQ(to_vector(seen), std::vector(200, 1));
}

TEST(Half, AtomicsOnNeighboursLoseNothing) {
  expect_atomics_to_spare_their_neighbours<half_t>();
  expect_atomics_to_spare_their_neighbours<bhalf_t>();
}

template <class H>
void expect_a_stable_sort(int count) {
  std::vector<H> keys(count);
  for (int i = 0; i < count; ++i) {
    const H any = H::from_bits(static_cast<std::uint16_t>(mix(i)));
    keys[i] = cohort::isnan(any) || i % 7 == 0 ? H(i % 2 == 0 ? 0.0 : -0.0) : any;
  }
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  const auto sorted = to_view(keys), alone = to_view(keys);
  const auto moved = to_view(order);
  sort_by_key(sorted, moved);
  cohort::sort(alone);
  std::sort(order.begin(), order.end(),
            [&](int a, int b) { return keys[a] == keys[b] ? a < b : keys[a] < keys[b]; });
  EXPECT_EQ(to_vector(moved), order);
  const auto result = to_vector(sorted);
  for (int i = 0; i < count; ++i) ASSERT_EQ(result[i].bits(), keys[order[i]].bits());
  EXPECT_EQ(to_vector(alone), result);
}

TEST(Half, SortsAreStableAndKeepEveryBit) {
  expect_a_stable_sort<half_t>(20001);
  expect_a_stable_sort<bhalf_t>(500);
}

TEST(Half, RandomNumbersAreUniformAndStayBelowTheEnd) {
  const View<bhalf_t*> draws("draws", 40000);
  fill_random(draws, Random_XorShift64_Pool<>(5), -1, 3);
  const auto values = to_vector(draws);
  EXPECT_EQ(*std::min_element(values.begin(), values.end()), -1);
  EXPECT_EQ(*std::max_element(values.begin(), values.end()), 3 - 0x1p-6);
  // Five standard errors.
  EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0) / 40000, 1, 0.03);
}

}  // namespace half_kernel_test
}  // namespace cohort::test
