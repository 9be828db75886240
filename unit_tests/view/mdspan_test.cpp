// mdspan, its layouts and submdspan.
#include <cohort/core/array.hpp>
#include <cohort/core/mdspan.hpp>

#include "support.hpp"

#include <array>
#include <span>
#include <tuple>

namespace cohort::test {
namespace mdspan_test {

constexpr std::size_t any = dynamic_extent;
template <class Layout, class Sizes = dextents<int, 3>>
using Mapping = typename Layout::template mapping<Sizes>;
template <class Layout, class Sizes = dextents<int, 3>>
using Span = mdspan<int, Sizes, Layout>;
template <int N>
using Constant = std::integral_constant<int, N>;
template <class To, class From>
constexpr bool is_explicit = std::is_constructible_v<To, From> && !std::is_convertible_v<From, To>;

static_assert(sizeof(extents<int, 3, any, 5, any>) == 8 && std::is_empty_v<extents<int, 3, 4>>);
static_assert(sizeof(Span<layout_right, dextents<int, 2>>) == 16);
static_assert(std::is_trivially_copyable_v<Span<layout_stride>>);
static_assert(extents<int, 3, any, 5, any>(4, 6) == extents(3, 4, 5, 6));
static_assert(extents<int, 3, any>(3, 4) != extents(3, 5) && extents(3) != extents(3, 1));
static_assert(extents<int, any, 2>(std::array{7}).extent(0) == 7);
static_assert(std::is_convertible_v<extents<int, 3>, dextents<long, 1>>);
static_assert(is_explicit<extents<int, 3>, dextents<int, 1>>);
static_assert(is_explicit<dextents<int, 1>, dextents<long, 1>>);
static_assert(!std::is_constructible_v<extents<int, 3>, extents<int, 4>>);

// The offsets of (1, 2, 3) in extents (3, 4, 5).
constexpr dextents<int, 3> box(3, 4, 5);
static_assert(Mapping<layout_right>(box)(1, 2, 3) == 20 + 10 + 3);
static_assert(Mapping<layout_left>(box)(1, 2, 3) == 1 + 6 + 36);
static_assert(Mapping<layout_right_padded<4>>(box)(1, 2, 3) == 32 + 16 + 3);
static_assert(Mapping<layout_left_padded<>>(box, 2)(1, 2, 3) == 1 + 8 + 48);
static_assert(Mapping<layout_left_padded<4>, extents<int, 3, 4, 5>>()(1, 2, 3) == 1 + 8 + 48);
static_assert(Mapping<layout_stride>(box, std::array{2, 100, 7})(1, 2, 3) == 2 + 200 + 21);
static_assert(Mapping<layout_right_padded<4>>(box).required_span_size() == 11 * 8 + 5);
static_assert(!Mapping<layout_right_padded<4>>(box).is_exhaustive());
static_assert(Mapping<layout_stride>(box, Array{5, 15, 1}).is_exhaustive());
static_assert(Mapping<layout_stride>(box, Array{20, 5, 1}) == Mapping<layout_right>(box));
static_assert(Mapping<layout_left_padded<>>(box, 4) != Mapping<layout_left>(box));
static_assert(Mapping<layout_stride, extents<int>>().required_span_size() == 1);

static_assert(std::is_convertible_v<Span<layout_left>, Span<layout_stride>>);
static_assert(std::is_convertible_v<Span<layout_left>, Span<layout_left_padded<>>>);
static_assert(is_explicit<Span<layout_left>, Span<layout_stride>>);
static_assert(!std::is_constructible_v<Span<layout_left>, Span<layout_right>>);
static_assert(!std::is_constructible_v<Span<layout_right>, mdspan<const int, dextents<int, 3>>>);

template <class Whole, class... Slices>
using Part = decltype(submdspan(std::declval<Whole>(), std::declval<Slices>()...));
using Whole = full_extent_t;
using Range = std::pair<int, int>;
using Matrix = dextents<int, 2>;
using Block = extents<int, 3, 4, 5>;
static_assert(
    std::is_same_v<Part<Span<layout_right>, int, Range, Whole>, Span<layout_right, Matrix>>);
static_assert(
    std::is_same_v<Part<Span<layout_left>, Whole, Range, int>, Span<layout_left, Matrix>>);
static_assert(
    std::is_same_v<Part<Span<layout_right>, Range, Whole, Range>, Span<layout_right_padded<>>>);
static_assert(
    std::is_same_v<Part<Span<layout_left>, int, Whole, Whole>, Span<layout_stride, Matrix>>);
static_assert(std::is_same_v<Part<Span<layout_left, Block>, Range, int, Whole>,
                             Span<layout_left_padded<12>, extents<int, any, 5>>>);
static_assert(std::is_same_v<Part<Span<layout_right>, std::pair<Constant<1>, Constant<3>>, int,
                                  strided_slice<int, Constant<5>, Constant<2>>>,
                             Span<layout_stride, extents<int, 2, 3>>>);

TEST(Mdspan, DeducesItsTypeFromItsArguments) {
  int data[6] = {0, 1, 2, 3, 4, 5};
  const mdspan flat(data);
  static_assert(flat.static_extent(0) == 6);
  EXPECT_EQ(flat[4], 4);
  EXPECT_EQ(mdspan(&data[2])(), 2);
  EXPECT_EQ(mdspan(data, 2, 3)(1, 1), 4);
  const std::array index{2, 1};
  EXPECT_EQ(mdspan(data, std::array{3, 2})[index], 5);
  EXPECT_EQ(mdspan(data, extents<int, 3, 2>())(std::span(index)), 5);
  EXPECT_EQ(mdspan(data, layout_left::mapping(Matrix(2, 3)))(0, 2), 4);
  EXPECT_EQ(mdspan(data, layout_stride::mapping(Matrix(2, 3), std::array{3, 1}),
                   default_accessor<const int>())(1, 0),
            3);
}

TEST(Mdspan, RefusesAConversionThatWouldChangeItsShape) {
  int data[60] = {};
  const Span<layout_stride> strided = Span<layout_right>(data, box);
  EXPECT_EQ(&Span<layout_right>(strided)(2, 3, 4), data + 59);
  EXPECT_THAT([&] { return Span<layout_left>(strided); }, throws_error_with("stride 0 is 20"));
  EXPECT_THAT([&] { return Span<layout_right_padded<4>>(strided); }, throws_error_with("stride 0"));
  EXPECT_THAT(([&] { return Span<layout_stride, extents<int, any, 3, any>>(strided); }),
              throws_error_with("extent 1 is 4"));
}

TEST(Mdspan, AnEmptySliceAtTheEndPointsJustPastTheElements) {
  int data[60] = {};
  const auto none = submdspan(Span<layout_right>(data, box), Range(3, 3), 3, Range(5, 5));
  EXPECT_TRUE(none.empty());
  EXPECT_EQ(none.data_handle(), data + 60);
}

template <class Layout>
COHORT_FUNCTION void check_parts(const Checks& checks, const Span<Layout>& a, int i) {
  const auto plane = submdspan(a, i, full_extent, pair(1, 4));
  checks.that(plane.extent(0) == 4 && plane.extent(1) == 3 && &plane(3, 2) == &a(i, 3, 3));
  const auto wall = submdspan(a, Range(1, 3), i, full_extent);
  checks.that(wall.size() == 10 && &wall(1, 4) == &a(2, i, 4));
  const auto block = submdspan(a, pair(1, 3), full_extent, std::tuple<int, int>(2, 5));
  checks.that(block.size() == 24 && &block(1, i, 2) == &a(2, i, 4));
  const auto comb = submdspan(a, i, 1, strided_slice<int, int, int>{1, 4, 3});
  checks.that(comb.extent(0) == 2 && &comb(1) == &a(i, 1, 4));
  checks.that(&submdspan(block, 1, i, 0)() == &a(2, i, 2));
}

KERNEL_TEST(Mdspan, PartsReferToTheElementsOfTheWholeInKernels) {
  const Checks checks;
  const View<int*> memory("memory", 400);
  const Span<layout_right_padded<8>> captured(memory.data(), box);
  parallel_for(
      3, COHORT_LAMBDA(int i) {
        checks.equal(&captured(i, 1, 2) - memory.data(), 32 * i + 8 + 2);
        check_parts(checks, captured, i);
        check_parts(checks, Span<layout_left>(memory.data(), 3, 4, 5), i);
        check_parts(checks, Span<layout_right>(memory.data(), 3, 4, 5), i);
        const Mapping<layout_stride> map(captured.extents(), Array<int, 3>{{2, 100, 7}});
        check_parts(checks, Span<layout_stride>(memory.data(), map), i);
      });
  EXPECT_TRUE(checks.passed());
}

}  // namespace mdspan_test
}  // namespace cohort::test
