// sort, sort_by_key and BinSort, against the standard library. They share a file because each
// instantiation of a vendor's sort takes seconds to compile.
#include <cohort/algorithms/random.hpp>
#include <cohort/algorithms/sort.hpp>
#include <cohort/algorithms/std_algorithms.hpp>
#include <cohort/containers/dynamic_view.hpp>

#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "support.hpp"

namespace cohort::test {
namespace sort_test {

using testing::ElementsAre;

/// Around the limits of a host thread's chunk and of a GPU's single block.
constexpr std::size_t sizes[] = {0, 1, 2, 17, 1000, 1025, 4097, 20'000, 100'003};

template <class T>
std::vector<T> random_values(std::size_t count, unsigned distinct, T first = 0) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = first + mix(i, count) % distinct;
  return values;
}

std::vector<unsigned> positions(std::size_t count) {
  std::vector<unsigned> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <class Before>
std::vector<unsigned> stable_order(std::size_t count, const Before& before) {
  std::vector<unsigned> order = positions(count);
  std::sort(order.begin(), order.end(),
            [&](unsigned a, unsigned b) { return before(a, b) || (!before(b, a) && a < b); });
  return order;
}

template <class T, class Index>
std::vector<T> gathered(const std::vector<T>& values, const std::vector<Index>& order) {
  std::vector<T> result;
  result.reserve(order.size());
  for (const Index i : order) result.push_back(values[i]);
  return result;
}

/// Every `stride`-th element of `whole`.
template <class T>
View<T*, LayoutStride> spaced(const View<T*>& whole, std::size_t stride) {
  return View<T*, LayoutStride>(whole.data(), LayoutStride(whole.size() / stride, stride));
}

struct Descending {
  COHORT_FUNCTION bool operator()(unsigned a, unsigned b) const { return a > b; }
};

TEST(Sort, OrdersNumbersOfBothSigns) {
  for (const std::size_t count : sizes) {
    std::vector<double> expected = random_values(count, 1'000'000, -500'000.25);
    const auto view = to_view(expected);
    sort(view);
    std::sort(expected.begin(), expected.end());
    EXPECT_EQ(to_vector(view), expected) << count;
  }
}

TEST(Sort, FollowsAComparatorOnAnInstance) {
  const Space instance = Space::create();
  for (const std::size_t count : sizes) {
    std::vector<unsigned> expected = random_values<unsigned>(count, 5000);
    const auto view = to_view(expected);
    sort(instance, view, Descending{});
    instance.fence();
    std::sort(expected.begin(), expected.end(), std::greater<>());
    EXPECT_EQ(to_vector(view), expected) << count;
  }
}

TEST(Sort, LeavesWhatIsOutsideAStridedSubrange) {
  for (const std::size_t count : {4, 101, 9000}) {
    std::vector<double> expected = random_values<double>(3 * count, 100'000);
    const auto whole = to_view(expected);
    sort(spaced(whole, 3), 1, count - 1);
    std::vector<double> part;
    for (std::size_t i = 1; i < count - 1; ++i) part.push_back(expected[3 * i]);
    std::sort(part.begin(), part.end());
    for (std::size_t i = 1; i < count - 1; ++i) expected[3 * i] = part[i - 1];
    EXPECT_EQ(to_vector(whole), expected) << count;
  }
}

TEST(Sort, RefusesARangeOutsideTheView) {
  const auto view = to_view<double>({3, 2, 1});
  EXPECT_THAT([&] { sort(view, 1, 4); }, throws_error_with("[1, 4)", "\"values\"", "is 3"));
  EXPECT_THAT([&] { sort(view, 2, 1); }, throws_error_with("[2, 1)"));
  EXPECT_THAT(to_vector(view), ElementsAre(3, 2, 1));
}

/// An array of a program's own, which is not a View: every second element of one.
struct EvenElements : ViewTraits<unsigned*, LayoutStride> {
  using traits = ViewTraits<unsigned*, LayoutStride>;
  unsigned* first;
  std::size_t count;

  COHORT_FUNCTION unsigned* data() const { return first; }
  COHORT_FUNCTION std::size_t size() const { return count; }
  COHORT_FUNCTION std::size_t extent(std::size_t /*r*/) const { return count; }
  COHORT_FUNCTION static std::size_t stride(std::size_t /*r*/) { return 2; }
  LayoutStride layout() const { return LayoutStride(count, 2); }
  static std::string label() { return "even"; }
};

TEST(Sort, AndTheOtherAlgorithmsTakeAnyStridedView) {
  const auto all = to_view<unsigned>({30, 1, 10, 2, 20, 3});
  const EvenElements even{{}, all.data(), 3};
  sort(even);
  EXPECT_THAT(to_vector(all), ElementsAre(10, 1, 20, 2, 30, 3));
  EXPECT_EQ(cohort::reduce(DefaultExecutionSpace(), even), 60U);
  fill_random(even, Random_Philox4x32(1), 7, 8);
  EXPECT_THAT(to_vector(all), ElementsAre(7, 1, 7, 2, 7, 3));
}

struct HidesMembers : View<unsigned*> {
  using value_type = void;
  static int size() { return 1; }
  static int extent(std::size_t /*r*/) { return 1; }
};

TEST(Sort, AndTheOtherAlgorithmsUseAClassAsTheViewThatItDerivesFrom) {
  const auto all = to_view<unsigned>({3, 1, 2});
  const HidesMembers derived{all};
  sort(derived);
  EXPECT_THAT(to_vector(all), ElementsAre(1, 2, 3));
  EXPECT_EQ(cohort::reduce(DefaultExecutionSpace(), derived), 6U);
  fill_random(derived, Random_Philox4x32(1), 7, 8);
  EXPECT_THAT(to_vector(all), ElementsAre(7, 7, 7));
}

/// A host space with any pool.
struct SpaceWithPool {
  detail::ThreadPool pool;
  friend detail::ThreadPool thread_pool(const SpaceWithPool& space) { return space.pool; }
};

TEST(Sort, MergesTheChunksOfAnyNumberOfHostThreads) {
  const auto serially = [](int threads, int /*team_size*/, const detail::ThreadTask* work) {
    for (int rank = 0; rank < threads; ++rank) (*work)(rank);
    return true;
  };
  for (const int threads : {2, 3, 5, 8, 13}) {
    const std::vector<unsigned> input = random_values<unsigned>(9001, 50);
    std::vector<unsigned> keys = input;
    std::vector<unsigned> values = positions(keys.size());
    detail::sort_items(SpaceWithPool{{detail::new_host_instance(), threads, serially}},
                       detail::SortItems<unsigned, unsigned>{{keys.data()}, {values.data()}},
                       keys.size(), Descending{});
    EXPECT_EQ(values, stable_order(keys.size(), [&](int a, int b) { return input[a] > input[b]; }));
  }
}

TEST(SortByKey, KeepsTheOrderOfEqualKeys) {
  for (const std::size_t count : sizes) {
    const std::vector<unsigned> input = random_values<unsigned>(count, 300);
    const auto keys = to_view(input);
    const auto values = to_view(positions(count));
    sort_by_key(Space(), keys, values);
    const auto up = stable_order(count, [&](int a, int b) { return input[a] < input[b]; });
    EXPECT_EQ(to_vector(values), up) << count;
    EXPECT_EQ(to_vector(keys), gathered(input, up)) << count;

    sort_by_key(keys, values, Descending{});
    const auto down = stable_order(count, [&](int a, int b) { return input[a] > input[b]; });
    EXPECT_EQ(to_vector(values), down) << count;
    EXPECT_EQ(to_vector(keys), gathered(input, down)) << count;
  }
}

TEST(SortByKey, TakesKeysAndValuesThatAreInterleaved) {
  for (const std::size_t count : {101, 9000}) {
    const std::vector<unsigned> input = random_values<unsigned>(2 * count, 1U << 31);
    const auto whole = to_view(input);
    const View<unsigned**, LayoutRight> rows(whole.data(), count, 2);
    sort_by_key(subview(rows, ALL, 0), subview(rows, ALL, 1));
    std::vector<unsigned> expected;
    for (const unsigned row :
         stable_order(count, [&](int a, int b) { return input[2 * a] < input[2 * b]; })) {
      expected.insert(expected.end(), {input[2 * row], input[2 * row + 1]});
    }
    EXPECT_EQ(to_vector(whole), expected) << count;
  }
}

TEST(SortByKey, RefusesDifferentLengthsAndChangesNothing) {
  const auto keys = to_view<unsigned>({3, 2, 1});
  const auto values = to_view<unsigned>({5, 4});
  EXPECT_THAT([&] { sort_by_key(keys, values); }, throws_error_with("3 keys", "2 values"));
  EXPECT_THAT(to_vector(keys), ElementsAre(3, 2, 1));
  EXPECT_THAT(to_vector(values), ElementsAre(5, 4));
}

using Keys = View<double*>;
using LineSort = BinSort<Keys, BinOp1D<Keys>, Space, unsigned>;

TEST(BinSort, GroupsKeysByBinInAStableOrder) {
  for (const std::size_t count : {0, 1, 1000, 20'001}) {
    for (const int bins : {1, 8, 2048}) {
      // Each bin is a whole number of units wide, and the extra last one gets the keys of 4096.
      const std::vector<double> input = random_values<double>(count, 4097);
      const auto bin_of = [&](unsigned i) { return static_cast<int>(input[i]) / (4096 / bins); };
      std::vector<int> counts(bins + 1);
      for (unsigned i = 0; i < count; ++i) ++counts[bin_of(i)];
      std::vector<unsigned> offsets(bins + 1);
      std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);

      for (const bool within : {false, true}) {
        SCOPED_TRACE(testing::Message() << count << " keys, " << bins << " bins, " << within);
        const Keys keys = to_view(input);
        LineSort sorter(Space(), keys, {bins, 0, 4096}, within);
        sorter.create_permute_vector();
        const auto order = stable_order(count, [&](int a, int b) {
          return within ? input[a] < input[b] : bin_of(a) < bin_of(b);
        });
        EXPECT_EQ(to_vector(sorter.get_permute_vector()), order);
        EXPECT_EQ(to_vector(sorter.get_bin_count()), counts);
        EXPECT_EQ(to_vector(sorter.get_bin_offsets()), offsets);
        sorter.sort(keys);
        EXPECT_EQ(to_vector(keys), gathered(input, order));
      }
    }
  }
}

TEST(BinSort, PutsKeysOutsideTheRangeInTheEndBins) {
  const double infinity = std::numeric_limits<double>::infinity();
  LineSort sorter(to_view<double>({1e300, 0.5, -7, infinity, std::nan(""), -infinity, 1.5}),
                  {2, 0, 2});
  sorter.create_permute_vector();
  EXPECT_THAT(to_vector(sorter.get_permute_vector()), ElementsAre(1, 2, 4, 5, 6, 0, 3));
  EXPECT_THAT(to_vector(sorter.get_bin_count()), ElementsAre(4, 1, 2));
}

struct CarelessOp {
  int max_bins() const { return 2; }
  template <class V>
  COHORT_FUNCTION int bin(V& keys, const int& i) const {
    return static_cast<int>(keys(i));
  }
  template <class V, class I>
  COHORT_FUNCTION bool operator()(V& keys, I& a, I& b) const {
    return keys(a) < keys(b);
  }
};

TEST(BinSort, ClampsTheBinsOfAUsersOp) {
  BinSort<Keys, CarelessOp> sorter(to_view<double>({1e9, -1e9, 1, 0}), {});
  sorter.create_permute_vector();
  EXPECT_THAT(to_vector(sorter.get_permute_vector()), ElementsAre(1, 3, 0, 2));
}

TEST(BinSort, TakesTheTypeOfItsValuesAsATemplateArgument) {
  const auto keys = to_view<double>({1e9, -1e9, 1, 0});
  const auto values = to_view<int>({3, 0, 2, 1});
  LineSort sorter(keys, BinOp1D<Keys>(4, -1e9, 1e9), true);
  sorter.create_permute_vector();
  sorter.sort<View<int*, Space::device_type>>(values);
  EXPECT_EQ(to_vector(values), (std::vector{0, 1, 2, 3}));
  sorter.sort<View<double*, Space::device_type>>(keys, 0, 4);
  EXPECT_EQ(to_vector(keys), (std::vector{-1e9, 0.0, 1.0, 1e9}));
}

TEST(BinSort, ADynamicViewIsSortedAcrossItsChunks) {
  using Chunked = DynamicView<double*>;
  const Keys flat = to_view<double>({9, 3, 1, 4, 2, 0});
  const Chunked keys("keys", 2, 8);
  keys.resize_serial(flat.size());
  deep_copy(keys, flat);
  EXPECT_THAT([&] { cohort::sort(keys, 1, 7); }, throws_error_with("keys"));
  cohort::sort(keys, 1, 5);
  deep_copy(flat, keys);
  EXPECT_THAT(to_vector(flat), ElementsAre(9, 1, 2, 3, 4, 0));

  BinSort<Chunked, BinOp1D<Chunked>> sorter(keys, {9, 0, 9}, true);
  sorter.create_permute_vector();
  sorter.sort(keys);
  deep_copy(flat, keys);
  EXPECT_THAT(to_vector(flat), ElementsAre(0, 1, 2, 3, 4, 9));
}

TEST(BinSort, SortsASubrange) {
  const Keys keys = to_view<double>({9, 3, 1, 2, 0});
  LineSort sorter(keys, 1, 4, {4, 0, 4});
  sorter.create_permute_vector();
  EXPECT_THAT(to_vector(sorter.get_permute_vector()), ElementsAre(2, 3, 1));
  sorter.sort(keys, 1, 4);
  EXPECT_THAT(to_vector(keys), ElementsAre(9, 1, 2, 3, 0));
  const Keys values = to_view<double>({30, 10, 20});
  sorter.sort(values);
  EXPECT_THAT(to_vector(values), ElementsAre(10, 20, 30));
}

TEST(BinSort, RefusesBadArgumentsAndChangesNothing) {
  const Keys keys = to_view<double>({3, 1, 2});
  EXPECT_THAT([&] { LineSort(keys, 1, 4, {4, 0, 4}); }, throws_error_with("[1, 4)"));
  EXPECT_THAT([&] { LineSort(keys, {-1, 0, 4}); }, throws_error_with("has 0"));
  EXPECT_THAT([] { LineSort().create_permute_vector(); }, throws_error_with("no keys"));
  LineSort sorter(keys, {4, 0, 4});
  EXPECT_THAT([&] { sorter.sort(keys); }, throws_error_with("create_permute_vector"));
  sorter.create_permute_vector();
  EXPECT_THAT([&] { sorter.sort(keys, 0, 2); }, throws_error_with("2 rows", "3 keys"));
  EXPECT_THAT([&] { sorter.sort(Keys("short", 2)); }, throws_error_with("\"short\"", "is 2"));
  EXPECT_THAT(to_vector(keys), ElementsAre(3, 1, 2));

  const int bins[] = {2048, 2048, 2048};
  const double corner[] = {0, 0, 0};
  EXPECT_THAT([&] { BinOp3D<Keys>(bins, corner, corner); }, throws_error_with("8589934592"));
}

TEST(BinSort, MovesParticlesIntoTheirCells) {
  using Points = View<const double* [3], LayoutRight>;
  constexpr std::size_t count = 5000;
  // Some coordinates lie beyond the box on either side.
  const std::vector<double> input = random_values(3 * count, 12, -1.5);
  const auto flat = to_view(input);
  const View<double* [3], LayoutRight> points(flat.data(), count);
  int bins[] = {2, 4, 8};
  double low[] = {0, 0, 0};
  double high[] = {8, 8, 8};
  BinSort<Points, BinOp3D<Points>, Space, int> sorter;
  sorter = decltype(sorter)(points, {bins, low, high}, true);
  sorter.create_permute_vector();
  sorter.sort(points);

  const auto rank_of = [&](int i) {
    const double* const x = &input[3 * i];
    const auto cell = [&](int d) { return std::floor(std::clamp(x[d], 0.0, 7.9) * bins[d] / 8); };
    return std::array{cell(0), cell(1), cell(2), -x[0], -x[1], -x[2]};
  };
  std::vector<double> expected;
  for (const unsigned i :
       stable_order(count, [&](int a, int b) { return rank_of(a) < rank_of(b); })) {
    expected.insert(expected.end(), &input[3 * i], &input[3 * i] + 3);
  }
  EXPECT_EQ(to_vector(flat), expected);
}

}  // namespace sort_test
}  // namespace cohort::test
