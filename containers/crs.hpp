// Crs: compressed rows that kernels build, and their transpose.
#pragma once

#include <cohort/backends/api.hpp>
#include <cohort/containers/graph/row_kernels.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cohort {

/// A handle to two Views, `row_map` and `entries`. `A` and `B` are a View's layout and space.
template <class Entry, class A, class B = void,
          class Size = typename ViewTraits<Entry*, A, B>::size_type>
class Crs {
 protected:
  using traits = ViewTraits<Entry*, A, B>;

 public:
  using data_type = Entry;
  using size_type = Size;
  using array_layout = typename traits::array_layout;
  using execution_space = typename traits::execution_space;
  using memory_space = typename traits::memory_space;
  using device_type = typename traits::device_type;
  using staticcrsgraph_type = Crs;
  using host_mirror_type = Crs<Entry, array_layout, typename traits::host_mirror_space, Size>;
  using HostMirror = host_mirror_type;
  using row_map_type = View<Size*, array_layout, device_type>;
  using entries_type = View<Entry*, array_layout, device_type>;

  /// Row i has the entries from row_map(i) to below row_map(i + 1).
  row_map_type row_map;
  entries_type entries;

  Crs() = default;
  COHORT_FUNCTION Crs(const row_map_type& offsets, const entries_type& all_entries)
      : row_map(offsets), entries(all_entries) {}

  COHORT_FUNCTION Size numRows() const {
    return static_cast<Size>(detail::larger(row_map.size(), 1) - 1);
  }
};

// These give their first argument new Views, and leave it unchanged if they throw.

/// Makes the row map for rows of these lengths, and returns their sum. Throws if that does not fit
/// the row map's value type.
template <class RowMap, class Counts>
typename RowMap::value_type get_crs_row_map_from_counts(RowMap& row_map, const Counts& counts,
                                                        std::string_view label = "row_map") {
  const RowMap offsets(view_alloc(WithoutInitializing, label), counts.size() + 1);
  const auto total = detail::sum_row_lengths<typename Counts::execution_space>(offsets, counts);
  row_map = offsets;
  return total;
}

/// Builds `rows` rows in two passes. `functor(row, nullptr)` returns a row's length, and
/// `functor(row, first)` then writes its entries from the pointer `first`. Throws as
/// get_crs_row_map_from_counts does. On a GPU the second pass may still be running.
template <class Graph, class Functor>
void count_and_fill_crs(Graph& graph, typename Graph::size_type rows, const Functor& functor) {
  using Space = typename Graph::execution_space;
  using Size = typename Graph::size_type;
  using Pass = detail::CountOrFillRow<Size, typename Graph::data_type, Functor>;
  const RangePolicy<Space, IndexType<Size>> each_row(0, rows);
  const typename Graph::row_map_type offsets(view_alloc(WithoutInitializing, "row_map"),
                                             static_cast<std::size_t>(rows) + 1);
  // The lengths wait in the places of the offsets that they become.
  cohort::parallel_for("cohort::Crs::count", each_row, Pass{functor, offsets.data(), true});
  const Size total = detail::sum_row_lengths<Space>(
      offsets, cohort::subview(offsets, pair<std::size_t, std::size_t>(1, offsets.size())));
  const typename Graph::entries_type entries("entries", total);
  cohort::parallel_for("cohort::Crs::fill", each_row,
                       Pass{functor, offsets.data(), false, entries.data(), total});
  graph.row_map = offsets;
  graph.entries = entries;
}

/// Counts, for each row, the entries that name it. Throws if an entry names no row.
template <class Counts, class... Arguments>
void get_crs_transpose_counts(Counts& counts, const Crs<Arguments...>& graph,
                              std::string_view label = "transpose_counts") {
  const Counts made(view_alloc(label), graph.numRows());
  detail::count_incoming(graph, made.data());
  counts = made;
}

/// Reverses every edge of a graph whose entries name its rows, and throws if one does not. With
/// several threads, a row's entries are in no fixed order.
template <class... Arguments>
void transpose_crs(Crs<Arguments...>& transpose, const Crs<Arguments...>& graph) {
  using Graph = Crs<Arguments...>;
  using Size = typename Graph::size_type;
  const typename Graph::execution_space space;
  const auto rows = static_cast<std::size_t>(graph.numRows());
  const Graph made(typename Graph::row_map_type(view_alloc(space, "transpose_row_map"), rows + 1),
                   typename Graph::entries_type(
                       view_alloc(WithoutInitializing, "transpose_entries"), graph.entries.size()));
  // A row's end is first its length, and then the place for its next entry.
  Size* const ends = made.row_map.data() + 1;
  const RangePolicy<typename Graph::execution_space, IndexType<std::int64_t>> each_row(0, rows);
  detail::count_incoming(graph, ends);
  cohort::parallel_scan("cohort::Crs::starts", each_row, detail::LengthsToStarts<Size>{ends});
  cohort::parallel_for("cohort::Crs::transpose", each_row,
                       detail::ReverseEdges<Size, typename Graph::data_type>{
                           graph.row_map.data(), graph.entries.data(), ends, made.entries.data()});
  space.fence();
  transpose = made;
}

}  // namespace cohort
