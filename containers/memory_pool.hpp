// MemoryPool: blocks of memory that kernels allocate and free. No thread ever waits for another.
#pragma once

#include <cohort/backends/api.hpp>
#include <cohort/containers/pool/geometry.hpp>
#include <cohort/core/bit.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>

namespace cohort {

/// One allocation, cut into superblocks of one size. Each superblock holds blocks of one power of
/// two, and may take another size once it is empty. Copies share the memory.
template <class Space>
class MemoryPool {
 public:
  using memory_space = typename Space::memory_space;
  using usage_statistics = detail::PoolUsage;

  static constexpr std::uint32_t max_superblock_size = detail::PoolGeometry::most_superblock_bytes;
  static constexpr std::uint32_t max_block_per_superblock = detail::PoolGeometry::most_blocks;

  MemoryPool() = default;

  /// All sizes are in bytes and are rounded up, and 0 asks for a default. Throws unless
  /// `min_block <= max_block <= superblock`.
  MemoryPool(const memory_space& space, std::size_t total, std::size_t min_block = 0,
             std::size_t max_block = 0, std::size_t superblock = 0)
      : geometry_(detail::PoolGeometry::of(total, min_block, max_block, superblock)),
        words_(view_alloc(space, WithoutInitializing, "cohort::MemoryPool"),
               geometry_.header_words + detail::divide_up(capacity(), sizeof(Word))) {
    cohort::deep_copy(header(), Word{0});
  }

  COHORT_FUNCTION bool operator==(const MemoryPool& other) const {
    return words_.data() == other.words_.data();
  }

  COHORT_FUNCTION std::size_t capacity() const noexcept { return geometry_.capacity(); }
  COHORT_FUNCTION std::size_t min_block_size() const noexcept { return 1U << geometry_.min_shift; }
  COHORT_FUNCTION std::size_t max_block_size() const noexcept { return 1U << geometry_.max_shift; }
  COHORT_FUNCTION int number_of_superblocks() const noexcept {
    return static_cast<int>(geometry_.superblocks);
  }

  /// The size of the block that a request gets, or 0 if it is too large.
  COHORT_FUNCTION std::uint32_t allocate_block_size(std::uint64_t bytes) const noexcept {
    return bytes <= max_block_size() ? 1U << shift_for(bytes) : 0;
  }

  /// A block that is aligned to its size, up to 256 bytes. Null for 0 bytes, or once `attempts`
  /// passes over the pool have found no room. Stops the kernel above max_block_size().
  COHORT_FUNCTION void* allocate(std::size_t bytes, std::int32_t attempts = 1) const {
    if (bytes > max_block_size()) {
      COHORT_STOP_KERNEL(
          "cohort: a MemoryPool was asked for %llu bytes, but its largest block has %u. Construct "
          "it with a larger one.\n",
          static_cast<unsigned long long>(bytes), 1U << geometry_.max_shift);
    }
    if (bytes == 0 || geometry_.superblocks == 0) return nullptr;
    const unsigned shift = shift_for(bytes);
    unsigned& current = size_class(shift).current;
    unsigned first = cohort::atomic_load(&current);
    Candidate candidate = {first, state_of(first)};
    if (candidate.state.shift() != shift || !has_room(candidate.state)) {
      candidate = search(shift, first);
    }
    // A candidate is lost only to a thread that has made progress.
    for (; attempts != 0; candidate = search(shift, first)) {
      if (candidate.superblock == none) {
        if (--attempts == 0) break;
      } else if (reserve(candidate, shift)) {
        if (candidate.superblock != first && candidate.state.shift() == shift) {
          cohort::atomic_store(&current, candidate.superblock);
        }
        return take_block(candidate);
      } else {
        first = cohort::atomic_load(&current);
      }
    }
    return nullptr;
  }

  /// Takes null too. Stops the kernel for any other pointer that is not a block in use.
  COHORT_FUNCTION void deallocate(void* block, std::size_t /*bytes*/) const {
    if (block == nullptr) return;
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(blocks());
    if (offset >= capacity()) stop_for_pointer("is outside it");
    const auto superblock = static_cast<unsigned>(offset >> geometry_.superblock_shift);
    const unsigned shift = state_of(superblock).shift();
    if (offset >> shift << shift != offset) stop_for_pointer("is not the start of a block");

    Word* const state = state_word(superblock);
    const unsigned index = (offset >> shift) & (geometry_.blocks_of(shift) - 1);
    const Word bit = Word{1} << index % 64;
    cohort::store_fence();  // The block's next holder comes after this one's writes.
    if ((cohort::atomic_fetch_and(state + 1 + index / 64, ~bit) & bit) == 0) {
      stop_for_pointer("is free already");
    }
    if (!has_room(State{cohort::atomic_fetch_dec(state)})) {
      cohort::atomic_store(&size_class(shift).reopened, 1U);
    }
  }

  /// All are 0 for an empty superblock, and where the caller cannot reach the pool's memory.
  COHORT_FUNCTION void superblock_state(int superblock, int& block_size, int& blocks,
                                        int& used) const noexcept {
    bool reachable = true;
    COHORT_IF_ON_HOST(
        (reachable = detail::host_can_access<memory_space> || detail::views_are_bytes;))
    const State state = reachable ? state_of(superblock) : State{0};
    used = static_cast<int>(state.used());
    block_size = used == 0 ? 0 : static_cast<int>(1U << state.shift());
    blocks = used == 0 ? 0 : static_cast<int>(geometry_.blocks_of(state.shift()));
  }

