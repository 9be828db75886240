// The table of keys behind an UnorderedMap: separate chaining, where an entry never moves.
//
// Each slot is both the head of one chain and room for one entry. An entry is placed near its
// chain's head, so that most searches read one cache line, and they stay short in a full table.
#pragma once

#include <cohort/backends/services/services.hpp>

#include <cstdint>

namespace cohort {

enum : unsigned { UnorderedMapInvalidIndex = ~0U };

class UnorderedMapInsertResult {
 public:
  UnorderedMapInsertResult() = default;
  COHORT_FORCEINLINE UnorderedMapInsertResult(std::uint32_t at, bool is_new, std::uint32_t position)
      : index_(at), position_(position), is_new_(is_new) {}

  /// This call added the key.
  COHORT_FORCEINLINE bool success() const { return is_new_; }
  COHORT_FORCEINLINE bool existing() const { return !is_new_ && !failed(); }
  COHORT_FORCEINLINE bool failed() const { return index_ == UnorderedMapInvalidIndex; }
  COHORT_FORCEINLINE std::uint32_t index() const { return index_; }
  /// The entries ahead of this one in its chain.
  COHORT_FORCEINLINE std::uint32_t list_position() const { return position_; }
  /// Never, since no slot is taken for a key that is there already.
  COHORT_FORCEINLINE bool freed_existing() const { return false; }

 private:
  std::uint32_t index_ = UnorderedMapInvalidIndex;
  std::uint32_t position_ = 0;
  bool is_new_ = false;
};

namespace detail {

/// The values of a slot's `head` and `next`.
struct HashLink {
  /// As `head`, an empty chain. As `next`, a slot with no entry.
  static constexpr std::uint32_t unused = 0;
  /// The entry is being written.
  static constexpr std::uint32_t claimed = 1;
  /// The same, for the first entry of the slot's own chain. It locks that chain too.
  static constexpr std::uint32_t claimed_by_head = 2;
  static constexpr std::uint32_t chain_end = 3;
  /// The end of a chain to which a thread is adding an entry.
  static constexpr std::uint32_t locked = 4;
  /// This plus an index leads to that slot.
  static constexpr std::uint32_t to_slot = 5;
  /// A bit in `next`. The entry stays in its chain until the erase phase ends.
  static constexpr std::uint32_t erased = 1U << 31;

  COHORT_FORCEINLINE static constexpr bool belongs_to_entry(std::uint32_t next) {
    return next >= chain_end && next < erased;
  }
};

template <class Key>
struct HashSlot {
  std::uint32_t head;
  std::uint32_t next;
  Key key;
};

template <class Key, class Hasher, class EqualTo>
struct HashTable {
  using Slot = HashSlot<Key>;

  Slot* slots = nullptr;
  /// A multiple of `group_size`.
  std::uint32_t capacity = 0;
  Hasher hasher;
  EqualTo equal;

  COHORT_FORCEINLINE bool is_filled(std::uint32_t at) const {
    return at < capacity && HashLink::belongs_to_entry(cached_load(slots[at].next));
  }

  COHORT_FORCEINLINE std::uint32_t find(const Key& key) const {
    std::uint32_t link = cached_load(slots[scaled(hash_of(key))].head);
    while (link >= HashLink::to_slot) {
      const std::uint32_t at = link - HashLink::to_slot;
      const std::uint32_t next = cached_load(slots[at].next);
      if (HashLink::belongs_to_entry(next) && equal(slots[at].key, key)) return at;
      link = next & ~HashLink::erased;
    }
    return UnorderedMapInvalidIndex;
  }

  /// Calls `fill(index)` before any other thread can see a new key. A thread takes a slot only
  /// while it holds the end of the chain, so no slot is ever spent on a key that is there already.
  /// `cursor` is for claim_slot.
  template <class Fill>
  COHORT_FORCEINLINE UnorderedMapInsertResult insert(const Key& key, std::uint32_t* cursor,
                                                     const Fill& fill) const {
    const std::uint32_t hash = hash_of(key);
    const std::uint32_t chain = scaled(hash);
    std::uint32_t* tail = &slots[chain].head;
    UnorderedMapInsertResult result;
    std::uint32_t position = 0;
    bool searching = true;
    do {
      // A loop of its own, so that the lanes of a warp come to the costly part together.
      std::uint32_t link = searching ? coherent_load(*tail) : HashLink::locked;
      while (link >= HashLink::to_slot) {
        const std::uint32_t at = link - HashLink::to_slot;
        link = coherent_load(slots[at].next);
        if (link < HashLink::chain_end) break;
        if (equal(coherent_key(slots[at]), key)) {
          result = {at, false, position};
          searching = false;
          break;
        }
        tail = &slots[at].next;
        ++position;
      }
      // Half of all keys start a chain whose own slot is free, and take both in one step.
      bool at_head = false;
      if (link == HashLink::unused) {
        std::uint32_t& next = slots[chain].next;
        std::uint32_t state = coherent_load(next);
        if (state == HashLink::unused) {
          state = cohort::atomic_compare_exchange(&next, state, HashLink::claimed_by_head);
        }
        at_head = state == HashLink::unused;
        if (at_head) cohort::atomic_store(tail, HashLink::locked);
        if (state == HashLink::claimed_by_head) link = HashLink::locked;
      }
      const bool is_end = searching && (link == HashLink::unused || link == HashLink::chain_end);
      if (at_head ||
          (is_end && cohort::atomic_compare_exchange(tail, link, HashLink::locked) == link)) {
        const std::uint32_t at = at_head ? chain : claim_slot(hash, cursor);
        if (at != UnorderedMapInvalidIndex) {
          slots[at].key = key;
          fill(at);
          cohort::store_fence();
          publish(slots[at].next, HashLink::chain_end);
          link = HashLink::to_slot + at;
          result = {at, true, position};
        }
        publish(*tail, link);
        searching = false;
      }
    } while (anyone_waits(searching));
    return result;
  }

