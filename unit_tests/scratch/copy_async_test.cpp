// copy_async and wait_copies, against plain loops.
#include "support.hpp"

#include <random>

namespace cohort::test::copy_async_test {

template <class DataType>
using Strided = View<DataType, LayoutStride, Space::scratch_memory_space, MemoryUnmanaged>;

/// Three words, so that it is copied in pieces.
struct Triple {
  int words[3];
  Triple() = default;
  COHORT_FUNCTION explicit Triple(int x) : words{x, -x, 2 * x} {}
  COHORT_FUNCTION bool operator==(const Triple& other) const {
    return words[0] == other.words[0] && words[1] == other.words[1] && words[2] == other.words[2];
  }
};

/// Copies a block of one plane of `from` into a tile, which lies somewhere in a larger buffer.
template <class T>
struct BlockCopy {
  static constexpr int room = 1200;
  Checks checks;
  View<const T***, LayoutStride> from;
  LayoutStride tile_layout;
  int level = 0;
  int tile_offset = 0;
  int corner[3] = {};

  COHORT_FUNCTION void operator()(const Member& team) const {
    T* const buffer = static_cast<T*>(team.team_scratch(level).get_shmem(room * sizeof(T)));
    const Strided<T**> tile(buffer + tile_offset, tile_layout);
    parallel_for(TeamVectorRange(team, room), [&](int n) { buffer[n] = T(-1); });
    team.team_barrier();  // The marks must not land on the copy.
    copy_async(team, tile, from, corner[0], corner[1], corner[2]);
    wait_copies(team);
    single(PerTeam(team), [&] {
      int changed = 0;
      for (int n = 0; n < room; ++n) changed += buffer[n] == T(-1) ? 0 : 1;
      checks.equal(changed, static_cast<std::int64_t>(tile.size()));
      int right = 0;
      for (int i = 0; i < tile.extent_int(0); ++i) {
        for (int j = 0; j < tile.extent_int(1); ++j) {
          const int index[] = {corner[0], corner[1] + i, corner[2] + j};
          bool exists = true;
          for (int r = 0; r < 3; ++r) exists &= index[r] >= 0 && index[r] < from.extent_int(r);
          right += tile(i, j) == (exists ? from(index[0], index[1], index[2]) : T()) ? 1 : 0;
        }
      }
      checks.equal(right, changed);
    });
  }
};

template <class T>
void expect_random_blocks() {
  std::vector<T> numbers(12'000);
  for (std::size_t n = 0; n < numbers.size(); ++n) numbers[n] = T(1 + mix(n) % 100);
  const View<T*> source = to_view(numbers);
  std::mt19937 random(count_from("COHORT_TEST_SEED", 5));
  const auto pick = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  BlockCopy<T> kernel;
  for (int trial = 0; trial < count_from("COHORT_TEST_TRIALS", 120); ++trial) {
    // Most sizes are whole runs, and now and then one of them spoils that.
    const int run = 1 << pick(0, 3);
    const auto runs = [&](int low, int high) {
      return pick(low, high) * run + (pick(0, 9) == 0 ? 1 : 0);
    };
    const int rows = pick(0, 16);
    const int columns = runs(0, 5);
    kernel.tile_layout = pick(0, 5) == 0 ? LayoutStride(rows, 1, columns, rows + pick(0, 3))
                                         : LayoutStride(rows, columns + runs(0, 2), columns, 1);
    const int height = pick(0, 24);
    const int width = runs(0, 8);
    const int step = pick(0, 7) == 0 ? 2 : 1;
    const int pitch = width * step + runs(0, 2);
    kernel.from = View<T***, LayoutStride>(
        source.data() + runs(0, 3), LayoutStride(3, height * pitch, height, pitch, width, step));
    kernel.corner[0] = pick(0, 9) == 0 ? 4 * pick(0, 1) - 1 : pick(0, 2);
    kernel.corner[1] = pick(-2, 6);
    kernel.corner[2] = runs(-1, 3);
    kernel.tile_offset = runs(0, 2);
    kernel.level = pick(0, 4) == 0 ? 1 : 0;
    const Shape shape = Shape{pick(1, 40), 1 << pick(0, 2)}.clamped(kernel, ParallelForTag());
    parallel_for(shape.policy(2).set_scratch_size(kernel.level, PerTeam(kernel.room * sizeof(T))),
                 kernel);
    ASSERT_TRUE(kernel.checks.passed()) << "trial " << trial << ", " << shape;
  }
}

TEST(ScratchCopy, RandomBlocksOfDoublesArriveWithZerosOutside) { expect_random_blocks<double>(); }
TEST(ScratchCopy, RandomBlocksOfShortsArriveWithZerosOutside) { expect_random_blocks<short>(); }
TEST(ScratchCopy, RandomBlocksOfStructsArriveWithZerosOutside) { expect_random_blocks<Triple>(); }

KERNEL_TEST(ScratchCopy, RandomBoxesArriveInUnmanagedViewsOfLayoutLeft) {
  using Box = View<int***, LayoutLeft, MemoryUnmanaged>;
  const View<int***, LayoutLeft> grid("grid", 8, 5, 4);
  parallel_for(grid.size(), COHORT_LAMBDA(int n) { grid.data()[n] = 1 + n; });
  const int seed = count_from("COHORT_TEST_SEED", 6);
  const Checks checks;
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    const auto pick = [&](int which, int low, int high) {
      return low + static_cast<int>(mix(mix(seed, which), team.league_rank()) % (high - low + 1));
    };
    const Box box(team.team_scratch(0), 2 * pick(0, 0, 4), pick(1, 1, 4), pick(2, 1, 4));
    // A corner that is no int takes another path.
    const std::int64_t x = 2 * std::int64_t{pick(3, -2, 4)};
    const int y = pick(4, -1, 4);
    const int z = pick(5, -1, 3);
    copy_async(team, box, grid, x, y, z);
    wait_copies(team);
    parallel_for(TeamThreadRange(team, box.size()), [&](int n) {
      const std::int64_t i = x + n % box.extent_int(0);
      const int j = y + n / box.extent_int(0) % box.extent_int(1);
      const int k = z + n / box.extent_int(0) / box.extent_int(1);
      const bool exists = i >= 0 && i < 8 && j >= 0 && j < 5 && k >= 0 && k < 4;
      checks.equal(box.data()[n], exists ? grid(i, j, k) : 0);
    });
  };
  Teams policy = teams_of(count_from("COHORT_TEST_TRIALS", 100), 3, kernel, ParallelForTag());
  parallel_for(policy.set_scratch_size(0, PerTeam(Box::shmem_size(8, 4, 4))), kernel);
  EXPECT_TRUE(checks.passed());
}

KERNEL_TEST(ScratchCopy, AWaitLeavesOnlyTheLastCopiesInFlight) {
  using Policy = TeamPolicy<TeamShape<48>>;
  const View<int***, LayoutRight> planes("planes", 6, 30, 16);
  parallel_for(planes.size(), COHORT_LAMBDA(int n) { planes.data()[n] = n; });
  ScratchLayout layout;
  const auto stages = layout.per_team<int[3][30][16], LayoutRight, ScratchPadding<4>>(0);
  EXPECT_EQ(layout.bytes(0), sizeof(int[3][30][20]));
  const bool poisons = on_emulated_gpu();
  const Checks checks;
  parallel_for(
      Policy(2).set_scratch(layout), COHORT_LAMBDA(const Policy::member_type& team) {
        const auto ring = stages(team);
        const auto fetch = [&](int p) {
          copy_async(team, subview(ring, p % 3, ALL, ALL), subview(planes, p, ALL, ALL));
        };
        fetch(0);
        fetch(1);
        for (int p = 0; p < 6; ++p) {
          wait_copies(team, p < 5 ? 1 : 0);
          if (p < 4) fetch(p + 2);
          for_items(team, [&](auto item) {
            for (int n = 479 - item.rank(); n >= 0; n -= 48) {
              checks.equal(ring(p % 3, n / 16, n % 16), 480 * p + n);
            }
            if (poisons && p < 5)
              checks.equal(ring.data()[(p + 1) % 3 * 600 + item.rank() % 16], -1);
          });
          team.team_barrier();  // Keeps the next wait from filling the stage that is poisoned.
        }
      });
  EXPECT_TRUE(checks.passed());
}

KERNEL_TEST(ScratchCopy, OtherExtentsWithoutACornerStopTheKernel) {
  const View<float*> row("row", 7);
  ScratchLayout layout;
  const auto buffer = layout.per_team<float*>(0, 8);
  const auto kernel = COHORT_LAMBDA(const Member& team) { copy_async(team, buffer(team), row); };
  expect_to_stop([&] { parallel_for(Teams(1, 1).set_scratch(layout), kernel); },
                 "extent 0 is 8 in the destination and 7 in the source");
}

}  // namespace cohort::test::copy_async_test
