// The orders in which a host thread may take its part of an MD range.
#include "support.hpp"

namespace cohort::test {
namespace host_walks_test {

using detail::Walk;
using Point = std::array<std::int64_t, 3>;

template <bool Reversed>
std::vector<Point> points_of(const detail::Tiles<3, Reversed>& items, bool is_tiled, Walk walk,
                             std::uint64_t begin, std::uint64_t end) {
  std::vector<Point> points;
  detail::ChunkWalk<3, Reversed> chunk(items, is_tiled, walk, begin, end);
  for (detail::PointRun<3> run{}; chunk.next(run);) {
    for (std::uint64_t number = run.begin; number < run.end; ++number) {
      Point& point = points.emplace_back();
      std::uint64_t rest = number;
      for (int d = 0; d < 3; ++d) {
        const auto [lower, extent] = run.box.axis[d];
        point[d] = lower + static_cast<std::int64_t>(rest % extent);
        rest /= extent;
      }
    }
  }
  return points;
}

template <bool Reversed>
void expect_every_walk_to_take_the_chunk(int seed) {
  const bool is_tiled = seed % 2 == 0;
  detail::Box<3> box{};
  std::uint64_t extents[3], counts[3];
  for (int d = 0; d < 3; ++d) {
    box.axis[d] = {static_cast<int>(mix(seed, d) % 7) - 3, 1 + mix(seed, 3 + d) % 11};
    extents[d] = is_tiled ? 1 + mix(seed, 6 + d) % 4 : 1;
    counts[d] = (box.axis[d].extent + extents[d] - 1) / extents[d];
  }
  const detail::Tiles<3, Reversed> items(box, extents);
  const std::uint64_t begin = mix(seed, 9) % items.count();
  const std::uint64_t end = begin + mix(seed, 10) % (items.count() - begin + 1);

  std::vector<Point> expected;
  for (const Point& point : points_of<false>({box, {1, 1, 1}}, false, {}, 0, box.points())) {
    std::uint64_t item = 0;
    for (int k = 0; k < 3; ++k) {
      const int d = Reversed && is_tiled ? k : 2 - k;
      item = item * counts[d] + (point[d] - box.axis[d].lower) / extents[d];
    }
    if (item >= begin && item < end) expected.push_back(point);
  }
  std::ranges::sort(expected);
  for (const Walk walk :
       {Walk{}, detail::given_tiles, detail::strips_along(1, 2), detail::strips_along(2, 8)}) {
    std::vector<Point> points = points_of(items, is_tiled, walk, begin, end);
    std::ranges::sort(points);
    ASSERT_EQ(points, expected) << "seed " << seed << ", width " << walk.width;
  }
}

TEST(HostWalks, EveryWalkTakesJustThePointsOfItsChunk) {
  for (int seed = 0; seed < 200; ++seed) {
    expect_every_walk_to_take_the_chunk<false>(seed);
    expect_every_walk_to_take_the_chunk<true>(seed);
  }
}

TEST(HostWalks, AStripIsFollowedToItsEnd) {
  const detail::Tiles<3, false> items({{{0, 3}, {0, 1}, {0, 2}}}, {1, 1, 1});
  EXPECT_EQ(points_of(items, false, detail::strips_along(2, 2), 0, 6),
            (std::vector<Point>{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}, {2, 0, 0}, {2, 0, 1}}));
}

// Programs count by thread in one kernel, and fill by thread in the next.
TEST(HostWalks, APointKeepsItsThreadWhileWalksAreTried) {
  using Host = DefaultHostExecutionSpace;
  const View<int**, LayoutLeft, HostSpace> first("first", 211, 203), later("later", 211, 203);
  for (const int tile : {0, 5}) {
    const MDRangePolicy<Host, Rank<2>> box({0, 0}, {211, 203}, {tile, tile});
    for (int launch = 0; launch < 8; ++launch) {
      const auto& owner = launch == 0 ? first : later;
      parallel_for(box, [=](int i, int j) { owner(i, j) = Host::impl_hardware_thread_id(); });
      ASSERT_TRUE(std::equal(first.data(), first.data() + first.size(), owner.data())) << launch;
    }
  }
}

}  // namespace host_walks_test
}  // namespace cohort::test
