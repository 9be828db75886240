// The standard algorithms against the standard library. Most cases use a strided View, whose stride
// can be 1 too; plain Views go to those that treat pointers specially.
#include "std_algorithms.hpp"

#include <Kokkos_StdAlgorithms.hpp>

#include <iterator>

namespace cohort::test {
namespace std_algorithms_test {

using Plain = View<int*>;

struct Seven {
  COHORT_FUNCTION int operator()() const { return 7; }
};
struct Bump {
  COHORT_FUNCTION void operator()(int& x) const { x += 9; }
};

// clang-format off
ALGORITHM_CASE(Fill, (fill(on, a, 4), fill_n(on, y, n / 2, 5) - y),
               (std::fill(x, x + n, 4), std::fill_n(y, n / 2, 5) - y));
ALGORITHM_CASE(Generate, (generate(on, x, x + n, Seven{}), generate_n(on, b, n - 2, Seven{}) - y),
               (std::generate(x, x + n, Seven{}), std::generate_n(y, n - 2, Seven{}) - y));
ALGORITHM_CASE(ForEach, (for_each(on, a, Bump{}), for_each_n(on, b, n / 3, Bump{}) - y),
               (std::for_each(x, x + n, Bump{}), std::for_each_n(y, n / 3, Bump{}) - y));
ALGORITHM_CASE(Transform, transform(on, a, b, Scramble{}) - y,
               std::transform(x, x + n, y, Scramble{}) - y);
ALGORITHM_CASE(TransformTwo, transform(on, x, x + n, y, x, Compose{}) - x,
               std::transform(x, x + n, y, x, Compose{}) - x);
ALGORITHM_CASE(Replace, (replace(on, a, 7, -1), replace_if(on, b, Below{90}, -2), 0),
               (std::replace(x, x + n, 7, -1), std::replace_if(y, y + n, Below{90}, -2), 0));
ALGORITHM_CASE(ReplaceCopy, replace_copy(on, a, b, 7, -1) - y,
               std::replace_copy(x, x + n, y, 7, -1) - y);
ALGORITHM_CASE(ReplaceCopyIf, replace_copy_if(on, a, b, Below{90}, -1) - y,
               std::replace_copy_if(x, x + n, y, Below{90}, -1) - y);
ALGORITHM_CASE(Difference, adjacent_difference(on, a, b) - y,
               std::adjacent_difference(x, x + n, y) - y);

ALGORITHM_CASE(Copy, copy(on, a, b) - y, std::copy(x, x + n, y) - y);
ALGORITHM_CASE(CopyN, copy_n(on, a, n / 2, b) - y, std::copy_n(x, n / 2, y) - y);
ALGORITHM_CASE(CopyOverItself, cohort::move(on, x + n / 4, x + n, x) - x,
               std::move(x + n / 4, x + n, x) - x);
ALGORITHM_CASE(CopyBackward, copy_backward(on, x, x + n / 2, b) - y,
               std::copy_backward(x, x + n / 2, y + n) - y);
ALGORITHM_CASE(BackwardOverItself, cohort::move_backward(on, x, x + n - n / 4, x + n) - x,
               std::move_backward(x, x + n - n / 4, x + n) - x);
ALGORITHM_CASE(ShiftLeft, shift_left(on, a, 2) - x, cut(a, std::shift_left(x, x + n, 2)));
ALGORITHM_CASE(ShiftRight, shift_right(on, a, 2) - x, std::shift_right(x, x + n, 2) - x);
ALGORITHM_CASE(SwapRanges, swap_ranges(on, a, b) - y, std::swap_ranges(x, x + n, y) - y);
ALGORITHM_CASE(Reverse, (reverse(on, a), 0), (std::reverse(x, x + n), 0));
ALGORITHM_CASE(ReverseCopy, reverse_copy(on, a, b) - y, std::reverse_copy(x, x + n, y) - y);
ALGORITHM_CASE(Rotate, rotate(on, a, n / 3) - x, std::rotate(x, x + n / 3, x + n) - x);
ALGORITHM_CASE(RotateCopy, rotate_copy(on, a, n / 3, b) - y,
               std::rotate_copy(x, x + n / 3, x + n, y) - y);

ALGORITHM_CASE(Total, reduce(on, a) + 3LL * reduce(on, b, 11),
               std::accumulate(x, x + n, 0) + 3LL * std::accumulate(y, y + n, 11));
ALGORITHM_CASE(Reduce, reduce(on, a, 5, AddThree{}), std::accumulate(x, x + n, 5, AddThree{}));
ALGORITHM_CASE(Dot, transform_reduce(on, a, b, 0.5) * 2, std::inner_product(x, x + n, y, 0.5) * 2);
ALGORITHM_CASE(TransformReduce, transform_reduce(on, a, 5, AddThree{}, Scramble{}),
               std::transform_reduce(x, x + n, 5, AddThree{}, Scramble{}));
ALGORITHM_CASE(Count, count(on, a, 7), std::count(x, x + n, 7));
ALGORITHM_CASE(CountIf, count_if(on, a, Below{90}), std::count_if(x, x + n, Below{90}));
ALGORITHM_CASE(InclusiveSum, inclusive_scan(on, a, b) - y, std::inclusive_scan(x, x + n, y) - y);
ALGORITHM_CASE(ExclusiveSumInPlace, exclusive_scan(on, a, a, 9) - x,
               std::exclusive_scan(x, x + n, x, 9) - x);
ALGORITHM_CASE(Inclusive, inclusive_scan(on, a, b, Compose{}) - y,
               std::inclusive_scan(x, x + n, y, Compose{}) - y);
ALGORITHM_CASE(InclusiveFrom, inclusive_scan(on, a, a, Compose{}, 99) - x,
               std::inclusive_scan(x, x + n, x, Compose{}, 99) - x);
ALGORITHM_CASE(Exclusive, exclusive_scan(on, a, b, 99, Compose{}) - y,
               std::exclusive_scan(x, x + n, y, 99, Compose{}) - y);
ALGORITHM_CASE(TransformInclusive, transform_inclusive_scan(on, a, b, Compose{}, Scramble{}) - y,
               std::transform_inclusive_scan(x, x + n, y, Compose{}, Scramble{}) - y);
ALGORITHM_CASE(TransformFrom, transform_inclusive_scan(on, a, b, Compose{}, Scramble{}, 99) - y,
               std::transform_inclusive_scan(x, x + n, y, Compose{}, Scramble{}, 99) - y);
ALGORITHM_CASE(TransformExclusive, transform_exclusive_scan(on, a, b, 9, Compose{}, Scramble{}) - y,
               std::transform_exclusive_scan(x, x + n, y, 9, Compose{}, Scramble{}) - y);

ALGORITHM_CASE(Find, find(on, a, 200) - x, std::find(x, x + n, 200) - x);
ALGORITHM_CASE(FindIf, find_if(on, x + n / 2, x + n, Below{3}) - x,
               std::find_if(x + n / 2, x + n, Below{3}) - x);
ALGORITHM_CASE(FindIfNot, find_if_not(on, a, Below{250}) - x,
               std::find_if_not(x, x + n, Below{250}) - x);
ALGORITHM_CASE(AllOf, all_of(on, a, Below{256}) + 2 * all_of(on, a, Below{255}),
               std::all_of(x, x + n, Below{256}) + 2 * std::all_of(x, x + n, Below{255}));
ALGORITHM_CASE(AnyOf, any_of(on, a, Below{0}) + 2 * any_of(on, a, Below{1}),
               std::any_of(x, x + n, Below{0}) + 2 * std::any_of(x, x + n, Below{1}));
ALGORITHM_CASE(NoneOf, none_of(on, a, Below{0}) + 2 * none_of(on, a, Below{1}),
               std::none_of(x, x + n, Below{0}) + 2 * std::none_of(x, x + n, Below{1}));
ALGORITHM_CASE(Equal, equal(on, a, b) + 2 * equal(on, x, x + n / 2, y, y + n),
               std::equal(x, x + n, y) + 2 * std::equal(x, x + n / 2, y, y + n));
ALGORITHM_CASE(Mismatch, both(mismatch(on, x, x + n, y, y + n - n / 8, SameKey{}), x, y),
               both(std::mismatch(x, x + n, y, y + n - n / 8, SameKey{}), x, y));
ALGORITHM_CASE(Lexicographical, lexicographical_compare(on, x, x + n - n / 8, y, y + n) +
                                    2 * lexicographical_compare(on, b, a),
               std::lexicographical_compare(x, x + n - n / 8, y, y + n) + 2 * (b < a));
ALGORITHM_CASE(AdjacentFind, adjacent_find(on, a) - x, std::adjacent_find(x, x + n) - x);
ALGORITHM_CASE(IsSorted, is_sorted(on, a), std::is_sorted(x, x + n));
ALGORITHM_CASE(SortedUntil, is_sorted_until(on, a) - x, std::is_sorted_until(x, x + n) - x);
ALGORITHM_CASE(IsPartitioned, is_partitioned(on, a, Below{90}),
               std::is_partitioned(x, x + n, Below{90}));
ALGORITHM_CASE(PartitionPoint, partition_point(on, a, Below{90}) - x,
               std::find_if_not(x, x + n, Below{90}) - x);
ALGORITHM_CASE(Search, search(on, x, x + n, y + n / 3, y + n / 3 + n % 10, SameKey{}) - x,
               std::search(x, x + n, y + n / 3, y + n / 3 + n % 10, SameKey{}) - x);
ALGORITHM_CASE(FindEnd, find_end(on, x, x + n, y, y + n % 10, SameKey{}) - x,
               std::find_end(x, x + n, y, y + n % 10, SameKey{}) - x);
ALGORITHM_CASE(SearchN, search_n(on, a, n % 10, 130, SameKey{}) - x,
               std::search_n(x, x + n, n % 10, 130, SameKey{}) - x);
ALGORITHM_CASE(FindFirstOf, find_first_of(on, x, x + n, y + n - n % 10, y + n) - x,
               std::find_first_of(x, x + n, y + n - n % 10, y + n) - x);

ALGORITHM_CASE(MinElement, min_element(on, x + n / 3, x + n, KeyLess{}) - x,
               std::min_element(x + n / 3, x + n, KeyLess{}) - x);
ALGORITHM_CASE(MaxElement, max_element(on, a) - x, std::max_element(x, x + n) - x);
ALGORITHM_CASE(MinMaxElement, both(minmax_element(on, a, KeyLess{}), x, x),
               both(std::minmax_element(x, x + n, KeyLess{}), x, x));

ALGORITHM_CASE(CopyIf, copy_if(on, a, b, Below{90}) - y, std::copy_if(x, x + n, y, Below{90}) - y);
ALGORITHM_CASE(CopyIfToShorter, copy_if(on, x, x + n, y + n / 3, Below{90}) - y,
               std::copy_if(x, x + n, y + n / 3, Below{90}) - y);
ALGORITHM_CASE(RemoveCopy, remove_copy(on, a, b, 7) - y, std::remove_copy(x, x + n, y, 7) - y);
ALGORITHM_CASE(RemoveCopyIf, remove_copy_if(on, a, b, Below{90}) - y,
               std::remove_copy_if(x, x + n, y, Below{90}) - y);
ALGORITHM_CASE(Remove, cohort::remove(on, a, 7) - x, cut(a, std::remove(x, x + n, 7)));
ALGORITHM_CASE(RemoveIf, remove_if(on, a, Below{90}) - x,
               cut(a, std::remove_if(x, x + n, Below{90})));
ALGORITHM_CASE(Unique, unique(on, a, SameKey{}) - x, cut(a, std::unique(x, x + n, SameKey{})));
ALGORITHM_CASE(UniqueCopy, unique_copy(on, a, b) - y, std::unique_copy(x, x + n, y) - y);
ALGORITHM_CASE(PartitionCopy,
               both(partition_copy(on, x, x + n / 2, y, y + n / 2, Below{90}), y, y),
               both(std::partition_copy(x, x + n / 2, y, y + n / 2, Below{90}), y, y));
// clang-format on

TEST(ViewIterator, ChangesItsLayoutOnlyIfTheStrideAllows) {
  const View<int**, LayoutRight, HostSpace> matrix("matrix", 3, 2);
  matrix(1, 1) = 7;
  const auto row = cohort::begin(subview(matrix, 1, ALL));
  auto column = cohort::begin(subview(matrix, ALL, 1));
  const decltype(column) strided_row = row;
  EXPECT_EQ(strided_row[1], 7);
  using Contiguous = decltype(row);
  EXPECT_EQ(Contiguous(strided_row)[1], 7);
  EXPECT_THAT([&] { return *Contiguous(column); }, throws_error_with("stride 2"));
}

TEST(StdAlgorithms, ElementwiseOnesMatchStd) {
  expect_as_std<Strided, Fill, Generate, ForEach, Transform, TransformTwo, Replace, ReplaceCopy,
                ReplaceCopyIf, Difference>();
}

TEST(StdAlgorithms, CopiesAndRotationsMatchStd) {
  expect_as_std<Strided, Copy, CopyN, CopyOverItself, CopyBackward, BackwardOverItself, ShiftLeft,
                ShiftRight, SwapRanges, Reverse, ReverseCopy, Rotate, RotateCopy>();
}

TEST(StdAlgorithms, ReductionsApplyTheirInitialValueOnce) {
  expect_as_std<Strided, Total, Reduce, Dot, TransformReduce, Count, CountIf>();
}

TEST(StdAlgorithms, ScansKeepTheOrderOfTheirOperands) {
  expect_as_std<Strided, InclusiveSum, ExclusiveSumInPlace, Inclusive, InclusiveFrom, Exclusive,
                TransformInclusive, TransformFrom, TransformExclusive>();
}

TEST(StdAlgorithms, SearchesFindWhatStdFinds) {
  expect_as_std<Strided, Find, FindIf, FindIfNot, AllOf, AnyOf, NoneOf, Equal, Mismatch,
                Lexicographical, AdjacentFind, IsSorted, SortedUntil, IsPartitioned, PartitionPoint,
                Search, FindEnd, SearchN, FindFirstOf>();
}

TEST(StdAlgorithms, ExtremaBreakTiesAsStdDoes) {
  expect_as_std<Strided, MinElement, MaxElement, MinMaxElement>();
}

TEST(StdAlgorithms, SelectionsKeepTheOrder) {
  expect_as_std<Strided, CopyIf, CopyIfToShorter, RemoveCopy, RemoveCopyIf, Remove, RemoveIf,
                Unique, UniqueCopy, PartitionCopy>();
}

TEST(StdAlgorithms, ContiguousViewsMatchStd) {
  expect_as_std<Plain, Copy, BackwardOverItself, CopyIf, CopyIfToShorter, RemoveIf, Unique>();
}

TEST(StdAlgorithms, LargeViewsMatchStd) {
  // A GPU thread takes several elements of a reduce or scan from here, and of a loop from four
  // times as many.
  const int size = std::max(Space().concurrency(), 100'000) + 1001;
  on_space<Transform, Strided>().check(4 * size, InputKind::random, 1);
  on_space<SwapRanges, Strided>().check(4 * size, InputKind::random, 1);
  on_space<Exclusive, Strided>().check(size, InputKind::random, 2);
  on_space<MinMaxElement, Strided>().check(size, InputKind::random, 1);
  on_space<Count, Strided>().check(size, InputKind::random, 1);
  on_space<SortedUntil, Strided>().check(size, InputKind::sorted_but_one, 1);
  on_space<CopyIf, Plain>().check(size, InputKind::random, 1);
  on_space<Unique, Plain>().check(size, InputKind::random, 1);
}

TEST(StdAlgorithms, RealsAreReducedWhateverTheirCount) {
  for (const int size : {7, 31, 32, 48, 333, 5003}) {
    const Ints input = make_input(size, InputKind::random, 1);
    const std::vector<double> reals(input.begin(), input.end());
    EXPECT_EQ(reduce(Space(), to_view(reals)), std::accumulate(input.begin(), input.end(), 0))
        << size;
  }
}

TEST(TeamStdAlgorithms, GiveEveryLaneWhatStdGives) {
  expect_as_std_in_teams<ForEach, BackwardOverItself, Rotate, Reduce, Exclusive, SortedUntil,
                         MinMaxElement, CopyIfToShorter, RemoveIf, Unique>();
}

TEST(StdAlgorithms, AShortDestinationIsRefusedAndKeepsItsValues) {
  const Ints input = make_input(5003, InputKind::sorted, 1);
  const Guarded<Strided> source(input, 2);
  const Guarded<Strided> target(Ints(100, 1), 2);
  const Strided a = source.view();
  const Strided b = target.view();
  const Space space;
  const auto refused = throws_error_with("destination needs", "only 100");
  EXPECT_THAT([&] { copy("100%s", space, a, b); },
              throws_error_with("cohort::copy", "100%s", "needs 5003", "only 100"));
  EXPECT_THAT([&] { copy_backward(space, a, b); }, refused);
  EXPECT_THAT([&] { transform(space, begin(a), end(a), begin(b), Scramble{}); }, refused);
  EXPECT_THAT([&] { inclusive_scan(space, a, b); }, refused);
  EXPECT_THAT([&] { swap_ranges(space, a, b); }, refused);
  EXPECT_THAT([&] { copy_if(space, a, b, Below{90}); }, refused);
  EXPECT_THAT([&] { unique_copy(space, a, b); }, refused);
  EXPECT_THAT([&] { partition_copy(space, a, b, b, Below{1}); },
              throws_error_with("second destination"));
  EXPECT_THAT([&] { equal(space, a, b); }, throws_error_with("second input"));
  EXPECT_THAT([&] { fill_n(space, b, 101, 4); }, throws_error_with("needs 101"));
  EXPECT_EQ(target.values(), Ints(100, 1));
  EXPECT_EQ(source.values(), input);
}

struct CopyInTeam {
  View<int*, HostSpace> from, to;
  COHORT_FUNCTION void operator()(const TeamPolicy<Serial>::member_type& team) const {
    copy(team, from, to);
  }
};

// On the host, since the same mistake would end a GPU's run.
TEST(TeamStdAlgorithms, AShortDestinationStopsTheKernel) {
  const CopyInTeam kernel{View<int*, HostSpace>("from", 3), View<int*, HostSpace>("to", 2)};
  kernel.from(0) = 1;
  EXPECT_THAT([&] { parallel_for(TeamPolicy<Serial>(1, 1), kernel); },
              throws_error_with("cohort::copy", "needs 3", "only 2"));
  EXPECT_EQ(kernel.to(0), 0);
}

TEST(StdAlgorithms, BadRangesAreRefusedAndKeepTheirValues) {
  const Ints input = make_input(10, InputKind::random, 1);
  const Guarded<Strided> guarded(input, 2);
  const Strided a = guarded.view();
  const Space space;
  EXPECT_THAT([&] { fill(space, end(a), begin(a), 4); }, throws_error_with("backward", "10"));
  EXPECT_THAT([&] { fill(space, begin(a), end(a) + 1, 4); }, throws_error_with("needs 11"));
  EXPECT_THAT([&] { fill(space, begin(a) - 1, end(a), 4); }, throws_error_with("position -1"));
  EXPECT_THAT([&] { rotate(space, a, 11); }, throws_error_with("cohort::rotate", "needs 11"));
  EXPECT_THAT([&] { shift_left(space, a, -1); }, throws_error_with("shift is -1"));
  EXPECT_THAT([&] { reverse_copy(space, a, a); }, throws_error_with("overlaps"));
  EXPECT_THAT([&] { adjacent_difference(space, a, a); }, throws_error_with("overlaps"));
  EXPECT_EQ(guarded.values(), input);
}

TEST(StdAlgorithms, InterleavedViewsDoNotCountAsOverlapping) {
  const Plain all = to_view(Ints{1, 0, 2, 0, 3, 0});
  const Strided even(all.data(), LayoutStride(3, 2));
  const Strided odd(all.data() + 1, LayoutStride(3, 2));
  reverse_copy(Space(), even, odd);
  iter_swap(begin(even), begin(even) + 1);
  EXPECT_EQ(to_vector(all), (Ints{2, 3, 1, 2, 3, 1}));
}

/// Shows whether it was moved from.
struct Token {
  int id = 0;
  Token() = default;
  COHORT_FUNCTION Token(const Token& other) : id(other.id) {}
  COHORT_FUNCTION Token(Token&& other) noexcept : id(other.id) { other.id = -1; }
  COHORT_FUNCTION Token& operator=(Token other) noexcept {
    id = other.id;
    return *this;
  }
};

TEST(StdAlgorithms, MoveTakesItsSourcesAndCopyDoesNot) {
  using Host = DefaultHostExecutionSpace;
  const View<Token*, Host> a("a", 3);
  const View<Token*, Host> b("b", 3);
  a(1).id = 5;
  copy(Host(), a, b);
  EXPECT_EQ(a(1).id, 5);
  cohort::move(Host(), a, b);
  EXPECT_EQ(a(1).id, -1);
  shift_left(Host(), b, 1);
  EXPECT_EQ(b(0).id, 5);
}

TEST(ViewIterators, WalkAColumnForTheStandardLibrary) {
  namespace KE = Kokkos::Experimental;
  const View<int**, LayoutRight, HostSpace> matrix("matrix", 4, 3);
  const auto column = subview(matrix, ALL, 1);
  static_assert(std::random_access_iterator<decltype(KE::begin(column))>);
  static_assert(std::is_same_v<decltype(*KE::cbegin(column)), const int&>);
  std::iota(KE::begin(column), KE::end(column), 1);
  std::sort(KE::begin(column), KE::end(column), std::greater<>());
  EXPECT_EQ(Ints(matrix.data(), matrix.data() + 12), (Ints{0, 4, 0, 0, 3, 0, 0, 2, 0, 0, 1, 0}));
  EXPECT_EQ(KE::distance(KE::cend(column), KE::cbegin(column)), -4);
  EXPECT_TRUE(KE::begin(subview(column, std::pair(2, 4))) == KE::cbegin(column) + 2);
  EXPECT_EQ(KE::reduce("sum", Serial(), KE::cbegin(column), KE::cend(column)), 10);

  const View<int*, HostSpace, MemoryTraits<Atomic>> atomic(matrix.data(), 12);
  KE::reverse(Serial(), atomic);
  EXPECT_EQ(KE::max_element(Serial(), atomic) - KE::begin(atomic), 10);
}

}  // namespace std_algorithms_test
}  // namespace cohort::test