  // On the host. These wait for all kernels.

  void get_usage_statistics(usage_statistics& usage) const {
    usage = geometry_.usage(cohort::create_mirror_view_and_copy(HostSpace(), header()).data());
  }
  /// A line for each superblock in use.
  void print_state(std::ostream& out) const {
    geometry_.print(out, cohort::create_mirror_view_and_copy(HostSpace(), header()).data());
  }

 private:
  using Word = std::uint64_t;
  using State = detail::SuperblockState;
  static constexpr unsigned none = ~0U;

  struct Candidate {
    unsigned superblock;
    State state;
  };

  View<Word*, memory_space> header() const {
    return View<Word*, memory_space>(words_.data(), geometry_.header_words);
  }
  COHORT_FORCEINLINE char* blocks() const {
    return reinterpret_cast<char*>(words_.data() + geometry_.header_words);
  }
  COHORT_FORCEINLINE detail::SizeClass& size_class(unsigned shift) const {
    return reinterpret_cast<detail::SizeClass*>(words_.data())[shift];
  }
  COHORT_FORCEINLINE Word* state_word(unsigned superblock) const {
    return words_.data() + geometry_.state_offset(superblock);
  }
  COHORT_FORCEINLINE State state_of(unsigned superblock) const {
    return State{cohort::atomic_load(state_word(superblock))};
  }
  COHORT_FORCEINLINE bool has_room(State state) const {
    return state.used() < geometry_.blocks_of(state.shift());
  }
  COHORT_FORCEINLINE unsigned shift_for(std::size_t bytes) const {
    if (bytes <= min_block_size()) return geometry_.min_shift;
    return static_cast<unsigned>(cohort::bit_width(static_cast<unsigned>(bytes - 1)));
  }

  COHORT_FUNCTION static void stop_for_pointer(const char* fault) {
    COHORT_STOP_KERNEL("cohort: a MemoryPool cannot deallocate a pointer that %s.\n", fault);
  }

  /// Prefers a superblock with blocks of this size, then an empty one, which any size can use, and
  /// then one with larger blocks.
  COHORT_FUNCTION Candidate search(unsigned shift, unsigned first) const {
    unsigned& reopened = size_class(shift).reopened;
    const bool looks_past_empty = cohort::atomic_load(&reopened) != 0;
    Candidate empty = {none, {}};
    Candidate larger = {none, {}};
    unsigned superblock = first;
    do {
      const State state = state_of(superblock);
      if (state.used() == 0) {
        if (empty.superblock == none) empty = {superblock, state};
        if (!looks_past_empty) return empty;
      } else if (has_room(state)) {
        if (state.shift() == shift) return {superblock, state};
        if (state.shift() > shift && larger.superblock == none) larger = {superblock, state};
      }
      superblock = superblock + 1 == geometry_.superblocks ? 0 : superblock + 1;
    } while (superblock != first);
    if (looks_past_empty) cohort::atomic_store(&reopened, 0U);
    return empty.superblock != none ? empty : larger;
  }

  /// Counts one more block of the candidate as used, and notes the state that this found.
  COHORT_FORCEINLINE bool reserve(Candidate& candidate, unsigned shift) const {
    Word* const word = state_word(candidate.superblock);
    const State seen = candidate.state;
    if (seen.used() == 0 && seen.shift() != shift) {
      candidate.state = State{Word{shift} << State::used_bits};
      const Word taken = candidate.state.word + State::reservation;
      const State found{cohort::atomic_compare_exchange(word, seen.word, taken)};
      if (found.word == seen.word) return true;
      if (found.shift() != shift) return false;
    }
    const unsigned expected = candidate.state.shift();
    candidate.state = State{cohort::atomic_fetch_add(word, State::reservation)};
    if (candidate.state.shift() == expected && has_room(candidate.state)) return true;
    cohort::atomic_dec(word);
    return false;
  }

  /// Finds the free block that a reservation promises. In a fresh superblock the first try does.
  COHORT_FORCEINLINE void* take_block(const Candidate& reserved) const {
    const unsigned shift = reserved.state.shift();
    const unsigned last = geometry_.blocks_of(shift) - 1;
    const Word in_range = last < 63 ? (Word{2} << last) - 1 : ~Word{0};
    // An odd stride visits every word, and differs from thread to thread.
    const unsigned stride = ((reserved.state.rover() * 0x9E3779B1U >> 12) | 1) * 64;
    Word* const bits = state_word(reserved.superblock) + 1;
    unsigned index = reserved.state.rover() & last;
    for (;;) {
      const Word bit = Word{1} << index % 64;
      Word taken = cohort::atomic_fetch_or(bits + index / 64, bit);
      if ((taken & bit) == 0) break;
      while ((~taken & in_range) == 0) {
        index = (index + stride) & last;
        taken = cohort::atomic_load(bits + index / 64);
      }
      // Not Words: nvcc 12.0 garbles a member alias that reaches a constraint.
      const std::uint64_t free = ~taken & in_range;
      const std::uint64_t later = free & ~(bit - 1);
      index = index / 64 * 64 + cohort::countr_zero(later != 0 ? later : free);
    }
    cohort::load_fence();
    return blocks() + (std::size_t{reserved.superblock} << geometry_.superblock_shift) +
           (std::size_t{index} << shift);
  }

  detail::PoolGeometry geometry_;
  View<Word*, memory_space> words_;
};

}  // namespace cohort
