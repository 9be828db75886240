// The host's sort_into_bins: a counting sort.
#pragma once

#include <cohort/backends/host/services/sort.hpp>
#include <cohort/core/profile/profiler.hpp>
#include <cohort/core/sort/bins.hpp>

#include <algorithm>
#include <bit>
#include <vector>

namespace cohort::detail {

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

/// First sorts the keys into groups of neighbouring bins. One thread then counts each group, in
/// its own cache.
template <class Space, class Binned, class Size>
  requires(!runs_on_gpu<Space>)
void sort_into_bins(const Space& space, const Binned& keys, std::size_t count,
                    BinTables<Size> tables) {
  if (is_recording()) {
    return record_step("cohort::BinSort", thread_pool(space), [=](std::string_view /*label*/) {
      sort_into_bins(space, keys, count, tables);
    });
  }
  const profile::Call call("sort", "cohort::BinSort", profiled_instance(thread_pool(space)));
  const HostLaunch launch("cohort::BinSort", thread_pool(space));
  const std::size_t bins = keys.bins;
  const ArenaArray<BinEntry> array(count, launch.label);
  BinEntry* const entries = array.data();
  const auto entry = [&](std::size_t i) {
    return BinEntry{keys.bin(i), static_cast<unsigned>(keys.first + i)};
  };
  // Up to this many keys, three parallel regions cost more than they save.
  if (constexpr std::size_t most_for_one_thread = 4096; count <= most_for_one_thread) {
    for (std::size_t i = 0; i < count; ++i) entries[i] = entry(i);
    return count_into_bins(entries, 0, count, 0, bins, tables);
  }

  constexpr int group_bits = 8;
  constexpr std::size_t groups = 1 << group_bits;
  const int shift = larger<int>(std::bit_width(bins - 1), group_bits) - group_bits;
  const Partition chunks(count, launch.pool.threads_for(count, least_sorted_per_thread));
  std::vector<unsigned> places(chunks.size() * groups);
  run_chunks(launch, chunks, [&](Chunk chunk) {
    unsigned sizes[groups] = {};
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) ++sizes[keys.bin(i) >> shift];
    std::copy_n(sizes, groups, &places[chunk.index * groups]);
  });
  unsigned starts[groups + 1] = {};
  for (std::size_t group = 0; group < groups; ++group) {
    unsigned& next = starts[group + 1] = starts[group];
    for (std::size_t at = group; at < places.size(); at += groups) {
      next += std::exchange(places[at], next);
    }
  }
  run_chunks(launch, chunks, [&](Chunk chunk) {
    unsigned next[groups];
    std::copy_n(&places[chunk.index * groups], groups, next);
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
      const BinEntry made = entry(i);
      entries[next[made.bin >> shift]++] = made;
    }
  });
  const Partition used(((bins - 1) >> shift) + 1, launch.pool.size, true, 4);
  run_chunks(launch, used, [&](Chunk chunk) {
    for (std::size_t group = chunk.begin; group < chunk.end; ++group) {
      count_into_bins(entries, starts[group], starts[group + 1], group << shift,
                      smaller((group + 1) << shift, bins), tables);
    }
  });
}

}  // namespace cohort::detail
