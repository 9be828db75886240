// How long and how scattered an UnorderedMap's chains are, which shows how well its hash works.
#pragma once

#include <cohort/containers/map/hash_table.hpp>

#include <cstdint>
#include <iosfwd>

namespace cohort::detail {

inline constexpr std::uint32_t histogram_bins = 100;

/// Each histogram counts the chains that have entries. Its last bin also takes all larger values.
template <class Slot, class Space>
class ChainHistogram {
 public:
  using histogram_view = View<int[histogram_bins], Space>;

  /// By the number of entries.
  histogram_view m_length;
  /// By the slots from the lowest entry to the highest, and by the same in runs of 32 slots.
  histogram_view m_distance;
  histogram_view m_block_distance;

  explicit ChainHistogram(const View<Slot*, Space>& slots)
      : m_length(counts_near(slots, "cohort::UnorderedMap::lengths")),
        m_distance(counts_near(slots, "cohort::UnorderedMap::distances")),
        m_block_distance(counts_near(slots, "cohort::UnorderedMap::block_distances")),
        slots_(slots) {}

  /// Adds the map's chains to the counts.
  void calculate() {
    for_each_index("cohort::UnorderedMap::histogram",
                   instance_near<typename Space::execution_space>(slots_.data()), slots_.size(),
                   *this);
  }

  void clear() {
    for (const histogram_view& counts : {m_length, m_distance, m_block_distance}) {
      cohort::deep_copy(counts, 0);
    }
  }

  void print_length(std::ostream& out) const { print(out, m_length); }
  void print_distance(std::ostream& out) const { print(out, m_distance); }
  void print_block_distance(std::ostream& out) const { print(out, m_block_distance); }

  COHORT_FUNCTION void operator()(std::int64_t chain) const {
    std::uint32_t length = 0;
    std::uint32_t lowest = UnorderedMapInvalidIndex;
    std::uint32_t highest = 0;
    for (std::uint32_t link = slots_(chain).head; link >= HashLink::to_slot; ++length) {
      const std::uint32_t at = link - HashLink::to_slot;
      lowest = smaller(lowest, at);
      highest = larger(highest, at);
      link = slots_(at).next & ~HashLink::erased;
    }
    if (length == 0) return;
    count(m_length, length);
    count(m_distance, highest - lowest);
    count(m_block_distance, highest / 32 - lowest / 32);
  }

 private:
  static histogram_view counts_near(const View<Slot*, Space>& slots, const char* label) {
    return histogram_view(
        view_alloc(memory_near<typename Space::memory_space>(slots.data()), label));
  }

  COHORT_FUNCTION static void count(const histogram_view& counts, std::uint32_t value) {
    cohort::atomic_inc(&counts(smaller(value, histogram_bins - 1)));
  }

  /// A template, so that only a program that prints needs <ostream>.
  template <class Stream>
  static void print(Stream& out, const histogram_view& counts) {
    const auto on_host = cohort::create_mirror_view_and_copy(HostSpace(), counts);
    for (std::uint32_t bin = 0; bin < histogram_bins; ++bin) {
      out << on_host(bin) << (bin + 1 < histogram_bins ? " , " : "\n");
    }
  }

  View<Slot*, Space> slots_;
};

}  // namespace cohort::detail
