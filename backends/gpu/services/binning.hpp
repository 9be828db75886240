// A GPU's sort_into_bins: a radix sort by bin number.
#pragma once

#include <cohort/backends/gpu/profile/stream_timer.hpp>
#include <cohort/backends/gpu/services/sort.hpp>
#include <cohort/core/sort/bins.hpp>

#include <bit>

namespace cohort::detail {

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

/// Iteration i writes both entry i of the order and bin i. A binary search costs the same however
/// unevenly the bins are filled.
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
template <class Space, class Binned, class Size>
  requires runs_on_gpu<Space>
void sort_into_bins(const Space& gpu, const Binned& keys, std::size_t count,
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

  TemporaryLayout layout(vendor_bytes);
  std::size_t offsets[4];
  for (std::size_t& offset : offsets) offset = layout.add(count, sizeof(unsigned));
  with_temporary(instance_of(gpu), layout.bytes, label, [&](char* memory) {
    const StreamTimer timer(instance_of(gpu), "sort", label, count);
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

}  // namespace cohort::detail
