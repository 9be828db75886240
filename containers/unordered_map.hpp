// UnorderedMap: a hash map or set of fixed capacity, which kernels fill and search.
#pragma once

#include <cohort/backends/api.hpp>
#include <cohort/containers/bitset.hpp>
#include <cohort/containers/hash.hpp>
#include <cohort/containers/map/hash_table.hpp>
#include <cohort/containers/map/histogram.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace cohort {

/// What `insert` does with its value when the key is there already.
template <class Values, class Index>
struct UnorderedMapInsertOpTypes {
  using value_type = typename Values::non_const_value_type;
  struct NoOp {
    COHORT_FORCEINLINE void op(const Values& /*values*/, Index /*at*/,
                               const value_type& /*value*/) const {}
  };
  struct AtomicAdd {
    COHORT_FORCEINLINE void op(const Values& values, Index at, const value_type& value) const {
      cohort::atomic_add(values.data() + at, value);
    }
  };
};

namespace detail {

/// Kept in the map's memory, where every copy of the map sees it. Any value but 0 is true.
struct MapStatus {
  unsigned changed, overflowed, erasing;
  /// Right unless `changed`.
  std::uint32_t size;
  /// No slot before this one is free.
  std::uint32_t cursor;
};

/// Kokkos's rule, since programs size arrays by the capacity and grow a map by asking for it.
inline std::uint32_t map_capacity_for(std::size_t hint) {
  constexpr std::size_t most = INT_MAX - 63;
  const std::size_t entries = checked_count("an UnorderedMap's capacity hint", hint, 0, most);
  return static_cast<std::uint32_t>(smaller(round_up(larger(entries * 7 / 6, 1), 128), most));
}

template <class Map>
struct Reinsert {
  Map to, from;
  COHORT_FUNCTION void operator()(std::int64_t index) const {
    const auto at = static_cast<std::uint32_t>(index);
    if (!from.valid_at(at)) return;
    if constexpr (Map::is_set) {
      to.insert(from.key_at(at));
    } else {
      to.insert(from.key_at(at), from.value_at(at));
    }
  }
};

}  // namespace detail

/// Kernels insert, find and erase keys, and only the host changes the capacity. Copies share the
/// entries. `Value` is void for a set. With a const `Key`, no entry can be added or erased.
template <class Key, class Value, class Space = DefaultExecutionSpace,
          class Hasher = pod_hash<std::remove_const_t<Key>>,
          class EqualTo = pod_equal_to<std::remove_const_t<Key>>>
class UnorderedMap {
  template <class K, class V, class S = Space>
  using With = UnorderedMap<K, V, S, Hasher, EqualTo>;

 public:
  using declared_key_type = Key;
  using declared_value_type = Value;
  using declared_map_type = UnorderedMap;
  using key_type = std::remove_const_t<Key>;
  using value_type = std::remove_const_t<Value>;
  using const_key_type = const Key;
  using const_value_type = const Value;
  using device_type = Space;
  using execution_space = typename Space::execution_space;
  using hasher_type = Hasher;
  using equal_to_type = EqualTo;
  using size_type = std::uint32_t;
  using insert_result = UnorderedMapInsertResult;
  using insertable_map_type = With<key_type, value_type>;
  using modifiable_map_type = With<const Key, value_type>;
  using const_map_type = With<const Key, const Value>;
  using host_mirror_type = With<Key, Value, typename ViewTraits<int, Space>::host_mirror_space>;
  using HostMirror = host_mirror_type;

  static constexpr bool is_set = std::is_void_v<Value>;
  static constexpr bool has_const_key = std::is_const_v<Key>;
  static constexpr bool has_const_value = is_set || std::is_const_v<Value>;
  static constexpr bool is_insertable_map = !has_const_key && (is_set || !has_const_value);
  static constexpr bool is_modifiable_map = has_const_key && !has_const_value;
  static constexpr bool is_const_map = has_const_key && has_const_value;

 private:
  using Stored = std::conditional_t<is_set, int, value_type>;
  using Values = View<Stored*, Space>;
  using Table = detail::HashTable<key_type, Hasher, EqualTo>;

 public:
  using default_op_type = typename UnorderedMapInsertOpTypes<Values, size_type>::NoOp;
  using histogram_type = detail::ChainHistogram<typename Table::Slot, Space>;

  /// Has room for at least `entries`. Throws if that is near INT_MAX or above.
  UnorderedMap(std::size_t entries = 0, Hasher hasher = {}, EqualTo equal = {})
      : UnorderedMap(view_alloc(), entries, hasher, equal) {}

