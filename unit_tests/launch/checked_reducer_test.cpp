// A checked build finds functors that disagree with their reducers, and passes those that agree.
#include "support.hpp"

#include <cohort/core/launch/reducer_checks.hpp>

#include <random>

namespace cohort::test {
namespace checked_reducer_test {

enum class Combine : std::uint8_t { add, add_twice, maximum, assign, raise_flag };

template <class T>
COHORT_FUNCTION void combine(Combine how, T& value, T x) {
  if (how == Combine::add) value += x;
  if (how == Combine::add_twice) value = value + 3 * x - 2 * x;
  if (how == Combine::maximum && x > value) value = x;
  if (how == Combine::assign) value = x;
  if (how == Combine::raise_flag && x > 0) value = 1;
}

/// Whether a SumCheck stops a loop over `count` terms. If not, `sum` gets their sum.
template <class T, class Term>
bool is_stopped(Combine how, int count, const Term& term, T& sum) {
  sum = 0;
  try {
    detail::check_sum(count, sum, [&](int i, T& value) { combine<T>(how, value, term(i)); });
  } catch (const Error&) {
    return true;
  }
  return false;
}

TEST(SumCheck, PassesSumsOfAnyTerms) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<int> terms(1024);
    const int period = 1 + trial % 17;
    const int least = trial % 2 == 0 ? 0 : -500;
    for (int i = 0; i < 1024; ++i) {
      terms[i] = i % period == 0 ? least + static_cast<int>(random() % 1000) : 0;
    }
    const auto term = [&](int i) { return terms[i]; };
    int expected = 0;
    for (const int each : terms) expected += each;
    int whole = 0;
    float real = 0;
    ASSERT_FALSE(is_stopped(Combine::add, 1024, term, whole)) << trial;
    ASSERT_EQ(whole, expected);
    ASSERT_FALSE(is_stopped(Combine::add_twice, 1024, term, real)) << trial;
    ASSERT_EQ(real, static_cast<float>(expected));
  }
}

TEST(SumCheck, PassesTermsThatVanishInTheRunningSumAndFlags) {
  float sum = 0;
  for (float first = 1; first < 1e12F; first *= 1.5F) {
    const auto term = [&](int i) { return i == 0 ? first : 0.7F; };
    ASSERT_FALSE(is_stopped(Combine::add_twice, 1024, term, sum)) << first;
  }
  EXPECT_FALSE(is_stopped(Combine::raise_flag, 1024, [](int i) { return 1.0F + i; }, sum));
  EXPECT_GT(sum, 0);
}

TEST(SumCheck, StopsAMaximumOrAnAssignment) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> unit;
  double sum = 0;
  for (const Combine how : {Combine::maximum, Combine::assign}) {
    EXPECT_TRUE(is_stopped(how, 100, [](int) { return 2.5; }, sum));
    EXPECT_TRUE(is_stopped(how, 100, [](int i) { return 1.0 * i; }, sum));
    EXPECT_TRUE(is_stopped(how, 300, [&](int) { return unit(random); }, sum));
    EXPECT_TRUE(is_stopped(how, 1024, [&](int) { return unit(random) - 0.4; }, sum));
  }
}

#if COHORT_CHECKS
/// Combines terms from 1 to 97, and counts how often each iteration runs.
struct Terms {
  Combine how;
  View<int*> runs;

  COHORT_FUNCTION void operator()(int i, double& value) const {
    atomic_inc(&runs(i % runs.extent_int(0)));
    combine<double>(how, value, 1 + i * 31 % 97);
  }
  COHORT_FUNCTION void operator()(const Member& team, double& value) const {
    if (team.team_rank() == 0) (*this)(team.league_rank(), value);
  }
};

TEST(CheckedReducerDeathTest, ARightSumRunsEachIterationOnce) {
  for (const int count : {1, 63, 64, 1000, 1024, 5000}) {
    const View<int*> runs("runs", count);
    double sum = 0;
    parallel_reduce(RangePolicy<>(7, 7 + count), Terms{Combine::add, runs}, sum);
    double expected = 0;
    for (int i = 7; i < 7 + count; ++i) expected += 1 + i * 31 % 97;
    EXPECT_EQ(sum, expected);
    EXPECT_THAT(to_vector(runs), testing::Each(1));
  }
}

TEST(CheckedReducerDeathTest, AMaximumOrAnAssignmentUnderASumIsFound) {
  for (const Combine how : {Combine::maximum, Combine::assign}) {
    const Terms terms{how, View<int*>("runs", 1)};
    double result = 0;
    expect_to_stop([&] { parallel_reduce(5000, terms, result); }, "does not add to the value");
  }
}

TEST(CheckedReducerDeathTest, OnAHostALeaguesSumIsCheckedToo) {
  if (on_gpu) GTEST_SKIP() << "A GPU's block runs too few teams.";
  const View<int*> runs("runs", 9700);
  double sum = 0;
  parallel_reduce(TeamPolicy<>(9700, 1), Terms{Combine::add, runs}, sum);
  EXPECT_EQ(sum, 100 * 97 * 98 / 2);
  EXPECT_THAT(to_vector(runs), testing::Each(1));
  expect_to_stop([&] { parallel_reduce(TeamPolicy<>(9700, 1), Terms{Combine::assign, runs}, sum); },
                 "does not add to the value");
}

TEST(CheckedReducerDeathTest, AnAssignmentUnderMaxIsFound) {
  // Long enough for each thread of a GPU to get several iterations.
  const int count = 4 * Space().concurrency() + 1000;
  const View<int*> runs("runs", 1000);
  double most = 0;
  parallel_reduce(1000, Terms{Combine::maximum, runs}, Max<double>(most));
  EXPECT_EQ(most, 97);
  expect_to_stop([&] { parallel_reduce(count, Terms{Combine::assign, runs}, Max<double>(most)); },
                 "its reducer, Max: an iteration lost the value");
}
#endif

}  // namespace checked_reducer_test
}  // namespace cohort::test
