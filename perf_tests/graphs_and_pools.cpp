// Compressed rows, work graphs, the memory pool and the error reporter.
#include "bench.hpp"

#ifdef BENCH_DIRECT
#include <cohort/containers/error_reporter.hpp>
#include <cohort/containers/memory_pool.hpp>
#include <cohort/containers/work_graph_policy.hpp>
#else
#include <Kokkos_ErrorReporter.hpp>
#endif

namespace bench {
namespace graph_cases {

using Policy = Kokkos::WorkGraphPolicy<int, Space>;
using Graph = Policy::graph_type;

/// Layers of `width` nodes. Each node leads to two in the next layer, and a width of 1 is a chain.
struct Layers {
  int nodes;
  int width;

  KOKKOS_FUNCTION int operator()(int node, int* successors) const {
    const int next_layer = (node / width + 1) * width;
    if (next_layer + width > nodes) return 0;
    if (successors != nullptr) {
      successors[0] = node + width;
      successors[1] = next_layer + static_cast<int>(scrambled(node) % width);
    }
    return 2;
  }
};

Graph layers_of(const Size& size) {
  Graph graph;
  Kokkos::count_and_fill_crs(graph, size[0], Layers{size[0], size[1]});
  return graph;
}

/// Does not depend on the order within a row.
double sum_of_edges(const Graph& graph) {
  double sum = 0;
  Kokkos::parallel_reduce(
      graph.numRows(),
      KOKKOS_LAMBDA(int row, double& part) {
        for (int at = graph.row_map(row); at < graph.row_map(row + 1); ++at) {
          part += (1 + row % 7) * (1 + graph.entries(at) % 5);
        }
      },
      sum);
  return sum;
}

Result crs_fill(const Size& size) {
  Graph graph;
  const double seconds = time_calls([&] { graph = layers_of(size); });
  return {seconds, sum_of_edges(graph)};
}

Result crs_transpose(const Size& size) {
  const Graph graph = layers_of(size);
  Graph transpose;
  const double seconds = time_calls([&] { Kokkos::transpose_crs(transpose, graph); });
  return {seconds, sum_of_edges(transpose)};
}

/// A policy of Kokkos's runs only once, so each call makes its own.
Result work_graph(const Size& size) {
  const Graph graph = layers_of(size);
  Graph before;
  Kokkos::transpose_crs(before, graph);
  const Vector depth("depth", size[0]);
  const auto visit = KOKKOS_LAMBDA(int node) {
    Real deepest = 0;
    for (int at = before.row_map(node); at < before.row_map(node + 1); ++at) {
      if (depth(before.entries(at)) > deepest) deepest = depth(before.entries(at));
    }
    depth(node) = deepest + 1;
  };
  const double seconds = time_calls([&] { Kokkos::parallel_for(label(), Policy(graph), visit); });
  return {seconds, checksum(depth)};
}

Result memory_pool(const Size& size) {
  const int n = size[0];
  const Kokkos::MemoryPool<Space> pool(Space::memory_space(), std::size_t{512} * n + (1 << 20), 32,
                                       256, 1 << 16);
  const Kokkos::View<std::uintptr_t*> blocks("blocks", n);
  const Vector got("got", n);
  const double seconds = time_calls([&] {
    Kokkos::parallel_for(
        label(), n, KOKKOS_LAMBDA(int i) {
          blocks(i) = reinterpret_cast<std::uintptr_t>(pool.allocate(32 << scrambled(i) % 4));
          got(i) = blocks(i) != 0 ? 1 : 0;
        });
    Kokkos::parallel_for(
        label(), n, KOKKOS_LAMBDA(int i) {
          // NOLINTNEXTLINE(performance-no-int-to-ptr)
          pool.deallocate(reinterpret_cast<void*>(blocks(i)), 32 << scrambled(i) % 4);
        });
  });
  return {seconds, checksum(got)};
}

Result error_reporter(const Size& size) {
  KE::ErrorReporter<Real, Space> reporter(size[0] / 128);
  const Vector x = random_view<Vector>("x", size[0]);
  bool full = false;
  const double seconds = time_calls([&] {
    reporter.clear();
    Kokkos::parallel_for(
        label(), size[0], KOKKOS_LAMBDA(int i) {
          if (i % 64 == 0) reporter.add_report(i, x(i));
        });
    full = reporter.full();
  });
  return {seconds, full ? 1.0 : 0.0};
}

const std::vector<Input> graphs{launch({4000, 200}), cache({large(1 << 18), 4096}),
                                memory({large(1 << 21), 1 << 15})};

const Group cases("Graphs",
                  {{"crs_fill", crs_fill, graphs},
                   {"crs_transpose", crs_transpose, graphs},
                   {"work_graph", work_graph, graphs},
                   {"work_chain", work_graph, {launch({200, 1}), cache({5000, 1})}},
                   {"memory_pool", memory_pool, {launch({4000}), cache({large(1 << 17)})}},
                   {"error_reporter", error_reporter, vector_inputs(1 << 23)}});

}  // namespace graph_cases
}  // namespace bench
