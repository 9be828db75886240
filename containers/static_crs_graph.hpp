// StaticCrsGraph: a graph as compressed rows.
#pragma once

#include <cohort/backends/api.hpp>
#include <cohort/containers/errors.hpp>
#include <cohort/core/numerics/number_traits.hpp>

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace cohort {

/// The entries of one row.
template <class Graph>
struct GraphRowViewConst {
  using ordinal_type = const typename Graph::data_type;

  COHORT_FUNCTION GraphRowViewConst(ordinal_type* first, ordinal_type stride, ordinal_type count)
      : length(count), first_(first), stride_(stride) {}
  /// From the entry at `start`.
  COHORT_FUNCTION GraphRowViewConst(const typename Graph::entries_type& entries,
                                    ordinal_type stride, ordinal_type count, std::size_t start)
      : GraphRowViewConst(entries.data() + start * entries.stride(0), stride, count) {}

  COHORT_FORCEINLINE ordinal_type& colidx(ordinal_type i) const { return first_[i * stride_]; }
  COHORT_FORCEINLINE ordinal_type& operator()(ordinal_type i) const { return colidx(i); }

  ordinal_type length;

 private:
  ordinal_type* first_;
  ordinal_type stride_;
};

namespace detail {

/// Gives each row to the block in which the middle of its cost lies. So a block of several rows
/// costs less than twice the mean.
template <class RowMap, class Size>
struct FindBlockStart {
  RowMap row_map;
  Size* starts;
  std::int64_t blocks;
  double row_cost;

  COHORT_FUNCTION double cost_before(std::size_t row) const {
    return static_cast<double>(row_map(row) - row_map(0)) + row_cost * static_cast<double>(row);
  }

  COHORT_FUNCTION void operator()(std::int64_t block) const {
    std::size_t high = row_map.size() - 1;
    std::size_t low = block == blocks ? high : 0;
    const double start =
        cost_before(high) * static_cast<double>(block) / static_cast<double>(blocks);
    while (low < high) {
      const std::size_t row = low + (high - low) / 2;
      if ((cost_before(row) + cost_before(row + 1)) / 2 < start) {
        low = row + 1;
      } else {
        high = row;
      }
    }
    starts[block] = static_cast<Size>(low);
  }
};

template <class Entries>
struct LargestEntry {
  Entries entries;

  COHORT_FUNCTION void operator()(std::int64_t at,
                                  typename Entries::non_const_value_type& most) const {
    most = larger(most, entries(at));
  }
};

}  // namespace detail

/// A handle to two Views, `entries` and `row_map`. `A`, `B` and `C` are a View's properties.
template <class Entry, class A, class B = void, class C = void,
          class Size = typename ViewTraits<Entry*, A, B, C>::size_type>
class StaticCrsGraph {
  using Traits = ViewTraits<Entry*, A, B, C>;

 public:
  using data_type = Entry;
  using size_type = Size;
  using array_layout = typename Traits::array_layout;
  using execution_space = typename Traits::execution_space;
  using device_type = typename Traits::device_type;
  using memory_traits = typename Traits::memory_traits;
  using staticcrsgraph_type = StaticCrsGraph;
  using host_mirror_type =
      StaticCrsGraph<Entry, array_layout, typename Traits::host_mirror_space, memory_traits, Size>;
  using HostMirror = host_mirror_type;
  using entries_type = View<Entry*, array_layout, device_type, memory_traits>;
  using row_map_type = View<const Size*, array_layout, device_type, memory_traits>;
  using row_block_type = row_map_type;

  entries_type entries;
  /// Row i has the entries from row_map(i) to row_map(i + 1).
  row_map_type row_map;
  /// After create_block_partitioning, block b has the rows from element b to below element b + 1.
  row_block_type row_block_offsets;

  StaticCrsGraph() = default;
  COHORT_FUNCTION StaticCrsGraph(const entries_type& all_entries, const row_map_type& offsets)
      : entries(all_entries), row_map(offsets) {}
  template <class... Others>
  COHORT_FUNCTION StaticCrsGraph(const StaticCrsGraph<Others...>& other)
      : entries(other.entries),
        row_map(other.row_map),
        row_block_offsets(other.row_block_offsets) {}

  COHORT_FUNCTION Size numRows() const {
    return static_cast<Size>(detail::larger(row_map.size(), 1) - 1);
  }
  COHORT_FUNCTION bool is_allocated() const {
    return row_map.is_allocated() && entries.is_allocated();
  }

  COHORT_FUNCTION GraphRowViewConst<StaticCrsGraph> rowConst(Entry row) const {
    return {entries.data() + row_map(row) * entries.stride(0),
            static_cast<Entry>(entries.stride(0)),
            static_cast<Entry>(row_map(row + 1) - row_map(row))};
  }

  /// Splits the rows into `blocks` runs of about equal cost. A row costs its length plus
  /// `row_cost`. Throws unless there is at least one block.
  void create_block_partitioning(Size blocks, Size row_cost = 4) {
    const std::int64_t count =
        detail::checked_count("a graph's number of blocks", blocks, 1, INT_MAX);
    const View<Size*, array_layout, device_type> starts(row_map.label() + "_blocks", count + 1);
    if (numRows() > 0) {
      detail::for_each_index("cohort::StaticCrsGraph::partition", execution_space(), count + 1,
                             detail::FindBlockStart<row_map_type, Size>{
                                 row_map, starts.data(), count, static_cast<double>(row_cost)});
      execution_space().fence();
    }
    static_assert(!memory_traits::is_unmanaged, "An Unmanaged graph cannot own a partitioning.");
    row_block_offsets = starts;
  }
};

/// Each of `rows` is a row's length, or a std::vector of its entries. Throws if a length is
/// negative, or their sum does not fit the graph's size_type.
template <class Graph, class Row>
Graph create_staticcrsgraph(const std::string& label, const std::vector<Row>& rows) {
  using Size = typename Graph::size_type;
  const View<Size*, HostSpace> offsets(label + "_rows", rows.size() + 1);
  std::size_t total = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if constexpr (detail::is_number<Row>) {
      total = detail::add_sizes(total, detail::to_size(rows[i]));
    } else {
      total += rows[i].size();
    }
    offsets(i + 1) = detail::checked_bound<Size>(total);
  }
  const typename Graph::entries_type entries(label, total);
  if constexpr (!detail::is_number<Row>) {
    const auto on_host = cohort::create_mirror_view(entries);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::copy(rows[i].begin(), rows[i].end(), on_host.data() + offsets(i));
    }
    cohort::deep_copy(entries, on_host);
  }
  return Graph(entries,
               cohort::create_mirror_view_and_copy(typename Graph::device_type(), offsets));
}

