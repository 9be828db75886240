// for and reduce over an MDRangePolicy and over the nested MD ranges.
#include <cohort/core/md/view_order.hpp>

#include "values.hpp"

#include <bit>
#include <limits>
#include <tuple>

namespace cohort::test {
namespace md_range_test {

using testing::Each;

constexpr auto left = Iterate::Left;
constexpr auto right = Iterate::Right;

template <std::size_t N>
using Point = Array<std::int64_t, N>;

template <unsigned N, Iterate Order, class... Traits>
using Ordered = MDRangePolicy<Rank<N, Order, Order>, Traits...>;

/// Counts the visits to each point of a box, and fails a check for any point outside it.
template <std::size_t N>
struct Tally {
  Point<N> lower, upper;
  View<int*> visits;
  Checks checks;

  Tally(const Point<N>& from, const Point<N>& to) : lower(from), upper(to) {
    std::size_t points = 1;
    for (std::size_t d = 0; d < N; ++d) points *= upper[d] - lower[d];
    visits = View<int*>("visits", points);
  }

  template <class... Indices>
  COHORT_FUNCTION void count(Indices... indices) const {
    const Point<N> at{{static_cast<std::int64_t>(indices)...}};
    std::int64_t cell = 0;
    for (std::size_t d = 0; d < N; ++d) {
      if (at[d] < lower[d] || at[d] >= upper[d]) return checks.that(false);
      cell = cell * (upper[d] - lower[d]) + (at[d] - lower[d]);
    }
    atomic_inc(&visits(cell));
  }

