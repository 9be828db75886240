#include <cohort/containers/pool/geometry.hpp>

#include <cohort/containers/errors.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/base/error.hpp>
#include <cohort/core/base/spaces.hpp>

#include <algorithm>
#include <bit>
#include <climits>
#include <ostream>

namespace cohort::detail {

static_assert(sizeof(SizeClass) == sizeof(std::uint64_t));

PoolGeometry PoolGeometry::of(std::size_t total, std::size_t min_block, std::size_t max_block,
                              std::size_t superblock) {
  // Kokkos's defaults, since programs count on what fits.
  if (min_block == 0) {
    superblock = std::max(std::clamp<std::size_t>(total, 1, 1 << 20), max_block);
    min_block = smaller(superblock, 64);
    max_block = std::max(smaller(superblock, 4096), max_block);
  } else if (superblock == 0) {
    superblock = std::min(
        {multiply_sizes(min_block, most_blocks), std::size_t{most_superblock_bytes}, total});
  }
  if (max_block == 0) max_block = superblock;
  if (min_block > max_block || max_block > superblock || superblock > most_superblock_bytes) {
    fail(
        "cohort: a MemoryPool cannot have blocks of %zu to %zu bytes in superblocks of %zu. Each "
        "size must be at most the next, and the last at most %u.",
        min_block, max_block, superblock, most_superblock_bytes);
  }

  const auto shift_for = [](std::size_t bytes) {
    return static_cast<unsigned>(std::bit_width(bytes - 1));
  };
  PoolGeometry geometry;
  geometry.min_shift = shift_for(min_block);
  geometry.max_shift = shift_for(max_block);
  geometry.superblock_shift = shift_for(superblock);
  const std::size_t blocks =
      checked_count("the number of a MemoryPool's smallest blocks in a superblock",
                    geometry.blocks_of(geometry.min_shift), 1, most_blocks);
  geometry.superblocks = checked_count("the number of a MemoryPool's superblocks",
                                       divide_up(total, std::bit_ceil(superblock)), 0, INT_MAX);
  constexpr std::size_t line_words = 8;
  geometry.state_stride = round_up(1 + divide_up(blocks, 64), line_words);
  geometry.header_words = round_up(geometry.state_offset(geometry.superblocks),
                                   memory_alignment / sizeof(std::uint64_t));
  return geometry;
}

PoolUsage PoolGeometry::usage(const std::uint64_t* header) const {
  PoolUsage usage{};
  usage.capacity_bytes = capacity();
  usage.superblock_bytes = std::size_t{1} << superblock_shift;
  usage.max_block_bytes = std::size_t{1} << max_shift;
  usage.min_block_bytes = std::size_t{1} << min_shift;
  usage.capacity_superblocks = superblocks;
  for (unsigned superblock = 0; superblock < superblocks; ++superblock) {
    const SuperblockState state{header[state_offset(superblock)]};
    const std::size_t used = state.used();
    if (used == 0) continue;
    const std::size_t spare = blocks_of(state.shift()) - used;
    ++usage.consumed_superblocks;
    usage.consumed_blocks += used;
    usage.consumed_bytes += used << state.shift();
    usage.reserved_blocks += spare;
    usage.reserved_bytes += spare << state.shift();
  }
  return usage;
}

void PoolGeometry::print(std::ostream& out, const std::uint64_t* header) const {
  out << "MemoryPool of " << superblocks << " superblocks of " << (1U << superblock_shift)
      << " bytes\n";
  for (unsigned superblock = 0; superblock < superblocks; ++superblock) {
    const SuperblockState state{header[state_offset(superblock)]};
    if (state.used() == 0) continue;
    out << "  superblock " << superblock << ": " << state.used() << " of "
        << blocks_of(state.shift()) << " blocks of " << (1U << state.shift()) << " bytes\n";
  }
}

}  // namespace cohort::detail
