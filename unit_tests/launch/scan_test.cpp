// parallel_scan over a range.
#include "values.hpp"

#include <numeric>

namespace cohort::test {
namespace scan_test {

using testing::Each;
using testing::ElementsAre;

constexpr int largest = 20011;
constexpr int sizes[] = {0, 1, 2, 31, 33, 257, 1025, largest};

/// Enough on a real GPU for many tiles to be in flight at once.
int largest_here() { return on_emulated_gpu() || !on_gpu ? largest : 6'000'011; }

KERNEL_TEST(Scan, GivesEachPrefixInOneFinalCallAndTheTotal) {
  for (const int n : sizes) {
    const View<std::int64_t*> before("before", n);
    const View<int*> final_calls("final calls", n);
    std::int64_t total = -1;
    parallel_scan(
        "prefixes", n,
        COHORT_LAMBDA(int i, std::int64_t& sum, bool final) {
          if (final) {
            before(i) = sum;
            atomic_inc(&final_calls(i));
          }
          sum += i;
        },
        total);
    std::vector<std::int64_t> expected(n);
    for (int i = 0; i < n; ++i) expected[i] = sum_below(i);
    EXPECT_EQ(to_vector(before), expected);
    EXPECT_THAT(to_vector(final_calls), Each(1));
    EXPECT_EQ(total, sum_below(n));
  }
}

KERNEL_TEST(Scan, MayBeInclusiveAndInPlaceWithNoTotal) {
  std::vector<int> values(largest);
  for (int i = 0; i < largest; ++i) values[i] = static_cast<int>(mix(i) % 100);
  const View<int*> view = to_view(values);
  parallel_scan(
      RangePolicy<>(-7, largest - 7), COHORT_LAMBDA(int i, int& sum, bool final) {
        sum += view(i + 7);
        if (final) view(i + 7) = sum;
      });
  std::partial_sum(values.begin(), values.end(), values.begin());
  EXPECT_EQ(to_vector(view), values);
}

KERNEL_TEST(Scan, TheTotalMayGoIntoAView) {
  const View<int> total("total");
  for (const int n : {1000, 0}) {
    parallel_scan(n, COHORT_LAMBDA(int, int& sum, bool) { sum += 3; }, total);
    EXPECT_EQ(value_of(total), 3 * n);
  }
}

KERNEL_TEST(Scan, AJoinNeedNotCommute) {
  const std::vector<Matrix> prefixes = matrix_prefixes(largest_here());
  const View<Matrix*> expected = to_view(prefixes);
  const Checks checks;
  std::vector<int> lengths(std::begin(sizes), std::end(sizes));
  lengths.push_back(largest_here() - 1);
  for (const int n : lengths) {
    Matrix total{};
    parallel_scan(
        RangePolicy<Schedule<Dynamic>>(0, n),
        COHORT_LAMBDA(int i, Matrix& product, bool final) {
          if (final) checks.that(product == expected(i));
          product = product * Matrix::of(i);
        },
        MatrixProduct(total));
    EXPECT_EQ(total, prefixes[n]) << n;
  }
  EXPECT_TRUE(checks.passed());
}

KERNEL_TEST(Scan, TakesABuiltInReducer) {
  const View<double*> values = to_view<double>({-9, -7, -8, -3, -5});
  double most = 0;
  parallel_scan(
      5,
      COHORT_LAMBDA(int i, double& high, bool final) {
        high = values(i) > high ? values(i) : high;
        if (final) values(i) = high;
      },
      Max<double>(most));
  EXPECT_THAT(to_vector(values), ElementsAre(-9, -7, -7, -3, -3));
  EXPECT_EQ(most, -3);
}

struct Multiply {};

struct ProductsByFunctor {
  using value_type = Matrix;
  View<Matrix*> out;

  COHORT_FUNCTION void operator()(Multiply /*tag*/, int i, Matrix& product, bool final) const {
    if (final) out(i) = product;
    product = product * Matrix::of(i);
  }
  COHORT_FUNCTION void init(Matrix& product) const { product = Matrix::identity(); }
  COHORT_FUNCTION void join(Matrix& left, const Matrix& right) const { left = left * right; }
};

TEST(Scan, ATaggedFunctorSuppliesInitAndJoin) {
  const ProductsByFunctor functor{View<Matrix*>("products", 3001)};
  parallel_scan(RangePolicy<Multiply>(0, 3001), functor);
  EXPECT_EQ(to_vector(functor.out), matrix_prefixes(3000));
}

template <class Value>
void expect_prefixes_of(int n) {
  const Checks checks;
  Value total;
  parallel_scan(
      n,
      COHORT_LAMBDA(int i, Value& sum, bool final) {
        if (final) checks.that(sum == Value::of(sum_below(i)));
        sum += Value::of(i);
      },
      total);
  EXPECT_TRUE(checks.passed());
  EXPECT_TRUE(total == Value::of(sum_below(n)));
}

TEST(Scan, AValueMayHaveAnOddSize) { expect_prefixes_of<SevenBytes>(3001); }
TEST(Scan, AValueMayBeOverAligned) { expect_prefixes_of<OverAligned>(3001); }
TEST(Scan, AValueMayHaveItsOwnCopyConstructor) { expect_prefixes_of<HandCopied>(3001); }
TEST(Scan, AValueMayTakeKilobytes) { expect_prefixes_of<TwoKiB>(300); }

KERNEL_TEST(Scan, FloatPrefixesHaveTheSameBitsEveryTime) {
  const int n = largest_here();
  std::vector<float> first;
  for (int run = 0; run < 4; ++run) {
    const View<float*> out("out", n);
    parallel_scan(
        RangePolicy<Schedule<Dynamic>>(0, n), COHORT_LAMBDA(int i, float& sum, bool final) {
          sum += uneven_term(i);
          if (final) out(i) = sum;
        });
    if (run == 0) first = to_vector(out);
    EXPECT_TRUE(to_vector(out) == first);
  }
  EXPECT_EQ(first[0], uneven_term(0));
}

}  // namespace scan_test
}  // namespace cohort::test
