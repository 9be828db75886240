// A breadth-first search. Each level's frontier, which a kernel wrote, sets the next loop's bounds.
#include "run_example.hpp"

#include <iostream>
#include <queue>
#include <random>
#include <utility>
#include <vector>

namespace {

constexpr int unseen = -1;
using Ints = cohort::View<int*>;

struct Graph {
  std::vector<int> offsets{0};
  std::vector<int> neighbours;
};

/// A few vertices have thousands of edges, and most have two.
Graph skewed_graph(int vertices) {
  Graph graph;
  std::mt19937 random(1);
  for (int v = 0; v < vertices; ++v) {
    const int degree = v % 4000 == 0 ? 3000 : 2;
    for (int k = 0; k < degree; ++k)
      graph.neighbours.push_back(static_cast<int>(random() % vertices));
    graph.offsets.push_back(static_cast<int>(graph.neighbours.size()));
  }
  return graph;
}

Ints to_device(const std::vector<int>& values) {
  const Ints view("graph", values.size());
  cohort::deep_copy(view,
                    cohort::View<const int*, cohort::HostSpace>(values.data(), values.size()));
  return view;
}

/// Each vertex's distance from vertex 0.
Ints search(const Ints& offsets, const Ints& neighbours) {
  const int vertices = offsets.extent_int(0) - 1;
  const Ints distances("distances", vertices);
  cohort::deep_copy(cohort::subview(distances, cohort::pair(1, vertices)), unseen);
  Ints frontier("frontier", vertices);
  Ints next("next", vertices);
  const cohort::View<int> next_size("next size");

  for (int level = 1, size = 1; size > 0; ++level) {
    const cohort::RaggedPolicy edges(
        size, COHORT_LAMBDA(int i) {
          return cohort::Steps{offsets(frontier(i)), offsets(frontier(i) + 1)};
        });
    cohort::deep_copy(next_size, 0);
    cohort::parallel_for(
        "visit", edges, COHORT_LAMBDA(int /*i*/, int edge) {
          const int vertex = neighbours(edge);
          if (cohort::atomic_compare_exchange(&distances(vertex), unseen, level) == unseen) {
            next(cohort::atomic_fetch_inc(&next_size())) = vertex;
          }
        });
    std::cout << "level " << level << ": " << size << " vertices, " << edges.items() << " edges\n";
    cohort::deep_copy(size, next_size);
    std::swap(frontier, next);
  }
  return distances;
}

bool run() {
  constexpr int vertices = 20'000;
  const Graph graph = skewed_graph(vertices);
  const auto found = cohort::create_mirror_view_and_copy(
      cohort::HostSpace{}, search(to_device(graph.offsets), to_device(graph.neighbours)));

  std::vector<int> expected(vertices, unseen);
  expected[0] = 0;
  for (std::queue<int> waiting({0}); !waiting.empty(); waiting.pop()) {
    const int v = waiting.front();
    for (int edge = graph.offsets[v]; edge < graph.offsets[v + 1]; ++edge) {
      const int other = graph.neighbours[edge];
      if (expected[other] != unseen) continue;
      expected[other] = expected[v] + 1;
      waiting.push(other);
    }
  }
  return std::vector<int>(found.data(), found.data() + vertices) == expected;
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, run); }
