// Groups keys by bin. Atomics would make the order in a bin differ between runs, so both ways here
// are stable sorts.
#pragma once

#include <cohort/algorithms/sort/on_gpu.hpp>
#include <cohort/algorithms/sort/on_host.hpp>
#include <cohort/backends/host/arena.hpp>

#include <algorithm>
#include <bit>
#include <vector>

namespace cohort::detail {

/// The keys from `first` on, and what their BinOp says of them.
template <class Keys, class BinOp>
struct BinnedKeys {
  Keys keys;
  BinOp op;
  int first;
  int bins;

  /// Clamped, since a user's BinOp may not expect every key.
  COHORT_ANY_CALLEE
  COHORT_FORCEINLINE unsigned bin(std::size_t i) const {
    const int index = first + static_cast<int>(i);
    return static_cast<unsigned>(smaller(larger<int>(op.bin(keys, index), 0), bins - 1));
  }

  COHORT_ANY_CALLEE
  COHORT_FORCEINLINE bool before(int a, int b) const { return op(keys, a, b); }
};

/// `order` has the keys' indices, bin after bin.
template <class Size>
struct BinTables {
  Size* order;
  Size* offsets;
  int* counts;
};

/// A key on its way to its bin.
struct BinEntry {
  unsigned bin;
  unsigned index;
};

/// A counting sort of entries `begin` to `end`, which are all those of bins `low` to `high`.
template <class Size>
void count_into_bins(const BinEntry* entries, std::size_t begin, std::size_t end, std::size_t low,
                     std::size_t high, BinTables<Size> tables) {
  std::fill(tables.counts + low, tables.counts + high, 0);
  for (std::size_t i = begin; i < end; ++i) ++tables.counts[entries[i].bin];
  // Each offset starts at its bin's end, and reaches its start as the bin fills from the back.
  for (std::size_t bin = low, total = begin; bin < high; ++bin) {
    total += tables.counts[bin];
    tables.offsets[bin] = static_cast<Size>(total);
  }
  for (std::size_t i = end; i-- > begin;) {
    tables.order[--tables.offsets[entries[i].bin]] = static_cast<Size>(entries[i].index);
  }
}

/// Deals the keys into a few groups of bins first, so that threads count apart and in cache.
template <class Binned, class Size>
void bin_on_host(const ThreadPool& pool, const Binned& keys, std::size_t count,
                 BinTables<Size> tables) {
  const HostLaunch launch("cohort::BinSort", pool);
  const std::size_t bins = keys.bins;
  const ArenaArray<BinEntry> array(count, launch.label);
  BinEntry* const entries = array.data();
  const auto entry = [&](std::size_t i) {
    return BinEntry{keys.bin(i), static_cast<unsigned>(keys.first + i)};
  };
  // Below this, three parallel regions cost more than they save.
  if (count <= 4096) {
    for (std::size_t i = 0; i < count; ++i) entries[i] = entry(i);
    return count_into_bins(entries, 0, count, 0, bins, tables);
  }

  constexpr int group_bits = 8;
  constexpr std::size_t groups = 1 << group_bits;
  const int shift = larger<int>(std::bit_width(bins - 1), group_bits) - group_bits;
  const Partition pieces = sort_pieces(pool, count);
  std::vector<unsigned> places(pieces.pieces() * groups);
  run_pieces(launch, pieces, [&](Piece piece) {
    unsigned sizes[groups] = {};
    for (std::size_t i = piece.begin; i < piece.end; ++i) ++sizes[keys.bin(i) >> shift];
    std::copy_n(sizes, groups, &places[piece.index * groups]);
  });
  unsigned starts[groups + 1] = {};
  for (std::size_t group = 0; group < groups; ++group) {
    unsigned& next = starts[group + 1] = starts[group];
    for (std::size_t at = group; at < places.size(); at += groups) {
      next += std::exchange(places[at], next);
    }
  }
  run_pieces(launch, pieces, [&](Piece piece) {
    unsigned next[groups];
    std::copy_n(&places[piece.index * groups], groups, next);
    for (std::size_t i = piece.begin; i < piece.end; ++i) {
      const BinEntry made = entry(i);
      entries[next[made.bin >> shift]++] = made;
    }
  });
  const Partition used(((bins - 1) >> shift) + 1, pool.size, true, 4);
  run_pieces(launch, used, [&](Piece piece) {
    for (std::size_t group = piece.begin; group < piece.end; ++group) {
      count_into_bins(entries, starts[group], starts[group + 1], group << shift,
                      smaller((group + 1) << shift, bins), tables);
    }
  });
}

#ifdef COHORT_ENABLE_GPU

template <class Binned>
struct FindBins {
  Binned keys;
  unsigned* bins;
  unsigned* indices;

