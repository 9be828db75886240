// Printing Views. The expected texts of integers are what NumPy 1.24 prints.
#include "support.hpp"

#include <cohort/containers/dyn_rank_view.hpp>
#include <cohort/core/print.hpp>

#include <iomanip>
#include <numeric>
#include <sstream>

namespace cohort::test {
namespace print_test {

template <class... Parts>
std::string text_of(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

/// 0, 1, 2 ... in the default space.
View<int*> counting(int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return to_view(values);
}

TEST(Print, IndicesReadAsInNumPyWhateverTheLayout) {
  const View<int*> values = counting(12);
  EXPECT_EQ(text_of(View<int** [3], LayoutRight>(values.data(), 2, 2)),
            "[[[ 0  1  2]\n  [ 3  4  5]]\n\n [[ 6  7  8]\n  [ 9 10 11]]]");
  const View<const int**, LayoutLeft> left(values.data(), 2, 3);
  EXPECT_EQ(text_of(left), "[[0 2 4]\n [1 3 5]]");
  EXPECT_EQ(text_of(DynRankView<const int, LayoutLeft>(left)), "[[0 2 4]\n [1 3 5]]");
  EXPECT_EQ(text_of(subview(left, 1, ALL)), "[1 3 5]");
  EXPECT_EQ(text_of(subview(left, 1, 2)), "5");
}

TEST(Print, LongRowsWrapAndLargeViewsShowTheirEnds) {
  EXPECT_EQ(text_of(counting(26)),
            "[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n 24 25]");
  EXPECT_THAT(text_of(counting(1000)), testing::HasSubstr(" 500 "));
  EXPECT_EQ(text_of(counting(1001)), "[   0    1    2 ...  998  999 1000]");
  const View<int*> values = counting(1200);
  EXPECT_EQ(text_of(View<const int**, LayoutLeft>(values.data(), 600, 2)),
            "[[   0  600]\n [   1  601]\n [   2  602]\n ...\n [ 597 1197]\n [ 598 1198]\n"
            " [ 599 1199]]");
}

TEST(Print, OnlyWhatIsShownIsFetched) {
  // No memory could hold a copy of it.
  const View<int*> values = counting(2);
  const View<const int*, LayoutStride> huge(values.data() + 1, LayoutStride(1LL << 50, 0));
  EXPECT_EQ(text_of(huge), "[1 1 1 ... 1 1 1]");
}

TEST(Print, TheStreamsFormatIsForEachElement) {
  double reals[] = {0.5, -12.345};
  const View<double*, HostSpace> view(reals, 2);
  EXPECT_EQ(text_of(view), "[    0.5 -12.345]");
  EXPECT_EQ(text_of(std::fixed, std::setprecision(1), std::setw(6), view, 7), "[   0.5  -12.3]7");
  std::uint8_t bytes[] = {0, 65};
  EXPECT_EQ(text_of(View<std::uint8_t*, HostSpace>(bytes, 2)), "[ 0 65]");
}

TEST(Print, ViewsWithNothingInThemSaySo) {
  EXPECT_EQ(text_of(View<int*>()), "[]");
  EXPECT_EQ(text_of(DynRankView<const int, LayoutLeft>()), "[]");
  EXPECT_EQ(text_of(View<const int**, LayoutLeft>(nullptr, 1LL << 40, 0)), "[]");
  EXPECT_EQ(text_of(View<int** [3], LayoutRight>(nullptr, 1, 1)), "(no memory)");
}

}  // namespace print_test
}  // namespace cohort::test
