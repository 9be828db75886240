// WorkGraphPolicy: a parallel_for whose iterations wait for each other, as a graph says.
#pragma once

#include <cohort/containers/crs.hpp>
#include <cohort/containers/graph/work_queue.hpp>

#include <climits>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cohort {

/// The nodes of a graph without cycles. Row i lists the nodes that must run after node i. `Traits`
/// are as for a RangePolicy.
template <class... Traits>
class WorkGraphPolicy : public detail::PolicyTraits<Traits...> {
 public:
  using traits = detail::PolicyTraits<Traits...>;
  using execution_policy = WorkGraphPolicy;
  using self_type = WorkGraphPolicy;
  using typename traits::execution_space;
  using typename traits::index_type;
  using member_type = index_type;
  using memory_space = typename execution_space::memory_space;
  using graph_type = Crs<index_type, execution_space, void, index_type>;

  WorkGraphPolicy(const graph_type& graph) : graph_(graph) {}

  const graph_type& graph() const { return graph_; }
  execution_space space() const { return {}; }

 private:
  graph_type graph_;
};

/// Calls `functor([tag,] node)` once for each node, which sees what its predecessors wrote. Returns
/// when all have run. Throws before any runs if an entry names no node, and after the others have
/// run if some lie on or behind a cycle. Under `record`, either stops a kernel of the replay.
template <class... Traits, class Functor>
void parallel_for(std::string_view label, const WorkGraphPolicy<Traits...>& policy,
                  const Functor& functor) {
  using Policy = WorkGraphPolicy<Traits...>;
  using Space = typename Policy::execution_space;
  const auto& graph = policy.graph();
  const auto nodes =
      static_cast<int>(detail::checked_count("a work graph's size", graph.numRows(), 0, INT_MAX));
  if (nodes == 0) return;
  const Space space = policy.space();
  // On a GPU that is a warp or so for each scheduler. More would mostly poll.
  const int share = detail::runs_on_gpu<Space> ? 16 : 1;
  const int workers = detail::smaller(nodes, detail::larger(space.concurrency() / share, 1));

  // Each worker ends with a ticket for a place that is never filled.
  constexpr std::size_t header = sizeof(detail::WorkCounters) / sizeof(unsigned);
  const View<unsigned*, Space> words(view_alloc(space, "cohort::WorkGraphPolicy"),
                                     header + std::size_t{2} * nodes + workers);
  const detail::WorkQueue queue{reinterpret_cast<detail::WorkCounters*>(words.data()),
                                words.data() + header, words.data() + header + nodes};
  if (detail::is_recording()) {
    detail::keep_views_of(graph);
    const View<std::int64_t, Space> strays(&queue.counters->strays);
    detail::count_incoming(graph, queue.waiting, strays);
  } else {
    detail::count_incoming(graph, queue.waiting);
  }
  cohort::parallel_scan("cohort::WorkGraphPolicy::roots",
                        RangePolicy<Space, IndexType<int>>(space, 0, nodes),
                        detail::QueueRoots<int>{queue, nodes});
  cohort::parallel_for(
      label, RangePolicy<Space, IndexType<int>, typename Policy::launch_bounds>(space, 0, workers),
      detail::GraphWorker<Policy, Functor>{functor, queue, graph.row_map.data(),
                                           graph.entries.data()});

  if (detail::is_recording()) {
    return cohort::parallel_for(
        "cohort::WorkGraphPolicy::check", RangePolicy<Space, IndexType<int>>(space, 0, 1),
        detail::CheckWorkGraph{queue.counters, static_cast<unsigned>(nodes)});
  }
  unsigned nodes_run = 0;
  cohort::deep_copy(space, nodes_run, View<unsigned, Space>(&queue.counters->nodes_run));
  space.fence();
  if (nodes_run != static_cast<unsigned>(nodes)) detail::refuse_cycle(label, nodes_run, nodes);
}

template <class... Traits, class Functor>
void parallel_for(const WorkGraphPolicy<Traits...>& policy, const Functor& functor) {
  cohort::parallel_for(std::string_view{}, policy, functor);
}

}  // namespace cohort
