// The GPU's numbering of a box's points, at sizes that the emulated GPU could not run.
#include <cohort/core/md/walk_search.hpp>

#include "support.hpp"

#include <functional>

namespace cohort::test {
namespace md_range_walks_test {

using detail::Pencils;
using detail::Walk;
using detail::WalkSearch;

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
  const Pencils walks = Pencils::over(axes, 3, {}, true, device_threads);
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
    const Pencils walks = Pencils::over(axes, 3, {}, false, device_threads);
    for (int lane = 0; lane < 32; ++lane) {
      std::int64_t at[3] = {};
      ASSERT_GT(walks.start(lane, at), 1);
      EXPECT_EQ(at[0] + row * (at[1] + 5 * at[2]), lane) << row;
    }
  }
}

template <int N>
void expect_every_walk_to_cover(const detail::Axis (&axes)[N], bool reduces,
                                std::uint64_t threads) {
  std::uint64_t points = 1;
  for (const detail::Axis& axis : axes) points *= axis.extent;
  for (int choice = 0; choice < 2 * N * N; ++choice) {
    const int along = choice % N, across = choice / N % N;
    const Walk walk{along, across, along == across ? 1 : 2 << choice / (N * N)};
    const Pencils pencils = Pencils::over(axes, N, walk, reduces, threads);
    std::vector<int> visits(points);
    for (std::uint64_t pencil = 0; pencil < pencils.count; ++pencil) {
      std::int64_t at[N] = {};
      for (int steps = pencils.start(pencil, at); steps > 0; --steps) {
        std::uint64_t cell = 0;
        for (int d = 0; d < N; ++d) {
          const auto offset = static_cast<std::uint64_t>(at[d] - axes[d].lower);
          if (offset >= axes[d].extent) FAIL() << "outside, in walk " << choice;
          cell = cell * axes[d].extent + offset;
        }
        ++visits[cell];
        at[N - 1] += static_cast<std::int64_t>(pencils.stride);
      }
    }
    ASSERT_EQ(std::ranges::count(visits, 1), std::ssize(visits)) << "walk " << choice;
  }
}

template <int N>
void expect_random_boxes_to_be_covered(int boxes, unsigned short_extent) {
  for (int seed = 0; seed < boxes; ++seed) {
    detail::Axis axes[N];
    for (int d = 0; d < N; ++d) {
      const unsigned most = d == seed % N ? 300 : short_extent;
      axes[d] = {static_cast<int>(mix(seed, d) % 7) - 3, 1 + mix(seed, N + d) % most};
    }
    SCOPED_TRACE(seed);
    expect_every_walk_to_cover(axes, seed % 2 == 0, 1U << mix(seed, 99) % 12);
  }
}

TEST(MDRangeWalks, EveryWalkVisitsEachPointOnce) {
  expect_random_boxes_to_be_covered<2>(60, 70);
  expect_random_boxes_to_be_covered<3>(30, 11);
  expect_random_boxes_to_be_covered<4>(12, 5);
}

TEST(MDRangeWalks, AWarpCoversThePatchThatItsWalkNames) {
  const detail::Axis axes[] = {{0, 256}, {0, 256}, {0, 256}};
  for (const Walk walk :
       {Walk{2, 2, 1}, Walk{1, 1, 1}, Walk{0, 2, 2}, Walk{2, 1, 4}, Walk{1, 0, 4}}) {
    const Pencils pencils = Pencils::over(axes, 3, walk, false, device_threads);
    std::int64_t sides[3] = {1, 1, 1}, expected[3] = {1, 1, 1};
    for (int lane = 0; lane < 32; ++lane) {
      std::int64_t at[3] = {};
      pencils.start(lane, at);
      for (int d = 0; d < 3; ++d) sides[d] = std::max(sides[d], at[d] + 1);
    }
    expected[walk.across] = walk.width;
    expected[walk.along] = 32 / walk.width;
    EXPECT_THAT(sides, testing::ElementsAreArray(expected)) << walk.along << walk.across;
  }
}

/// The sectors of 4 elements that a warp touches in an array that is contiguous along `axis`.
double sectors(Walk walk, int axis) {
  const int run = axis == walk.along ? 32 / walk.width : axis == walk.across ? walk.width : 1;
  return 32.0 / std::min(run, 4) + 1.0 / run * 16;
}

/// Runs the search to its end, and returns the longest trial.
double run_search(WalkSearch& search, const std::function<double(Walk)>& seconds) {
  double longest = 0;
  while (const std::optional<Walk> walk = search.next()) {
    const double taken = seconds(*walk);
    search.record(*walk, taken);
    longest = std::max(longest, taken);
  }
  return longest;
}

TEST(MDRangeWalks, TheSearchFindsTheContiguousAxisFromEitherStart) {
  for (const Walk first : {Walk{}, Walk{3, 0, 4}}) {
    for (int axis = 0; axis < 4; ++axis) {
      WalkSearch search(first, 4, detail::gpu_walks_near);
      run_search(search, [&](Walk walk) { return sectors(walk, axis); });
      EXPECT_EQ(search.best(), (Walk{axis, axis, 1})) << first.along;
    }
  }
}

TEST(MDRangeWalks, TheSearchCrossesForATranspose) {
  WalkSearch search({}, 3, detail::gpu_walks_near);
  run_search(search, [](Walk walk) { return sectors(walk, 0) + sectors(walk, 1); });
  EXPECT_EQ(search.best(), (Walk{0, 1, 4}));
}

TEST(MDRangeWalks, AKernelThatSuitsItsOrderTriesNoBadWalk) {
  WalkSearch search({}, 4, detail::gpu_walks_near);
  EXPECT_LT(run_search(search, [](Walk walk) { return sectors(walk, 0); }), 1.1 * sectors({}, 0));
}

TEST(MDRangeWalks, OneSlowLaunchDoesNotMisleadTheSearch) {
  WalkSearch search({}, 2, detail::gpu_walks_near);
  int launches = 0;
  run_search(search, [&](Walk walk) { return sectors(walk, 0) * (++launches == 1 ? 1.4 : 1); });
  EXPECT_EQ(search.best(), Walk{});
}

}  // namespace md_range_walks_test
}  // namespace cohort::test
