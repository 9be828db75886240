// The host's sort_items: each thread sorts a piece, and then all threads merge them.
#pragma once

#include <cohort/backends/host/arena.hpp>
#include <cohort/backends/host/launch_body.hpp>
#include <cohort/backends/host/schedule.hpp>
#include <cohort/core/sort/items.hpp>

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

namespace cohort::detail {

/// One piece for each thread that `count` items are worth.
inline Partition sort_pieces(const ThreadPool& pool, std::size_t count) {
  constexpr std::size_t least_per_thread = 512;
  const auto threads = std::clamp<std::size_t>(count / least_per_thread, 1, pool.size);
  return {count, static_cast<int>(threads)};
}

/// How many of the first `taken` items of a stable merge come from `left`, from `low` to `high`.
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

/// Merges neighbouring runs of `width` pieces. Each thread writes its own piece of `to`.
template <class T, class Less>
void merge_runs(const HostLaunch& launch, const Partition& pieces, std::size_t width, const T* from,
                T* to, const Less& less) {
  struct Share {
    const T *left, *left_end, *right, *right_end;
  };
  std::vector<Share> shares(pieces.pieces());
  const auto end_of = [&](std::size_t run) {
    return from + pieces[std::min(run + width, shares.size()) - 1].end;
  };
  for (std::size_t p = 0; p < shares.size(); ++p) {
    const std::size_t run = p - p % (2 * width);
    // Each share starts where the last ended, so even a faulty comparator loses no item.
    const T* const left = p == run ? from + pieces[p].begin : shares[p - 1].left_end;
    const T* const right = p == run ? end_of(run) : shares[p - 1].right_end;
    const std::size_t taken = pieces[p].end - pieces[p].begin;
    const std::size_t cut =
        merge_cut(left, right, taken, taken - smaller(taken, end_of(run + width) - right),
                  smaller(taken, end_of(run) - left), less);
    shares[p] = {left, left + cut, right, right + (taken - cut)};
  }
  run_pieces(launch, pieces, [&](Piece piece) {
    const Share& share = shares[piece.index];
    std::merge(share.left, share.left_end, share.right, share.right_end, to + piece.begin, less);
  });
}

/// std::stable_sort would allocate on every thread, and libstdc++ 12's makes clang 19 warn.
template <class T, class Less>
void stable_sort_with(T* data, T* spare, std::size_t count, const Less& less) {
  if (count <= few_sort_items) return sort_alone(SortItems<T, KeysOnly>{{data}, {}}, count, less);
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
void sort_array(const HostLaunch& launch, const Partition& pieces, T* data, const Less& less) {
  const ArenaArray<T> buffer(Stable || pieces.pieces() > 1 ? pieces.items() : 0, launch.label);
  // The pieces are sorted in whichever array lets the last merge end in `data`.
  T* from = data;
  T* to = buffer.data();
  for (std::size_t width = 1; width < pieces.pieces(); width *= 2) std::swap(from, to);
  run_pieces(launch, pieces, [&](Piece piece) {
    if (from != data) std::copy(data + piece.begin, data + piece.end, from + piece.begin);
    if constexpr (Stable) {
      stable_sort_with(from + piece.begin, to + piece.begin, piece.end - piece.begin, less);
    } else {
      std::sort(from + piece.begin, from + piece.end, less);
    }
  });
  for (std::size_t width = 1; width < pieces.pieces(); width *= 2) {
    merge_runs(launch, pieces, width, from, to, less);
    std::swap(from, to);
  }
}

template <class Space, class Key, class Value, class Less>
  requires(!runs_on_gpu<Space>)
void sort_items(const Space& space, const SortItems<Key, Value>& items, std::size_t count,
                const Less& comparator) {
  ThreadPool pool = thread_pool(space);
  // Elements that own resources may share them, with reference counts that are not atomic.
  if (!std::is_trivially_destructible_v<SortItem<Key, Value>>) pool.size = 1;
  const FunctorCopy<std::decay_t<Less>> shared(comparator);
  // The standard algorithms copy their comparator freely.
  const auto less = [&original = shared.get()](auto&& a, auto&& b) -> bool {
    return original(a, b);
  };
  const HostLaunch launch("cohort::sort", pool);
  const Partition pieces = sort_pieces(pool, count);
  const auto sort_packed = [&]<class T>(std::type_identity<T>, auto load, auto store, auto order) {
    const ArenaArray<T> array(count, launch.label);
    T* const packed = array.data();
    run_pieces(launch, pieces, [&](Piece piece) {
      for (std::size_t i = piece.begin; i < piece.end; ++i) packed[i] = load(i);
    });
    sort_array<has_values<Value>>(launch, pieces, packed, order);
    run_pieces(launch, pieces, [&](Piece piece) {
      for (std::size_t i = piece.begin; i < piece.end; ++i) store(i, packed[i]);
    });
  };
  if constexpr (has_values<Value>) {
    using Item = SortItem<Key, Value>;
    sort_packed(
        std::type_identity<Item>{}, [&](std::size_t i) { return items.load(i); },
        [&](std::size_t i, const Item& item) { items.store(i, item); },
        [&](const Item& a, const Item& b) { return less(a.key, b.key); });
  } else if (items.keys.stride == 1) {
    sort_array<false>(launch, pieces, items.keys.data, less);
  } else {
    sort_packed(
        std::type_identity<Key>{}, items.keys,
        [&](std::size_t i, const Key& key) { items.keys(i) = key; }, less);
  }
}

}  // namespace cohort::detail
