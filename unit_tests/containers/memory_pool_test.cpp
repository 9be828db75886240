// A pool's blocks never overlap, and all of its memory can be had, in any size.
#include <cohort/containers/memory_pool.hpp>

#include "support.hpp"

#include <sstream>

namespace cohort::test {
namespace memory_pool_test {

using Pool = MemoryPool<Space>;
using Memory = Pool::memory_space;
using Blocks = View<std::uintptr_t*>;

template <class AnyPool>
auto usage_of(const AnyPool& pool) {
  typename AnyPool::usage_statistics usage;
  pool.get_usage_statistics(usage);
  return usage;
}

COHORT_INLINE int* words_at(std::uintptr_t address) {
  return reinterpret_cast<int*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Each iteration checks its block's contents. A third of them then trade it for a new one.
struct Churn {
  Pool pool;
  Blocks blocks;
  Checks checks;
  int pass;

  COHORT_FUNCTION void operator()(int i) const {
    const int words = 1 + static_cast<int>(mix(i) % 60);
    int* block = words_at(blocks(i));
    if (block != nullptr) {
      for (int k = 0; k < words; ++k) checks.equal(block[k], i);
      if (mix(i, pass) % 3 != 0) return;
      pool.deallocate(block, 4 * words);
    }
    block = static_cast<int*>(pool.allocate(4 * words));
    checks.that(block != nullptr);
    blocks(i) = reinterpret_cast<std::uintptr_t>(block);
    checks.equal(blocks(i) % pool.allocate_block_size(4 * words), 0);
    for (int k = 0; block != nullptr && k < words; ++k) block[k] = i;
  }
};

TEST(MemoryPool, BlocksKeepTheirContentsWhileOthersComeAndGo) {
  constexpr int n = 3000;
  for (const std::size_t superblock : {1024, 65536}) {
    Churn churn{Pool(Memory(), 1 << 20, 16, 256, superblock), Blocks("blocks", n), {}, 0};
    for (; churn.pass < 5; ++churn.pass) {
      parallel_for(n, churn);
      EXPECT_TRUE(churn.checks.passed());
      EXPECT_EQ(usage_of(churn.pool).consumed_blocks, std::size_t{n});
    }
  }
}

KERNEL_TEST(MemoryPool, LendsAllItsMemoryInOneSizeAfterAnother) {
  const Pool pool(Memory(), 60000, 32, 8192, 8192);
  EXPECT_EQ(pool.capacity(), 65536U);
  const Blocks blocks("blocks", 2100);
  for (const std::size_t bytes : {32, 8192, 256}) {
    parallel_for(
        blocks.size(), COHORT_LAMBDA(int i) {
          blocks(i) = reinterpret_cast<std::uintptr_t>(pool.allocate(bytes));
        });
    auto addresses = to_vector(blocks);
    std::erase(addresses, 0U);
    std::sort(addresses.begin(), addresses.end());
    ASSERT_EQ(addresses.size(), 65536 / bytes);
    for (std::size_t k = 0; k < addresses.size(); ++k) {
      ASSERT_EQ(addresses[k], addresses[0] + k * bytes);
    }
    EXPECT_EQ(usage_of(pool).consumed_bytes, 65536U);
    parallel_for(
        blocks.size(), COHORT_LAMBDA(int i) { pool.deallocate(words_at(blocks(i)), bytes); });
    EXPECT_EQ(usage_of(pool).consumed_superblocks, 0U);
  }
}

TEST(MemoryPool, PrefersARoomThatWasFreedThenAnEmptySuperblockThenALargerBlock) {
  const MemoryPool<HostSpace> pool(HostSpace(), 1024, 64, 256, 256);
  std::vector<void*> halves(4);
  for (void*& block : halves) block = pool.allocate(128);
  pool.deallocate(halves[0], 128);
  EXPECT_EQ(pool.allocate(128), halves[0]);
  EXPECT_NE(pool.allocate(256), nullptr);
  EXPECT_NE(pool.allocate(200), nullptr);
  EXPECT_EQ(pool.allocate(1), nullptr);
  pool.deallocate(halves[3], 128);
  EXPECT_EQ(usage_of(pool).reserved_bytes, 128U);
  EXPECT_EQ(pool.allocate(1), halves[3]);

  int size = 0, blocks = 0, used = 0;
  pool.superblock_state(1, size, blocks, used);
  EXPECT_THAT((std::vector{size, blocks, used}), testing::ElementsAre(128, 2, 2));
  std::ostringstream state;
  pool.print_state(state);
  EXPECT_THAT(state.str(), testing::HasSubstr("superblock 3: 1 of 1 blocks of 256 bytes"));
}

TEST(MemoryPool, RefusesWrongSizesAndPointers) {
  EXPECT_THAT([] { Pool(Memory(), 4096, 64, 2048, 1024); }, throws_error_with("64 to 2048"));
  const MemoryPool<HostSpace> pool(HostSpace(), 4096, 64, 128);
  EXPECT_THAT([&] { pool.allocate(129); }, throws_error_with("129 bytes", "128"));
  EXPECT_EQ(pool.allocate(0), nullptr);
  char* const block = static_cast<char*>(pool.allocate(64));
  char other = 0;
  EXPECT_THAT([&] { pool.deallocate(&other, 1); }, throws_error_with("outside"));
  EXPECT_THAT([&] { pool.deallocate(block + 8, 8); }, throws_error_with("not the start"));
  pool.deallocate(block, 64);
  EXPECT_THAT([&] { pool.deallocate(block, 64); }, throws_error_with("free already"));
  EXPECT_EQ(usage_of(pool).consumed_blocks, 0U);
}

}  // namespace memory_pool_test
}  // namespace cohort::test
