// deep_copy, and the mirrors, resize and realloc that are built on it.
#include "support.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>
#include <string>

namespace cohort::test {
namespace deep_copy_test {

using testing::Each;
using testing::ElementsAre;

using Memory = Space::memory_space;
using Range = pair<int, int>;

/// The dimensions in any order, with or without gaps.
LayoutStride random_layout(const std::array<std::size_t, 3>& extents, std::mt19937& random) {
  std::array<int, 3> order{0, 1, 2};
  if (random() % 2 == 0) std::shuffle(order.begin(), order.end(), random);
  const unsigned gaps = 1 + random() % 2;
  LayoutStride layout;
  std::size_t step = 1 + random() % gaps;
  for (const int r : order) {
    layout.dimension[r] = extents[r];
    layout.stride[r] = step;
    step = step * extents[r] + random() % gaps;
  }
  return layout;
}

/// Calls `visit` with the offsets of each index in both layouts.
template <class Visit>
void for_offsets(const LayoutStride& a, const LayoutStride& b, const Visit& visit) {
  for (std::size_t i = 0; i < a.dimension[0]; ++i) {
    for (std::size_t j = 0; j < a.dimension[1]; ++j) {
      for (std::size_t k = 0; k < a.dimension[2]; ++k) {
        visit(i * a.stride[0] + j * a.stride[1] + k * a.stride[2],
              i * b.stride[0] + j * b.stride[1] + k * b.stride[2]);
      }
    }
  }
}

template <class T>
T numbered(std::size_t n) {
  if constexpr (std::is_arithmetic_v<T>) {
    return static_cast<T>(mix(n) % 30000);
  } else {
    T value;
    for (std::size_t k = 0; k < value.size(); ++k)
      value[k] = numbered<typename T::value_type>(n * 8 + k);
    return value;
  }
}

template <class To, class ToMemory, class From, class FromMemory>
void expect_any_strides_to_copy() {
  std::mt19937 random(1);
  for (int round = 0; round < 24; ++round) {
    std::array<std::size_t, 3> extents{1 + random() % 4, 1 + random() % 4, 1 + random() % 4};
    if (round == 0) extents = {23, 19, 21};  // more than one thread's block
    const LayoutStride to_layout = random_layout(extents, random);
    const LayoutStride from_layout = round % 4 == 1 ? to_layout : random_layout(extents, random);
    const View<To***, LayoutStride, ToMemory> to("to", to_layout);
    const View<From***, LayoutStride, FromMemory> from("from", from_layout);

    std::vector<From> source(from.span());
    for (std::size_t n = 0; n < source.size(); ++n) source[n] = numbered<From>(n + round);
    deep_copy(View<From*, FromMemory>(from.data(), from.span()),
              View<From*, HostSpace>(source.data(), source.size()));
    std::vector<To> expected(to.span());  // The gaps stay zero.
    for_offsets(to_layout, from_layout,
                [&](std::size_t t, std::size_t f) { expected[t] = source[f]; });

    if (round % 2 == 0) {
      deep_copy(to, from);
    } else {
      deep_copy(Space(), to, from);
    }
    ASSERT_TRUE(to_vector(View<To*, ToMemory>(to.data(), to.span())) == expected)
        << "round " << round;
  }
}

TEST(DeepCopy, CopiesAnyStridesWithinASpace) {
  expect_any_strides_to_copy<std::array<char, 3>, Memory, std::array<char, 3>, Memory>();
  expect_any_strides_to_copy<double, HostSpace, double, HostSpace>();
}

TEST(DeepCopy, CopiesAnyStridesBetweenSpaces) {
  expect_any_strides_to_copy<int, Memory, int, HostSpace>();
  expect_any_strides_to_copy<short, HostSpace, short, Memory>();
  expect_any_strides_to_copy<double, SharedSpace, double, SharedHostPinnedSpace>();
}

TEST(DeepCopy, ConvertsValues) { expect_any_strides_to_copy<double, Memory, int, HostSpace>(); }

TEST(DeepCopy, TransposesStaticExtents) {
  int values[2][3] = {{1, 2, 3}, {4, 5, 6}};
  const View<int[2][3], LayoutLeft> left("left");
  deep_copy(left, View<const int[2][3], LayoutRight, HostSpace>(values[0]));
  EXPECT_THAT(to_vector(left), ElementsAre(1, 4, 2, 5, 3, 6));
}

TEST(DeepCopy, TransposesArraysThatWholeTilesDoNotCover) {
  for (const auto& [n0, n1, n2] : {std::array{131, 1, 523}, std::array{3001, 2, 3},
                                   std::array{17, 3, 1030}, std::array{5, 7, 999}}) {
    const View<int***, LayoutRight, HostSpace> numbers("numbers", n0, n1, n2);
    std::iota(numbers.data(), numbers.data() + numbers.size(), 1);
    const View<int***, LayoutLeft> padded("padded", n0 + 1, n1, n2);
    deep_copy(subview(padded, Range(0, n0), ALL, ALL), numbers);
    const View<int***, LayoutRight> turned("turned", n0 + 1, n1, n2);
    deep_copy(turned, padded);

    std::vector<int> expected(turned.size());
    std::copy_n(numbers.data(), numbers.size(), expected.begin());
    EXPECT_TRUE(to_vector(turned) == expected) << n0;
  }
}

TEST(DeepCopy, ALargeSourceOnTheHostMayBeReusedOnReturn) {
  const Space instance = Space::create();
  for (const std::size_t count : {131'072, 400'003, 5'000'011}) {
    const View<unsigned*> there("there", count);
    const auto source = create_mirror(there);
    const auto back = create_mirror(there);
    std::iota(source.data(), source.data() + count, 7U);
    deep_copy(instance, there, source);
    std::fill_n(source.data(), count, 0U);
    deep_copy(instance, back, there);
    instance.fence();
    std::iota(source.data(), source.data() + count, 7U);
    EXPECT_EQ(std::memcmp(back.data(), source.data(), count * sizeof(unsigned)), 0) << count;
  }
}

TEST(DeepCopy, FillsOnlyTheViewsElements) {
  const View<int**, LayoutRight> matrix("matrix", 2, 3);
  deep_copy(matrix, -1);
  deep_copy(subview(matrix, ALL, 1), 0);
  deep_copy(Space(), subview(matrix, 1, Range(1, 3)), 258);
  EXPECT_THAT(to_vector(matrix), ElementsAre(-1, 0, -1, -1, 258, 258));

  const View<int*> large("large", 20001);
  deep_copy(large, 5);
  EXPECT_THAT(to_vector(large), Each(5));

  const std::array<int, 3> triple{1, 2, 3};
  const View<std::array<int, 3>*> triples("triples", 4);
  deep_copy(triples, triple);
  EXPECT_THAT(to_vector(triples), Each(triple));
}

TEST(DeepCopy, KeepsTheSignOfZero) {
  const View<double> zero("zero");
  deep_copy(zero, -0.0);
  double value = 1;
  deep_copy(value, zero);
  EXPECT_TRUE(value == 0 && std::signbit(value));
}

TEST(DeepCopy, ReadsOneElementInAnInstancesOrder) {
  const Space space;
  const View<int*> view(view_alloc(space, "view"), 3);
  int value = 0;
  deep_copy(space, view, 9);
  deep_copy(space, value, subview(view, 2));
  space.fence();
  EXPECT_EQ(value, 9);
  EXPECT_THAT([&] { deep_copy(value, View<int>()); }, throws_error_with("no memory"));
}

TEST(DeepCopy, AssignsElementsThatOwnMemory) {
  const View<std::string*, HostSpace> from("from", 2);
  const std::string text(100, 'x');
  deep_copy(from, text);
  const auto to = create_mirror(from);
  deep_copy(to, from);
  from(1)[0] = 'y';
  EXPECT_EQ(to(1), text);
}

TEST(DeepCopy, MismatchedExtentsThrowBeforeWriting) {
  const View<int**> to("to", 2, 3);
  const View<int**> from("from", 3, 2);
  deep_copy(from, 1);
  EXPECT_THAT([&] { deep_copy(to, from); }, throws_error_with("\"to\" (2, 3)", "\"from\" (3, 2)"));
  EXPECT_THAT([&] { deep_copy(to, View<int**>()); }, throws_error_with("(0, 0)"));
  EXPECT_THAT(to_vector(to), Each(0));
}

TEST(DeepCopy, OverlapThrowsButInterleavingDoesNot) {
  const View<int*> view = to_view<int>({1, 2, 3, 4});
  EXPECT_THAT([&] { deep_copy(subview(view, Range(0, 3)), subview(view, Range(1, 4))); },
              throws_error_with("overlap"));
  deep_copy(view, view);
  const View<int**, LayoutRight> matrix(view.data(), 2, 2);
  deep_copy(subview(matrix, ALL, 0), subview(matrix, ALL, 1));
  EXPECT_THAT(to_vector(view), ElementsAre(2, 2, 4, 4));
}

KERNEL_TEST(DeepCopy, ATeamCopiesThroughItsScratch) {
  using Tile = View<int**, LayoutLeft, Space::scratch_memory_space>;
  const View<int*> values = to_view<int>({1, 2, 3, 4, 5, 6});
  const View<int**, LayoutRight> from(values.data(), 2, 3);
  const View<int**, LayoutLeft> to("to", 2, 3);
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    const Tile tile(team.team_scratch(0), 2, 3);
    local_deep_copy(team, tile, from);
    single(PerTeam(team), [&] { local_deep_copy(subview(tile, 1, ALL), 9.0); });
    local_deep_copy(team, to, tile);
  };
  Teams policy = teams_of(1, 4, kernel, ParallelForTag());
  parallel_for(policy.set_scratch_size(0, PerTeam(Tile::shmem_size(2, 3))), kernel);
  EXPECT_THAT(to_vector(to), ElementsAre(1, 9, 2, 9, 3, 9));
}

TEST(Mirror, IsTheViewItselfWhereThatServes) {
  const View<int*> view("view", 3);
  const View<const int*> constant = view;
  const View<int*>::HostMirror mirror = create_mirror_view(view);
  EXPECT_EQ(mirror.data() != view.data(), on_gpu);
  EXPECT_EQ(create_mirror_view(WithoutInitializing, HostSpace(), view).data() != view.data(),
            on_gpu);
  EXPECT_EQ(create_mirror_view(Space(), constant).data(), view.data());
  EXPECT_NE(create_mirror_view(WithoutInitializing, constant).data(), view.data());
  EXPECT_NE(create_mirror(WithoutInitializing, Space(), view).data(), view.data());
  EXPECT_EQ(create_mirror(view_alloc(Space(), Memory()), view).label(), "view_mirror");
}

TEST(Mirror, OfABlockHasNoGaps) {
  const View<int*> values = to_view<int>({1, 2, 3, 4, 5, 6});
  const auto block = subview(View<int**, LayoutLeft>(values.data(), 3, 2), Range(1, 3), ALL);
  const auto mirror = create_mirror(block);
  deep_copy(mirror, block);
  EXPECT_THAT(to_vector(mirror), ElementsAre(2, 3, 5, 6));
}

TEST(Mirror, CarriesValuesThereAndBack) {
  int values[] = {4, 5};
  const auto there = create_mirror_view_and_copy(view_alloc(Space(), Memory()),
                                                 View<const int*, HostSpace>(values, 2));
  const auto back = create_mirror_view_and_copy(DefaultHostExecutionSpace(), there, "back");
  EXPECT_EQ(back(1), 5);
  EXPECT_EQ(back.label(), on_gpu ? "back" : "");
}

TEST(Resize, KeepsCommonIndicesAndZerosTheRest) {
  View<int**, LayoutRight> matrix("matrix", 2, 3);
  deep_copy(View<int*>(matrix.data(), 6), to_view<int>({1, 2, 3, 4, 5, 6}));
  const auto before = matrix;
  resize(matrix, 2, 3);
  EXPECT_EQ(matrix.data(), before.data());
  resize(matrix, 3, 2);
  EXPECT_THAT(to_vector(matrix), ElementsAre(1, 2, 4, 5, 0, 0));
  resize(WithoutInitializing, matrix, LayoutRight(2, 1));
  EXPECT_THAT(to_vector(matrix), ElementsAre(1, 4));
  resize(Space(), matrix, 1, 2);
  EXPECT_THAT(to_vector(matrix), ElementsAre(1, 0));
  EXPECT_EQ(matrix.label(), "matrix");
  EXPECT_THAT(to_vector(before), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(Resize, GrowsFromNothing) {
  View<int*> view;
  resize(view, 2);
  EXPECT_THAT(to_vector(view), ElementsAre(0, 0));
}

TEST(DeepCopy, RefusesBlocksOfOneArrayOnlyIfTheyShareAnElement) {
  const View<int**, LayoutRight> a("a", 5, 6);
  const auto block = [&](int row, int column) {
    return subview(a, pair(row, row + 2), pair(column, column + 3));
  };
  EXPECT_THAT([&] { deep_copy(block(0, 1), block(0, 0)); }, throws_error_with("overlap"));
  EXPECT_THAT([&] { deep_copy(block(0, 2), block(1, 0)); }, throws_error_with("overlap"));
  EXPECT_NO_THROW(deep_copy(block(0, 3), block(0, 0)));
  EXPECT_NO_THROW(deep_copy(block(0, 3), block(1, 0)));
}

TEST(Resize, LosesNothingWhenItFails) {
  View<int*> view = to_view<int>({1, 2});
  EXPECT_THAT([&] { resize(view, -1); }, throws_error_with("\"values\"", "negative"));
  EXPECT_THAT([&] { resize(view, 1LL << 58); }, throws_error_with("values"));
  EXPECT_THAT([&] { realloc(view, 1LL << 62); }, throws_error_with("overflows"));
  EXPECT_THAT(to_vector(view), ElementsAre(1, 2));
}

TEST(Realloc, GivesZerosUnlessToldNotTo) {
  View<int*> view = to_view<int>({1, 2});
  realloc(WithoutInitializing, view, 2);
  EXPECT_THAT(to_vector(view), ElementsAre(1, 2));
  realloc(view, 2);
  EXPECT_THAT(to_vector(view), ElementsAre(0, 0));
  deep_copy(view, 9);
  realloc(view_alloc(Space()), view, 3);
  EXPECT_THAT(to_vector(view), ElementsAre(0, 0, 0));
  EXPECT_EQ(view.label(), "values");
}

}  // namespace deep_copy_test
}  // namespace cohort::test