  bool saw_each_once() const {
    const std::vector<int> counts = to_vector(visits);
    return checks.none_ran() && std::ranges::count(counts, 1) == std::ssize(counts);
  }
};

struct Wide {};

template <std::size_t N>
struct Visit : Tally<N> {
  using Tally<N>::Tally;
  COHORT_FUNCTION void operator()(int i, int j) const { this->count(i, j); }
  COHORT_FUNCTION void operator()(int i, int j, int k) const { this->count(i, j, k); }
  COHORT_FUNCTION void operator()(int a, int b, int c, int d, int e, int f) const {
    this->count(a, b, c, d, e, f);
  }
  COHORT_FUNCTION void operator()(Wide /*tag*/, std::int64_t i, int j, std::size_t k,
                                  std::int64_t l) const {
    this->count(i, j, k, l);
  }
};

template <class Policy>
void expect_each_once(const typename Policy::point_type& lower,
                      const typename Policy::point_type& upper,
                      const typename Policy::tile_type& tile = {}) {
  const Visit<Policy::rank> visit(lower, upper);
  parallel_for("visit", Policy(lower, upper, tile), visit);
  EXPECT_TRUE(visit.saw_each_once())
      << "up to " << testing::PrintToString(std::vector(upper.begin(), upper.end()));
}

using Plane = Ordered<2, left>;
using Cube = Ordered<3, right>;
using Tagged =
    MDRangePolicy<LaunchBounds<96, 1>, Wide, Schedule<Dynamic>, Rank<4, right, left>, Space>;

TEST(MDRange, VisitsEachPointOnceInAnyShape) {
  for (const int n : {1, 3, 32, 127, 130, 1001}) {
    expect_each_once<Plane>({0, 0}, {n, 5});
    expect_each_once<Plane>({-3, -n}, {0, 1});
    expect_each_once<Cube>({-1, 2, -7}, {2, 7, n - 7});
    expect_each_once<Cube>({0, 0, 0}, {n, 1, 2});
  }
  expect_each_once<MDRangePolicy<Rank<6>, IndexType<int>>>({0, -1, 0, 1, 0, 5}, {3, 4, 1, 3, 7, 9});
}

// At these sizes a GPU thread takes several points, side by side or a stride apart.
TEST(MDRange, VisitsEachOfMillionsOfPointsOnce) {
  expect_each_once<Cube>({0, 0, 0}, {101, 125, 131});
  expect_each_once<Plane>({0, -5}, {3, 550'002});
}

TEST(MDRange, TilesOfAnySizeCoverTheBox) {
  for (const Point<3>& tile :
       {Point<3>{1, 1, 1}, Point<3>{2, 3, 4}, Point<3>{0, 0, 5}, Point<3>{3, 0, 0},
        Point<3>{999, 999, 999}, Point<3>{INT64_MAX, 1, INT64_MAX}}) {
    expect_each_once<Cube>({-2, 0, 1}, {5, 8, 14}, tile);
  }
  expect_each_once<Tagged>({0, 0, 0, 0}, {5, 4, 3, 7}, {2, 3, 2, 4});
}

TEST(MDRange, BoundsMayLieAtTheEndsOfEachIndexType) {
  expect_each_once<Plane>({INT_MIN, INT_MAX - 300}, {INT_MIN + 5, INT_MAX});
  expect_each_once<Tagged>({INT64_MAX - 3, -2, 1LL << 40, INT64_MIN},
                           {INT64_MAX, 3, (1LL << 40) + 2, INT64_MIN + 9});
}

TEST(MDRange, AnEmptyDimensionLeavesNothingToVisit) {
  expect_each_once<Cube>({0, 4, 0}, {9, 4, 1LL << 40});
  expect_each_once<Cube>({0, 0, 0}, {9, 4, 0}, {2, 2, 0});
  expect_each_once<Plane>({}, {});
}

TEST(MDRange, BadBoundsAreRefusedBeforeAnythingRuns) {
  const Visit<3> cube({0, 0, 0}, {1, 1, 1});
  const Visit<4> wide({0, 0, 0, 0}, {1, 1, 1, 1});
  EXPECT_THAT([&] { parallel_for("back", Cube({0, 5, 0}, {0, 4, 2}), cube); },
              throws_error_with("\"back\"", "{0, 5, 0} to {0, 4, 2}", "dimension 1", "below"));
  EXPECT_THAT([&] { parallel_for("long", Cube({0, 0, 0}, {1, 1, 1LL << 31}), cube); },
              throws_error_with("\"long\"", "functor's signed 32-bit", "dimension 2"));
  EXPECT_THAT([&] { parallel_for("minus", Tagged({0, 0, -1, 0}, {1, 1, 1, 1}), wide); },
              throws_error_with("\"minus\"", "functor's unsigned 64-bit", "dimension 2"));
  EXPECT_THAT([&] { parallel_for("many", Cube({0, 0, 0}, {1 << 22, 1 << 21, 1 << 21}), cube); },
              throws_error_with("\"many\"", "2^63"));
  using Narrow = MDRangePolicy<Rank<6>, IndexType<int>>;
  const Visit<6> six({}, {});
  EXPECT_THAT([&] { parallel_for("narrow", Narrow(Point<6>{}, {1LL << 32, 1, 1, 1, 1, 1}), six); },
              throws_error_with("\"narrow\"", "policy's signed 32-bit", "dimension 0"));
  EXPECT_THAT([] { Plane({0, 0}, {SIZE_MAX, 1}); }, throws_error_with("does not fit"));
  EXPECT_THAT(to_vector(cube.visits), Each(0));
  EXPECT_THAT(to_vector(wide.visits), Each(0));
}

TEST(MDRange, TakesItsBoundsInEveryFormThatKokkosDoes) {
  using Policy = MDRangePolicy<Rank<2>>;
  const int lower[] = {1, 2};
  const unsigned upper[] = {3, 4};
  const std::size_t three = 3;
  const int four = 4;
  const Array<int, 2> from{1, 2}, to{3, 4};
  for (const Policy& policy :
       {Policy({1, 2}, {three, four}, {5}), Policy({{1, 2}}, {{3, 4}}, {{5, 0}}),
        Policy({{1, 2L}}, {{3L, four}}, {{5}}), Policy(Space(), lower, upper, {5, 0}),
        Policy(from, to, Array<int, 1>{5}), Policy(Plane(Space(), from, to, {5}))}) {
    EXPECT_TRUE((policy.m_lower == Point<2>{1, 2} && policy.m_upper == Point<2>{3, 4} &&
                 policy.m_tile == Point<2>{5, 0}));
  }
  EXPECT_TRUE((Cube({0, 0, 2}, {4, 5, 9}).tile_size_recommended() == Point<3>{1, 1, 7}));

  using OnSerial =
      std::conditional_t<std::is_same_v<Space, Serial>, Policy, MDRangePolicy<Serial, Rank<2>>>;
  static_assert(std::is_same_v<decltype(MDRangePolicy({0, 0}, {1, 2})), Policy>);
  static_assert(std::is_same_v<decltype(MDRangePolicy(lower, upper, {2})), Policy>);
  static_assert(std::is_same_v<decltype(MDRangePolicy(from, to, to)), Policy>);
  static_assert(std::is_same_v<decltype(MDRangePolicy(Space(), lower, upper)), Policy>);
  static_assert(std::is_same_v<decltype(MDRangePolicy(Space(), from, to)), Policy>);
  static_assert(std::is_same_v<decltype(MDRangePolicy(Serial(), lower, upper, {2, 2})), OnSerial>);
  static_assert(std::is_same_v<decltype(MDRangePolicy(Serial(), from, to)), OnSerial>);
  static_assert(Policy::inner_direction == (on_gpu ? left : right));
  static_assert(Policy::outer_direction == (on_gpu ? left : right));
}

using Order = std::vector<std::pair<int, int>>;

template <Iterate Outer, Iterate Inner>
Order order_on_serial(const Point<2>& tile) {
  Order order;
  parallel_for(MDRangePolicy<Serial, Rank<2, Outer, Inner>>({0, 0}, {3, 3}, tile),
               [&](auto i, auto j) { order.emplace_back(i, j); });
  return order;
}

TEST(MDRange, AHostTakesTilesInTheOuterOrderAndPointsInTheInner) {
  EXPECT_EQ((order_on_serial<left, right>({2, 2})),
            (Order{{0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}}));
  EXPECT_EQ((order_on_serial<left, left>({2, 2})),
            (Order{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}}));
  EXPECT_EQ((order_on_serial<left, left>({})),
            (Order{{0, 0}, {1, 0}, {2, 0}, {0, 1}, {1, 1}, {2, 1}, {0, 2}, {1, 2}, {2, 2}}));
}

TEST(MDRange, AHostJoinsAUsersReducerInIndexOrder) {
  Matrix product{};
  parallel_reduce(
      Ordered<3, right, DefaultHostExecutionSpace, Schedule<Dynamic>>({0, 0, 0}, {7, 11, 13}),
      [](int i, int j, int k, Matrix& m) { m = m * Matrix::of((i * 11 + j) * 13 + k); },
      MatrixProduct(product));
  EXPECT_TRUE(product == matrix_prefixes(7 * 11 * 13).back());
}

using Peak = MaxLoc<int, std::int64_t>;

/// A sum, and a maximum that many points share.
struct Survey {
  COHORT_FUNCTION void operator()(int i, int j, int k, double& sum, Peak::value_type& peak) const {
    const std::int64_t place = ((std::int64_t{i} << 20) + j) * (1 << 20) + k;
    sum += mix(place) % 1000;
    // The first plane has no peaks, so a thread that leaves index order meets a later one first.
    const int height = i > 0 ? static_cast<int>(mix(place, 1) % 3) : -1;
    if (height > peak.val) peak = {height, place};
  }
};

TEST(MDRange, ReducesAsNestedLoopsDoAndKeepsTheLowestOfEqualMaxima) {
  const View<double> sum("sum");
  const Space instance = Space::create();
  for (const Cube& box : {Cube(instance, {-1, -2, -3}, {2, 3, 0}), Cube({0, 0, 0}, {1, 1, 1}),
                          Cube({0, 0, 0}, {3, 5, 1003}), Cube({0, 0, 0}, {6, 9, 8}, {4, 2, 3}),
                          Cube({0, 0, 0}, {3, 701, 430}), Cube({0, 0, 0}, {100'003, 1, 3})}) {
    double expected_sum = 0;
    Peak::value_type expected{INT_MIN, 0}, peak{};
    for (auto i = static_cast<int>(box.m_lower[0]); i < box.m_upper[0]; ++i) {
      for (auto j = static_cast<int>(box.m_lower[1]); j < box.m_upper[1]; ++j) {
        for (auto k = static_cast<int>(box.m_lower[2]); k < box.m_upper[2]; ++k) {
          Survey()(i, j, k, expected_sum, expected);
        }
      }
    }
    parallel_reduce("survey", box, Survey(), sum, Peak(peak));
    EXPECT_EQ(value_of(sum), expected_sum) << box.m_upper[2];
    EXPECT_EQ(peak.val, expected.val) << box.m_upper[2];
    EXPECT_EQ(peak.loc, expected.loc) << box.m_upper[2];
  }
}

template <class Layout, Iterate Order>
void expect_many_launches_to_be_right(int n0, int n1, int n2) {
  constexpr int launches = 8;
  const Ordered<3, Order> box({0, 0, 0}, {n0, n1, n2});
  const View<double***, Layout> a("a", n0, n1, n2);
  for (int launch = 0; launch < launches; ++launch) {
    parallel_for(box, COHORT_LAMBDA(int i, int j, int k) { a(i, j, k) += i + 2 * j + 3 * k; });
  }
  int wrong = 0;
  parallel_reduce(
      box,
      COHORT_LAMBDA(int i, int j, int k, int& count) {
        count += a(i, j, k) == launches * (i + 2 * j + 3 * k) ? 0 : 1;
      },
      wrong);
  EXPECT_EQ(wrong, 0);

  const auto add = COHORT_LAMBDA(int i, int j, int k, double& sum) { sum += a(i, j, k) / 7; };
  double first = 0;
  parallel_reduce(box, add, first);
  const double mean = launches * ((n0 - 1) + 2.0 * (n1 - 1) + 3.0 * (n2 - 1)) / 2;
  EXPECT_NEAR(first / (mean * n0 * n1 * n2 / 7), 1, 1e-12);
  for (int launch = 0; launch < 3; ++launch) {
    double again = 0;
    parallel_reduce(box, add, again);
    EXPECT_EQ(again, first);
  }
}

TEST(MDRange, ViewsInTheOtherLayoutGiveTheSameResultsOnEveryLaunch) {
  expect_many_launches_to_be_right<LayoutRight, left>(19, 13, 141);
  expect_many_launches_to_be_right<LayoutRight, left>(131, 51, 5);
  expect_many_launches_to_be_right<LayoutLeft, right>(70, 23, 21);
}

template <Iterate Order, class... Views>
bool oppose(const Views&... views) {
  return detail::ViewOrder::of(std::tuple(views...), Order, std::uint64_t{200} * 200).is_opposed;
}

TEST(MDRange, TheLargeViewsDecideWhetherTheOrderSuitsThem) {
  const View<char**, LayoutLeft> by_column("columns", 200, 200);
  const View<char***, LayoutRight> by_row("rows", 200, 200, 1);
  const View<char**, LayoutRight> table("table", 20, 20);
  const View<char*, LayoutRight> flat("flat", 90'000);
  EXPECT_TRUE(oppose<left>(by_row));
  EXPECT_TRUE(oppose<right>(by_column, flat));
  EXPECT_TRUE(oppose<left>(by_column, by_row));
  EXPECT_FALSE(oppose<right>(by_row));
  EXPECT_FALSE(oppose<left>(by_column, by_column, by_row));
  EXPECT_FALSE(oppose<left>(table, flat));
  EXPECT_EQ(by_row.use_count(), 1);
}

TEST(MDRange, AnEmptyReduceGivesTheIdentity) {
  double sum = 1;
  Peak::value_type peak{};
  parallel_reduce(Cube({0, 0, 0}, {4, 0, 4}), Survey(), sum, Peak(peak));
  EXPECT_EQ(sum, 0);
  EXPECT_EQ(peak.val, INT_MIN);
}

struct RowCounts {
  using value_type = int[];
  int value_count;

  COHORT_FUNCTION void operator()(Wide /*tag*/, int i, int j, int* counts) const { counts[i] += j; }
  COHORT_FUNCTION void final(Wide /*tag*/, int* counts) const { counts[0] = -counts[0]; }
};

TEST(MDRange, ReducesAnArrayWithTheFunctorsHooks) {
  int counts[3] = {};
  parallel_reduce(MDRangePolicy<Wide, Rank<2>>({0, 0}, {3, 101}), RowCounts{3}, counts);
  EXPECT_THAT(counts, testing::ElementsAre(-5050, 5050, 5050));
}

KERNEL_TEST(MDRange, AFloatSumRepeatsBitForBit) {
  const auto bits = [] {
    float sum = 0;
    parallel_reduce(
        MDRangePolicy<Rank<2>, Schedule<Dynamic>>({0, 0}, {131, 97}),
        COHORT_LAMBDA(int i, int j, float& part) { part += uneven_term(97 * i + j); }, sum);
    return std::bit_cast<std::uint32_t>(sum);
  };
  const std::uint32_t first = bits();
  EXPECT_NE(first, 0);
  for (int run = 0; run < 4; ++run) EXPECT_EQ(bits(), first);
}

KERNEL_TEST(MDRange, CountsMoreThanFourBillionPoints) {
  if (!on_gpu || on_emulated_gpu()) GTEST_SKIP() << "too slow without a GPU";
  for (const Point<3>& n :
       {Point<3>{1700, 1701, 1703}, Point<3>{1, 70'001, 70'003}, Point<3>{2, 1, 5LL << 30}}) {
    std::int64_t sum = 0;
    parallel_reduce(
        Cube({0, 0, 0}, n),
        COHORT_LAMBDA(int i, int j, std::int64_t k, std::int64_t& part) {
          part += i + j + (k >> 30);
        },
        sum);
    const std::int64_t last_part = sum_below(n[2] >> 30) << 30;
    EXPECT_EQ(sum,
              (sum_below(n[0]) * n[1] + n[0] * sum_below(n[1])) * n[2] + n[0] * n[1] * last_part);
  }
}

TEST(MDRange, AHostThreadCanStartBeyondFourBillionPoints) {
  std::vector<std::int64_t> seen;
  const auto note = [&](int i, int j, int k) { seen.insert(seen.end(), {i, j, k}); };
  using Body = detail::Body<void, decltype(note), detail::NoReducer>;
  Body::value_type nothing;
  const std::uint64_t plane = 100'000ULL * 100'000;
  detail::host_points<detail::MDLoop<Body, std::int64_t, right, 3>>(
      Body{note, {}}, {{{0, 100'000}, {0, 100'000}, {-1, 9}}}, 7 * plane - 1, 7 * plane + 2,
      nothing);
  EXPECT_THAT(seen, testing::ElementsAre(5, 99'999, 99'999, 6, 0, 0, 6, 0, 1));
}

KERNEL_TEST(TeamMDRange, EveryThreadAndLaneGetsTheTotal) {
  const Checks checks;
  expect_in_every_shape(
      checks, COHORT_LAMBDA(const Member& team) {
        const Point<3> boxes[] = {{4, 8, 1}, {3, 5, 7}, {70, 1, 2}, {3, 0, 2}, {-1, 2, -2}};
        for (const Point<3>& n : boxes) {
          const auto term = [](int i, int j, int k) { return 1 + i + 100 * j + 1000 * k; };
          int expected = 0;
          for (int i = 0; i < n[0]; ++i) {
            for (int j = 0; j < n[1]; ++j) {
              for (int k = 0; k < n[2]; ++k) expected += term(i, j, k);
            }
          }
          const auto add = [&](int i, int j, int k, int& sum) { sum += term(i, j, k); };
          int threads = -1, lanes = -1, all = -1;
          parallel_reduce(TeamThreadMDRange(team, n[0], n[1], n[2]), add, threads);
          parallel_reduce(ThreadVectorMDRange<Rank<3, left>, Member>(team, n[0], n[1], n[2]), add,
                          lanes);
          parallel_reduce(TeamVectorMDRange<Rank<3, right>, Member>(team, n[0], n[1], n[2]), add,
                          Sum<int>(all));
          checks.equal(threads, expected);
          checks.equal(lanes, expected);
          checks.equal(all, expected);
        }
      });
}

struct NestedVisits {
  Tally<4> split, joint;

  COHORT_FUNCTION void operator()(const Member& team) const {
    const Point<4> n = split.upper;
    parallel_for(TeamThreadMDRange(team, n[0], n[1]), [&](int a, int b) {
      parallel_for(ThreadVectorMDRange(team, n[2], n[3]),
                   [&](auto c, auto d) { split.count(a, b, c, d); });
    });
    parallel_for(TeamVectorMDRange(team, n[0], n[1], n[2], n[3]),
                 [&](int a, int b, int c, int d) { joint.count(a, b, c, d); });
  }
};

TEST(TeamMDRange, VisitsEachPointOnce) {
  for (const Shape& shape : shapes_for(NestedVisits{{{}, {}}, {{}, {}}}, ParallelForTag())) {
    for (const Point<4>& n : {Point<4>{3, 5, 2, 7}, Point<4>{1, 37, 35, 1}}) {
      const NestedVisits visits{{{}, n}, {{}, n}};
      parallel_for("nested", shape.policy(1), visits);
      EXPECT_TRUE(visits.split.saw_each_once()) << shape;
      EXPECT_TRUE(visits.joint.saw_each_once()) << shape;
    }
  }
}

}  // namespace md_range_test
}  // namespace cohort::test