  COHORT_FORCEINLINE bool erase(const Key& key) const {
    const std::uint32_t at = find(key);
    return at != UnorderedMapInvalidIndex &&
           cohort::atomic_fetch_or(&slots[at].next, HashLink::erased) < HashLink::erased;
  }

  /// Frees the slots of one chain's erased entries.
  COHORT_FUNCTION void unlink_erased(std::uint32_t chain) const {
    for (std::uint32_t* link = &slots[chain].head; *link >= HashLink::to_slot;) {
      std::uint32_t& next = slots[*link - HashLink::to_slot].next;
      if (next < HashLink::erased) {
        link = &next;
      } else {
        *link = next - HashLink::erased;
        next = HashLink::unused;
      }
    }
  }

 private:
  /// Slots whose states are read together, so that their latencies overlap.
  static constexpr std::uint32_t group_size = 4;

  COHORT_FORCEINLINE static std::uint32_t scrambled(std::uint32_t x) { return x * 0x9E3779B1U; }

  /// Spreads a user's hash that varies only in its low bits.
  COHORT_FORCEINLINE std::uint32_t hash_of(const Key& key) const {
    return scrambled(static_cast<std::uint32_t>(hasher(key)));
  }

  COHORT_FORCEINLINE std::uint32_t scaled(std::uint32_t hash) const {
    return static_cast<std::uint32_t>(std::uint64_t{hash} * capacity >> 32);
  }

  COHORT_FORCEINLINE bool try_claim(std::uint32_t at) const {
    return cohort::atomic_compare_exchange(&slots[at].next, HashLink::unused, HashLink::claimed) ==
           HashLink::unused;
  }

  /// Takes a free slot, and fails only if every slot is taken or about to be. It looks near the
  /// chain's head, then in a few other places, and then goes on with a pass over the whole table
  /// that all threads share: `cursor` hands each slot to one of them.
  COHORT_FORCEINLINE std::uint32_t claim_slot(std::uint32_t hash, std::uint32_t* cursor) const {
    constexpr int places = 4;
    constexpr int groups_per_place = 4;
    std::uint32_t group = 0;
    COHORT_DEVICE_UNROLL(1)
    for (int round = 0; round < places * groups_per_place; ++round) {
      if (round % groups_per_place == 0) {
        group = scaled(hash) / group_size * group_size;
        hash = scrambled(hash + 1);
      } else {
        group = group + group_size == capacity ? 0 : group + group_size;
      }
      // Selects, where a branch for each slot would be mispredicted.
      std::uint32_t at = UnorderedMapInvalidIndex;
      for (std::uint32_t k = 0; k < group_size; ++k) {
        at = cohort::atomic_load(&slots[group + k].next) == HashLink::unused ? group + k : at;
      }
      if (at != UnorderedMapInvalidIndex && try_claim(at)) return at;
    }
    while (cohort::atomic_load(cursor) < capacity) {
      const std::uint32_t at = cohort::atomic_fetch_inc(cursor);
      if (at < capacity && try_claim(at)) return at;
    }
    return UnorderedMapInvalidIndex;
  }

  /// Sees what the running kernel has written. A GPU orders the loads that depend on its result.
  COHORT_FORCEINLINE static std::uint32_t coherent_load(const std::uint32_t& link) {
    COHORT_IF_ON_DEVICE((return cohort::atomic_load(&link);))
    COHORT_IF_ON_HOST((return __atomic_load_n(&link, __ATOMIC_ACQUIRE);))
  }

  /// Follows a store_fence. A host's store is a release too, since ThreadSanitizer ignores fences.
  COHORT_FORCEINLINE static void publish(std::uint32_t& link, std::uint32_t value) {
    COHORT_IF_ON_DEVICE((cohort::atomic_store(&link, value);))
    COHORT_IF_ON_HOST((__atomic_store_n(&link, value, __ATOMIC_RELEASE);))
  }

  /// On a GPU this may come from a cache, and so miss what other threads have just inserted.
  COHORT_FORCEINLINE static std::uint32_t cached_load(const std::uint32_t& link) {
    return COHORT_DEVICE_PASS ? link : coherent_load(link);
  }

  /// The key of a slot that the running kernel may have filled.
  COHORT_FORCEINLINE static decltype(auto) coherent_key(const Slot& slot) {
#if COHORT_DEVICE_PASS
    // Atomic loads pass the cache, where a fence would empty it. A slot ends on a whole word.
    std::uint32_t words[(sizeof(Key) + 3) / 4];
    const auto* source = reinterpret_cast<const std::uint32_t*>(&slot.key);
    for (std::uint32_t& word : words) word = cohort::atomic_load(source++);
    AtomicCopy<Key> copy;
    copy.fill(words);
    return Key(copy.value);
#else
    return (slot.key);
#endif
  }
};

template <class Table>
struct CountEntries {
  Table table;
  COHORT_FUNCTION void operator()(std::uint32_t at, std::uint32_t& count) const {
    count += HashLink::belongs_to_entry(table.slots[at].next) ? 1 : 0;
  }
};

template <class Table>
struct UnlinkErased {
  Table table;
  COHORT_FUNCTION void operator()(std::int64_t chain) const {
    table.unlink_erased(static_cast<std::uint32_t>(chain));
  }
};

}  // namespace detail
}  // namespace cohort
