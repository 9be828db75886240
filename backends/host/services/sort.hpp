// The host's sort_items: each thread sorts a chunk, and then all threads merge them.
#pragma once

#include <cohort/backends/host/arena.hpp>
#include <cohort/backends/host/graph/recorded_launch.hpp>
#include <cohort/backends/host/schedule.hpp>
#include <cohort/core/launch/functor_copy.hpp>
#include <cohort/core/profile/profiler.hpp>
#include <cohort/core/sort/items.hpp>

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

namespace cohort::detail {

inline profile::Instance profiled_instance(const ThreadPool& pool) {
  return {pool.run != nullptr ? "OpenMP" : "Serial", number_of(pool.instance)};
}

/// With fewer items to sort, a thread is not worth waking.
inline constexpr std::size_t least_sorted_per_thread = 512;

/// A merge-path search: how many of the first `taken` items of a stable merge come from `left`.
/// The answer lies from `low` to `high`.
template <class T, class Less>
std::size_t merge_cut(const T* left, const T* right, std::size_t taken, std::size_t low,
                      std::size_t high, Less less) {
  while (low < high) {
    const std::size_t middle = low + (high - low) / 2;
    if (less(right[taken - middle - 1], left[middle])) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// Merges neighbouring runs of `width` chunks. Each thread writes its own chunk of `to`.
template <class T, class Less>
void merge_runs(const HostLaunch& launch, const Partition& chunks, std::size_t width, const T* from,
                T* to, const Less& less) {
  struct Inputs {
    const T *left, *left_end, *right, *right_end;
  };
  std::vector<Inputs> inputs(chunks.size());
  const auto end_of = [&](std::size_t run) {
    return from + chunks[std::min(run + width, inputs.size()) - 1].end;
  };
  for (std::size_t p = 0; p < inputs.size(); ++p) {
    const std::size_t run = p - p % (2 * width);
    // Each input starts where the last ended, so even a faulty comparator loses no item.
    const T* const left = p == run ? from + chunks[p].begin : inputs[p - 1].left_end;
    const T* const right = p == run ? end_of(run) : inputs[p - 1].right_end;
    const std::size_t taken = chunks[p].end - chunks[p].begin;
    const std::size_t cut =
        merge_cut(left, right, taken, taken - smaller(taken, end_of(run + width) - right),
                  smaller(taken, end_of(run) - left), less);
    inputs[p] = {left, left + cut, right, right + (taken - cut)};
  }
  run_chunks(launch, chunks, [&](Chunk chunk) {
    const Inputs& in = inputs[chunk.index];
    std::merge(in.left, in.left_end, in.right, in.right_end, to + chunk.begin, less);
  });
}

/// std::stable_sort would allocate on every thread, and libstdc++ 12's makes clang 19 warn.
template <class T, class Less>
void stable_sort_with(T* data, T* spare, std::size_t count, const Less& less) {
  if (count <= few_sort_items)
    return sort_serially(SortItems<T, KeysOnly>{{data}, {}}, count, less);
  // Sorting four quarters lets two rounds of merges end where they began.
  std::size_t cuts[5];
  for (std::size_t k = 0; k < 5; ++k) cuts[k] = count * k / 4;
  for (std::size_t k = 0; k < 4; ++k) {
    stable_sort_with(data + cuts[k], spare + cuts[k], cuts[k + 1] - cuts[k], less);
  }
  const auto merge = [&](const T* from, T* to, std::size_t a, std::size_t b, std::size_t c) {
    std::merge(from + a, from + b, from + b, from + c, to + a, less);
  };
  merge(data, spare, 0, cuts[1], cuts[2]);
  merge(data, spare, cuts[2], cuts[3], count);
  merge(spare, data, 0, cuts[2], count);
}

template <bool Stable, class T, class Less>
void sort_array(const HostLaunch& launch, const Partition& chunks, T* data, const Less& less) {
  const ArenaArray<T> buffer(Stable || chunks.size() > 1 ? chunks.items() : 0, launch.label);
  // The chunks are sorted in whichever array lets the last merge end in `data`.
  T* from = data;
  T* to = buffer.data();
  for (std::size_t width = 1; width < chunks.size(); width *= 2) std::swap(from, to);
  run_chunks(launch, chunks, [&](Chunk chunk) {
    if (from != data) std::copy(data + chunk.begin, data + chunk.end, from + chunk.begin);
    if constexpr (Stable) {
      stable_sort_with(from + chunk.begin, to + chunk.begin, chunk.end - chunk.begin, less);
    } else {
      std::sort(from + chunk.begin, from + chunk.end, less);
    }
  });
  for (std::size_t width = 1; width < chunks.size(); width *= 2) {
    merge_runs(launch, chunks, width, from, to, less);
    std::swap(from, to);
  }
}

template <class Space, class Key, class Value, class Less>
  requires(!runs_on_gpu<Space>)
void sort_items(const Space& space, const SortItems<Key, Value>& items, std::size_t count,
                const Less& comparator) {
  ThreadPool pool = thread_pool(space);
  if (is_recording()) {
    if constexpr (std::is_copy_constructible_v<std::decay_t<Less>>) {
      return record_step("cohort::sort", pool,
                         [=, kept = std::decay_t<Less>(comparator)](std::string_view /*label*/) {
                           sort_items(space, items, count, kept);
                         });
    }
    refuse_recorded_functor("cohort::sort");
  }
  // Elements that own resources may in them, with reference counts that are not atomic.
  if (!std::is_trivially_destructible_v<SortItem<Key, Value>>) pool.size = 1;
  const FunctorCopy<std::decay_t<Less>> shared(comparator);
  // The standard algorithms copy their comparator freely.
  const auto less = [&original = shared.get()](auto&& a, auto&& b) -> bool {
    return original(a, b);
  };
  const profile::Call call("sort", "cohort::sort", profiled_instance(pool));
  const HostLaunch launch("cohort::sort", pool);
  const Partition chunks(count, pool.threads_for(count, least_sorted_per_thread));
  const auto sort_packed = [&]<class T>(std::type_identity<T>, auto load, auto store, auto order) {
    const ArenaArray<T> array(count, launch.label);
    T* const packed = array.data();
    run_chunks(launch, chunks, [&](Chunk chunk) {
      for (std::size_t i = chunk.begin; i < chunk.end; ++i) packed[i] = load(i);
    });
    sort_array<has_values<Value>>(launch, chunks, packed, order);
    run_chunks(launch, chunks, [&](Chunk chunk) {
      for (std::size_t i = chunk.begin; i < chunk.end; ++i) store(i, packed[i]);
    });
  };
  if constexpr (has_values<Value>) {
    using Item = SortItem<Key, Value>;
    sort_packed(
        std::type_identity<Item>{}, [&](std::size_t i) { return items.load(i); },
        [&](std::size_t i, const Item& item) { items.store(i, item); },
        [&](const Item& a, const Item& b) { return less(a.key, b.key); });
  } else if (items.keys.stride == 1) {
    sort_array<false>(launch, chunks, items.keys.data, less);
  } else {
    sort_packed(
        std::type_identity<Key>{}, items.keys,
        [&](std::size_t i, const Key& key) { items.keys(i) = key; }, less);
  }
}

}  // namespace cohort::detail