  template <class Instance, class Memory, detail::Initialize How>
  UnorderedMap(const detail::AllocOptions<Instance, Memory, How>& options, std::size_t entries = 0,
               Hasher hasher = {}, EqualTo equal = {})
      : table_{nullptr, 0, hasher, equal} {
    allocate(detail::labelled(options, "UnorderedMap"), detail::map_capacity_for(entries));
  }

  /// Shares the entries, with as much const as before or more.
  template <class K, class V>
    requires(detail::OneOf<Key, K, const K> && detail::OneOf<Value, V, const V>)
  COHORT_FUNCTION UnorderedMap(const UnorderedMap<K, V, Space, Hasher, EqualTo>& other)
      : table_(other.table_),
        slots_(other.slots_),
        values_(other.values_),
        status_(other.status_) {}

  // In kernels.

  /// The most entries, and the number of indices. Those for which `valid_at` holds have entries.
  COHORT_FORCEINLINE size_type capacity() const { return table_.capacity; }
  COHORT_FORCEINLINE size_type hash_capacity() const { return capacity(); }
  COHORT_FORCEINLINE bool is_allocated() const { return slots_.is_allocated(); }

  /// Fails, changing no entry, if the map is full, or between begin_erase and end_erase.
  template <class Op = default_op_type>
  COHORT_FORCEINLINE insert_result insert(const key_type& key, const Stored& value = Stored(),
                                          [[maybe_unused]] Op on_existing = Op()) const {
    static_assert(is_insertable_map, "cohort: insert needs a map with no const key or value.");
    static_assert(!is_set || std::is_same_v<Op, default_op_type>,
                  "cohort: a set takes no insert operation.");
    detail::MapStatus& status = status_();
    if (status.erasing != 0) return {};
    const insert_result result =
        table_.insert(key, &status.cursor, [&]([[maybe_unused]] size_type at) {
          if constexpr (!is_set) values_(at) = value;
        });
    if (result.existing()) {
      if constexpr (!is_set) on_existing.op(values_, result.index(), value);
    } else {
      raise(result.failed() ? status.overflowed : status.changed);
    }
    return result;
  }

  /// Works only between begin_erase and end_erase. True for the one call that removed the key.
  COHORT_FUNCTION bool erase(const key_type& key) const {
    static_assert(is_insertable_map, "cohort: erase needs a map with no const key or value.");
    if (status_().erasing == 0 || !table_.erase(key)) return false;
    raise(status_().changed);
    return true;
  }

  /// The key's index, or UnorderedMapInvalidIndex. It holds until a rehash.
  COHORT_FORCEINLINE size_type find(const key_type& key) const { return table_.find(key); }
  COHORT_FORCEINLINE bool exists(const key_type& key) const {
    return find(key) != UnorderedMapInvalidIndex;
  }
  COHORT_FORCEINLINE bool valid_at(size_type at) const { return table_.is_filled(at); }
  COHORT_FORCEINLINE key_type key_at(size_type at) const { return table_.slots[at].key; }
  COHORT_FORCEINLINE std::conditional_t<has_const_value, Stored, Stored&> value_at(
      size_type at) const {
    static_assert(!is_set, "cohort: a set has no values. Use key_at.");
    return values_(at);
  }

  // On the host. These wait for all kernels.

  size_type size() const {
    detail::MapStatus now = status();
    if (now.changed == 0) return now.size;
    cohort::parallel_reduce("cohort::UnorderedMap::size",
                            RangePolicy<execution_space, size_type>(own_instance(), 0, capacity()),
                            detail::CountEntries<Table>{table_}, now.size);
    now.changed = 0;
    cohort::deep_copy(status_, View<detail::MapStatus, HostSpace>(&now));
    return now.size;
  }

  bool failed_insert() const { return status().overflowed != 0; }
  void reset_failed_insert_flag() { set_flag(&detail::MapStatus::overflowed, false); }
  bool erasable() const { return status().erasing != 0; }

  /// Its counts are 0 until its `calculate()`.
  histogram_type get_histogram() const { return histogram_type(slots_); }

  // These two return whether the call changed the phase.

  bool begin_erase() {
    if (erasable()) return false;
    set_flag(&detail::MapStatus::erasing, true);
    return true;
  }

  bool end_erase() {
    if (!erasable()) return false;
    detail::for_each_index("cohort::UnorderedMap::end_erase", own_instance(), capacity(),
                           detail::UnlinkErased<Table>{table_});
    set_flag(&detail::MapStatus::cursor, false);
    set_flag(&detail::MapStatus::erasing, false);
    return true;
  }

