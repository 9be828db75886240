// Ranges at both ends of each integer type, flat and nested, and Views of more than 2^31 elements.
#include "support.hpp"

#include <limits>

namespace cohort::test {
namespace index_limits_test {

using Tally = std::uint64_t;

/// Counts in a way that shows a lost, a repeated and a misplaced index.
template <class Index>
struct Visit {
  Index begin;
  Checks checks;
  View<Tally> visited{"visited"};

  COHORT_FUNCTION Tally offset(Index i) const {
    return static_cast<Tally>(i) - static_cast<Tally>(begin);
  }
  COHORT_FUNCTION static Tally total_of(Tally length) { return length * (length + 1) / 2; }

  COHORT_FUNCTION void operator()(Index i) const { atomic_add(&visited(), offset(i) + 1); }
  COHORT_FUNCTION void operator()(Index i, Tally& sum) const { sum += offset(i) + 1; }
  COHORT_FUNCTION void operator()(Index i, Tally& sum, bool final) const {
    if (final) checks.equal(sum, total_of(offset(i)));
    sum += offset(i) + 1;
  }
};

template <class Index>
struct VisitNested {
  Visit<Index> visit;
  Index end;

  template <class Range>
  COHORT_FUNCTION void check(const Range& range) const {
    const auto once = [&](Index i, Tally& sum) { visit(i, sum); };
    const auto in_order = [&](Index i, Tally& sum, bool final) { visit(i, sum, final); };
    Tally sum = 0;
    Tally total = 0;
    parallel_reduce(range, once, sum);
    parallel_scan(range, in_order, total);
    visit.checks.equal(sum, visit.total_of(visit.offset(end)));
    visit.checks.equal(total, sum);
  }

  COHORT_FUNCTION void operator()(const Member& team) const {
    check(TeamThreadRange(team, visit.begin, end));
    check(TeamVectorRange(team, visit.begin, end));
    check(ThreadVectorRange(team, visit.begin, end));
    parallel_for(TeamVectorRange(team, visit.begin, end), [&](Index i) { visit(i); });
  }
};

template <class Index>
void expect_the_range(Index begin, Index end) {
  SCOPED_TRACE(testing::Message() << +begin << " to " << +end);
  const Visit<Index> visit{begin, {}};
  const Tally expected = visit.total_of(visit.offset(end));
  const RangePolicy<IndexType<Index>> range(begin, end);
  Tally sum = 0;
  Tally total = 0;
  parallel_for(range, visit);
  parallel_reduce(range, visit, sum);
  parallel_scan(range, visit, total);
  EXPECT_THAT((std::vector{value_of(visit.visited), sum, total}), testing::Each(expected));

  const VisitNested<Index> nested{visit, end};
  for (const Shape shape : {Shape{1, 1}, Shape{3, 8}, Shape{67, 1}}) {
    deep_copy(visit.visited, 0);
    parallel_for(shape.clamped(nested, ParallelForTag()).policy(1), nested);
    EXPECT_EQ(value_of(visit.visited), expected) << shape;
    EXPECT_TRUE(visit.checks.passed()) << shape;
  }
}

template <class Index>
void expect_both_ends() {
  constexpr Index lowest = std::numeric_limits<Index>::lowest();
  constexpr Index highest = std::numeric_limits<Index>::max();
  // Long enough for several blocks, or all that a byte can hold.
  for (const int length : {1, sizeof(Index) == 1 ? 255 : 601}) {
    expect_the_range(lowest, static_cast<Index>(lowest + length));
    expect_the_range(static_cast<Index>(highest - length), highest);
  }
}

TEST(IndexLimits, OfASignedByte) { expect_both_ends<std::int8_t>(); }
TEST(IndexLimits, OfAnUnsignedShort) { expect_both_ends<std::uint16_t>(); }
TEST(IndexLimits, OfAnInt) { expect_both_ends<int>(); }
TEST(IndexLimits, OfAnUnsigned) { expect_both_ends<unsigned>(); }
TEST(IndexLimits, OfASignedWord) { expect_both_ends<std::int64_t>(); }
TEST(IndexLimits, OfAnUnsignedWord) { expect_both_ends<std::uint64_t>(); }

/// In each kind of nested range, the lambda takes an int, and the end is `end`.
struct NarrowIndex {
  std::int64_t end;
  int kind;

  COHORT_FUNCTION void operator()(const Member& team) const {
    int sum = 0;
    const auto bounds = [&](int) { return Steps{0, end}; };
    if (kind == 0) parallel_for(TeamThreadRange(team, end), [](int) {});
    if (kind == 1) parallel_scan(ThreadVectorRange(team, end), [](int, int&, bool) {}, sum);
    if (kind == 2) parallel_for(TeamThreadMDRange(team, 1, end), [](int, int) {});
    if (kind == 3) parallel_for(TeamRaggedRange(team, 1, bounds), [](int, int) {});
  }
};

TEST(IndexLimitsDeathTest, ANestedRangeThatItsIndexWouldCutShortStopsTheKernel) {
  for (int kind = 0; kind < 4; ++kind) {
    const auto launch = [=](std::int64_t end) {
      parallel_for(Teams(1, 1), NarrowIndex{end, kind});
    };
    launch(5);
    expect_to_stop([&] { launch((std::int64_t{1} << 32) + 5); }, "index cannot hold");
  }
}

KERNEL_TEST(ViewLarge, ElementsPast2To31AreReachedByEveryRoute) {
  constexpr std::int64_t rows = 33'000, columns = 65'600;
  static_assert(rows * columns > std::int64_t{1} << 31);
  const View<char**, LayoutRight> big("big", rows, columns);
  const View<char*> flat(big.data(), big.size());
  const auto last_column = subview(big, ALL, columns - 1);
  deep_copy(last_column, 3);
  parallel_for(
      MDRangePolicy<Rank<2>>({rows - 1, 0L}, {rows, 10L}),
      COHORT_LAMBDA(int i, int j) { big(i, j) = 1; });

  // A real GPU reads it all, and the others the last two rows.
  const std::int64_t first_row = on_gpu && !on_emulated_gpu() ? 0 : rows - 2;
  std::int64_t total = 0;
  parallel_reduce(
      RangePolicy<>(first_row * columns, flat.size()),
      COHORT_LAMBDA(std::int64_t i, std::int64_t& sum) { sum += flat(i); }, total);
  EXPECT_EQ(total, 3 * (rows - first_row) + 10);

  const View<char*> copy("copy", rows);
  deep_copy(copy, last_column);
  EXPECT_THAT(to_vector(copy), testing::Each(3));
}

}  // namespace index_limits_test
}  // namespace cohort::test
