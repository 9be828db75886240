// What Kokkos's graphs and nodes are made of. The work is done by the graph that `record` uses.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/core/graph/graph_backend.hpp>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace Kokkos::Impl {

// Programs see these only as the second argument of a GraphNodeRef, where they tell its kind.
struct IsGraphKernelTag {};
template <class Space, class Policy, class Functor, class Pattern>
struct GraphNodeKernelImpl {};
template <class Space, class Policy, class Functor>
struct GraphNodeThenImpl {};
template <class Space, class Functor>
struct GraphNodeThenHostImpl {};
template <class Space, class Functor>
struct GraphNodeCaptureImpl {};

template <class T>
inline constexpr bool is_graph_kernel_v = false;
template <class... Arguments>
inline constexpr bool is_graph_kernel_v<GraphNodeKernelImpl<Arguments...>> = true;
template <class... Arguments>
inline constexpr bool is_graph_kernel_v<GraphNodeThenImpl<Arguments...>> = true;
template <class T>
inline constexpr bool is_graph_then_host_v = false;
template <class... Arguments>
inline constexpr bool is_graph_then_host_v<GraphNodeThenHostImpl<Arguments...>> = true;
template <class T>
inline constexpr bool is_graph_capture_v = false;
template <class... Arguments>
inline constexpr bool is_graph_capture_v<GraphNodeCaptureImpl<Arguments...>> = true;

template <class Policy>
struct PolicyInGraph {
  using type = Policy;
};
template <class... Traits>
struct PolicyInGraph<cohort::RangePolicy<Traits...>> {
  using type = cohort::RangePolicy<Traits..., IsGraphKernelTag>;
};

struct CudaTraits {
  /// On any GPU, a functor that is larger than this is passed through device memory.
  static constexpr std::size_t ConstantMemoryUsage =
      32768;  // NOLINT(readability-identifier-naming)
};
using HIPTraits = CudaTraits;

/// Names the device that a graph or a node runs on.
template <class Space>
struct DeviceHandle {
  Space m_exec;
  bool operator==(const DeviceHandle&) const = default;
};

/// What node_props returns. `Handle` is a DeviceHandle, or std::nullopt_t if it was given none.
template <class Handle>
struct NodeProperties {
  std::string label;
  Handle handle;
};

/// A node's label and device, in any of the ways in which programs give them.
template <class Space>
struct NodeSite {
  NodeSite() = default;
  NodeSite(std::string text) : label(std::move(text)) {}
  NodeSite(const char* text) : label(text) {}
  NodeSite(const NodeProperties<std::nullopt_t>& given) : label(given.label) {}
  NodeSite(const NodeProperties<DeviceHandle<Space>>& given)
      : label(given.label), instance(given.handle.m_exec) {}

  std::string label;
  std::optional<Space> instance;
};

template <class Space>
class GraphImpl {
 public:
  struct aggregate_impl_t {};  // NOLINT(readability-identifier-naming): Kokkos's name

  /// A node, and the instance that it runs on.
  struct Node {
    std::size_t number;
    Space instance;
  };

  explicit GraphImpl(const Space& instance, void* native = nullptr) : handle(instance, native) {}

  /// Where a node runs that was given no policy. On a GPU that decides only its device.
  Space instance_for(const NodeSite<Space>& site) const {
    return site.instance.value_or(on_gpu ? handle.space : Space());
  }

  /// `work()` launches on `instance`. The graph owns it.
  template <class Work>
  Node add_launches(const Node& after, const Space& instance, std::shared_ptr<Work> work,
                    bool uses_its_stream = false) {
    const auto queue = Backend::queue_of(instance);
    const std::size_t first = after_fence(after, instance);
    return {handle.graph->add_launches({first}, queue, NodeWork(std::move(work)), uses_its_stream),
            instance};
  }

  template <class Work>
  Node add_host_call(const Node& after, std::shared_ptr<Work> work) {
    const std::size_t first =
        fenced(after, "Kokkos::DefaultGraphNode::then_host: fence needed before host callback");
    return {handle.graph->add_host_call({first}, NodeWork(std::move(work))), after.instance};
  }

  Node add_join(const std::vector<Node>& after) {
    cohort::detail::NodeList numbers;
    for (const Node& node : after) numbers.push_back(after_fence(node, handle.space));
    return {handle.graph->add_join(numbers), handle.space};
  }

  void submit(const Space& instance) {
    is_instantiated = true;
    // On a host, tools hear of each kernel instead.
    if (on_gpu || cohort::detail::is_recording()) return handle.replay(instance);
    handle.graph->replay(Backend::queue_of(instance));
  }

  cohort::detail::GraphHandle<Space> handle;
  bool is_instantiated = false;

 private:
  using Backend = cohort::detail::Backend<Space>;
  using NodeWork = cohort::detail::NodeWork;
  static constexpr bool on_gpu = cohort::detail::runs_on_gpu<Space>;

  /// On a host, a node also follows what other threads have put on its predecessor's instance.
  /// Tools know these fences by Kokkos's labels.
  std::size_t fenced(const Node& node, const char* label) {
    if constexpr (on_gpu) {
      return node.number;
    } else {
      const auto fence = [instance = node.instance, label] { instance.fence(label); };
      return handle.graph->add_launches(
          {node.number}, Backend::queue_of(node.instance),
          NodeWork(std::make_shared<std::decay_t<decltype(fence)>>(fence)), false);
    }
  }

  std::size_t after_fence(const Node& node, const Space& next) {
    if (node.instance == next) return node.number;
    return fenced(node, "Kokkos::DefaultGraphNode::execute_node: sync with predecessors");
  }
};

// The work of the nodes. Each holds the only copy of its functor.

template <class Policy, class Functor>
struct ForNode {
  std::string label;
  Policy policy;
  Functor functor;

  template <class Given>
  ForNode(std::string text, const Policy& where, Given&& given)
      : label(std::move(text)), policy(where), functor(std::forward<Given>(given)) {}
  void operator()() const { cohort::parallel_for(label, policy, functor); }
};

template <class Policy, class Functor, class Result>
struct ReduceNode : ForNode<Policy, Functor> {
  Result result;

  template <class Given>
  ReduceNode(std::string text, const Policy& where, Given&& given, const Result& into)
      : ForNode<Policy, Functor>(std::move(text), where, std::forward<Given>(given)),
        result(into) {}
  void operator()() { cohort::parallel_reduce(this->label, this->policy, this->functor, result); }
};

template <class Space, class Functor>
struct CaptureNode {
  Space instance;
  Functor functor;

  void operator()() const { functor(instance); }
};

/// The kernel of `then`.
template <class Tag, class Functor>
struct CallOnce {
  Functor functor;

  COHORT_FUNCTION void operator()(int /*index*/) const {
    if constexpr (std::is_void_v<Tag>) {
      functor();
    } else {
      functor(Tag{});
    }
  }
};

}  // namespace Kokkos::Impl
