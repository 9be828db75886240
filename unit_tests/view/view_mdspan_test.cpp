// View's mdspan members, and Views whose arguments are an mdspan's.
#include <cohort/core/mdspan.hpp>

#include "support.hpp"

namespace cohort::test {
namespace view_mdspan_test {

template <class Data, class Layout = LayoutRight>
using Host = View<Data, Layout, HostSpace>;
template <class Sizes, class Layout = layout_right, class Memory = Space>
using Narrow = View<int, Sizes, Layout, ViewAccessor<int, Memory>>;
using Matrix = dextents<int, 2>;
using HostNarrow = Narrow<Matrix, layout_right, HostSpace>;

static_assert(
    std::is_same_v<Host<int* [3]>::extents_type, extents<std::size_t, dynamic_extent, 3>>);
static_assert(std::is_same_v<Host<int**, LayoutLeft>::layout_type, layout_left_padded<>>);
static_assert(std::is_convertible_v<Host<int**>, mdspan<const int, dextents<std::size_t, 2>>>);
static_assert(!std::is_convertible_v<Host<const int**>, Host<int**>::mdspan_type>);
static_assert(!std::is_convertible_v<Host<int**>, Host<int**, LayoutLeft>::mdspan_type>);
static_assert(!std::is_convertible_v<mdspan<int, Matrix>, Host<int**>>);
static_assert(
    std::is_convertible_v<mdspan<int, Matrix>, View<int**, LayoutRight, MemoryUnmanaged>>);

static_assert(std::is_same_v<decltype(HostNarrow().extent(0)), int>);
static_assert(COHORT_CHECKS || sizeof(HostNarrow) == 3 * sizeof(void*));
static_assert(std::is_same_v<Narrow<Matrix>::host_mirror_type::index_type, int>);
static_assert(std::is_same_v<Subview<HostNarrow, int, ALL_t>,
                             Narrow<dextents<int, 1>, layout_right, HostSpace>>);

TEST(ViewMdspan, APaddedViewKeepsItsStridesThereAndBack) {
  LayoutRight padded(2, 3, 4);
  padded.stride = 6;
  const Host<int***> view("view", padded);
  EXPECT_EQ(&view(1, 2, 3) - view.data(), 18 + 12 + 3);
  EXPECT_EQ(view.extents(), extents(2, 3, 4));
  EXPECT_EQ(view.mapping().required_span_size(), 34U);
  EXPECT_EQ(&view.to_mdspan()(1, 2, 3), &view(1, 2, 3));
  EXPECT_EQ(Host<int***>(view.to_mdspan(default_accessor<int>())), view);
  EXPECT_EQ(Host<int***>("like", view.mapping()).stride(0), 18U);
  EXPECT_EQ(Host<int***>("dense", view.extents()).stride(0), 12U);
  const Host<int***> block = subview(view, ALL, ALL, pair(1, 3));
  EXPECT_EQ(&block(1, 2, 1), &view(1, 2, 2));
}

TEST(ViewMdspan, ATypeWithFixedRowsTakesPaddedMemory) {
  const Host<int**> wide("wide", 4, 5);
  const auto block = subview(wide, ALL, pair(0, 3));
  EXPECT_EQ(&Host<int* [3]>(block)(2, 1), &wide(2, 1));
  EXPECT_EQ(&Host<int* [3]>(block.to_mdspan())(2, 1), &wide(2, 1));
  EXPECT_EQ(&Host<int* [3]>(block.data(), block.layout())(2, 1), &wide(2, 1));

  Host<int* [3]> padded("padded", block.layout());
  EXPECT_EQ(padded.stride(0), 5U);
  padded(3, 2) = 7;
  resize(padded, 6);
  EXPECT_EQ(padded(3, 2), 7);
}

TEST(ViewMdspan, ALayoutWithoutGapsRefusesPaddedMemory) {
  const Host<int**> wide("wide", 4, 5);
  const auto block = subview(wide, ALL, pair(0, 3));
  EXPECT_THAT([&] { return HostNarrow(block); }, throws_error_with("stride 0 is 5"));
  EXPECT_THAT([&] { return HostNarrow(block.data(), block.layout()); },
              throws_error_with("stride 0 is 5"));
}

TEST(ViewMdspan, AManagedViewsHandleSharesItsAllocation) {
  Host<int*> view("view", 6);
  view(5) = 7;
  const auto tail = submdspan(view.to_mdspan(), pair(2, 6));
  const Host<int**> reshaped(view.data_handle(), Matrix(2, 3));
  EXPECT_EQ(view.use_count(), 3);
  view = {};
  EXPECT_EQ(tail(3), 7);
  EXPECT_EQ(reshaped(1, 2), 7);
  EXPECT_EQ(Host<int*>(tail).label(), "view");
}

KERNEL_TEST(ViewMdspan, AViewWithAnIndexTypeWorksAsAnyOther) {
  const Checks checks;
  using Sizes = extents<int, 3, dynamic_extent>;
  Narrow<Sizes, layout_left_padded<4>> a("a", 5);
  static_assert(a.static_extent(0) == 3 && a.static_extent(1) == 0 && a.rank_dynamic() == 1);
  parallel_for(
      5, COHORT_LAMBDA(int j) {
        const auto column = subview(a, ALL, j);
        for (int i = 0; i < column.extent(0); ++i) column(i) = 10 * i + j;
        checks.equal(&a(2, j) - a.data(), 2 + 4 * j);
        checks.that(&a.to_mdspan()(1, j) == &column(1));
      });
  EXPECT_TRUE(checks.passed());
  resize(a, 7);
  const View<const int**, LayoutLeft> plain = a;
  EXPECT_EQ(plain.stride(1), 4U);
  EXPECT_EQ(plain.label(), "a");
  const auto host = create_mirror(a);
  deep_copy(host, plain);
  EXPECT_EQ(host(2, 4), 24);
  EXPECT_EQ(host(2, 6), 0);
  EXPECT_EQ(subview(host, 1, strided_slice{1, 4, 2})(1), 13);
  EXPECT_THAT([&] { return subview(host, 1, pair(2, 8)); }, throws_error_with("[2, 8)"));
}

TEST(ViewMdspan, ResizeKeepsValuesWhenTheContiguousExtentChanges) {
  const View<int*> values = to_view<int>({1, 2, 3, 4});
  Narrow<Matrix> cells(values.data(), 2, 2);
  resize(cells, 2, 3);
  EXPECT_THAT(to_vector(cells), testing::ElementsAre(1, 2, 0, 3, 4, 0));
}

KERNEL_TEST(ViewMdspan, APaddedViewTakesItsWholeSpanOfScratch) {
  const Checks checks;
  using Tile = View<int, Matrix, layout_right_padded<8>,
                    ViewAccessor<int, Space::scratch_memory_space, MemoryUnmanaged>>;
  parallel_for(
      Teams(2, 1).set_scratch_size(0, PerTeam(2 * Tile::shmem_size(3, 4))),
      COHORT_LAMBDA(const Member& team) {
        const Tile first(team.team_scratch(0), 3, 4);
        const Tile second(team.team_scratch(0), 3, 4);
        local_deep_copy(team, first, 5);
        local_deep_copy(team, second, 6);
        checks.equal(first(2, 3), 5);
        checks.that(second.data() > &first(2, 3));
      });
  EXPECT_TRUE(checks.passed());
}

TEST(ViewMdspan, AShapeBeyondTheIndexTypeIsRefused) {
  EXPECT_THAT([] { return HostNarrow("large", 1 << 16, 1 << 15); },
              throws_error_with("31 value bits", "2147483648"));
  EXPECT_THAT([] { return HostNarrow("negative", -1, 2); }, throws_error_with("negative"));
  int element = 0;
  EXPECT_THAT([&] { return HostNarrow(Host<int**>(&element, 1LL << 32, 1)); },
              throws_error_with("wider index type"));
}

}  // namespace view_mdspan_test
}  // namespace cohort::test
