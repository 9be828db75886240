// A DynRankView names the same elements as the View of its rank.
#include <cohort/containers/dyn_rank_view.hpp>

#include "support.hpp"

namespace cohort::test {
namespace dyn_rank_view_test {

template <class Layout>
void expect_the_addresses_of_views() {
  using Dynamic = DynRankView<int, Layout, HostSpace>;
  const View<int**, Layout, HostSpace> matrix("matrix", 5, 7);
  const int first = std::is_same_v<Layout, LayoutLeft> ? 2 : 0;  // Only there may it have gaps.
  const auto block = subview(matrix, pair(1, 4), pair(first, 7));
  const Dynamic two = block;
  EXPECT_EQ(two.rank(), 2U);
  EXPECT_EQ(&two(2, 3), &matrix(3, first + 3));
  EXPECT_EQ(&two(2, 3, 0), &matrix(3, first + 3));
  EXPECT_EQ(&two.access(2), &matrix(3, first));
  EXPECT_EQ(two.template as_view<2>(), block);
  EXPECT_EQ(Dynamic(two.data(), two.layout()), two);
  EXPECT_EQ(two.use_count(), 3);
  EXPECT_THAT([&] { two.template as_view<3>(); }, throws_error_with("rank 2", "rank 3"));

  const Dynamic three("three", 2, 3, 4);
  const View<int***, Layout, HostSpace> same_three(three.data(), 2, 3, 4);
  EXPECT_EQ(&three(1, 1, 2), &same_three(1, 1, 2));
  EXPECT_EQ(&three[17], three.data() + 17);
  const Dynamic five("five", 2, 3, 4, 2, 3);
  const View<int*****, Layout, HostSpace> same_five(five.data(), 2, 3, 4, 2, 3);
  EXPECT_EQ(&five(1, 0, 2, 1, 1), &same_five(1, 0, 2, 1, 1));

  const auto part = subview(five, 1, ALL, pair(1, 3), 1, 2, ALL);
  EXPECT_EQ(part.rank(), 2U);
  EXPECT_EQ(part.size(), 6U);
  EXPECT_EQ(&part(2, 1), &same_five(1, 2, 2, 1, 2));
  EXPECT_EQ(&subdynrankview(two, 1, ALL)[2], &matrix(2, first + 2));
  EXPECT_EQ(&subdynrankview(two, 1, 1)(), &matrix(2, first + 1));
}

TEST(DynRankView, HasTheAddressesOfAViewOfItsRank) {
  expect_the_addresses_of_views<LayoutLeft>();
  expect_the_addresses_of_views<LayoutRight>();
}

TEST(DynRankView, RefusesShapesThatItCannotHave) {
  using Right = DynRankView<int, LayoutRight, HostSpace>;
  Right matrix("matrix", 3, 4);
  EXPECT_THAT([] { Right("a", 1, 1, 1, 1, 1, 1, 1, 1); }, throws_error_with("at most 7"));
  EXPECT_THAT([&] { realloc(matrix, -1, 2); }, throws_error_with("-1"));
  EXPECT_THAT([&] { realloc(matrix, -2); }, throws_error_with("negative"));
  EXPECT_EQ(matrix.size(), 12U);
  EXPECT_THAT([&] { Right(subview(matrix, ALL, 0)).rank(); }, throws_error_with("stride 0"));
  const auto block = subview(matrix.as_view<2>(), ALL, pair(0, 2));
  EXPECT_THAT([&] { Right(block).rank(); }, throws_error_with("stride 0 is 4"));
  EXPECT_THAT([&] { Right(block.data(), block.layout()); }, throws_error_with("stride 0 is 4"));
  EXPECT_THAT([&] { Right(matrix.ConstDownCast(), 1).rank(); }, throws_error_with("extent 1"));
  EXPECT_THAT([&] { deep_copy(matrix, Right("cube", 3, 4, 1)); },
              throws_error_with("ranks differ"));
}

KERNEL_TEST(DynRankView, IsCopiedMirroredAndResizedAcrossSpaces) {
  DynRankView<int> array("array", 3, 4);
  parallel_for(12, COHORT_LAMBDA(int k) { array(k / 4, k % 4) = 10 * (k / 4) + k % 4; });
  const auto host = create_mirror_view_and_copy(array);
  static_assert(is_dyn_rank_view_v<decltype(host)>);
  EXPECT_EQ(host(2, 3), 23);

  const View<int*> row("row", 4);
  deep_copy(row, subview(array, 1, ALL));
  EXPECT_THAT(to_vector(row), testing::ElementsAre(10, 11, 12, 13));
  deep_copy(subview(array, 0, ALL), row);
  deep_copy(subview(array, ALL, 1), 7);
  int corner = 0;
  deep_copy(corner, subview(array, 0, 3));
  EXPECT_EQ(corner, 13);

  resize(array, 4, 2, 2);
  const auto grown = create_mirror(array);
  deep_copy(grown, array);
  EXPECT_EQ(grown.rank(), 3U);
  EXPECT_THAT((std::vector{grown(2, 0, 0), grown(2, 1, 0), grown(2, 1, 1), grown(3, 0, 0)}),
              testing::ElementsAre(20, 7, 0, 0));

  const auto before = array;
  realloc(array, 4, 2, 2);
  EXPECT_NE(array.data(), before.data());
  EXPECT_EQ(array.label(), "array");
}

KERNEL_TEST(DynRankView, LivesInScratch) {
  using InScratch = DynRankView<int, Space::scratch_memory_space, MemoryUnmanaged>;
  const Checks checks;
  parallel_for(
      Teams(2, AUTO).set_scratch_size(0, PerTeam(InScratch::shmem_size(3, 5))),
      COHORT_LAMBDA(const Member& team) {
        const InScratch tile(team.team_scratch(0), 3, 5);
        parallel_for(TeamThreadRange(team, 15), [&](int k) { tile(k / 5, k % 5) = k; });
        team.team_barrier();
        checks.equal(tile.rank(), 2);
        checks.equal(subview(tile, 2, ALL)(3), 13);
      });
  EXPECT_TRUE(checks.passed());
}

}  // namespace dyn_rank_view_test
}  // namespace cohort::test
