// The kernels that build and reverse compressed rows.
#pragma once

#include <cohort/backends/api.hpp>
#include <cohort/containers/errors.hpp>

#include <cstdint>

namespace cohort::detail {

/// Sums in 64 bits, so that a total too large for the offsets is seen.
template <class Offsets, class Lengths>
struct LengthsToOffsets {
  Offsets offsets;
  Lengths lengths;

  COHORT_FUNCTION void operator()(std::int64_t at, std::int64_t& sum, bool is_final) const {
    if (at > 0) sum += static_cast<std::int64_t>(lengths(at - 1));
    if (is_final) offsets(at) = static_cast<typename Offsets::value_type>(sum);
  }
};

/// Fills `offsets`, which is one longer than `lengths`, and returns the last. Blocks.
template <class Space, class Offsets, class Lengths>
typename Offsets::value_type sum_row_lengths(const Offsets& offsets, const Lengths& lengths) {
  std::int64_t total = 0;
  cohort::parallel_scan("cohort::Crs::offsets",
                        RangePolicy<Space, IndexType<std::int64_t>>(0, offsets.size()),
                        LengthsToOffsets<Offsets, Lengths>{offsets, lengths}, total);
  if (total < 0 || !fits_in<typename Offsets::value_type>(total)) {
    refuse_entry_count(offsets.label(), total);
  }
  return static_cast<typename Offsets::value_type>(total);
}

/// One kernel makes both passes of count_and_fill_crs.
template <class Size, class Entry, class Functor>
struct CountOrFillRow {
  Functor functor;
  Size* offsets;
  bool counts;
  Entry* entries = nullptr;
  Size total = 0;

  COHORT_ANY_CALLEE
  COHORT_FUNCTION void operator()(Size row) const {
    if (counts) {
      offsets[row + 1] = static_cast<Size>(functor(row, nullptr));
    } else {
      Entry* const first = offsets[row] == total ? nullptr : entries + offsets[row];
      functor(row, first);
    }
  }
};

template <class Entry, class Count>
struct CountIncoming {
  const Entry* entries;
  Count* counts;
  std::uint64_t rows;

  COHORT_FUNCTION void operator()(std::int64_t at, std::int64_t& strays) const {
    const auto row = static_cast<std::uint64_t>(entries[at]);
    if (row < rows) {
      cohort::atomic_inc(counts + row);
    } else {
      ++strays;
    }
  }
};

/// Adds to each row's count the entries that name it. `strays` takes the number that name no row.
template <class Graph, class Count, class Result>
void count_incoming(const Graph& graph, Count* counts, Result& strays) {
  const auto rows = static_cast<std::uint64_t>(graph.numRows());
  cohort::parallel_reduce(
      "cohort::Crs::count_incoming",
      RangePolicy<typename Graph::execution_space, IndexType<std::int64_t>>(0,
                                                                            graph.entries.size()),
      CountIncoming<typename Graph::data_type, Count>{graph.entries.data(), counts, rows}, strays);
}

/// Blocks, and throws if an entry names no row.
template <class Graph, class Count>
void count_incoming(const Graph& graph, Count* counts) {
  std::int64_t strays = 0;
  detail::count_incoming(graph, counts, strays);
  if (strays == 0) return;
  refuse_stray_entries(graph.entries.label(), strays, static_cast<std::uint64_t>(graph.numRows()));
}

template <class Size>
struct LengthsToStarts {
  Size* values;

  COHORT_FUNCTION void operator()(std::int64_t row, Size& sum, bool is_final) const {
    const Size length = values[row];
    if (is_final) values[row] = sum;
    sum += length;
  }
};

template <class Size, class Entry>
struct ReverseEdges {
  const Size* offsets;
  const Entry* entries;
  Size* next_places;
  Entry* reversed;

  COHORT_FUNCTION void operator()(std::int64_t row) const {
    for (Size at = offsets[row], end = offsets[row + 1]; at < end; ++at) {
      reversed[cohort::atomic_fetch_inc(next_places + entries[at])] = static_cast<Entry>(row);
    }
  }
};

}  // namespace cohort::detail
