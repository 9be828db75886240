// Array, pair, raw and managed memory, Timer, abort, mdspan, instances and graphs.
#include <cohort/cohort.hpp>

// After the core, which must be the same in every file.
#undef NDEBUG
#include <Kokkos_StaticCrsGraph.hpp>
#include <cohort/core/mdspan.hpp>

#include "support.hpp"

#include <chrono>
#include <thread>

#if __has_include(<mdspan>) && __cplusplus > 202002L
#include <mdspan>
#define MDSPAN_NAMESPACE std
#elif __has_include(<cuda/std/mdspan>)
#include <cuda/std/mdspan>
#define MDSPAN_NAMESPACE cuda::std
#endif

namespace cohort::test {
namespace utilities_test {

using testing::ElementsAre;

static_assert(sizeof(Array<double, 3>) == 24 && std::is_trivially_copyable_v<Array<double, 3>>);
static_assert(Array<int, 0>::empty() && Array<int, 0>{}.data() == nullptr);
static_assert(to_array({1, 2}) == Array{1, 2} && Array{1, 2} != Array{1, 3});

KERNEL_TEST(Utilities, ArrayAndPairWorkInKernels) {
  const Checks checks;
  const Array<int, 3> captured{{4, 5, 6}};
  parallel_for(
      3, COHORT_LAMBDA(int i) {
        COHORT_ASSERT(i < 3);
        Array<int, 3> local = captured;
        local[i] = 0;
        int sum = 0;
        for (const int value : local) sum += value;
        const auto [x, y, z] = local;
        checks.equal(sum, 11 - i);
        checks.equal(x + y + z, 11 - i);
        checks.that((cohort::make_pair(1, i) < cohort::make_pair(1, 1)) == (i == 0));
        checks.that((cohort::make_pair(i, 9) >= cohort::make_pair(1, 0)) == (i > 0));
        checks.that((cohort::make_pair(i, 0) != cohort::make_pair(1, 0)) == (i != 1));
      });
  EXPECT_TRUE(checks.passed());
}

struct AddIndex {
  int* data;
  COHORT_FUNCTION void operator()(int i) const { data[i] += i; }
};

TEST(Utilities, TheHostAndKernelsTakeTurnsAtSharedMemory) {
  const View<int*, SharedSpace> managed("managed", 3);
  const View<int*, SharedHostPinnedSpace> pinned("pinned", 3);
  for (int* const data : {managed.data(), pinned.data()}) {
    data[1] = 10;
    parallel_for(3, AddIndex{data});
    fence();
    EXPECT_THAT(std::vector(data, data + 3), ElementsAre(0, 11, 2));
  }
}

TEST(Utilities, RawMemoryKeepsItsBytesWhenItGrowsAndIsFreedOnce) {
  auto* data = static_cast<int*>(kokkos_malloc("raw", 3 * sizeof(int)));
  deep_copy(View<int*>(data, 3), to_view<int>({7, 7, 7}));
  parallel_for(3, AddIndex{data});
  data = static_cast<int*>(kokkos_realloc(data, 1000 * sizeof(int)));
  EXPECT_THAT(to_vector(View<int*>(data, 3)), ElementsAre(7, 8, 9));
  kokkos_free(data);
  EXPECT_THAT([&] { kokkos_free(data); }, throws_error_with("not a live block"));
  EXPECT_EQ(kokkos_malloc<HostSpace>(0), nullptr);
  kokkos_free(nullptr);
}

TEST(Utilities, ATimerAgreesWithTheSteadyClock) {
  Timer timer;
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  EXPECT_GE(timer.seconds(), 0.005);
  const auto before = std::chrono::steady_clock::now();
  timer.reset();
  const double inner = timer.seconds();
  EXPECT_LE(inner,
            std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count());
}

KERNEL_TEST(Utilities, KernelsPrint) {
  testing::internal::CaptureStdout();
  parallel_for(1, COHORT_LAMBDA(int i) { cohort::printf("item %d\n", i); });
  fence();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "item 0\n");
}

TEST(Utilities, EachPartitionRunsKernelsAndHintsChangeNothing) {
  using Hints = Kokkos::Experimental::WorkItemProperty;
  static_assert(std::is_void_v<RangePolicy<Hints::HintLightWeight_t>::work_tag>);
  const auto [first, second] = partition_space(Space(), 1, 2.5);
  EXPECT_TRUE(first != second && first != Space());
  const View<int*> data("data", 4);
  parallel_for(RangePolicy<>(first, 0, 2), AddIndex{data.data()});
  parallel_for(Kokkos::Experimental::require(RangePolicy<>(second, 2, 4), Hints::HintLightWeight),
               AddIndex{data.data()});
  EXPECT_THAT(to_vector(data), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(partition_space(Space(), std::vector{1, 1, 1}).size(), 3U);
  EXPECT_THAT([] { partition_space(Space(), 1, -1); }, throws_error_with("weight -1"));
}

TEST(Utilities, AGraphHoldsItsRows) {
  using Graph = Kokkos::StaticCrsGraph<int, Space>;
  const auto graph =
      Kokkos::create_staticcrsgraph<Graph>("graph", std::vector<std::vector<int>>{{4, 2}, {}, {9}});
  EXPECT_THAT(to_vector(graph.row_map), ElementsAre(0, 2, 2, 3));
  const auto host = Kokkos::create_mirror_view(graph);
  EXPECT_EQ(host.numRows(), 3U);
  EXPECT_TRUE(host.rowConst(0)(1) == 2 && host.rowConst(1).length == 0 && host.rowConst(2)(0) == 9);
  EXPECT_EQ(create_staticcrsgraph<Graph>("lengths", std::vector{2, 5}).entries.size(), 7U);
}

#ifdef MDSPAN_NAMESPACE
namespace md = MDSPAN_NAMESPACE;
template <class Layout, class Extents = md::dextents<int, 2>>
using Span = md::mdspan<int, Extents, Layout>;

TEST(Mdspan, RefersToTheSameElementsAsItsView) {
  const View<int**, LayoutRight, HostSpace> view("view", 3, 4);
  const auto dense = to_mdspan<Span<md::layout_right>>(view);
  EXPECT_EQ(dense.data_handle() + dense.mapping()(2, 1), &view(2, 1));
  EXPECT_EQ((from_mdspan<View<int**, LayoutRight, HostSpace>>(dense)), view);
  const auto strided = to_mdspan<Span<md::layout_stride>>(subview(view, ALL, pair(1, 3)));
  EXPECT_EQ(strided.data_handle() + strided.mapping()(2, 1), &view(2, 2));
  EXPECT_EQ((&from_mdspan<View<int**, LayoutStride, HostSpace>>(strided)(2, 1)), &view(2, 2));
  EXPECT_THAT([&] { to_mdspan<Span<md::layout_left>>(view); }, throws_error_with("stride 4"));
  using Fixed = Span<md::layout_right, md::extents<int, 5, 4>>;
  EXPECT_THAT([&] { to_mdspan<Fixed>(view); }, throws_error_with("extent 3"));
  using Dense = View<int**, LayoutRight, HostSpace>;
  EXPECT_THAT([&] { from_mdspan<Dense>(strided); }, throws_error_with("strided layout"));
}
#else
TEST(Mdspan, RefersToTheSameElementsAsItsView) { GTEST_SKIP() << "this toolchain has no mdspan"; }
#endif

}  // namespace utilities_test
}  // namespace cohort::test
