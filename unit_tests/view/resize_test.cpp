// A resize or realloc that is refused loses nothing.
#include <cohort/containers/dual_view.hpp>
#include <cohort/containers/resize.hpp>
#include <cohort/containers/scatter_view.hpp>

#include "support.hpp"

namespace cohort::test {
namespace resize_test {

/// `rows` has 10 rows of a fixed 3 columns.
template <class Rows>
void expect_bad_extents_to_be_refused(Rows& rows) {
  for (const int count : {10, 20}) {
    EXPECT_THAT([&] { cohort::resize(rows, count, 5); }, throws_error_with("\"rows\"", "is 5"));
    EXPECT_THAT([&] { cohort::realloc(rows, count, 5); }, throws_error_with("\"rows\"", "is 5"));
  }
  EXPECT_THAT([&] { cohort::resize(rows, -1); }, throws_error_with("negative"));
  EXPECT_THAT([&] { cohort::realloc(rows, -1); }, throws_error_with("negative"));
}

TEST(Resize, AViewIsUnchangedByExtentsThatItCannotHave) {
  using Rows = View<int* [3]>;
  Rows rows("rows", 10);
  deep_copy(rows, 7);
  expect_bad_extents_to_be_refused(rows);
  EXPECT_THAT([&] { realloc(rows, Rows::array_layout(20, 5)); }, throws_error_with("is 5"));
  EXPECT_THAT([&] { resize(rows, Rows::array_layout(10, 5)); }, throws_error_with("is 5"));
  EXPECT_EQ(to_vector(rows), std::vector(30, 7));
  realloc(rows, 20, 3);
  EXPECT_EQ(to_vector(rows), std::vector(60, 0));
}

TEST(Resize, KeepsValuesWhenAMiddleExtentChanges) {
  const View<int*> values = to_view<int>({1, 2, 3, 4});
  View<int** [2], LayoutRight> cells(values.data(), 2, 1);
  resize(cells, 2, 2);
  EXPECT_THAT(to_vector(cells), testing::ElementsAre(1, 2, 0, 0, 3, 4, 0, 0));
}

TEST(Resize, ADualViewKeepsItsValuesAndStillSharesItsState) {
  DualView<int* [3]> rows("rows", 10);
  auto copy = rows;
  expect_bad_extents_to_be_refused(rows);
  deep_copy(copy.view_host(), 7);
  copy.modify_host();
  rows.sync_device();
  EXPECT_EQ(to_vector(rows.view_device()), std::vector(30, 7));
}

KERNEL_TEST(Resize, AScatterViewKeepsItsUpdates) {
  ScatterView<int* [3]> rows("rows", 10);
  parallel_for(30, COHORT_LAMBDA(int i) { rows.access()(i / 3, i % 3) += 7; });
  expect_bad_extents_to_be_refused(rows);
  View<int* [3]> total("total", 10);
  contribute(total, rows);
  EXPECT_EQ(to_vector(total), std::vector(30, 7));
}

}  // namespace resize_test
}  // namespace cohort::test
