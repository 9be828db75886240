// The generators against known sequences, their draws, pools and fill_random.
#include <Kokkos_Random.hpp>
#include <cohort/containers/dyn_rank_view.hpp>
#include <cohort/core/complex.hpp>

#include <climits>
#include <cmath>
#include <thread>

#include "support.hpp"

namespace cohort::test {

struct Die {
  int face;
};

}  // namespace cohort::test

template <class Generator>
struct Kokkos::rand<Generator, cohort::test::Die> {
  using Die = cohort::test::Die;
  COHORT_FUNCTION static Die draw(Generator& generator, Die start, Die end) {
    return {generator.rand(start.face, end.face)};
  }
};

namespace cohort::test {
namespace random_test {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::Ge;
using testing::Lt;
using Words = std::vector<std::uint64_t>;
using Pool = Random_XorShift64_Pool<>;
using HostPool = Random_XorShift64_Pool<DefaultHostExecutionSpace>;

template <class Generator>
Words first_words(Generator generator, std::size_t count) {
  Words words(count);
  for (auto& word : words) word = generator.urand64();
  return words;
}

template <class T>
bool all_differ(std::vector<T> values) {
  std::sort(values.begin(), values.end());
  return std::adjacent_find(values.begin(), values.end()) == values.end();
}

/// Chi-squared over 16 classes. Chance takes it past 60 less than once in a million.
template <class T>
void expect_uniform(const std::vector<T>& values, double start, double end) {
  ASSERT_THAT(values, Each(AllOf(Ge(start), Lt(end))));
  double counts[16] = {};
  for (const T value : values) ++counts[static_cast<int>(16 * (value - start) / (end - start))];
  const double mean = values.size() / 16.0;
  double statistic = 0;
  for (const double count : counts) statistic += (count - mean) * (count - mean) / mean;
  EXPECT_LT(statistic, 60);
}

// The three "philox4x32 10" lines of tests/kat_vectors in D. E. Shaw Research's Random123.
KERNEL_TEST(Random, PhiloxMatchesRandom123InAKernel) {
  const auto inputs = to_view<std::uint64_t>({0, 0, 0, ~0ULL, ~0ULL, ~0ULL, 0x299f31d0'a4093822,
                                              0x03707344'13198a2e, 0x85a308d3'243f6a88});
  const View<std::uint32_t*> words("words", 12);
  parallel_for(
      3, COHORT_LAMBDA(int i) {
        Random_Philox4x32 generator(inputs(3 * i), inputs(3 * i + 1), inputs(3 * i + 2));
        for (int k = 0; k < 4; ++k) words(4 * i + k) = generator.urand();
      });
  EXPECT_EQ(to_vector(words),
            (std::vector<std::uint32_t>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8, 0x408f276d,
                                        0x41c83b0e, 0xa20bc7c6, 0x6d5451fd, 0xd16cfe09, 0x94fdcceb,
                                        0x5001e420, 0x24126ea1}));
}

TEST(Random, PhiloxGoesOnToTheNextBlock) {
  EXPECT_THAT(first_words(Random_Philox4x32(0, 0, ~0ULL), 4),
              ElementsAre(testing::_, testing::_, 0xe169c58d'6627e8d5, 0x9b00dbd8'bc57ac4c));
}

// The sequence from state 1, which many independent implementations of xorshift64* test for.
TEST(Random, XorShift64MatchesItsKnownSequence) {
  EXPECT_THAT(first_words(Random_XorShift64<>(1), 3),
              ElementsAre(5180492295206395165U, 12380297144915551517U, 13389498078930870103U));
  EXPECT_TRUE(all_differ(first_words(Random_XorShift64<>(0), 3)));
}

// The output of Vigna's C code, as recorded in Apache Commons Math's XorShift1024StarTest.
TEST(Random, XorShift1024MatchesItsKnownSequence) {
  const std::uint64_t state[16] = {
      0x012de1babb3c4104, 0xa5a818b8fc5aa503, 0xb124ea2b701f4993, 0x18e0374933d8c782,
      0x2af8df668d68ad55, 0x76e56f59daa06243, 0xf58c016f0f01e30f, 0x8eeafa41683dbbf4,
      0x7bf121347c06677f, 0x4fd0c88d25db5ccb, 0x99af3be9ebe0a272, 0x94f2b33b74d0bdcb,
      0x24b5d9d7a00a3140, 0x79d983d781a34a3c, 0x582e4a84d595f5ec, 0x7316fe8b0f606d20};
  EXPECT_EQ(first_words(Random_XorShift1024<>(state), 6),
            (Words{0xd85e9fc0855614cd, 0xaf4965c9c1ac6a3d, 0x067da398791111d8, 0x2771c41db58d7644,
                   0xf71a471e1ac2b03e, 0x953449ae275f7409}));
}

TEST(Random, XorShift1024SeededLateMatchesItsWholeState) {
  std::uint64_t state[16];
  for (int i = 0; i < 16; ++i) state[i] = detail::split_mix(7, i);
  EXPECT_EQ(first_words(Random_XorShift1024<>(7), 50),
            first_words(Random_XorShift1024<>(state), 50));
}

// The output of NumPy's SFC64 from the same four words.
TEST(Random, Sfc64MatchesItsKnownSequence) {
  const Random_SFC64<> generator(0x0123456789abcdef, 0xfedcba9876543210, 0x0f1e2d3c4b5a6978, 1);
  EXPECT_EQ(first_words(generator, 4),
            (Words{0x0, 0x86d2f82dcb88add0, 0xa6c4c4a17e818026, 0x91493b1c4d1be112}));
}

/// The first draw of each numbered state, or of as many unnumbered ones.
std::vector<double> first_draws(const Random_SFC64_Pool<>& pool, int count, bool numbered) {
  const View<double*> draws("draws", count);
  parallel_for(
      count, COHORT_LAMBDA(int i) {
        auto generator = numbered ? pool.get_state(i) : pool.get_state();
        draws(i) = generator.drand();
        pool.free_state(generator);
      });
  return to_vector(draws);
}

TEST(Random, Sfc64PoolsShareOutTheStatesOfOneSeed) {
  const Random_SFC64_Pool<> whole(5, 600), tail(5, 200, 400);
  std::vector<double> all;
  for (int use = 0; use < 2; ++use) {
    const auto draws = first_draws(whole, 600, true);
    EXPECT_EQ(first_draws(tail, 400, true), std::vector(draws.begin() + 200, draws.end()));
    all.insert(all.end(), draws.begin(), draws.end());
  }
  for (const auto& pool : {whole, tail}) {
    for (const double draw : first_draws(pool, 600, false)) all.push_back(draw);
  }
  EXPECT_TRUE(all_differ(all));
  expect_uniform(all, 0, 1);
}

TEST(Random, Sfc64PoolsAreEqualUntilOneIsUsed) {
  const Random_SFC64_Pool<> a(5, 8), b(5, 8);
  EXPECT_TRUE(a == b);
  EXPECT_FALSE(a == Random_SFC64_Pool<>(6, 8));
  first_draws(a, 8, true);
  EXPECT_FALSE(a == b);
  first_draws(b, 8, true);
  EXPECT_TRUE(a == b);
}

TEST(Random, ADynRankViewIsFilledAsAViewOfItsRankIs) {
  const View<double**> fixed("fixed", 3, 5), memory("memory", 3, 5);
  fill_random(fixed, Random_Philox4x32(1), 1.0, 2.0);
  fill_random(DynRankView<double>(memory), Random_Philox4x32(1), 1.0, 2.0);
  EXPECT_EQ(to_vector(memory), to_vector(fixed));
}

struct FixedBits : detail::RandomDraws<FixedBits> {
  std::uint64_t bits = 0;
  COHORT_FUNCTION std::uint32_t next32() const { return static_cast<std::uint32_t>(bits); }
  COHORT_FUNCTION std::uint64_t next64() const { return bits; }
};

TEST(Random, ExtremeBitsStayInsideEveryRange) {
  FixedBits ones{{}, ~0ULL};
  EXPECT_LT(ones.frand(), 1);
  EXPECT_LT(ones.drand(), 1);
  EXPECT_LT(ones.frand(3), 3);
  EXPECT_THAT(ones.frand(1e6, 1e6 + 1), AllOf(Ge(1e6), Lt(1e6 + 1)));
  EXPECT_THAT(ones.drand(1e15, 1e15 + 1), AllOf(Ge(1e15), Lt(1e15 + 1)));
  EXPECT_EQ(ones.rand(-5, 5), 4);
  EXPECT_EQ(ones.rand(INT_MIN, INT_MAX), INT_MAX - 1);
  EXPECT_EQ(ones.rand64(INT64_MIN, INT64_MAX), INT64_MAX - 1);
  EXPECT_EQ(ones.urand(7, 7), 7U);
  EXPECT_EQ(ones.rand(), FixedBits::MAX_RAND);
  EXPECT_EQ((rand<FixedBits, short>::draw(ones)), SHRT_MAX);
  EXPECT_EQ((rand<FixedBits, short>::draw(ones, -9, -3)), -4);
  EXPECT_TRUE(std::isfinite(ones.normal()));
  EXPECT_TRUE(std::isfinite(FixedBits().normal()));
}

// A remainder would favour the first third of such a range, and a plain product every third number.
TEST(Random, WideIntegerRangesAreUnbiased) {
  Random_Philox4x32 generator(1);
  std::vector<double> draws(30'000);
  int thirds = 0;
  for (double& draw : draws) {
    const std::uint32_t value = generator.urand(3U << 30);
    thirds += value % 3 == 0 ? 1 : 0;
    draw = value;
  }
  expect_uniform(draws, 0, 3U << 30);
  EXPECT_NEAR(thirds, 10'000, 400);
}

TEST(Random, NormalDrawsHaveTheNormalDistribution) {
  Random_XorShift64<> generator(2);
  std::vector<double> quantiles(20'000);
  for (double& p : quantiles) p = std::erfc((3 - generator.normal(3, 2)) / std::sqrt(8.0)) / 2;
  expect_uniform(quantiles, 0, 1);
}

/// Every lane holds a generator across a barrier.
template <class AnyPool>
struct DrawInTeams {
  AnyPool pool;
  View<double*> draws;

  COHORT_FUNCTION void operator()(const Member& team) const {
    auto generator = pool.get_state();
    team.team_barrier();
    parallel_for(TeamVectorRange(team, 500),
                 [&](int i) { draws(team.league_rank() * 500 + i) = generator.drand(); });
    pool.free_state(generator);
  }
};

template <class AnyPool>
void expect_fresh_numbers_from_one_state() {
  const DrawInTeams<AnyPool> kernel{AnyPool(5, 1), View<double*>("draws", 8 * 500)};
  std::vector<double> all;
  for (int launch = 0; launch < 2; ++launch) {
    parallel_for(Shape{24, 4}.clamped(kernel, ParallelForTag()).policy(8), kernel);
    for (const double draw : to_vector(kernel.draws)) all.push_back(draw);
  }
  EXPECT_TRUE(all_differ(all));
  expect_uniform(all, 0, 1);
}

TEST(TeamRandom, APoolServesMoreLanesThanItHasStates) {
  expect_fresh_numbers_from_one_state<Pool>();
  expect_fresh_numbers_from_one_state<Random_XorShift1024_Pool<>>();
}

TEST(Random, HostThreadsWithInstancesShareAPool) {
  const Pool pool(6);
  constexpr int share = 6000;
  const View<double*> draws("draws", 3 * share);
  std::vector<std::thread> threads(3);
  for (int t = 0; t < 3; ++t) {
    threads[t] = std::thread([&, t] {
      const Space instance = Space::create();
      for (int first = t * share; first < (t + 1) * share; first += 300) {
        fill_random(instance, subview(draws, pair(first, first + 300)), pool, 1);
      }
      instance.fence();
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_TRUE(all_differ(to_vector(draws)));
}

TEST(Random, ANumberedStateRepeatsUntilItIsFreed) {
  const HostPool pool(7, 3);
  const Words first = first_words(pool.get_state(2), 2);
  EXPECT_EQ(first_words(pool.get_state(2), 2), first);
  EXPECT_NE(first_words(pool.get_state(1), 2), first);
  pool.free_state(pool.get_state(2));
  EXPECT_NE(first_words(pool.get_state(2), 2), first);
  EXPECT_EQ(first_words(HostPool(7, 3).get_state(2), 2), first);
}

TEST(Random, APoolRefusesStatesThatItLacks) {
  EXPECT_THAT([] { HostPool(7, 3).get_state(3); }, throws_error_with("get_state(3)", "3 states"));
  EXPECT_THAT([] { HostPool().get_state(); }, throws_error_with("no seed"));
  EXPECT_THAT([] { Pool(7, 0); }, throws_error_with("0 states"));
}

TEST(FillRandom, DependsOnThePoolsSeedAndHistoryAlone) {
  for (const int count : {0, 1, 1000, 50'001}) {
    const View<double*> view("view", count);
    const auto filled = [&](const Pool& pool) {
      fill_random(view, pool, -2, 3);
      return to_vector(view);
    };
    const Pool pool(8);
    const std::vector<double> first = filled(pool);
    EXPECT_EQ(filled(Pool(8)), first);
    if (count == 0) continue;
    EXPECT_NE(filled(pool), first);
    EXPECT_NE(filled(Pool(9)), first);
    EXPECT_TRUE(all_differ(first));
    if (count > 1) expect_uniform(first, -2, 3);
  }
}

TEST(FillRandom, FillsASubviewAndNothingAroundIt) {
  const View<double***, LayoutRight> whole("whole", 9, 20, 7);
  fill_random(subview(whole, pair(1, 8), ALL, pair(2, 5)), Pool(1), 1, 2);
  fill_random(subview(whole, 0, ALL, 0), Pool(2), 1, 2);
  fill_random(subview(whole, 8, 19, 6), Pool(3), 1, 2);
  const auto host = create_mirror_view_and_copy(HostSpace(), whole);
  for (int p = 0; p < 9 * 20 * 7; ++p) {
    const int i = p / 140;
    const int k = p % 7;
    const bool inside = (i >= 1 && i < 8 && k >= 2 && k < 5) || (i == 0 && k == 0) || p == 1259;
    ASSERT_EQ(std::floor(host.data()[p]), inside ? 1 : 0) << p;
  }
}

TEST(FillRandom, WithPhiloxIsTheSameInAnyLayoutAndOnTheHost) {
  const View<double***, LayoutLeft> left("left", 30, 7, 50);
  const View<double***, LayoutRight> right("right", 30, 7, 50);
  fill_random(left, Random_Philox4x32(11, 1000), 0.1, 0.7);
  fill_random(Space(), right, Random_Philox4x32(11, 1000), 0.1, 0.7);
  const auto host_left = create_mirror_view_and_copy(HostSpace(), left);
  const std::vector<double> in_order = to_vector(right);
  for (int p = 0; p < 30 * 7 * 50; ++p) {
    const double expected = Random_Philox4x32(11, 1000 + p).drand(0.1, 0.7);
    ASSERT_EQ(in_order[p], expected) << p;
    ASSERT_EQ(host_left(p / 350, p / 50 % 7, p % 50), expected) << p;
  }
}

TEST(FillRandom, TakesComplexNumbersAndAUsersType) {
  const View<complex<float>*> numbers("numbers", 2000);
  fill_random(numbers, Pool(4), {0, 10}, {1, 20});
  std::vector<float> real;
  std::vector<float> imaginary;
  for (const complex<float>& z : to_vector(numbers)) {
    real.push_back(z.real());
    imaginary.push_back(z.imag());
  }
  expect_uniform(real, 0, 1);
  expect_uniform(imaginary, 10, 20);

  const View<Die*> dice("dice", 2000);
  fill_random(dice, Pool(4), {-8}, {8});
  std::vector<int> faces;
  for (const Die die : to_vector(dice)) faces.push_back(die.face);
  expect_uniform(faces, -8, 8);
}

}  // namespace random_test
}  // namespace cohort::test
