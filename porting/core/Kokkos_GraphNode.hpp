// The nodes of Kokkos's Experimental::Graph.
#pragma once

#include <impl/Kokkos_GraphImpl.hpp>

#include <memory>
#include <string>
#include <type_traits>
#include <utility>

namespace Kokkos::Experimental {

struct TypeErasedTag {};

template <class Tag = void>
struct ThenPolicy {
  using work_tag = Tag;
};

template <class Space>
Kokkos::Impl::DeviceHandle<Space> get_device_handle(const Space& instance) {
  return {instance};
}

/// Takes a label, a device handle, or both in any order.
inline Kokkos::Impl::NodeProperties<std::nullopt_t> node_props(std::string label = {}) {
  return {std::move(label), std::nullopt};
}
template <class Space>
auto node_props(const Kokkos::Impl::DeviceHandle<Space>& handle, std::string label = {}) {
  return Kokkos::Impl::NodeProperties<Kokkos::Impl::DeviceHandle<Space>>{std::move(label), handle};
}
template <class Space>
auto node_props(std::string label, const Kokkos::Impl::DeviceHandle<Space>& handle) {
  return Experimental::node_props(handle, std::move(label));
}

/// A node, to which later ones are added. Adding one throws once the graph is gone, and for work
/// that a launch would refuse; on a host, `submit` throws for that instead.
template <class Space, class Kernel = TypeErasedTag, class Predecessor = TypeErasedTag>
class GraphNodeRef {
  using Graph = Kokkos::Impl::GraphImpl<Space>;
  using Site = Kokkos::Impl::NodeSite<Space>;
  template <class Kind>
  using Next = GraphNodeRef<Space, Kind, GraphNodeRef>;
  template <class Policy, class Functor, class Pattern>
  using NextKernel = Next<Kokkos::Impl::GraphNodeKernelImpl<
      Space, typename Kokkos::Impl::PolicyInGraph<Policy>::type, std::decay_t<Functor>, Pattern>>;

 public:
  using execution_space = Space;
  using graph_kernel = Kernel;
  using graph_predecessor = Predecessor;

  GraphNodeRef() = default;
  GraphNodeRef(std::weak_ptr<Graph> graph, typename Graph::Node node)
      : graph_(std::move(graph)), node_(std::move(node)) {}
  /// Forgets the other's kind, or its predecessors'.
  template <class... Others>
  GraphNodeRef(const GraphNodeRef<Space, Others...>& other)
      : graph_(other.graph_), node_(other.node_) {}

  template <cohort::detail::Policy Policy, class Functor>
  auto then_parallel_for(Site site, const Policy& policy, Functor&& functor) const {
    using Work = Kokkos::Impl::ForNode<Policy, std::decay_t<Functor>>;
    return add<NextKernel<Policy, Functor, cohort::ParallelForTag>>(
        instance_of_node(site, policy),
        std::make_shared<Work>(site.label, policy, std::forward<Functor>(functor)));
  }

  template <class Functor>
  auto then_parallel_for(Site site, std::size_t count, Functor&& functor) const {
    return then_parallel_for(site, range(site, count), std::forward<Functor>(functor));
  }

  template <class PolicyOrCount, class Functor>
  auto then_parallel_for(const PolicyOrCount& policy, Functor&& functor) const {
    return then_parallel_for(Site(), policy, std::forward<Functor>(functor));
  }

  /// `result` is a View that the space can write, or a reducer of one.
  template <cohort::detail::Policy Policy, class Functor, class Result>
  auto then_parallel_reduce(Site site, const Policy& policy, Functor&& functor,
                            const Result& result) const {
    static_assert(cohort::Reducer<Result> || cohort::detail::ResultView<Result>,
                  "cohort: a graph's reduce writes to a View, or to a reducer of one");
    if constexpr (requires { result.references_scalar(); }) {
      if (result.references_scalar()) cohort::detail::refuse_recorded_result(site.label);
    }
    using Work = Kokkos::Impl::ReduceNode<Policy, std::decay_t<Functor>, Result>;
    return add<NextKernel<Policy, Functor, cohort::ParallelReduceTag>>(
        instance_of_node(site, policy),
        std::make_shared<Work>(site.label, policy, std::forward<Functor>(functor), result));
  }

  template <class Functor, class Result>
  auto then_parallel_reduce(Site site, std::size_t count, Functor&& functor,
                            const Result& result) const {
    return then_parallel_reduce(site, range(site, count), std::forward<Functor>(functor), result);
  }

  template <class PolicyOrCount, class Functor, class Result>
  auto then_parallel_reduce(const PolicyOrCount& policy, Functor&& functor,
                            const Result& result) const {
    return then_parallel_reduce(Site(), policy, std::forward<Functor>(functor), result);
  }

