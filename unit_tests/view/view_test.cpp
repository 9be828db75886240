// Views: types, indexing, ownership, elements, conversions and subviews.
#include "support.hpp"

#include <cstdlib>
#include <limits>
#include <string>
#include <thread>
#include <utility>

namespace cohort::test {
namespace view_test {

using testing::ElementsAre;

template <class DataType, class Layout = LayoutRight>
using Host = View<DataType, Layout, HostSpace>;
using Range = pair<int, int>;

static_assert(View<int>::rank == 0 && View<int** [2][3]>::rank() == 4);
static_assert(View<int** [2][3]>::rank_dynamic == 2 && View<int* [2][3]>::static_extent(2) == 3);
static_assert(std::is_same_v<View<int* [2][3]>::const_data_type, const int* [2][3]>);
static_assert(std::is_same_v<View<const int[2][3]>::HostMirror::data_type, int[2][3]>);
static_assert(std::is_same_v<View<int*, void, HostSpace, void>::array_layout, LayoutRight>);
static_assert(
    std::is_same_v<View<int**>::array_layout, std::conditional_t<on_gpu, LayoutLeft, LayoutRight>>);
static_assert(is_view_v<const View<int*>> && !is_view<int*>::value);

static_assert(COHORT_CHECKS || sizeof(View<double*>) == 3 * sizeof(void*));
static_assert(COHORT_CHECKS || sizeof(View<double[4], MemoryUnmanaged>) == sizeof(void*));
static_assert(std::is_trivially_copyable_v<ScratchView<double**>>);

static_assert(std::is_convertible_v<Host<int* [3]>, Host<const int**, LayoutStride>>);
static_assert(std::is_convertible_v<Host<int*, LayoutLeft>, View<int*, AnonymousSpace>>);
static_assert(!std::is_convertible_v<Host<const int*>, Host<int*>>);
static_assert(!std::is_convertible_v<Host<int**>, Host<int*>>);
static_assert(!std::is_convertible_v<Host<int* [3]>, Host<int* [4]>>);
static_assert(!std::is_convertible_v<Host<int**>, Host<int**, LayoutLeft>>);
static_assert(std::is_convertible_v<View<int*>, Host<int*>> == !on_gpu);

template <class Whole, class DataType, class Layout, class... Slices>
constexpr bool cuts_to = std::is_same_v<typename Subview<Whole, Slices...>::data_type, DataType> &&
                         std::is_same_v<typename Subview<Whole, Slices...>::array_layout, Layout>;
using Left3 = Host<int***, LayoutLeft>;
static_assert(cuts_to<Host<int***>, int**, LayoutRight, int, Range, ALL_t>);
static_assert(cuts_to<Host<int***>, int**, LayoutRight, Range, int, Range>);
static_assert(cuts_to<Host<int***>, int*, LayoutStride, ALL_t, int, int>);
static_assert(cuts_to<Host<int***>, int***, LayoutStride, ALL_t, ALL_t, Range>);
static_assert(cuts_to<Host<int* [4][3]>, int[4][3], LayoutRight, int, ALL_t, ALL_t>);
static_assert(cuts_to<Left3, int***, LayoutLeft, Range, ALL_t, Range>);
static_assert(cuts_to<Left3, int***, LayoutStride, ALL_t, Range, ALL_t>);
static_assert(cuts_to<Left3, int**, LayoutStride, int, ALL_t, ALL_t>);
static_assert(cuts_to<Left3, int, LayoutLeft, int, int, int>);

template <class V>
std::vector<std::size_t> extents_of(const V& view) {
  const auto layout = view.layout();
  return {layout.dimension, layout.dimension + V::rank()};
}

TEST(View, IsIndexedLikeACArrayOrItsTranspose) {
  int array[2][3][4][5];
  const Host<int** [4][5]> right(&array[0][0][0][0], 2, 3);
  const Host<int****, LayoutLeft> left(right.data(), 5, 4, 3, 2);
  const Host<int****, LayoutStride> mixed(right.data(), LayoutStride(4, 5, 2, 60, 5, 1, 3, 20));
  for (int n = 0; n < 120; ++n) {
    const int i = n % 2, j = n / 2 % 3, k = n / 6 % 4, l = n / 24;
    EXPECT_EQ(&right(i, j, k, l), &array[i][j][k][l]);
    EXPECT_EQ(&left(l, k, j, i), &array[i][j][k][l]);
    EXPECT_EQ(&mixed.access(k, i, l, j, 0, 0), &array[i][j][k][l]);
  }
  int strides[5];
  left.stride(strides);
  EXPECT_THAT(strides, ElementsAre(1, 5, 20, 60, 120));
  EXPECT_EQ(right.stride_1(), 20U);
  EXPECT_EQ(right.extent(4), 1U);
}

TEST(View, HasUpToEightDimensions) {
  const Host<char********> right("right", 2, 3, 2, 3, 2, 3, 2, 3);
  const Host<char********, LayoutLeft> left("left", 2, 3, 2, 3, 2, 3, 2, 3);
  EXPECT_EQ(right.size(), 1296U);
  EXPECT_EQ(&right(1, 0, 1, 0, 0, 2, 0, 1) - right.data(), 648 + 108 + 12 + 1);
  EXPECT_EQ(&left(1, 0, 1, 0, 0, 2, 0, 1) - left.data(), 1 + 6 + 144 + 432);
}

TEST(View, OffsetsPassFourBillion) {
  // Never dereferenced.
  const auto map = detail::make_mapping<Host<char**>>(LayoutRight(100000, 100000));
  EXPECT_EQ(map.offset(99999, 5), 9'999'900'005);
}

TEST(View, StartsAsZerosEvenInReusedMemory) {
  for (int round = 0; round < 2; ++round) {
    const View<int*> view("zeros", 1000.0);
    EXPECT_EQ(to_vector(view), std::vector<int>(1000, 0));
    deep_copy(view, 7);
  }
}

TEST(View, CopiesShareTheAllocationAndItsLabel) {
  View<int*> view(view_alloc(WithoutInitializing, std::string("100%s")), 4);
  {
    const View<const int*> copy = view;
    const View<int*, MemoryUnmanaged> unmanaged = view;
    const auto part = subview(view, Range(1, 3));
    EXPECT_EQ(view.use_count(), 3);
    EXPECT_EQ(part.label(), "100%s");
    EXPECT_TRUE(copy == unmanaged);
    EXPECT_TRUE(part != view);
  }
  const View<int*>& same = view;
  view = same;
  EXPECT_EQ(view.use_count(), 1);
  view = {};
  EXPECT_FALSE(view.is_allocated());
  EXPECT_TRUE(View<int*>(ViewAllocateWithoutInitializing("empty"), 0).is_allocated());
}

TEST(View, CountsCopiesFromSeveralHostThreads) {
  const Host<int*> view("shared", 1);
  const auto copy_often = [&] {
    for (int i = 0; i < 100; ++i) EXPECT_GT(std::vector(100, view)[0].use_count(), 100);
  };
  std::thread other(copy_often);
  copy_often();
  other.join();
  EXPECT_EQ(view.use_count(), 1);
}

KERNEL_TEST(View, KernelsCopyAndCutItWithoutCounting) {
  const View<int** [3]> view("cube", 4, 5);
  const Checks checks;
  parallel_for(
      "cut", 4, COHORT_LAMBDA(int i) {
        const auto block = subview(view, i, make_pair(1, 4), ALL());
        const View<const int**, LayoutStride> converted = block;
        checks.that(&converted(2, 1) == &view(i, 3, 1));
        checks.that(&subview(view, i, 2, ALL)[2] == &view(i, 2, 2));
        checks.equal(block.rank() + block.extent(0), 2 + 3);
        checks.equal(block.use_count(), view.use_count());
      });
  EXPECT_TRUE(checks.passed());
  EXPECT_EQ(view.use_count(), 1);
}

KERNEL_TEST(View, AtomicAccessLosesNoUpdate) {
  const View<int*> totals("totals", 4);
  const View<int*, MemoryTraits<Atomic>> shared = totals;
  parallel_for(
      "update", 3000, COHORT_LAMBDA(int i) {
        shared(0) += i;
        shared(1)--;
        shared(2) |= 1 << (i % 8);
        if (++shared(3) == 3000) shared(3) = shared(3) * 2;
      });
  EXPECT_THAT(to_vector(totals), ElementsAre(sum_below(3000), -3000, 255, 6000));
}

TEST(View, BadExtentsThrowWithTheLabel) {
  EXPECT_THAT([] { View<int**>("grid", 0, -1); },
              throws_error_with("\"grid\"", "(0, -1)", "negative"));
  EXPECT_THAT([] { View<int*>("real", -2.0); }, throws_error_with("\"real\"", "negative"));
  EXPECT_THAT([] { View<char**>("wraps", 1LL << 32, 1LL << 32); },
              throws_error_with("\"wraps\"", "overflows"));
  EXPECT_THAT([] { View<double*>("bytes", 1LL << 61); },
              throws_error_with("\"bytes\"", "overflows"));
  EXPECT_THAT([] { View<int* [3]>("fixed", 2, 4); }, throws_error_with("\"fixed\"", "is 4", "3"));
}

TEST(View, ScratchSizeHasRoomToAlignAndSaturates) {
  constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
  EXPECT_EQ(ScratchView<double* [3]>::shmem_size(5), 5U * 3 * 8 + 8);
  EXPECT_EQ(ScratchView<int**>::shmem_size(100000, 100000), 40'000'000'008U);
  EXPECT_EQ(ScratchView<char***>::shmem_size(1LL << 32, 1LL << 32, 1), most);
  EXPECT_EQ(ScratchView<int*>::shmem_size(-1), most);
}

TEST(View, ADefaultOneWithFixedRowsHasTheirStride) {
  int memory[9] = {};
  Host<int[3][3]> matrix;
  matrix.assign_data(memory);
  EXPECT_EQ(&matrix(2, 1), &memory[7]);
  EXPECT_EQ(Host<int* [3]>().stride(0), 3U);
}

TEST(View, TakesTheExtentsOfYourMemoryAsAnArray) {
  int memory[24] = {};
  EXPECT_EQ(&Host<int** [2]>(memory, Array{3, 4})(2, 3, 1), &memory[23]);
  EXPECT_EQ(Host<int** [2]>(memory, Array{3, 4, 2}).size(), 24U);
}

TEST(View, ConversionsCheckWhatTheTypeFixes) {
  const Host<int**> matrix("matrix", 4, 3);
  const Host<int**, LayoutStride> strided = matrix;
  EXPECT_EQ(&Host<int* [3]>(strided)(2, 1), &matrix(2, 1));
  EXPECT_THAT([&] { return Host<int* [2]>(matrix); }, throws_error_with("extent 1 is 3"));
  EXPECT_THAT(([&] { return Host<int**, LayoutLeft>(strided); }),
              throws_error_with("stride 0 is 3"));
  EXPECT_THAT([&] { return Host<int*>(matrix, ALL, 1); }, throws_error_with("stride 0 is 3"));
  EXPECT_EQ(&Host<int* [2]>(matrix, ALL, Range(0, 2))(2, 1), &matrix(2, 1));
  EXPECT_EQ(matrix.use_count(), 2);
}

struct alignas(1024) Page {
  int mark = 7;
};

TEST(View, ConstructsAndAlignsItsElements) {
  const View<Page*> pages("pages", 3);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(pages.data()) % 1024, 0U);
  for (const Page& page : to_vector(pages)) EXPECT_EQ(page.mark, 7);
}

struct Reporter {
  int* destroyed = nullptr;
  COHORT_FUNCTION ~Reporter() {
    if (destroyed != nullptr) atomic_inc(destroyed);
  }
};

KERNEL_TEST(View, DestroysItsElementsWithTheLastCopy) {
  const View<int> destroyed("destroyed");
  {
    const View<Reporter**> reporters("reporters", 5, 2);
    parallel_for(
        "attach", 10, COHORT_LAMBDA(int i) { reporters.data()[i].destroyed = destroyed.data(); });
    EXPECT_EQ(value_of(destroyed), 0);
  }
  EXPECT_EQ(value_of(destroyed), 10);
}

TEST(View, OneThatAHostKernelMakesOrDropsIsCounted) {
  const View<int*, HostSpace> outer("outer", 1);
  View<int*, HostSpace> second = outer;
  parallel_for(RangePolicy<Serial>(0, 1), [&](int) {
    View<int*, HostSpace> own("own", 100);
    own(0) = 42;
    resize(own, 200);
    EXPECT_EQ(own.use_count(), 1);
    EXPECT_EQ(own(0), 42);
    second = {};
  });
  EXPECT_EQ(outer.use_count(), 1);
}

struct ThirdThrows {
  static inline int alive = 0;
  ThirdThrows() {
    if (alive == 2) throw Error("third");
    ++alive;
  }
  ~ThirdThrows() { --alive; }
};

TEST(View, AThrowingConstructorUndoesTheOthers) {
  EXPECT_THAT([] { Host<ThirdThrows*>("three", 3); }, throws_error_with("third"));
  EXPECT_EQ(ThirdThrows::alive, 0);
}

KERNEL_TEST(View, OfViewsOwnsThemOnTheHostAndLendsThemToKernels) {
  const View<int*> inner("inner", 2);
  {
    View<View<int*>*, HostSpace> host(view_alloc("outer", SequentialHostInit), 1);
    host(0) = inner;
    resize(host, 2);
    host(1) = inner;
    EXPECT_EQ(inner.use_count(), 3);
    const View<View<int*>*> outer("on device", 2);
    deep_copy(outer, host);
    parallel_for("nested", 2, COHORT_LAMBDA(int i) { outer(i)(i) = 10 + i; });
  }
  EXPECT_EQ(inner.use_count(), 1);
  EXPECT_THAT(to_vector(inner), ElementsAre(10, 11));
}

template <class Whole>
void expect_slices_to_alias(const Whole& whole) {
  const auto inner = subview(whole, Range(1, 4), ALL, std::pair(2, 5));
  const auto block = subview(inner, Range(1, 3), 2, ALL);
  const auto plane = subview(whole, ALL, 1, ALL);
  const auto slab = subview(whole, Range(2, 4), ALL, ALL);
  EXPECT_THAT(extents_of(inner), ElementsAre(3, 5, 3));
  EXPECT_THAT(extents_of(block), ElementsAre(2, 3));
  for (int i = 0; i < 2; ++i) {
    for (int k = 0; k < 3; ++k) {
      EXPECT_EQ(&inner(i, 4, k), &whole(1 + i, 4, 2 + k));
      EXPECT_EQ(&block(i, k), &whole(2 + i, 2, 2 + k));
      EXPECT_EQ(&plane(i, k), &whole(i, 1, k));
      EXPECT_EQ(&slab(i, 3, k), &whole(2 + i, 3, k));
      EXPECT_EQ(&subview(block, ALL, k)(i), &block(i, k));
      EXPECT_EQ(&subview(block, i, k)(), &block(i, k));
    }
  }
  EXPECT_FALSE(block.span_is_contiguous());
  EXPECT_EQ(block.span(), static_cast<std::size_t>(&block(1, 2) - &block(0, 0) + 1));
  const decltype(block) rebuilt(block.data(), block.layout());
  EXPECT_EQ(&rebuilt(1, 2), &block(1, 2));
}

TEST(Subview, RefersToTheElementsOfTheWhole) {
  expect_slices_to_alias(Host<int***>("right", 4, 5, 6));
  expect_slices_to_alias(Host<int* [5][6]>("mostly static", 4));
  expect_slices_to_alias(Host<int[4][5][6], LayoutLeft>("static left"));
  expect_slices_to_alias(Host<int***, LayoutStride>("gaps", LayoutStride(4, 13, 5, 60, 6, 2)));
}

TEST(Subview, OutOfRangeThrows) {
  const Host<int**> matrix("matrix", 4, 3);
  EXPECT_THAT([&] { subview(matrix, 4, ALL); }, throws_error_with("\"matrix\"", "index 4"));
  EXPECT_THAT([&] { subview(matrix, -1, ALL); }, throws_error_with("index -1"));
  EXPECT_THAT([&] { subview(matrix, 0, Range(1, 4)); }, throws_error_with("[1, 4)", "dimension 1"));
  EXPECT_THAT([&] { subview(matrix, 0, Range(2, 1)); }, throws_error_with("[2, 1)"));
  EXPECT_EQ(subview(matrix, Range(4, 4), ALL).size(), 0U);
}

KERNEL_TEST(View, TheManualsExampleGivesFive) {
  View<double* [3]> x("x", 100);            // 100 x 3 zeros, in the default space's memory
  const auto host = create_mirror_view(x);  // x itself, if the host can reach it
  host(7, 1) = 2.5;
  deep_copy(x, host);
  const auto y = subview(x, ALL, 1);  // one column, sharing x's memory
  parallel_for("double", y.extent(0), COHORT_LAMBDA(int i) { y(i) *= 2; });
  resize(x, 200);  // keeps the values
  double value = 0;
  deep_copy(value, subview(x, 7, 1));  // 5.0
  EXPECT_EQ(value, 5.0);
}

TEST(Pair, ComparesInOrderAndAssignsThroughTie) {
  int a = 0;
  double b = 0;
  cohort::tie(a, b) = cohort::make_pair(1, 2.5);
  EXPECT_EQ(pair(a, b).to_std_pair(), std::pair(1, 2.5));
  EXPECT_TRUE(Range(1, 9) < Range(2, 0) && Range(1, 2) > Range(1, 1) && Range(1, 2) != Range(2, 1));
}

}  // namespace view_test
}  // namespace cohort::test