  COHORT_FUNCTION void operator()(std::int64_t i) const {
    bins[i] = keys.bin(i);
    indices[i] = static_cast<unsigned>(keys.first + i);
  }
};

/// Item i is both a key and a bin. A search costs the same however unevenly the bins are filled.
template <class Size>
struct WriteBinTables {
  const unsigned* sorted_bins;
  const unsigned* indices;
  unsigned count;
  unsigned bins;
  BinTables<Size> tables;

  COHORT_FUNCTION void operator()(std::int64_t item) const {
    const auto i = static_cast<unsigned>(item);
    if (i < count) tables.order[i] = static_cast<Size>(indices[i]);
    if (i >= bins) return;
    const unsigned begin = first_from(i, 0, count);
    unsigned reach = 8;
    while (reach < count - begin && sorted_bins[begin + reach] == i) reach *= 2;
    const unsigned end = first_from(i + 1, begin, begin + smaller(reach, count - begin));
    tables.offsets[i] = static_cast<Size>(begin);
    tables.counts[i] = static_cast<int>(end - begin);
  }

  /// The first place from `low` to `high` whose bin is at least `bin`.
  COHORT_FORCEINLINE unsigned first_from(unsigned bin, unsigned low, unsigned high) const {
    while (low < high) {
      const unsigned middle = (low + high) / 2;
      if (sorted_bins[middle] < bin) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

/// A radix sort of only as many bits as the bin numbers have.
template <class Binned, class Size>
void bin_on_gpu(const DefaultExecutionSpace& gpu, const Binned& keys, std::size_t count,
                BinTables<Size> tables) {
  constexpr const char* label = "cohort::BinSort";
  const auto bin_count = static_cast<unsigned>(keys.bins);
  vendor::SortBuffers<unsigned> bins;
  vendor::SortBuffers<unsigned> indices;
  std::size_t vendor_bytes = 0;
  const auto run = [&](void* temporary) {
    if (count < 2 || bin_count < 2) return;
    vendor::radix_sort(stream_of(instance_of(gpu)), temporary, vendor_bytes, bins, indices, count,
                       static_cast<int>(std::bit_width(bin_count - 1)));
  };
  run(nullptr);

  SortSpace space;
  space.add(larger(vendor_bytes, 1));
  std::size_t offsets[4];
  for (std::size_t& offset : offsets) offset = space.add(count, sizeof(unsigned));
  with_temporary(instance_of(gpu), space.bytes, label, [&](char* memory) {
    const auto array = [&](int k) { return reinterpret_cast<unsigned*>(memory + offsets[k]); };
    bins = {array(0), array(1)};
    indices = {array(2), array(3)};
    for_each_index(label, gpu, count, FindBins<Binned>{keys, bins.current, indices.current});
    run(memory);
    for_each_index(label, gpu, larger(count, bin_count),
                   WriteBinTables<Size>{bins.current, indices.current, static_cast<unsigned>(count),
                                        bin_count, tables});
  });
}

#endif

/// A thread takes a bin. Equal keys stay in the order of their indices.
template <class Binned, class Size, bool OnGpu>
struct SortWithinBins {
  Binned keys;
  BinTables<Size> tables;

  COHORT_FUNCTION void operator()(std::int64_t bin) const {
    Size* const order = tables.order + tables.offsets[bin];
    const std::size_t count = tables.counts[bin];
    const auto before = [&](Size a, Size b) {
      return keys.before(static_cast<int>(a), static_cast<int>(b));
    };
    const SortItems<Size, KeysOnly> items{{order}, {}};
    if (count <= few_sort_items) return sort_alone(items, count, before);
    const auto ties_by_index = [&](Size a, Size b) {
      return before(a, b) || (!before(b, a) && a < b);
    };
    if constexpr (OnGpu) {
      sort_alone(items, count, ties_by_index);
    } else {
      COHORT_IF_ON_HOST((std::sort(order, order + count, ties_by_index);))
    }
  }
};

}  // namespace cohort::detail