  /// One thread of a kernel calls `functor([tag])`.
  template <class Tag, class Functor>
  auto then(Site site, ThenPolicy<Tag> /*policy*/, Functor&& functor) const {
    using Held = std::decay_t<Functor>;
    using Once = Kokkos::Impl::CallOnce<Tag, Held>;
    const auto one = range(site, 1);
    return add<Next<Kokkos::Impl::GraphNodeThenImpl<Space, ThenPolicy<Tag>, Held>>>(
        one.space(), std::make_shared<Kokkos::Impl::ForNode<cohort::RangePolicy<Space>, Once>>(
                         site.label, one, Once{std::forward<Functor>(functor)}));
  }

  template <class Tag, class Functor>
  auto then(Site site, const Space& instance, ThenPolicy<Tag> policy, Functor&& functor) const {
    site.instance = instance;
    return then(std::move(site), policy, std::forward<Functor>(functor));
  }

  template <class Functor>
  auto then(Site site, const Space& instance, Functor&& functor) const {
    return then(std::move(site), instance, ThenPolicy<>(), std::forward<Functor>(functor));
  }

  template <class Functor>
  auto then(Site site, Functor&& functor) const {
    return then(std::move(site), ThenPolicy<>(), std::forward<Functor>(functor));
  }

  template <class Tag, class Functor>
  auto then(ThenPolicy<Tag> policy, Functor&& functor) const {
    return then(Site(), policy, std::forward<Functor>(functor));
  }

  template <class Functor>
  auto then(Functor&& functor) const {
    return then(Site(), ThenPolicy<>(), std::forward<Functor>(functor));
  }

  /// The host calls `functor()`. In a GPU's graph, it must not throw or use the GPU.
  template <class Functor>
  auto then_host(const Site& /*site*/, Functor&& functor) const {
    using Held = std::decay_t<Functor>;
    const std::shared_ptr<Graph> graph = impl_graph();
    return Next<Kokkos::Impl::GraphNodeThenHostImpl<Space, Held>>(
        graph,
        graph->add_host_call(impl_node(), std::make_shared<Held>(std::forward<Functor>(functor))));
  }

  /// Calls `functor(instance)` now. The node is what that puts in the instance's stream.
  template <class Functor>
  auto cuda_capture(const Space& instance, Functor&& functor) const {
    using Held = std::decay_t<Functor>;
    using Work = Kokkos::Impl::CaptureNode<Space, Held>;
    return add<Next<Kokkos::Impl::GraphNodeCaptureImpl<Space, Held>>>(
        instance, std::make_shared<Work>(Work{instance, std::forward<Functor>(functor)}),
        /*uses_its_stream=*/true);
  }

  template <class Functor>
  auto hip_capture(const Space& instance, Functor&& functor) const {
    return cuda_capture(instance, std::forward<Functor>(functor));
  }

  // For when_all.
  std::shared_ptr<Graph> impl_graph() const {
    std::shared_ptr<Graph> graph = graph_.lock();
    if (graph) return graph;
    cohort::detail::fail(
        "cohort: this node has no graph. Keep the Graph alive while nodes are added to it.");
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a node that has a graph has this too
  const typename Graph::Node& impl_node() const { return *node_; }

 private:
  template <class, class, class>
  friend class GraphNodeRef;

  cohort::RangePolicy<Space> range(const Site& site, std::size_t count) const {
    return cohort::RangePolicy<Space>(impl_graph()->instance_for(site), 0, count);
  }

  template <class Policy>
  static Space instance_of_node([[maybe_unused]] const Site& site, const Policy& policy) {
    static_assert(std::is_same_v<typename Policy::execution_space, Space>,
                  "cohort: a node's policy must have the execution space of its graph");
    if constexpr (cohort::detail::runs_on_gpu<Space>) {
      if (site.instance && site.instance->device_id() != policy.space().device_id()) {
        cohort::detail::fail(
            "cohort: the node \"%s\" is for GPU %d, but its policy is on GPU %d. Give the policy "
            "an instance of the node's GPU.",
            site.label.c_str(), site.instance->device_id(), policy.space().device_id());
      }
    }
    return policy.space();
  }

  template <class Ref, class Work>
  Ref add(const Space& instance, std::shared_ptr<Work> work, bool uses_its_stream = false) const {
    const std::shared_ptr<Graph> graph = impl_graph();
    return Ref(graph, graph->add_launches(impl_node(), instance, std::move(work), uses_its_stream));
  }

  std::weak_ptr<Graph> graph_;
  std::optional<typename Graph::Node> node_;
};

/// A node that follows all of these. Throws unless they are of one graph.
template <class First, class... Rest>
auto when_all(const First& first, const Rest&... rest) {
  using Space = typename First::execution_space;
  const auto graph = first.impl_graph();
  if (((rest.impl_graph() != graph) || ...)) {
    cohort::detail::fail("cohort: when_all was given nodes of several graphs. Use those of one.");
  }
  return GraphNodeRef<Space, typename Kokkos::Impl::GraphImpl<Space>::aggregate_impl_t>(
      graph, graph->add_join({first.impl_node(), rest.impl_node()...}));
}

}  // namespace Kokkos::Experimental
