// Kokkos's Experimental::Graph, which is built node by node.
#pragma once

#include <Kokkos_GraphNode.hpp>

#include <memory>
#include <utility>

namespace Kokkos::Experimental {

/// Copies share one graph. It holds each node's functor and result, and the last copy waits for
/// its submissions when it is destroyed.
template <class Space = cohort::DefaultExecutionSpace>
struct [[nodiscard]] Graph {
  using execution_space = Space;
  using graph = Graph;
  using root_t = GraphNodeRef<Space>;
  using device_handle_t = Kokkos::Impl::DeviceHandle<Space>;

  Graph(const Space& instance = Space()) : state_(std::make_shared<State>(instance)) {}
  Graph(const Kokkos::Impl::DeviceHandle<Space>& device) : Graph(device.m_exec) {}

  /// Adds its nodes to a cudaGraph_t or hipGraph_t, which stays the caller's to destroy.
  template <class Native>
  Graph(const Space& instance, Native* native)
      : state_(std::make_shared<State>(instance, native)) {}
  template <class Native>
  Graph(const Kokkos::Impl::DeviceHandle<Space>& device, Native* native)
      : Graph(device.m_exec, native) {}

  const Space& get_execution_space() const { return state_->handle.space; }
  device_handle_t get_device_handle() const { return {get_execution_space()}; }
  root_t root_node() const { return {state_, {0, get_execution_space()}}; }

  /// Does what the first submission would do first. Call it at most once, and before that.
  void instantiate() {
    KOKKOS_EXPECTS(!state_->is_instantiated);
    state_->handle.graph->instantiate();
    state_->is_instantiated = true;
  }

  /// Runs the graph in the order of `instance`. A GPU does not wait.
  void submit(const Space& instance = Space()) const { state_->submit(instance); }

  // The vendor's graph, and its executable form, which is null until it is instantiated.
  auto native_graph() const {
    return static_cast<typename Backend::NativeGraph>(state_->handle.graph->native_graph());
  }
  auto native_graph_exec() const {
    return static_cast<typename Backend::NativeExecutable>(
        state_->handle.graph->native_executable());
  }
  auto cuda_graph() const { return native_graph(); }
  auto cuda_graph_exec() const { return native_graph_exec(); }
  auto hip_graph() const { return native_graph(); }
  auto hip_graph_exec() const { return native_graph_exec(); }

 private:
  using State = Kokkos::Impl::GraphImpl<Space>;
  using Backend = cohort::detail::Backend<Space>;

  std::shared_ptr<State> state_;
};

/// A new graph, to whose root `build(root)` adds the nodes.
template <cohort::AnyExecutionSpace Space, class Build>
Graph<Space> create_graph(const Space& instance, Build&& build) {
  Graph<Space> made(instance);
  std::forward<Build>(build)(made.root_node());
  return made;
}

template <class Space, class Build>
Graph<Space> create_graph(const Kokkos::Impl::DeviceHandle<Space>& device, Build&& build) {
  return Experimental::create_graph(device.m_exec, std::forward<Build>(build));
}

template <class Space = cohort::DefaultExecutionSpace, class Build>
Graph<Space> create_graph(Build&& build) {
  return Experimental::create_graph(Space(), std::forward<Build>(build));
}

}  // namespace Kokkos::Experimental