  void clear() {
    cohort::fence();
    if constexpr (std::is_trivially_copyable_v<key_type>) {
      fill(slots_.data(), 0, slots_.size() * sizeof(typename Table::Slot));
    } else {
      cohort::deep_copy(slots_, typename Table::Slot{});
    }
    fill(status_.data(), 0, sizeof(detail::MapStatus));
    cohort::fence();
  }

  /// Moves this handle to a new table with all the entries, and room for `entries`. The flag is
  /// Kokkos's limit on an insert's search, which is never cut short here.
  bool rehash(std::size_t entries = 0, bool /*bounded*/ = true) {
    if constexpr (is_insertable_map) {
      const size_type count = size();
      // A capacity already includes spare room. Only a map that needs more gets that added again.
      const bool same = entries == capacity() && count < capacity() / 2;
      UnorderedMap moved = *this;
      moved.allocate(view_alloc(own_memory(), slots_.label()),
                     same ? capacity() : detail::map_capacity_for(detail::larger(entries, count)));
      if (count > 0) {
        detail::for_each_index("cohort::UnorderedMap::rehash", own_instance(), capacity(),
                               detail::Reinsert<UnorderedMap>{moved, *this});
        cohort::fence();
      }
      *this = moved;
    }
    return is_insertable_map;
  }

  /// Moves this handle to a new, empty table of the same capacity as `other`'s.
  template <class K, class V, class S>
  void allocate_view(const UnorderedMap<K, V, S, Hasher, EqualTo>& other) {
    allocate(view_alloc(own_memory(), other.slots_.label()), other.capacity());
  }

  /// Reallocates first if the capacities differ.
  template <class K, class V, class S>
  void deep_copy_view(const UnorderedMap<K, V, S, Hasher, EqualTo>& other) {
    if (capacity() != other.capacity()) allocate_view(other);
    table_ = other.table_;
    table_.slots = slots_.data();
    cohort::deep_copy(slots_, other.slots_);
    if constexpr (!is_set) cohort::deep_copy(values_, other.values_);
    cohort::deep_copy(status_, other.status_);
  }

  /// Moves this handle to a copy of `other`.
  template <class K, class V, class S>
  void create_copy_view(const UnorderedMap<K, V, S, Hasher, EqualTo>& other) {
    const auto kept = other;  // `other` may be this very handle.
    allocate_view(kept);
    deep_copy_view(kept);
  }

 private:
  template <class, class, class, class, class>
  friend class UnorderedMap;

  template <class Options>
  void allocate(const Options& options, size_type slots) {
    // No member changes until all three allocations have been made.
    const decltype(slots_) new_slots(options, slots);
    const decltype(status_) new_status(options);
    if constexpr (!is_set) values_ = Values(options, slots);
    slots_ = new_slots;
    status_ = new_status;
    table_.slots = slots_.data();
    table_.capacity = slots;
  }

  /// Most threads only read, and so do not fight over the cache line.
  COHORT_FORCEINLINE static void raise(unsigned& flag) {
    if (cohort::atomic_load(&flag) == 0) cohort::atomic_store(&flag, 1U);
  }

  detail::MapStatus status() const {
    detail::MapStatus now{};
    cohort::deep_copy(now, status_);
    return now;
  }

  // On the GPU that holds the map.
  execution_space own_instance() const {
    return detail::instance_near<execution_space>(slots_.data());
  }
  typename Values::memory_space own_memory() const {
    return detail::memory_near<typename Values::memory_space>(slots_.data());
  }

  void fill(void* start, unsigned char byte, std::size_t bytes) const {
    detail::Backend<execution_space>::fill_bytes(own_instance(), start, byte, bytes);
  }

  void set_flag(unsigned detail::MapStatus::* flag, bool on) {
    cohort::fence();
    fill(&(status_.data()->*flag), on ? 1 : 0, sizeof(unsigned));
    cohort::fence();
  }

  Table table_;
  /// Owns the memory of `table_`.
  View<typename Table::Slot*, Space> slots_;
  Values values_;
  View<detail::MapStatus, Space> status_;
};

template <class... To, class... From>
void deep_copy(UnorderedMap<To...>& to, const UnorderedMap<From...>& from) {
  to.deep_copy_view(from);
}

/// An empty map of the same capacity in host memory.
template <class... Arguments>
auto create_mirror(const UnorderedMap<Arguments...>& map) {
  typename UnorderedMap<Arguments...>::host_mirror_type mirror;
  mirror.allocate_view(map);
  return mirror;
}

}  // namespace cohort
