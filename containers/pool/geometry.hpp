// Where things lie in a MemoryPool's one allocation, and the reports made from its header.
#pragma once

#include <cohort/core/macros.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>

namespace cohort::detail {

/// One word that says how a superblock is used, so that one atomic addition reserves a block.
struct SuperblockState {
  static constexpr unsigned used_bits = 27;
  /// Adding this counts one more block as used, and moves the rover on.
  static constexpr std::uint64_t reservation = (std::uint64_t{1} << 32) + 1;

  std::uint64_t word;

  /// Blocks that are taken, and for a moment also reservations that will be given back.
  COHORT_FORCEINLINE unsigned used() const { return word & ((1U << used_bits) - 1); }
  /// The logarithm of the block size. It changes only while no block is used.
  COHORT_FORCEINLINE unsigned shift() const { return static_cast<unsigned>(word) >> used_bits; }
  /// Where the next search for a free block starts.
  COHORT_FORCEINLINE unsigned rover() const { return static_cast<unsigned>(word >> 32); }
};

/// Hints for the blocks of one size. They change how long a search takes, and little else.
struct SizeClass {
  /// The superblock to try first.
  unsigned current;
  /// Not 0 if a superblock that was full may have room again.
  unsigned reopened;
};

struct PoolUsage {
  std::size_t capacity_bytes;
  std::size_t superblock_bytes;
  std::size_t max_block_bytes;
  std::size_t min_block_bytes;
  std::size_t capacity_superblocks;
  /// Those with a block in use.
  std::size_t consumed_superblocks;
  std::size_t consumed_blocks;
  std::size_t consumed_bytes;
  /// The free blocks of the consumed superblocks.
  std::size_t reserved_blocks;
  std::size_t reserved_bytes;
};

/// The header has a SizeClass for each power of two, and then for each superblock its state and a
/// bit for each block. It starts as zeros. The superblocks follow it.
struct PoolGeometry {
  static constexpr unsigned size_classes = 32;
  static constexpr unsigned most_superblock_bytes = 1U << 31;
  static constexpr unsigned most_blocks = 1U << 25;

  // Logarithms of sizes in bytes.
  unsigned min_shift = 0;
  unsigned max_shift = 0;
  unsigned superblock_shift = 0;
  unsigned superblocks = 0;
  /// Words from one superblock's state to the next.
  std::size_t state_stride = 0;
  std::size_t header_words = 0;

  /// Rounds each size up to a power of two, and chooses those that are 0. Throws if they disagree.
  static PoolGeometry of(std::size_t total, std::size_t min_block, std::size_t max_block,
                         std::size_t superblock);

  COHORT_FORCEINLINE std::size_t capacity() const {
    return std::size_t{superblocks} << superblock_shift;
  }
  COHORT_FORCEINLINE std::size_t state_offset(unsigned superblock) const {
    return size_classes + superblock * state_stride;
  }
  COHORT_FORCEINLINE unsigned blocks_of(unsigned shift) const {
    return 1U << (superblock_shift - shift);
  }

  // `header` is in host memory.
  PoolUsage usage(const std::uint64_t* header) const;
  void print(std::ostream& out, const std::uint64_t* header) const;
};

}  // namespace cohort::detail
