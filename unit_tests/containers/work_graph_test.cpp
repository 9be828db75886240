// A work graph runs each node once, after its predecessors, and never hangs.
#include <cohort/containers/work_graph_policy.hpp>
#include <cohort/core/graph.hpp>

#include "support.hpp"

#include <stdexcept>

namespace cohort::test {
namespace work_graph_test {

struct Tag {};
using Policy = WorkGraphPolicy<int, Tag>;
using Graph = Policy::graph_type;
using Successors = std::vector<std::vector<int>>;

inline Graph graph_of(const Successors& successors) {
  std::vector<int> offsets{0};
  std::vector<int> entries;
  for (const auto& row : successors) {
    entries.insert(entries.end(), row.begin(), row.end());
    offsets.push_back(static_cast<int>(entries.size()));
  }
  return {to_view(offsets), to_view(entries)};
}

/// With plain loads and stores, adds to a node one more than the sum over its predecessors.
struct CountPaths {
  Graph predecessors;
  View<unsigned*> paths;

  COHORT_FUNCTION void operator()(Tag /*tag*/, int node) const {
    unsigned sum = 1;
    for (int at = predecessors.row_map(node); at < predecessors.row_map(node + 1); ++at) {
      sum += paths(predecessors.entries(at));
    }
    paths(node) += sum;
  }
};

inline CountPaths counter_for(const Graph& graph) {
  CountPaths counter{{}, View<unsigned*>("paths", graph.numRows())};
  transpose_crs(counter.predecessors, graph);
  return counter;
}

/// Every edge leads to a lower node, against the order of a plain loop.
inline void expect_in_order(const Successors& successors) {
  std::vector<unsigned> expected(successors.size(), 1);
  for (std::size_t node = successors.size(); node-- > 0;) {
    for (const int next : successors[node]) expected[next] += expected[node];
  }
  const Policy policy(graph_of(successors));
  const CountPaths counter = counter_for(policy.graph());
  for (int launch = 0; launch < 2; ++launch) {
    deep_copy(counter.paths, 0);
    parallel_for("paths", policy, counter);
    EXPECT_EQ(to_vector(counter.paths), expected);
  }
}

TEST(WorkGraph, RunsEachNodeOnceAfterItsPredecessors) {
  constexpr int n = 600;
  Successors chain(n), fan(n), random(n);
  for (int node = 1; node < n; ++node) {
    chain[node] = {node - 1};
    if (node + 1 < n) fan[node] = {0};
    fan.back().push_back(node - 1);
    for (unsigned k = 0; k < mix(node) % 5; ++k) random[node].push_back(mix(node, k + 1) % node);
  }
  for (const Successors& graph : {Successors(), Successors(n), chain, fan, random}) {
    expect_in_order(graph);
  }
}

TEST(WorkGraph, ReportsACycleAndAnEntryThatNamesNoNode) {
  const Graph partly = graph_of({{1}, {2}, {1, 3}, {}, {}});
  const CountPaths counter = counter_for(partly);
  EXPECT_THAT([&] { parallel_for("loop", Policy(partly), counter); },
              throws_error_with("loop", "2 of its work graph's 5", "cycle"));
  EXPECT_THAT([&] { parallel_for(Policy(graph_of({{1}, {0}})), counter); },
              throws_error_with("0 of its work graph's 2"));
  EXPECT_THAT([&] { parallel_for(Policy(graph_of({{}, {2}})), counter); },
              throws_error_with("name no row"));
  EXPECT_THAT(to_vector(counter.paths), testing::ElementsAre(1, 0, 0, 0, 1));
}

TEST(WorkGraph, CanBeRecorded) {
  const CountPaths counter = counter_for(graph_of({{}, {0}, {0, 1}}));
  const auto recorded = [&](const Successors& successors) {
    const Policy policy(graph_of(successors));
    return record(Space(), [&] { parallel_for(policy, counter); });
  };
  const auto graph = recorded({{}, {0}, {0, 1}});
  graph.replay();
  graph.replay();
  EXPECT_THAT(to_vector(counter.paths), testing::ElementsAre(12, 5, 2));

  if (on_gpu && !on_emulated_gpu()) return;  // A stopped kernel would ruin the device.
  const auto run = [&](const Successors& successors) {
    recorded(successors).replay();
    fence();
  };
  EXPECT_THAT([&] { run({{}, {2}, {1}}); }, throws_error_with("1 of a work graph's 3", "cycle"));
  EXPECT_THAT([&] { run({{}, {}, {3}}); }, throws_error_with("0 of a", "names no node"));
}

#if !COHORT_GPU_COMPILER
TEST(WorkGraph, AnExceptionOnAHostReleasesTheThreadsThatWait) {
  using OnHost = WorkGraphPolicy<int, DefaultHostExecutionSpace>;
  const Graph chain = graph_of({{1}, {2}, {3}, {}});
  const OnHost policy({create_mirror_view_and_copy(HostSpace(), chain.row_map),
                       create_mirror_view_and_copy(HostSpace(), chain.entries)});
  const auto fails = [](int node) {
    if (node == 1) throw std::range_error("node 1");
  };
  EXPECT_THROW(parallel_for(policy, fails), std::range_error);
}
#endif

}  // namespace work_graph_test
}  // namespace cohort::test
