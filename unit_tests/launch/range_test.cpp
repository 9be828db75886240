// parallel_for over a RangePolicy.
#include "support.hpp"

namespace cohort::test {
namespace range_test {

using testing::Each;
using testing::ElementsAre;

struct Once {};
struct Twice {};

struct CountVisits {
  View<int*> visits;
  std::int64_t first = 0;

  COHORT_FUNCTION void operator()(std::int64_t i) const { atomic_inc(&visits(i - first)); }
  COHORT_FUNCTION void operator()(Once /*tag*/, int i) const { visits(i) += 1; }
  COHORT_FUNCTION void operator()(const Twice& /*tag*/, int i) const { visits(i) += 2; }
};

TEST(Range, VisitsEachIndexOnce) {
  for (const int n : {1, 2, 3, 31, 33, 255, 257, 1025, 70001}) {
    const View<int*> visits("visits", n);
    parallel_for("count", n, CountVisits{visits});
    EXPECT_THAT(to_vector(visits), Each(1)) << n;
  }
}

TEST(Range, MayBeginBelowZero) {
  const View<int*> visits("visits", 5);
  parallel_for(RangePolicy<>(-1, 2), CountVisits{visits, -2});
  EXPECT_THAT(to_vector(visits), ElementsAre(0, 1, 1, 1, 0));
}

TEST(Range, MayLieBeyond32Bits) {
  constexpr std::int64_t first = std::int64_t{5} << 32;
  const View<int*> visits("visits", 4);
  parallel_for(RangePolicy<>(first + 1, first + 3), CountVisits{visits, first});
  EXPECT_THAT(to_vector(visits), ElementsAre(0, 1, 1, 0));
}

TEST(Range, MayEndAtTheLargestValueOfItsIndexType) {
  constexpr int last = std::numeric_limits<int>::max();
  const View<int*> visits("visits", 1000);
  parallel_for(RangePolicy<IndexType<int>>(last - 1000, last), CountVisits{visits, last - 1000});
  EXPECT_THAT(to_vector(visits), Each(1));
}

TEST(Range, AnEmptyOneVisitsNothing) {
  const View<int*> visits("visits", 8);
  parallel_for(0, CountVisits{visits});
  parallel_for(RangePolicy<>(5, 5), CountVisits{visits});
  EXPECT_THAT(to_vector(visits), Each(0));
}

TEST(Range, WorkTagsPickTheOverloadAndTraitsComeInAnyOrder) {
  const View<int*> visits("visits", 3);
  parallel_for(RangePolicy<Once, Schedule<Static>, Space>(0, 2), CountVisits{visits});
  parallel_for(RangePolicy<IndexType<int>, LaunchBounds<128, 1>, Twice>(1, 3), CountVisits{visits});
  EXPECT_THAT(to_vector(visits), ElementsAre(1, 3, 2));
}

TEST(Range, ADynamicScheduleVisitsEachIndexOnceWithAnyChunkSize) {
  for (const int chunk : {1, 7, 64, 5000}) {
    const View<int*> visits("visits", 1003);
    RangePolicy<Schedule<Dynamic>> policy(10, 1013);
    parallel_for(policy.set_chunk_size(chunk), CountVisits{visits, 10});
    EXPECT_EQ(policy.chunk_size(), chunk);
    EXPECT_THAT(to_vector(visits), Each(1)) << chunk;
  }
}

struct HandCopiedFunctor {
  explicit HandCopiedFunctor(const View<int*>& target) : out(target) {}
  COHORT_FUNCTION HandCopiedFunctor(const HandCopiedFunctor& other) : out(other.out) {}
  COHORT_FUNCTION void operator()(int i) const { out(i) = i * i; }
  View<int*> out;
};

TEST(Range, AFunctorMayHaveItsOwnCopyConstructor) {
  const View<int*> squares("squares", 4);
  parallel_for(4, HandCopiedFunctor(squares));
  fence();
  EXPECT_EQ(squares.use_count(), 1);
  EXPECT_THAT(to_vector(squares), ElementsAre(0, 1, 4, 9));
}

struct KnowsItIsACopy {
  explicit KnowsItIsACopy(const View<int*>& target) : out(target) {}
  COHORT_FUNCTION KnowsItIsACopy(const KnowsItIsACopy& other) noexcept
      : out(other.out), is_copy(true) {}
  COHORT_FUNCTION void operator()(int i) const { out(i) = is_copy ? 1 : 2; }
  View<int*> out;
  bool is_copy = false;
};

TEST(Range, AKernelSeesWhatTheFunctorsCopyConstructorMakes) {
  const View<int*> seen("seen", 4);
  parallel_for(4, KnowsItIsACopy(seen));
  EXPECT_THAT(to_vector(seen), Each(1));
}

/// Larger than the arguments of any GPU kernel can be.
struct HugeFunctor {
  static constexpr int size = 9000;
  int table[size];
  View<int*> out;

  COHORT_FUNCTION void operator()(int i) const { out(i) += table[i]; }
};

TEST(Range, EachLaunchKeepsItsOwnCopyOfAFunctorOver32KiB) {
  HugeFunctor functor{{}, View<int*>("out", HugeFunctor::size)};
  std::vector<int> expected(HugeFunctor::size);
  // No fence between launches: a shared staging buffer would be overwritten while in use.
  for (int launch = 0; launch < 10; ++launch) {
    for (int i = 0; i < HugeFunctor::size; ++i) {
      functor.table[i] = static_cast<int>(mix(launch, i) % 1000);
      expected[i] += functor.table[i];
    }
    parallel_for(HugeFunctor::size, functor);
  }
  EXPECT_EQ(to_vector(functor.out), expected);
}

struct Scaler {
  int factor;
  void scale(const View<int*>& values) const {
    parallel_for(values.size(), COHORT_CLASS_LAMBDA(int i) { values(i) *= factor; });
  }
};

TEST(Range, AClassLambdaCarriesItsObject) {
  const View<int*> values = to_view<int>({1, 2, 3});
  Scaler{5}.scale(values);
  EXPECT_THAT(to_vector(values), ElementsAre(5, 10, 15));
}

TEST(RangeLarge, VisitsEachIndexOnceWhereAGpuThreadHasSeveral) {
  constexpr int n = 13'100'003;
  const View<int*> visits("visits", n + 2);
  parallel_for(RangePolicy<>(-7, n - 7), CountVisits{visits, -8});
  const std::vector<int> seen = to_vector(visits);
  EXPECT_EQ(std::count(seen.begin() + 1, seen.end() - 1, 1), n);
  EXPECT_EQ(seen.front() + seen.back(), 0);
}

KERNEL_TEST(RangeLarge, CountsPast32Bits) {
  if (!on_gpu || on_emulated_gpu()) GTEST_SKIP() << "Too long for a CPU.";
  constexpr std::int64_t n = (std::int64_t{1} << 32) + 5;
  std::int64_t count = 0;
  parallel_reduce(n, COHORT_LAMBDA(std::int64_t, std::int64_t& sum) { ++sum; }, count);
  EXPECT_EQ(count, n);
}

}  // namespace range_test
}  // namespace cohort::test
