// StaticCrsGraph: a graph as compressed rows.
#pragma once

#include <cohort/cohort.hpp>
#include <cohort/core/numerics/number_traits.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace cohort {

/// The entries of one row.
template <class Graph>
struct GraphRowViewConst {
  using ordinal_type = const typename Graph::data_type;

  COHORT_FUNCTION GraphRowViewConst(ordinal_type* first, ordinal_type stride, ordinal_type count)
      : length(count), first_(first), stride_(stride) {}

  COHORT_FORCEINLINE ordinal_type& colidx(ordinal_type i) const { return first_[i * stride_]; }
  COHORT_FORCEINLINE ordinal_type& operator()(ordinal_type i) const { return colidx(i); }

  ordinal_type length;

 private:
  ordinal_type* first_;
  ordinal_type stride_;
};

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

  entries_type entries;
  /// Row i has the entries from row_map(i) to row_map(i + 1).
  row_map_type row_map;

  StaticCrsGraph() = default;
  COHORT_FUNCTION StaticCrsGraph(const entries_type& all_entries, const row_map_type& offsets)
      : entries(all_entries), row_map(offsets) {}
  template <class... Others>
  COHORT_FUNCTION StaticCrsGraph(const StaticCrsGraph<Others...>& other)
      : entries(other.entries), row_map(other.row_map) {}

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

/// A copy in host memory, with the values.
template <class... Arguments>
auto create_mirror(const StaticCrsGraph<Arguments...>& graph) {
  const auto entries = cohort::create_mirror(graph.entries);
  const auto row_map = cohort::create_mirror(graph.row_map);
  cohort::deep_copy(entries, graph.entries);
  cohort::deep_copy(row_map, graph.row_map);
  return typename StaticCrsGraph<Arguments...>::host_mirror_type(entries, row_map);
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
