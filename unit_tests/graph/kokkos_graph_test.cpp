// Kokkos's Experimental::Graph runs each node after its predecessors, and owns its functors.
#include "support.hpp"

#include <Kokkos_Graph.hpp>

#include <optional>

namespace cohort::test::kokkos_graph {

using Kokkos::Experimental::create_graph;
using Kokkos::Experimental::when_all;
using Node = Kokkos::Experimental::GraphNodeRef<Space>;
using Numbers = View<int*, SharedSpace>;
using testing::ElementsAre;

/// Appends a digit to the sum of two numbers, so that the result spells out the order.
struct Append {
  Numbers numbers;
  int to, first, second, digit;

  struct Twice {};
  COHORT_FUNCTION void operator()() const {
    numbers(to) = 10 * (numbers(first) + numbers(second)) + digit;
  }
  COHORT_FUNCTION void operator()(Twice /*tag*/) const {
    for (int k = 0; k < 2; ++k) (*this)();
  }
  COHORT_FUNCTION void operator()(int /*i*/) const { (*this)(); }
  COHORT_FUNCTION void operator()(int /*i*/, int& sum) const { sum += numbers(first); }
};

TEST(KokkosGraph, RunsEachNodeAfterItsPredecessorsOnEachSubmission) {
  const Space other = Space::create();
  const Numbers numbers("numbers", 7);  // The last stays 0.
  std::optional graph = create_graph([&](const Node& root) {
    const Node top = root.then_parallel_for(1, Append{numbers, 0, 0, 6, 1});
    const Node left = top.then_parallel_reduce("left", RangePolicy<>(other, 0, 3000),
                                               Append{numbers, 0, 0, 0, 0}, subview(numbers, 1));
    const Node right =
        top.then_parallel_reduce(1000, Append{numbers, 0, 0, 0, 0}, subview(numbers, 2));
    when_all(left, right, top, left)
        .then("joined", other, Append{numbers, 3, 1, 2, 2})
        .then_host("host", Append{numbers, 4, 3, 6, 3})
        .then(Kokkos::Experimental::node_props("tagged"),
              Kokkos::Experimental::ThenPolicy<Append::Twice>(), Append{numbers, 5, 5, 6, 4});
  });
  EXPECT_THAT(to_vector(numbers), testing::Each(0));
  graph->submit();
  graph->submit(other);
  other.fence();
  EXPECT_THAT(to_vector(numbers), ElementsAre(11, 33'000, 11'000, 440'002, 4'400'023, 4444, 0));
  EXPECT_EQ(numbers.use_count(), 1 + 6 + 2) << "one for each functor and each result";
  graph.reset();
  EXPECT_EQ(numbers.use_count(), 1);
}

TEST(KokkosGraph, RefusesAVariableAndNodesOfAnotherGraphOrOfNone) {
  const Kokkos::Experimental::Graph graph{Kokkos::Experimental::get_device_handle(Space())};
  const Node orphan = Kokkos::Experimental::Graph<>().root_node();
  const Kokkos::Experimental::Graph<> second;
  int sum = 0;
  EXPECT_THAT([&] { graph.root_node().then_parallel_reduce("sum", 1, Append{}, Sum<int>(sum)); },
              throws_error_with("\"sum\"", "Give it a View"));
  EXPECT_THAT([&] { orphan.then_parallel_for(1, Append{}); }, throws_error_with("has no graph"));
  EXPECT_THAT([&] { when_all(graph.root_node(), second.root_node()); },
              throws_error_with("several graphs"));
  graph.submit();
}

}  // namespace cohort::test::kokkos_graph