/// The largest entry, or 0 if that is larger.
template <class Entry, class... Rest>
Entry maximum_entry(const StaticCrsGraph<Entry, Rest...>& graph) {
  using Graph = StaticCrsGraph<Entry, Rest...>;
  std::remove_const_t<Entry> most = 0;
  cohort::parallel_reduce("cohort::maximum_entry",
                          RangePolicy<typename Graph::execution_space, IndexType<std::int64_t>>(
                              0, graph.entries.size()),
                          detail::LargestEntry<typename Graph::entries_type>{graph.entries},
                          Max<decltype(most)>(most));
  return detail::larger(most, 0);
}

/// A copy in host memory, with the values.
template <class... Arguments>
auto create_mirror(const StaticCrsGraph<Arguments...>& graph) {
  const auto entries = cohort::create_mirror(graph.entries);
  const auto row_map = cohort::create_mirror(graph.row_map);
  cohort::deep_copy(entries, graph.entries);
  cohort::deep_copy(row_map, graph.row_map);
  typename StaticCrsGraph<Arguments...>::host_mirror_type mirror(entries, row_map);
  if (graph.row_block_offsets.is_allocated()) {
    const auto starts = cohort::create_mirror(graph.row_block_offsets);
    cohort::deep_copy(starts, graph.row_block_offsets);
    mirror.row_block_offsets = starts;
  }
  return mirror;
}

template <class... Arguments>
typename StaticCrsGraph<Arguments...>::host_mirror_type create_mirror_view(
    const StaticCrsGraph<Arguments...>& graph) {
  if constexpr (decltype(graph.entries)::is_hostspace) {
    return graph;
  } else {
    return cohort::create_mirror(graph);
  }
}

}  // namespace cohort
