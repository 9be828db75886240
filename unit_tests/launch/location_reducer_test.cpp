// The reducers of first and last locations, against the standard library's algorithms.
#include <cohort/core/location_reducers.hpp>

#include "support.hpp"

namespace cohort::test {
namespace location_reducer_test {

/// Few distinct values, so that each extreme comes many times.
std::vector<int> values_with_ties(int n) {
  std::vector<int> values(n);
  for (int i = 0; i < n; ++i) values[i] = static_cast<int>(mix(i, n) % 40);
  return values;
}

/// Each run of ten values is one tie.
struct LessByTens {
  int width;
  COHORT_FUNCTION bool operator()(int a, int b) const { return a / width < b / width; }
};

KERNEL_TEST(LocationReducers, TiesGoToTheFirstMinimumAndTheChosenMaximum) {
  for (const int n : {1, 37, 5003}) {
    const std::vector<int> values = values_with_ties(n);
    const auto x = to_view(values);
    const auto at = [&](auto iterator) { return static_cast<int>(iterator - values.begin()); };

    ValLocScalar<int, int> least{};
    ValLocScalar<int, int> most{};
    MinMaxLocScalar<int, int> both{};
    parallel_reduce(
        n,
        COHORT_LAMBDA(int i, ValLocScalar<int, int>& low, ValLocScalar<int, int>& high,
                      MinMaxLocScalar<int, int>& range) {
          if (x(i) < low.val) low = {x(i), i};
          if (x(i) > high.val) high = {x(i), i};
          if (x(i) < range.min_val) range = {x(i), range.max_val, i, range.max_loc};
          if (x(i) >= range.max_val) range = {range.min_val, x(i), range.min_loc, i};
        },
        MinFirstLoc(least), MaxFirstLoc(most), MinMaxFirstLastLoc(both));
    EXPECT_EQ(least.loc, at(std::ranges::min_element(values)));
    EXPECT_EQ(most.loc, at(std::ranges::max_element(values)));
    EXPECT_EQ(both.min_loc, least.loc);
    EXPECT_EQ(both.max_loc, at(std::ranges::minmax_element(values).max));

    const MinMaxFirstLastLocCustomComparator by_tens(both, LessByTens{10});
    parallel_reduce(
        n,
        COHORT_LAMBDA(int i, MinMaxLocScalar<int, int>& range) {
          by_tens.join(range, {x(i), x(i), i, i});
        },
        by_tens);
    const auto [first, last] = std::minmax_element(values.begin(), values.end(), LessByTens{10});
    EXPECT_EQ(both.min_loc, at(first));
    EXPECT_EQ(both.max_loc, at(last));
    EXPECT_EQ(both.max_val, *last);
  }
}

KERNEL_TEST(LocationReducers, IndicesAloneKeepTheirLowestOrHighest) {
  FirstLocScalar<int> first{};
  LastLocScalar<int> last{};
  StdPartPointScalar<int> point{};
  const View<StdIsPartScalar<int>> parts("parts");
  const auto holds_for_multiples =
      COHORT_LAMBDA(int i, FirstLocScalar<int>& a, LastLocScalar<int>& b,
                    StdPartPointScalar<int>& c, StdIsPartScalar<int>& d) {
    if (i % 7 == 0) {
      if (i < a.min_loc_true) a = {i};
      b.max_loc_true = d.max_loc_true = i > b.max_loc_true ? i : b.max_loc_true;
    } else if (i < c.min_loc_false) {
      c.min_loc_false = d.min_loc_false = i;
    }
  };
  const auto run = [&](int begin, int end) {
    parallel_reduce(RangePolicy<>(begin, end), holds_for_multiples, FirstLoc(first), LastLoc(last),
                    StdPartitionPoint(point), StdIsPartitioned(parts));
  };
  run(14, 3000);
  EXPECT_EQ(first.min_loc_true, 14);
  EXPECT_EQ(last.max_loc_true, 2996);
  EXPECT_EQ(point.min_loc_false, 15);
  EXPECT_EQ(value_of(parts).max_loc_true, 2996);
  EXPECT_EQ(value_of(parts).min_loc_false, 15);
  run(1, 7);
  EXPECT_EQ(first.min_loc_true, INT32_MAX);
  EXPECT_EQ(last.max_loc_true, INT32_MIN);
}

}  // namespace location_reducer_test
}  // namespace cohort::test
