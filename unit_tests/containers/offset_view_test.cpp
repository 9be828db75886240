// An OffsetView is a View with shifted indices, which its mirrors and subviews keep.
#include <cohort/containers/offset_view.hpp>

#include "support.hpp"

namespace cohort::test {
namespace offset_view_test {

KERNEL_TEST(OffsetView, ShiftsTheIndicesOfKernelsMirrorsAndSubviews) {
  const std::size_t n = 3;
  const OffsetView<int**> grid("grid", {-1, n}, std::pair(10, 12));
  EXPECT_THAT((std::vector{grid.begin(0), grid.end(0), grid.begin(1), grid.end(1)}),
              testing::ElementsAre(-1, 4, 10, 13));
  const Checks checks;
  parallel_for(
      RangePolicy<>(-1, 4), COHORT_LAMBDA(int i) {
        for (unsigned j = 10; j < 13; ++j) grid(i, j) = 100 * i + static_cast<int>(j);
        checks.equal(grid.view()(i + 1, 1), 100 * i + 11);
        checks.equal(subview(grid, i, ALL)[12], 100 * i + 12);
        checks.equal(OffsetView<const int**>(grid.view(), {i, 0})(2 * i + 1, 0), 100 * i + 10);
      });
  EXPECT_TRUE(checks.passed());

  const auto host = create_mirror_view_and_copy(HostSpace(), grid);
  EXPECT_EQ(host(-1, 12), -88);
  const auto part = subview(host, pair(2, 4), ALL);
  EXPECT_EQ(&part(0, 11), &host(2, 11));
  EXPECT_EQ(subview(host, 3, 10)(), 310);

  const auto mirror = create_mirror(WithoutInitializing, grid);
  deep_copy(mirror, grid);
  EXPECT_EQ(mirror(3, 11), 311);
  EXPECT_TRUE(grid == grid.view());
  EXPECT_FALSE(grid == OffsetView<int**>(grid.view()));
}

TEST(OffsetView, WrapsMemoryAndRefusesWrongBounds) {
  using Matrix = OffsetView<int**, LayoutRight, HostSpace>;
  int memory[6] = {};
  EXPECT_EQ(&Matrix(memory, {-2, 5}, {0, 8})(-1, 6), memory + 4);
  EXPECT_EQ(&Matrix(view_wrap(&memory[0]), LayoutRight(2, 3), {1, 1})(2, 3), memory + 5);
  Matrix a(memory, {1, 1}, {2, 2}), b(memory + 1, {5, 5}, {6, 6});
  swap(a, b);
  EXPECT_EQ(&a(5, 5), memory + 1);
  EXPECT_EQ(Matrix("empty", {0, -1}, {0, 4}).size(), 0U);
  EXPECT_THAT([&] { Matrix(memory, {0}, {1, 1}); }, throws_error_with("rank 2", "for 1"));
  EXPECT_THAT([&] { Matrix("a", {0, 3}); }, throws_error_with("rank 2", "for 1"));
  EXPECT_THAT([&] { Matrix("a", {0, 3}, {5, 3}); }, throws_error_with("dimension 1", "negative"));
  EXPECT_THAT([&] { Matrix(memory, {-1, 0}, {INT64_MAX, 1}); }, throws_error_with("dimension 0"));
}

}  // namespace offset_view_test
}  // namespace cohort::test
