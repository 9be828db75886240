// What each built-in reducer computes, and the value that it starts from.
#include "values.hpp"

#include <limits>

/// A user's identity that differs from what the type's constructor gives.
struct OffsetCount {
  int count = -1000;
  COHORT_FUNCTION void operator+=(const OffsetCount& other) { count += other.count; }
};

template <>
struct cohort::reduction_identity<OffsetCount> {
  COHORT_FUNCTION static OffsetCount sum() { return {0}; }
};

namespace cohort::test {
namespace reducer_test {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Joins `terms` through the library's loop, with nothing but the reducer's own join.
template <class Reducer>
typename Reducer::value_type joined(const std::vector<typename Reducer::value_type>& terms) {
  using Value = typename Reducer::value_type;
  const View<Value*> view = to_view(terms);
  Value result{};
  const Reducer reducer(result);
  parallel_reduce(
      terms.size(), COHORT_LAMBDA(int i, Value& value) { reducer.join(value, view(i)); }, reducer);
  return result;
}

/// Enough terms for several blocks, all `usual` but for one.
template <class T>
std::vector<T> one_among(T unusual, T usual) {
  std::vector<T> terms(1500, usual);
  terms[1234] = unusual;
  return terms;
}

TEST(Reducer, ProdMultiplies) {
  EXPECT_EQ(joined<Prod<int>>({2, 3, 4, 5}), 120);
  EXPECT_EQ(joined<Prod<int>>(one_among(7, -1)), -7);
  EXPECT_EQ(joined<Prod<int>>({}), 1);
}

TEST(Reducer, MinOverInfinitiesIsInfinite) {
  EXPECT_EQ(joined<Min<double>>(one_among(2.5, infinity)), 2.5);
  EXPECT_EQ(joined<Min<double>>({infinity, infinity}), infinity);
}

TEST(Reducer, MaxOverNegativesIsNegative) {
  EXPECT_EQ(joined<Max<double>>(one_among(-2.5, -7.0)), -2.5);
  EXPECT_EQ(joined<Max<double>>({-infinity}), -infinity);
}

TEST(Reducer, LogicalOnesSeeASingleException) {
  EXPECT_EQ(joined<LAnd<int>>(one_among(0, 2)), 0);
  EXPECT_EQ(joined<LAnd<int>>(one_among(1, 2)), 1);
  EXPECT_EQ(joined<LOr<int>>(one_among(4, 0)), 1);
  EXPECT_EQ(joined<LOr<int>>(one_among(0, 0)), 0);
}

TEST(Reducer, BitwiseOnesKeepEachBitApart) {
  EXPECT_EQ(joined<BAnd<std::uint16_t>>(one_among<std::uint16_t>(0xF0F0, 0xFF00)), 0xF000);
  EXPECT_EQ(joined<BOr<std::uint16_t>>(one_among<std::uint16_t>(0x00F0, 0x0F00)), 0x0FF0);
}

TEST(Reducer, MinMaxFindsBothEnds) {
  const auto ends = joined<MinMax<int>>({{5, 5}, {-3, -3}, {9, 9}, {0, 0}});
  EXPECT_EQ(ends.min_val, -3);
  EXPECT_EQ(ends.max_val, 9);
}

TEST(Reducer, IdentitiesLeaveEveryValueAlone) {
  EXPECT_EQ(reduction_identity<std::int8_t>::min(), 127);
  EXPECT_EQ(reduction_identity<std::int8_t>::max(), -128);
  EXPECT_EQ(reduction_identity<unsigned>::max(), 0U);
  EXPECT_EQ(reduction_identity<std::uint64_t>::band(), 0xFFFF'FFFF'FFFF'FFFFULL);
  EXPECT_EQ(reduction_identity<float>::min(), infinity);
  EXPECT_TRUE(reduction_identity<bool>::land());
  EXPECT_FALSE(reduction_identity<bool>::lor());
}

KERNEL_TEST(Reducer, SumStartsFromAUsersOwnIdentity) {
  OffsetCount total;
  parallel_reduce(
      777, COHORT_LAMBDA(int, OffsetCount& sum) { ++sum.count; }, Sum<OffsetCount>(total));
  EXPECT_EQ(total.count, 777);
}

KERNEL_TEST(Reducer, LocKindsGiveTheLowestIndexAmongEquals) {
  using Located = ValLocScalar<double, int>;
  using Ends = MinMaxLocScalar<double, int>;
  // With one level all values are equal; with more, each extreme still comes many times.
  for (const unsigned levels : {1U, 3U, 200U}) {
    std::vector<double> values(5003);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = -1.0 - mix(i) % levels;
    const View<double*> view = to_view(values);
    Located least{};
    Located most{};
    Ends ends{};
    parallel_reduce(
        values.size(),
        COHORT_LAMBDA(int i, Located& low, Located& high, Ends& both) {
          const double x = view(i);
          if (x < low.val) low = {x, i};
          if (x > high.val) high = {x, i};
          if (x < both.min_val) both = {x, both.max_val, i, both.max_loc};
          if (x > both.max_val) both = {both.min_val, x, both.min_loc, i};
        },
        MinLoc<double, int>(least), MaxLoc<double, int>(most), MinMaxLoc<double, int>(ends));

    const auto first_least = std::min_element(values.begin(), values.end()) - values.begin();
    const auto first_most = std::max_element(values.begin(), values.end()) - values.begin();
    EXPECT_THAT(least, testing::FieldsAre(values[first_least], first_least));
    EXPECT_THAT(most, testing::FieldsAre(values[first_most], first_most));
    EXPECT_THAT(ends, testing::FieldsAre(least.val, most.val, first_least, first_most));
  }
}

TEST(Reducer, KnowsWhereItsResultGoes) {
  double scalar = 0;
  const Sum to_scalar(scalar);
  static_assert(std::is_same_v<decltype(to_scalar), const Sum<double, HostSpace>>);
  EXPECT_TRUE(to_scalar.references_scalar());
  EXPECT_EQ(&to_scalar.reference(), &scalar);

  const View<ValLocScalar<float, int>> view("result");
  const MinLoc to_a_view(view);
  static_assert(std::is_same_v<decltype(to_a_view), const MinLoc<float, int, Space::memory_space>>);
  EXPECT_FALSE(to_a_view.references_scalar());
  EXPECT_EQ(to_a_view.view().data(), view.data());
}

}  // namespace reducer_test
}  // namespace cohort::test
