// The table of keys behind an UnorderedMap: linear probing, where an entry never moves.
#pragma once

#include <cohort/containers/waiting.hpp>
#include <cohort/core/atomic.hpp>

#include <cstdint>

namespace cohort {

enum : unsigned { UnorderedMapInvalidIndex = ~0U };

class UnorderedMapInsertResult {
 public:
  UnorderedMapInsertResult() = default;
  COHORT_FORCEINLINE UnorderedMapInsertResult(std::uint32_t at, bool is_new)
      : index_(at), is_new_(is_new) {}

  /// This call added the key.
  COHORT_FORCEINLINE bool success() const { return is_new_; }
  COHORT_FORCEINLINE bool existing() const { return !is_new_ && !failed(); }
  COHORT_FORCEINLINE bool failed() const { return index_ == UnorderedMapInvalidIndex; }
  COHORT_FORCEINLINE std::uint32_t index() const { return index_; }

 private:
  std::uint32_t index_ = UnorderedMapInvalidIndex;
  bool is_new_ = false;
};

namespace detail {

/// A slot's state. One that has a key holds 30 bits of its hash above `writing` or `filled`.
enum SlotState : std::uint32_t {
  empty_slot = 0,
  erased = 1,
  writing = 2,
  filled = 3,
  bridging = 4
};

/// The state beside the key, so that a probe reads one cache line.
template <class Key>
struct HashSlot {
  std::uint32_t state;
  Key key;
};

template <class Key, class Hasher, class EqualTo>
struct HashTable {
  using Slot = HashSlot<Key>;

  Slot* slots = nullptr;
  std::uint32_t capacity = 0;
  /// The most slots that a search looks at.
  std::uint32_t reach = 0;
  Hasher hasher;
  EqualTo equal;

  struct Probe {
    std::uint32_t at;
    /// The state of a slot that holds the key.
    std::uint32_t match;
  };

  COHORT_FORCEINLINE Probe start(const Key& key) const {
    // The product spreads a user's hash that varies only in its low bits.
    const std::uint32_t hash = static_cast<std::uint32_t>(hasher(key)) * 0x9E3779B1U;
    return {static_cast<std::uint32_t>(std::uint64_t{hash} * capacity >> 32), hash << 2 | filled};
  }

  COHORT_FORCEINLINE std::uint32_t after(std::uint32_t at) const {
    return at + 1 == capacity ? 0 : at + 1;
  }

  /// On a GPU this may come from a cache, and so miss what the running kernel has inserted.
  COHORT_FORCEINLINE std::uint32_t state_at(std::uint32_t at) const {
#if COHORT_DEVICE_PASS
    return slots[at].state;
#else
    return __atomic_load_n(&slots[at].state, __ATOMIC_ACQUIRE);
#endif
  }

  COHORT_FORCEINLINE bool is_filled(std::uint32_t at) const {
    return at < capacity && (state_at(at) & filled) == filled;
  }

  COHORT_FORCEINLINE std::uint32_t find(const Key& key) const {
    Probe probe = start(key);
    for (std::uint32_t left = reach; left > 0; --left, probe.at = after(probe.at)) {
      const std::uint32_t state = state_at(probe.at);
      if (state == probe.match && equal(slots[probe.at].key, key)) return probe.at;
      if (state == empty_slot) break;
    }
    return UnorderedMapInvalidIndex;
  }

  /// Calls `fill(index)` before any other thread can see a new key. Threads with one key all try
  /// the first free slot on its path, and no slot becomes free meanwhile, so just one adds it.
  template <class Fill>
  COHORT_FORCEINLINE UnorderedMapInsertResult insert(const Key& key, const unsigned* overflowed,
                                                     const Fill& fill) const {
    UnorderedMapInsertResult result;
    Probe probe = start(key);
    const std::uint32_t claim = probe.match - filled + writing;
    std::uint32_t left = reach;
    const auto advance = [&] {
      probe.at = after(probe.at);
      // Once one insert has failed, the others need not search far to learn the same.
      if (--left % 64 == 0 && cohort::atomic_load(overflowed) != 0) left = 0;
    };
    do {
      // A loop of its own, so that the lanes of a warp come to the costly part together.
      std::uint32_t state = 0;
      for (; left > 0; advance()) {
        state = state_at(probe.at);
        if (state <= erased || state == claim || state == probe.match) break;
      }
      if (left == 0) continue;
      Slot& slot = slots[probe.at];
      // A stale state can only be a free one or `claim`, and both lead to a fresh look.
      if (state == claim) state = cohort::atomic_load(&slot.state);
      if (state == erased) result = {find(key), false};  // The key may lie beyond the hole.
      if (state <= erased && result.failed()) {
        const std::uint32_t free = state;
        state = cohort::atomic_compare_exchange(&slot.state, free, claim);
        if (state == free) {
          slot.key = key;
          fill(probe.at);
          cohort::store_fence();
          cohort::atomic_store(&slot.state, probe.match);
          result = {probe.at, true};
        }
      }
      if (state == probe.match && equal(published_key(slot), key)) result = {probe.at, false};
      if (!result.failed()) {
        left = 0;
      } else if (state != claim) {
        advance();
      }
    } while (anyone_waits(left > 0));
    return result;
  }

  COHORT_FORCEINLINE bool erase(const Key& key) const {
    const std::uint32_t at = find(key);
    return at != UnorderedMapInvalidIndex &&
           cohort::atomic_exchange(&slots[at].state, erased) != erased;
  }

  /// Marks the erased slots that a search for this entry has to pass.
  COHORT_FUNCTION void mark_path_to(std::uint32_t entry) const {
    if ((cohort::atomic_load(&slots[entry].state) & filled) != filled) return;
    for (std::uint32_t at = start(slots[entry].key).at; at != entry; at = after(at)) {
      if (cohort::atomic_load(&slots[at].state) == erased)
        cohort::atomic_store(&slots[at].state, bridging);
    }
  }

  /// Empties an erased slot that no path crosses, so that searches stay short under churn.
  COHORT_FUNCTION void settle(std::uint32_t at) const {
    std::uint32_t& state = slots[at].state;
    if (state == erased || state == bridging) state = state == erased ? empty_slot : erased;
  }

 private:
  /// The key of a slot that the running kernel may have filled.
  COHORT_FORCEINLINE static Key published_key(const Slot& slot) {
    if constexpr (COHORT_DEVICE_PASS && is_atomic_word<Key>) {
      return cohort::atomic_load(&slot.key);  // Passes the cache, where a fence would empty it.
    } else {
      cohort::load_fence();
      return slot.key;
    }
  }
};

template <class Table>
struct CountEntries {
  Table table;
  COHORT_FUNCTION void operator()(std::uint32_t at, std::uint32_t& count) const {
    count += (table.slots[at].state & filled) == filled ? 1 : 0;
  }
};

/// Runs twice after erasing: to mark, and then to settle.
template <class Table>
struct SweepErased {
  Table table;
  bool marks;
  COHORT_FUNCTION void operator()(std::int64_t at) const {
    const auto slot = static_cast<std::uint32_t>(at);
    marks ? table.mark_path_to(slot) : table.settle(slot);
  }
};

}  // namespace detail
}  // namespace cohort
