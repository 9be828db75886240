// Ragged loops over a whole device or thread pool.
#include "ragged_rows.hpp"
#include "values.hpp"

#include <thread>

namespace cohort::test {
namespace ragged_test {

using Sums = View<std::uint64_t*>;

struct AddTerms {
  COHORT_FUNCTION void operator()(int i, int j, std::uint64_t& sum) const { sum += term(i, j); }
};

void expect_plain_loops(const RaggedPolicy<>& policy, const TestRows& rows) {
  SCOPED_TRACE(rows.name);
  const auto count = rows.rows.size();
  const auto expected = rows.row_sums();

  const Sums visited("visited", count);
  parallel_for(
      policy, COHORT_LAMBDA(int i, std::int64_t j) { atomic_add(&visited(i), term(i, j)); });
  EXPECT_EQ(to_vector(visited), expected);

  std::uint64_t total = 1;
  parallel_reduce(policy, AddTerms{}, total);
  EXPECT_EQ(total, rows.sum());

  const Sums sums("sums", count);
  deep_copy(sums, 99);
  parallel_reduce("rows", policy, AddTerms{}, PerRow(sums));
  EXPECT_EQ(to_vector(sums), expected);

  // A second call for a row, or none, would leave another value.
  const Sums delivered("delivered", count);
  deep_copy(delivered, ~std::uint64_t{0});
  parallel_reduce(policy, AddTerms{}, PerRow(COHORT_LAMBDA(int i, std::uint64_t sum) {
                    atomic_add(&delivered(i), sum + 1);
                  }));
  EXPECT_EQ(to_vector(delivered), expected);
}

TEST(Ragged, BoundsGiveWhatTwoPlainLoopsGive) {
  for (const TestRows& rows : awkward_rows(700)) {
    expect_plain_loops(RaggedPolicy(std::ssize(rows.rows), StoredBounds{to_view(rows.rows)}), rows);
  }
}

TEST(Ragged, OffsetsGiveWhatTwoPlainLoopsGive) {
  for (const TestRows& loose : awkward_rows(500)) {
    const TestRows rows = loose.packed(static_cast<int>(loose.rows.size() % 3) * 1000 - 1000);
    expect_plain_loops(RaggedPolicy(rows.offsets()), rows);
  }
}

KERNEL_TEST(Ragged, ARowFrom3To20InStepsOf4HasFiveIndices) {
  const View<int[21]> seen("seen");
  parallel_for(
      RaggedPolicy(
          1, COHORT_LAMBDA(int) { return Steps{3U, std::size_t{20}, short{4}}; }),
      COHORT_LAMBDA(int, int j) { seen(j) += 1; });
  std::vector<int> expected(21);
  for (const int j : {3, 7, 11, 15, 19}) expected[j] = 1;
  EXPECT_EQ(to_vector(seen), expected);
}

struct Highest {};

/// Its value has hooks, under a work tag.
struct HighestPlusOne {
  COHORT_FUNCTION void operator()(Highest /*tag*/, int /*row*/, int j, double& most) const {
    if (j > most) most = j;
  }
  COHORT_FUNCTION void init(double& most) const { most = -8; }
  COHORT_FUNCTION void join(double& into, const double& from) const {
    into = from > into ? from : into;
  }
  COHORT_FUNCTION void final(double& most) const { most += 1; }
};

KERNEL_TEST(Ragged, RowsTakeAnyReducerAndValue) {
  const View<int*> offsets = to_view<int>({0, 5, 5, 30'005, 30'100});
  const RaggedPolicy rows(offsets);

  const View<ValLocScalar<int, int>*> peaks("peaks", 4);
  const auto find_peak = COHORT_LAMBDA(int, int j, ValLocScalar<int, int>& peak) {
    if (j % 50 > peak.val) peak = {j % 50, j};
  };
  parallel_reduce(rows, find_peak, PerRow<MaxLoc<int, int>>(peaks));
  const auto found = to_vector(peaks);
  EXPECT_EQ(found[0].loc, 4);
  EXPECT_EQ(found[1].val, INT32_MIN);
  EXPECT_EQ(found[2].loc, 49);
  EXPECT_EQ(found[3].loc, 30'049);

  const View<double*> ends("ends", 4);
  parallel_reduce(RaggedPolicy<Highest>(rows), HighestPlusOne{}, PerRow(ends));
  EXPECT_THAT(to_vector(ends), testing::ElementsAre(5, -7, 30'005, 30'100));

  const View<OverAligned*> packs("packs", 4);
  parallel_reduce(
      rows, COHORT_LAMBDA(int, int, OverAligned& sum) { sum += OverAligned::of(1); },
      PerRow(packs));
  EXPECT_TRUE(to_vector(packs)[2] == OverAligned::of(30'000));

  int last = 0;
  int count = 0;
  parallel_reduce(
      rows,
      COHORT_LAMBDA(int, int j, int& most, int& n) {
        most = j > most ? j : most;
        ++n;
      },
      Max<int>(last), count);
  EXPECT_EQ(last, 30'099);
  EXPECT_EQ(count, 30'100);
}

struct UnevenTerms {
  COHORT_FUNCTION void operator()(int /*row*/, int j, float& sum) const { sum += uneven_term(j); }
};

TEST(Ragged, LaunchesOnSeveralInstancesAndThreadsRepeatTheSameBits) {
  const RaggedPolicy<Schedule<Dynamic>> rows(to_view<int>({0, 9000, 9003, 20'000, 20'040}));
  const auto bits_on = [&](const Space& instance) {
    const View<float*> sums("sums", 4);
    parallel_reduce(rows.on(instance), UnevenTerms{}, PerRow(sums));
    instance.fence();
    return to_vector(sums);
  };
  const std::vector<float> first = bits_on(Space());
  std::vector<std::jthread> threads;
  for (const Space& instance : {Space(), Space(), Space::create()}) {
    threads.emplace_back([&, instance] {
      for (int run = 0; run < 3; ++run) EXPECT_EQ(bits_on(instance), first);
    });
  }
}

KERNEL_TEST(Ragged, APolicyIsASnapshotOfWhatEarlierKernelsWrote) {
  const Space instance = Space::create();
  const View<int*> offsets("offsets", 1001);
  const auto fill = [&](int length) {
    parallel_for(
        RangePolicy<>(instance, 0, 1001), COHORT_LAMBDA(int i) { offsets(i) = length * i; });
  };
  fill(3);
  const RaggedPolicy threes(instance, offsets);
  fill(5);
  const RaggedPolicy fives(instance, offsets);
  for (const auto& [policy, items] : {std::pair(threes, 3000), std::pair(fives, 5000)}) {
    std::uint64_t total = 0;
    parallel_reduce(policy, AddTerms{}, total);
    std::uint64_t expected = 0;
    for (int j = 0; j < items; ++j) expected += term(j / (items / 1000), j);
    EXPECT_EQ(total, expected);
    EXPECT_EQ(policy.items(), items);
  }
}

TEST(Ragged, BadRowsAreRefusedByNumber) {
  const auto with_row_2 = [](Steps bad) {
    return
        [=] { RaggedPolicy(4, StoredBounds{to_view<Steps>({{0, 1}, {0, 1}, bad, {0, 1, -9}})}); };
  };
  EXPECT_THAT(with_row_2({0, 5, 0}), throws_error_with("row 2", "step 0"));
  EXPECT_THAT(with_row_2({5, 0, -1}), throws_error_with("row 2", "step -1"));
  EXPECT_THAT(with_row_2({0, SIZE_MAX}), throws_error_with("row 2", "2^63"));
  EXPECT_THAT([] { RaggedPolicy(to_view<int>({0, 7, 6, 5})); },
              throws_error_with("row 1", "7 to 6"));
  EXPECT_THAT([] { RaggedPolicy(-1, StoredBounds{}); }, throws_error_with("-1 rows"));
  const View<Steps*> endless = to_view<Steps>({{INT64_MIN, INT64_MAX}, {0, 2}});
  EXPECT_THAT([&] { RaggedPolicy(2, StoredBounds{endless}); }, throws_error_with("2^56 items"));
}

TEST(Ragged, ALaunchThatWouldLoseIndicesOrResultsIsRefused) {
  const RaggedPolicy far(
      1, StoredBounds{to_view<Steps>({{std::int64_t{1} << 31, (std::int64_t{1} << 31) + 2}})});
  const Sums one("one", 1);
  EXPECT_THAT([&] { parallel_reduce("far", far, AddTerms{}, PerRow(one)); },
              throws_error_with("\"far\"", "32-bit"));
  const RaggedPolicy two(to_view<int>({0, 1, 2}));
  EXPECT_THAT([&] { parallel_reduce("short", two, AddTerms{}, PerRow(one)); },
              throws_error_with("\"short\"", "2 rows", "1 elements"));
}

KERNEL_TEST(RaggedLarge, MoreThan2To32ItemsAreEachCountedOnce) {
  if (!on_gpu || on_emulated_gpu()) GTEST_SKIP() << "It needs a real GPU's speed.";
  constexpr std::int64_t giant = (std::int64_t{1} << 32) + 5;
  std::vector<std::int64_t> offsets{0, 3, 3 + giant};
  for (int i = 0; i < 2'000'000; ++i) offsets.push_back(offsets.back() + 1000);
  const RaggedPolicy rows(to_view(offsets));
  const auto add = COHORT_LAMBDA(int, std::int64_t j, std::uint64_t& sum) { sum += 2 * j + 1; };
  const Sums sums("sums", rows.rows());
  parallel_reduce(rows, add, PerRow(sums));

  // The odd numbers below 2n add up to n squared, here modulo 2^64.
  const auto square = [&](std::size_t i) {
    return static_cast<std::uint64_t>(offsets[i]) * offsets[i];
  };
  std::vector<std::uint64_t> expected;
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i)
    expected.push_back(square(i + 1) - square(i));
  EXPECT_TRUE(to_vector(sums) == expected);
  std::uint64_t total = 0;
  parallel_reduce(rows, add, total);
  EXPECT_EQ(total, square(offsets.size() - 1));
}

}  // namespace ragged_test
}  // namespace cohort::test
