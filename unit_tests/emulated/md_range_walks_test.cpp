// The GPU's numbering of a box's points, at sizes that the emulated GPU could not run.
#include "support.hpp"

namespace cohort::test {
namespace md_range_walks_test {

using detail::Pencils;

constexpr std::uint64_t device_threads = 1 << 18;

template <class Unsigned>
void expect_exact_digits() {
  constexpr int bits = 8 * sizeof(Unsigned);
  constexpr Unsigned most = std::numeric_limits<Unsigned>::max() / 2;
  for (int seed = 0; seed < 4000; ++seed) {
    const std::uint64_t random = std::uint64_t{mix(seed, 1)} << 32 | mix(seed, 2);
    const Unsigned base = std::max<Unsigned>(1, (random & most) >> seed % (bits - 1));
    const auto radix = detail::Radix::of(base, bits);
    for (const Unsigned number : {Unsigned{0}, base - 1, base, most / base * base - 1, most}) {
      Unsigned rest = number;
      ASSERT_EQ(radix.take(rest), number % base);
      ASSERT_EQ(rest, number / base);
    }
  }
}

TEST(MDRangeWalks, DigitsAreThoseOfADivision) {
  expect_exact_digits<std::uint32_t>();
  expect_exact_digits<std::uint64_t>();
}

TEST(MDRangeWalks, NumbersBeyond32BitsFindTheirPoint) {
  const detail::Axis axes[] = {{-5, 7'000'000'001}, {1, 3}, {10, 11}};
  const Pencils walks = Pencils::over(axes, 3, true, device_threads);
  ASSERT_EQ(walks.count, 7'000'000'001 * 3 * 2);
  std::int64_t at[3] = {};
  EXPECT_EQ(walks.start(7'000'000'001 * 2 + 6'000'000'000, at), 6);
  EXPECT_THAT(at, testing::ElementsAre(5'999'999'995, 3, 10));
  EXPECT_EQ(walks.start(walks.count - 1, at), 5);
  EXPECT_THAT(at, testing::ElementsAre(6'999'999'995, 3, 16));
}

TEST(MDRangeWalks, AWarpTakesAdjacentPointsWhateverTheLengthOfARow) {
  for (const std::int64_t row : {1, 3, 33, 384, 100'000}) {
    const detail::Axis axes[] = {{0, static_cast<std::uint64_t>(row)}, {0, 5}, {0, 1'000'000}};
    const Pencils walks = Pencils::over(axes, 3, false, device_threads);
    for (int lane = 0; lane < 32; ++lane) {
      std::int64_t at[3] = {};
      ASSERT_GT(walks.start(lane, at), 1);
      EXPECT_EQ(at[0] + row * (at[1] + 5 * at[2]), lane) << row;
    }
  }
}

}  // namespace md_range_walks_test
}  // namespace cohort::test
