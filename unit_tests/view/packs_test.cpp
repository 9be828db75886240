// as_packs, and the traits that tell the compiler about a View's memory.
#include "support.hpp"

namespace cohort::test::packs_test {

using Rows = View<float**, LayoutRight>;

static_assert(alignof(ElementPack<float, 4>) == 16 && sizeof(ElementPack<half_t, 8>) == 16);
static_assert(decltype(as_packs<4>(View<float[3][8], LayoutRight>()))::static_extent(1) == 2);
static_assert(decltype(as_packs<2>(View<float[6][8], LayoutLeft>()))::static_extent(0) == 3);
static_assert(std::is_const_v<decltype(as_packs<2>(View<const float*>()))::value_type>);

KERNEL_TEST(Packs, AKernelReadsAndWritesWholePacksOfABlock) {
  const Rows whole("whole", 5, 24);
  const auto block = as_packs<4>(subview(whole, pair(1, 4), pair(4, 20)));
  ASSERT_EQ(block.extent(1), 4U);
  EXPECT_EQ(block.label(), "whole");
  parallel_for(120, COHORT_LAMBDA(int n) { whole(n / 24, n % 24) = static_cast<float>(n); });
  parallel_for(
      12, COHORT_LAMBDA(int n) {
        auto pack = block(n / 4, n % 4);
        pack += -(1 - 2 * pack);
        pack[3] = -pack[3];
        block(n / 4, n % 4) = pack / 2;
      });
  const std::vector<float> found = to_vector(whole);
  for (int n = 0; n < 120; ++n) {
    const bool inside = n / 24 >= 1 && n / 24 < 4 && n % 24 >= 4 && n % 24 < 20;
    EXPECT_EQ(found[n], inside ? (3 * n - 1) * (n % 4 == 3 ? -0.5 : 0.5) : n) << n;
  }
}

TEST(Packs, RunAlongTheFirstDimensionOfLayoutLeft) {
  const View<int***, LayoutLeft, HostSpace> whole("whole", 6, 3, 2);
  whole(5, 2, 1) = 7;
  EXPECT_EQ(as_packs<2>(whole)(2, 2, 1)[1], 7);
}

TEST(Packs, AViewThatDoesNotAllowThemIsRefused) {
  const Rows whole("whole", 4, 10);
  EXPECT_THAT([&] { as_packs<2>(subview(whole, ALL, pair(1, 9))); },
              throws_error_with("starts on a multiple of 8 bytes"));
  EXPECT_THAT([&] { as_packs<4>(whole); }, throws_error_with("multiples of 4", "extent is 10"));
  EXPECT_THAT([&] { as_packs<4>(subview(whole, ALL, pair(0, 8))); }, throws_error_with("strides"));
  EXPECT_THAT([&] { as_packs<2>(subview(whole, ALL, 0)); }, throws_error_with("contiguous"));
}

KERNEL_TEST(TrustedTraits, ChangeNoResult) {
  const View<int*> in = to_view(std::vector{1, 2, 3, 4, 5});
  const View<const int*, MemoryTraits<RandomAccess | Restrict | Aligned>> from = in;
  const View<int*, MemoryTraits<Restrict | Aligned>> to("to", 5);
  const auto fours = as_packs<4>(subview(from, pair(0, 4)));
  static_assert(decltype(from)::reference_type_is_lvalue_reference != on_gpu);
  parallel_for(5, COHORT_LAMBDA(int i) { to(i) = from(4 - i) + 10 * fours(0)[i % 4]; });
  EXPECT_THAT(to_vector(to), testing::ElementsAre(15, 24, 33, 42, 11));
}

TEST(TrustedTraits, AnAlignedViewRefusesMemoryThatIsNot) {
  using Promised = View<int*, MemoryTraits<Aligned>>;
  const View<int*> whole("whole", 8);
  EXPECT_THAT([&] { Promised(subview(whole, pair(1, 8))); }, throws_error_with("Aligned trait"));
  EXPECT_THAT([&] { Promised(whole.data() + 2, 4); }, throws_error_with("Aligned trait"));
  EXPECT_EQ(Promised(subview(whole, pair(4, 8))).size(), 4U);
}

}  // namespace cohort::test::packs_test
