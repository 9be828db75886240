// The containers that grow or fill up: DynamicView, vector and ErrorReporter.
#include <cohort/containers/dynamic_view.hpp>
#include <cohort/containers/error_reporter.hpp>
#include <cohort/containers/vector.hpp>

#include "support.hpp"

#include <numeric>

namespace cohort::test {
namespace growing_arrays_test {

using testing::ElementsAre;

struct DerivedArray : DynamicView<int*, HostSpace> {};
static_assert(
    std::is_same_v<decltype(create_mirror_view(DerivedArray())), DynamicView<int*, HostSpace>>);

KERNEL_TEST(DynamicView, GrowsWithoutMovingAndItsCopiesSeeIt) {
  const DynamicView<int*> array("array", 30, 1000);
  const DynamicView<const int*> reader = array;
  EXPECT_EQ(array.chunk_size(), 32U);
  EXPECT_FALSE(array.is_allocated());
  const View<std::uintptr_t> address("address");
  const Checks checks;
  int filled = 0;
  for (const int size : {40, 1024, 33, 100}) {
    array.resize_serial(size);
    parallel_for(
        size, COHORT_LAMBDA(int i) {
          if (i >= filled) array(i) = i;
          checks.equal(reader(i), i);
          checks.equal(reader.size(), size);
          if (i != 32) return;
          const auto now = reinterpret_cast<std::uintptr_t>(&array(i));
          if (filled == 0) address() = now;
          checks.equal(now, address());
        });
    EXPECT_TRUE(checks.passed());
    filled = size;
  }
  EXPECT_THAT([&] { array.resize_serial(1025); }, throws_error_with("array", "at most 1024"));
  EXPECT_EQ(reader.size(), 100U);
  EXPECT_EQ(reader.allocation_extent(), 128U);
  EXPECT_EQ(array.use_count(), 2);
}

TEST(DynamicView, CopiesTheElementsThatBothEndsHave) {
  const DynamicView<int*> array("array", 2, 10);
  array.resize_serial(5);
  deep_copy(array, to_view<int>({1, 2, 3, 4, 5, 6}));
  const auto host = create_mirror_view_and_copy(HostSpace(), array);
  EXPECT_EQ(host.size(), 5U);
  EXPECT_EQ(host(4), 5);

  const auto shorter = create_mirror(array);
  shorter.resize_serial(1);
  shorter(0) = 9;
  deep_copy(Space(), array, shorter);
  const View<int*, HostSpace> flat("flat", 6);
  deep_copy(flat, array);
  EXPECT_THAT(to_vector(flat), ElementsAre(9, 2, 3, 4, 5, 0));
}

KERNEL_TEST(Vector, KeepsWhatEitherSideWroteAsItGrows) {
  EXPECT_EQ(vector<int>(2, 7).back(), 7);
  vector<int> numbers;
  for (const int number : {1, 1, 3}) numbers.push_back(number);
  numbers.sync_device();
  const auto on_device = numbers.view_device();
  parallel_for(3, COHORT_LAMBDA(int i) { on_device(i) += i; });
  numbers.on_device();
  numbers.insert(numbers.begin() + 1, numbers.begin(), numbers.end());
  numbers.insert(numbers.end(), 2, 8);
  EXPECT_THAT(std::vector(numbers.begin(), numbers.end()), ElementsAre(1, 1, 2, 5, 2, 5, 8, 8));
  EXPECT_THAT([&] { numbers.insert(nullptr, 0); }, throws_error_with("not its own"));

  EXPECT_FALSE(numbers.is_sorted());
  std::sort(numbers.begin(), numbers.end());
  EXPECT_EQ(numbers.find(5), numbers.begin() + 4);
  EXPECT_EQ(numbers.find(6), numbers.end());
  EXPECT_EQ(numbers.lower_bound(0, 8, 3), 4U);

  numbers.sync_device();
  numbers.assign(20, 4);
  numbers.sync_host();
  EXPECT_EQ(std::accumulate(numbers.begin(), numbers.end(), 0), 80);
}

KERNEL_TEST(ErrorReporter, KeepsTheReportsThatFitAndCountsTheRest) {
  ErrorReporter<double> reporter(10);
  int accepted = 0;
  parallel_reduce(
      100, COHORT_LAMBDA(int i, int& sum) { sum += i % 4 == 0 && reporter.add_report(i, i / 2.0); },
      accepted);
  EXPECT_EQ(accepted, 10);
  EXPECT_EQ(reporter.num_report_attempts(), 25);
  EXPECT_TRUE(reporter.full());

  reporter.resize(20);
  EXPECT_FALSE(reporter.full());
  const auto [who, what] = reporter.get_reports();
  ASSERT_EQ(who.size(), 10U);
  for (int k = 0; k < 10; ++k) EXPECT_EQ(what[k], who[k] / 2.0);
  EXPECT_GE(std::accumulate(who.begin(), who.end(), 0), 4 * sum_below(10));
  reporter.clear();
  EXPECT_EQ(reporter.num_reports(), 0);
}

}  // namespace growing_arrays_test
}  // namespace cohort::test
