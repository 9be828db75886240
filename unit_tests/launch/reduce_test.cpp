// parallel_reduce over a range: kinds of value, of functor and of destination.
#include "values.hpp"

#include <bit>

namespace cohort::test {
namespace reduce_test {

using testing::ElementsAre;

constexpr int sizes[] = {0, 1, 2, 31, 33, 257, 1000, 20011};

struct AddIndex {
  COHORT_FUNCTION void operator()(std::int64_t i, std::int64_t& sum) const { sum += i; }
};

TEST(Reduce, OverwritesItsResultWithTheSum) {
  for (const int n : sizes) {
    std::int64_t total = -1;
    parallel_reduce("sum", n, AddIndex(), total);
    EXPECT_EQ(total, sum_below(n));
  }
}

TEST(Reduce, ARangeMayBeginBelowZero) {
  std::int64_t total = 0;
  parallel_reduce(RangePolicy<>(-100, 99), AddIndex(), total);
  EXPECT_EQ(total, -199);
}

template <class Value>
void expect_sums_of(int largest) {
  for (const int n : {0, 1, 33, largest}) {
    Value total = Value::of(99);
    parallel_reduce(n, COHORT_LAMBDA(int i, Value& sum) { sum += Value::of(i + 1); }, total);
    EXPECT_TRUE(total == Value::of(sum_below(n + 1))) << n;
  }
}

TEST(Reduce, AValueMayBeOneByte) { expect_sums_of<OneByte>(3001); }
TEST(Reduce, AValueMayHaveAnOddSize) { expect_sums_of<SevenBytes>(3001); }
TEST(Reduce, AValueMayBeOverAligned) { expect_sums_of<OverAligned>(3001); }
TEST(Reduce, AValueMayHaveItsOwnCopyConstructor) { expect_sums_of<HandCopied>(3001); }
TEST(Reduce, AValueMayTakeKilobytes) { expect_sums_of<TwoKiB>(600); }

/// Whole numbers, so that any order gives the same sum. A host has other loops for a body that
/// stores.
template <class Real>
void expect_each_term_once() {
  for (const int n : {7, 8, 15, 16, 17, 31, 32, 63, 64, 65, 127, 129, 255, 523, 2100}) {
    const auto x = to_view(std::vector<Real>(n, 1));
    const RangePolicy<> range(0, n);
    Real loads = -1;
    Real stores = -1;
    parallel_reduce(range, COHORT_LAMBDA(int i, Real& sum) { sum += x(i) * i; }, loads);
    parallel_reduce(range, COHORT_LAMBDA(int i, Real& sum) { sum += x(i)++ * i; }, stores);
    EXPECT_EQ(loads, sum_below(n));
    EXPECT_EQ(stores, sum_below(n));
    EXPECT_EQ(to_vector(x), std::vector<Real>(n, 2));
  }
}

TEST(Reduce, AFloatSumRunsEachIterationOnce) { expect_each_term_once<float>(); }
TEST(Reduce, ADoubleSumRunsEachIterationOnce) { expect_each_term_once<double>(); }

TEST(Reduce, GoesIntoAViewOnTheDeviceOrTheHost) {
  const View<std::int64_t> device("device");
  const View<std::int64_t, HostSpace> host("host");
  for (const int n : {1000, 0, 7}) {
    parallel_reduce(n, AddIndex(), device);
    parallel_reduce(n + 2, AddIndex(), host);
    fence();
    EXPECT_EQ(host(), sum_below(n + 2));
    EXPECT_EQ(value_of(device), sum_below(n));
  }
}

TEST(Reduce, ManyIntoViewsNeedNoFenceBetweenThem) {
  const View<std::int64_t*> totals("totals", 20);
  std::vector<std::int64_t> expected;
  for (int k = 0; k < 20; ++k) {
    parallel_reduce(100 * k, AddIndex(), subview(totals, k));
    expected.push_back(sum_below(100 * k));
  }
  EXPECT_EQ(to_vector(totals), expected);
}

KERNEL_TEST(Reduce, SeveralResultsMixScalarsViewsAndReducers) {
  int count = 0;
  double least = 0;
  const View<std::int64_t> total("total");
  const View<float> most("most");
  parallel_reduce(
      "several", RangePolicy<>(5, 2005),
      COHORT_LAMBDA(int i, int& n, double& low, std::int64_t& sum, float& high) {
        ++n;
        low = i < low ? i : low;
        sum += i;
        high = static_cast<float>(-i) > high ? static_cast<float>(-i) : high;
      },
      count, Min<double>(least), total, Max<float, Space::memory_space>(most));
  EXPECT_EQ(count, 2000);
  EXPECT_EQ(least, 5.0);
  EXPECT_EQ(value_of(total), sum_below(2005) - sum_below(5));
  EXPECT_EQ(value_of(most), -5.0F);
}

/// Twice the greatest of -10, -11, -12 and so on, for which a start from zero would be wrong.
struct TwiceTheGreatest {
  using value_type = int;
  COHORT_FUNCTION void operator()(int i, int& most) const { join(most, -10 - i); }
  COHORT_FUNCTION void init(int& most) const { most = -1'000'000; }
  COHORT_FUNCTION void join(int& most, const int& other) const {
    most = other > most ? other : most;
  }
  COHORT_FUNCTION void final(int& most) const { most *= 2; }
};

TEST(Reduce, AFunctorSuppliesInitJoinAndFinal) {
  for (const int n : sizes) {
    int result = 0;
    parallel_reduce(n, TwiceTheGreatest(), result);
    EXPECT_EQ(result, n == 0 ? -2'000'000 : -20) << n;
  }
}

struct Bits {};

struct TaggedOr {
  using value_type = unsigned;
  View<unsigned> seen;
  COHORT_FUNCTION void operator()(Bits /*tag*/, int i, unsigned& bits) const {
    bits |= 1U << (i % 5);
  }
  COHORT_FUNCTION void init(Bits /*tag*/, unsigned& bits) const { bits = 0x100; }
  COHORT_FUNCTION void join(Bits /*tag*/, unsigned& bits, const unsigned& other) const {
    bits |= other;
  }
  COHORT_FUNCTION void final(Bits /*tag*/, unsigned& bits) const { seen() += bits; }
};

TEST(Reduce, AFunctorWithFinalNeedsNoResultAndMayUseTags) {
  const TaggedOr functor{View<unsigned>("seen")};
  parallel_reduce(RangePolicy<Bits>(0, 1000), functor);
  EXPECT_EQ(value_of(functor.seen), 0x11FU);
}

struct VolatileJoin {
  using value_type = int;
  COHORT_FUNCTION void operator()(int i, int& most) const { most = i > most ? i : most; }
  COHORT_FUNCTION void join(volatile int& most, const volatile int& other) const {
    if (other > most) most = other;
  }
};

TEST(Reduce, AJoinMayBeVolatile) {
  int most = 0;
  parallel_reduce(1000, VolatileJoin(), most);
  EXPECT_EQ(most, 999);
}

struct Histogram {
  using value_type = int[];
  int value_count;
  COHORT_FUNCTION void operator()(int i, int* bins) const { ++bins[mix(i) % value_count]; }
};

TEST(Reduce, AnArrayMayHaveARunTimeLength) {
  // A GPU has the short ones on chip, and the last in device memory.
  for (const int bins : {1, 3, 100, 400, 1500}) {
    std::vector<int> expected(bins);
    for (int i = 0; i < 700; ++i) ++expected[mix(i) % bins];

    std::vector<int> on_host(bins, -1);
    parallel_reduce(700, Histogram{bins}, on_host.data());
    EXPECT_EQ(on_host, expected);

    const View<int*> in_view("bins", bins);
    parallel_reduce(700, Histogram{bins}, in_view);
    EXPECT_EQ(to_vector(in_view), expected);
  }
}

/// Needs more alignment than on-chip memory has.
struct alignas(64) AlignedCount {
  int count = 0;
  int misaligned = 0;
  COHORT_FUNCTION void operator+=(const AlignedCount& other) {
    count += other.count;
    misaligned += other.misaligned;
  }
};

struct AlignedHistogram {
  using value_type = AlignedCount[];
  int value_count = 2;
  COHORT_FUNCTION void operator()(int i, AlignedCount* bins) const {
    // Through memory, or the compiler would take the alignment on trust.
    const volatile auto address = reinterpret_cast<std::uintptr_t>(bins);
    bins[i % 2] += {1, address % alignof(AlignedCount) != 0 ? 1 : 0};
  }
};

TEST(Reduce, AnArraysElementsKeepTheirAlignment) {
  AlignedCount bins[2];
  parallel_reduce(1001, AlignedHistogram(), bins);
  EXPECT_THAT(bins, ElementsAre(testing::FieldsAre(501, 0), testing::FieldsAre(500, 0)));
}

struct AtomicHistogram {
  using value_type = int[];
  int value_count = 3;
  COHORT_FUNCTION void operator()(int i, int* bins) const { atomic_add(&bins[i % 3], 1); }
};

TEST(Reduce, AnArrayTakesAtomicsAndMoreBlocksThanOneHasThreads) {
  int bins[3] = {};
  parallel_reduce(RangePolicy<LaunchBounds<64>>(0, 9001), AtomicHistogram(), bins);
  EXPECT_THAT(bins, ElementsAre(3001, 3000, 3000));
}

/// One less than the least index of each residue.
struct LeastPerResidue {
  using value_type = int[];
  int value_count = 3;
  COHORT_FUNCTION void operator()(int i, value_type least) const {
    if (i < least[i % 3]) least[i % 3] = i;
  }
  COHORT_FUNCTION void init(value_type least) const {
    for (int k = 0; k < value_count; ++k) least[k] = 1 << 30;
  }
  COHORT_FUNCTION void join(value_type least, const value_type other) const {
    for (int k = 0; k < value_count; ++k) least[k] = other[k] < least[k] ? other[k] : least[k];
  }
  COHORT_FUNCTION void final(value_type least) const {
    for (int k = 0; k < value_count; ++k) --least[k];
  }
};

TEST(Reduce, AnArrayFunctorSuppliesInitJoinAndFinal) {
  int least[3] = {};
  parallel_reduce(RangePolicy<>(100, 2000), LeastPerResidue(), least);
  EXPECT_THAT(least, ElementsAre(101, 99, 100));
}

KERNEL_TEST(Reduce, ACustomJoinKeepsIndexOrderOnTheHost) {
  const std::vector<Matrix> expected = matrix_prefixes(20011);
  for (const int n : sizes) {
    Matrix product{};
    parallel_reduce(
        RangePolicy<DefaultHostExecutionSpace, Schedule<Dynamic>>(0, n),
        COHORT_LAMBDA(int i, Matrix& m) { m = m * Matrix::of(i); }, MatrixProduct(product));
    EXPECT_EQ(product, expected[n]) << n;
  }
}

template <class Policy>
void expect_the_same_bits_every_time(const Policy& policy) {
  const auto sum_once = COHORT_LAMBDA(int i, float& sum) { sum += uneven_term(i); };
  float first = 0;
  parallel_reduce(policy, sum_once, first);
  double reference = 0;
  for (auto i = policy.begin(); i < policy.end(); ++i) reference += uneven_term(i);
  EXPECT_NEAR(first, reference, 0.1);
  for (int run = 0; run < 8; ++run) {
    // What memory is free must not matter either.
    const View<char*> clutter("clutter", 1000 << run);
    float again = 0;
    parallel_reduce(policy, sum_once, again);
    EXPECT_EQ(std::bit_cast<std::uint32_t>(again), std::bit_cast<std::uint32_t>(first));
  }
}

TEST(Reduce, AFloatSumGivesTheSameBitsEveryTime) {
  expect_the_same_bits_every_time(RangePolicy<>(0, 20011));
}

TEST(Reduce, ADynamicScheduleGivesTheSameBitsEveryTime) {
  expect_the_same_bits_every_time(RangePolicy<Schedule<Dynamic>>(0, 20011).set_chunk_size(16));
}

}  // namespace reduce_test
}  // namespace cohort::test
