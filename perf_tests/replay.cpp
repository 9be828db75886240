// Work that launches bound: 100 short kernels and a small solver, launched directly and as graphs.
#include "solver.hpp"

#ifdef BENCH_DIRECT
#include <cohort/core/graph.hpp>
#else
#include <Kokkos_Graph.hpp>
#endif

namespace bench {
namespace replay_cases {

constexpr int kernels = 100;

struct Scale {
  Vector x, y;
  Real factor;
  KOKKOS_FUNCTION void operator()(int i) const { y(i) = factor * x(i); }
};

/// `prepare(launch_all, functor)` returns the call to time.
template <class Prepare>
Result time_short_kernels(const Size& size, const Prepare& prepare) {
  const Scale scale{random_view<Vector>("x", size[0]), Vector("y", size[0]), 2};
  const auto launch_all = [&] {
    for (int k = 0; k < kernels; ++k) Kokkos::parallel_for(label(), size[0], scale);
  };
  return {time_calls(prepare(launch_all, scale)), checksum(scale.y)};
}

Result short_kernels(const Size& size) {
  return time_short_kernels(size, [](const auto& all, const Scale& /*scale*/) { return all; });
}

/// As most programs write it, with the scalars on the host.
Result solver(const Size& size) {
  const Solver s(size[0]);
  const auto begin = KOKKOS_LAMBDA(int i, Real& sum) { sum += s.begin(i); };
  const auto multiply = KOKKOS_LAMBDA(int i, Real& sum) { sum += s.multiply(i); };
  const double seconds = time_calls([&] {
    Real rr = 0;
    Kokkos::parallel_reduce(label(), s.n, begin, rr);
    for (int step = 0; step < Solver::steps; ++step) {
      Real pq = 0;
      Kokkos::parallel_reduce(label(), s.n, multiply, pq);
      const Real alpha = rr / pq;
      const Real old_rr = rr;
      Kokkos::parallel_reduce(
          label(), s.n, KOKKOS_LAMBDA(int i, Real& sum) { sum += s.advance(i, alpha); }, rr);
      const Real beta = rr / old_rr;
      Kokkos::parallel_for(label(), s.n, KOKKOS_LAMBDA(int i) { s.turn(i, beta); });
    }
  });
  return {seconds, checksum(s.x)};
}

const std::vector<Input> short_inputs{launch({4096}), cache({large(1 << 18)})};
const Group cases("Replay", {{"short_kernels", short_kernels, short_inputs},
                             {"solver", solver, solver_inputs()}});

#ifdef BENCH_DIRECT

Result replayed(const Size& size) {
  return time_short_kernels(size, [](const auto& all, const Scale& /*scale*/) {
    return [graph = cohort::record(Space(), all)] { graph.replay(); };
  });
}

Result recorded_again(const Size& size) {
  cohort::RecordedGraph<> graph;
  return time_short_kernels(size, [&](const auto& all, const Scale& /*scale*/) {
    return [&] { (graph = cohort::record(Space(), all)).replay(); };
  });
}

/// The graph is one step under replay_while, or else all the steps.
template <bool Loops>
Result recorded_solver(const Size& size) {
  const Solver s(size[0]);
  const Kokkos::View<Real> rr("r.r");
  const Kokkos::View<Real> old_rr("last r.r");
  const Kokkos::View<Real> pq("p.q");
  const Kokkos::View<int> left("steps left");
  const auto begin = KOKKOS_LAMBDA(int i, Real& sum) {
    sum += s.begin(i);
    if (i == 0) left() = Solver::steps;
  };
  const auto multiply = KOKKOS_LAMBDA(int i, Real& sum) {
    sum += s.multiply(i);
    if (i == 0) old_rr() = rr();
  };
  const auto advance = KOKKOS_LAMBDA(int i, Real& sum) { sum += s.advance(i, old_rr() / pq()); };
  const auto turn = KOKKOS_LAMBDA(int i) {
    s.turn(i, rr() / old_rr());
    if (i == 0) --left();
  };
  const auto graph = cohort::record(Space(), [&] {
    for (int step = 0; step < (Loops ? 1 : Solver::steps); ++step) {
      cohort::parallel_reduce(label(), s.n, multiply, pq);
      cohort::parallel_reduce(label(), s.n, advance, rr);
      cohort::parallel_for(label(), s.n, turn);
    }
  });
  const double seconds = time_calls([&] {
    cohort::parallel_reduce(label(), s.n, begin, rr);
    Loops ? graph.replay_while(left) : graph.replay();
  });
  return {seconds, checksum(s.x)};
}

const Group graph_cases("Replay",
                        {{"short_kernels.replay", replayed, short_inputs},
                         {"short_kernels.record_again", recorded_again, short_inputs},
                         {"solver.replay", recorded_solver<false>, solver_inputs()},
                         {"solver.replay_while", recorded_solver<true>, solver_inputs()}});

#else

Result chain_of_nodes(const Size& size) {
  return time_short_kernels(size, [&](const auto& /*all*/, const Scale& scale) {
    const Kokkos::Experimental::Graph<Space> graph{};
    Kokkos::Experimental::GraphNodeRef<Space> last = graph.root_node();
    for (int k = 0; k < kernels; ++k) last = last.then_parallel_for(size[0], scale);
    return [graph] { graph.submit(); };
  });
}

const Group graph_cases("Replay", {{"chain_of_nodes", chain_of_nodes, short_inputs}});

#endif

}  // namespace replay_cases
}  // namespace bench
