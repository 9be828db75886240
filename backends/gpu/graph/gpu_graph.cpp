// A GPU's graph: the vendor's, filled by stream capture, with the memory that its launches use.
#include <cohort/backends/gpu/graph/gpu_graph.hpp>

#include <cohort/backends/gpu/graph/capture.hpp>
#include <cohort/backends/gpu/graph/executable.hpp>
#include <cohort/backends/gpu/graph/loop_body.hpp>
#include <cohort/backends/gpu/profile/stream_timer.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <map>
#include <mutex>
#include <optional>

namespace cohort::detail {
namespace {

using OwnedGraph = std::unique_ptr<void, void (*)(vendor::Graph)>;

/// For captures that need no stream of the program's. One serves all graphs of a device, since
/// recordings are made one at a time.
GpuInstance& spare_instance(int device) {
  static std::mutex mutex;
  static auto& spares = *new std::map<int, GpuInstance>;
  const std::lock_guard lock(mutex);
  if (!spares.contains(device)) {
    spares.try_emplace(device, gpu_device(device), vendor::create_nonblocking_stream(device), true,
                       0U);
  }
  return spares.at(device);
}

class GpuGraph final : public GraphBackend<GpuInstance*> {
 public:
  GpuGraph(int device, vendor::Graph native) : GraphBackend(/*on_gpu=*/true), device_(device) {
    if (native != nullptr) graph_ = {native, [](vendor::Graph /*the caller's*/) {}};
  }

  ~GpuGraph() override {
    vendor::defer_faults([&] {
      if (is_initialized()) wait_for_replays();
    });
  }

  void record(GpuInstance* const& instance, const void* space, FunctionRef<void()> work) override {
    GpuInstance& first = ready_to_capture(instance);
    const Scope scope(*this, space);
    graph_.reset(vendor::capture(first.stream, [&] { capture_work(first, nullptr, work); }));
    is_recorded_ = true;
  }

  /// The first instance initializes it, so the others must wait for that.
  void add_new_view(void* /*data*/, std::size_t /*bytes*/) override {
    const OwnCapture& capture = *OwnCapture::current();
    for (const SharedInstance& other : capture.others) {
      vendor::wait_in_stream(other->stream, event_in(capture.origin.stream).get());
    }
  }

  std::size_t add_launches(const NodeList& after, GpuInstance* const& instance, NodeWork work,
                           bool uses_its_stream) override {
    GpuInstance& wanted = ready_to_capture(instance);
    // The instance's own stream stays free for other threads, and may be one that has no capture.
    GpuInstance& first = uses_its_stream ? wanted : spare_instance(wanted.device.id);
    const vendor::GraphNodes earlier = ends_of(after);
    memory_.in_use = inherited_buffers(after);
    const Scope scope(*this, nullptr);
    vendor::GraphNodes ends = vendor::capture_into(graph_.get(), earlier, first.stream, [&] {
      capture_work(first, &wanted, [&] { work.call(work.object.get()); });
    });
    keep(std::move(work.object));
    return add_node(std::move(ends), std::move(memory_.in_use));
  }

  std::size_t add_host_call(const NodeList& after, NodeWork work) override {
    const vendor::GraphNodes earlier = ends_of(after);
    keep(work.object);
    return add_node({vendor::add_host_node(graph_.get(), earlier, work.call, work.object.get())},
                    inherited_buffers(after));
  }

  std::size_t add_join(const NodeList& after) override {
    const vendor::GraphNodes earlier = ends_of(after);
    return add_node({vendor::add_empty_node(graph_.get(), earlier)}, inherited_buffers(after));
  }

  void instantiate() override {
    const std::lock_guard lock(replaying_);
    executable();
  }

  void replay(GpuInstance* const& instance) override {
    GpuInstance& runner = resolve(instance, label);
    if (is_recording() || (is_recorded_ && vendor::is_being_captured(runner.stream))) {
      return add_to_capture(runner.stream);
    }
    const std::lock_guard lock(replaying_);
    launch(runner, executable());
  }

  void replay_while(GpuInstance* const& instance, const int* again, const void* kernel) override {
    GpuInstance& runner = resolve(instance, label);
    if (vendor::is_being_captured(runner.stream)) refuse_recorded_loop();
    const std::lock_guard lock(replaying_);
    if (again != loop_flag_) {
      loop_.reset();
      make_loop(again, kernel);
      loop_flag_ = again;
    }
    if (loop_) return launch(runner, loop_->get());
    for (int goes_on = 1; goes_on != 0;) {
      launch(runner, executable());
      vendor::copy(runner.stream, &goes_on, again, sizeof(goes_on));
      const profile::Call wait(profile::Activity::wait);
      vendor::wait(runner.stream);
    }
  }

  void* native_graph() override {
    ends_of({});
    return graph_.get();
  }
  void* native_executable() const override { return executable_ ? executable_->get() : nullptr; }

 private:
  static constexpr std::string_view label = "cohort::replay";

  struct Node {
    /// What its successors follow.
    vendor::GraphNodes ends;
    /// The first of them takes these over, since it runs only when this node has done with them.
    GraphMemory::Buffers buffers;
  };

  /// A graph may run on any stream, so the locks of atomics must be shared, which cannot begin
  /// under capture.
  static GpuInstance& ready_to_capture(GpuInstance* instance) {
    refuse_nested_graph();
    lend_stream(instance);
    return resolve(instance);
  }

  void capture_work(GpuInstance& first, const GpuInstance* stands_for, FunctionRef<void()> work) {
    OwnCapture capture(memory_, body_, first);
    capture.stands_for = stands_for;
    // A stream must not be destroyed while it is being captured.
    const auto finish = [&] {
      for (const SharedInstance& other : capture.others) keep(other);
      capture.join_others();
    };
    try {
      work();
    } catch (...) {
      vendor::defer_faults(finish);
      throw;
    }
    finish();
  }

  /// The first call makes the root.
  vendor::GraphNodes ends_of(const NodeList& nodes) {
    if (nodes_.empty()) {
      if (!graph_) graph_.reset(vendor::create_graph());
      add_node({vendor::add_empty_node(graph_.get(), {})}, {});
    }
    std::set<vendor::GraphNode> ends;  // The runtime refuses an edge that is given twice.
    for (const std::size_t node : nodes) {
      ends.insert(nodes_[node].ends.begin(), nodes_[node].ends.end());
    }
    return {ends.begin(), ends.end()};
  }

  GraphMemory::Buffers inherited_buffers(const NodeList& nodes) {
    for (const std::size_t node : nodes) {
      if (!nodes_[node].buffers.empty()) return std::exchange(nodes_[node].buffers, {});
    }
    return {};
  }

  std::size_t add_node(vendor::GraphNodes ends, GraphMemory::Buffers buffers) {
    executable_.reset();  // The next replay must have the new node too.
    nodes_.push_back({std::move(ends), std::move(buffers)});
    return nodes_.size() - 1;
  }

  /// Odd for a loop. A program can see the executable of a graph of nodes, so that has its own.
  std::size_t shape(bool is_loop) const {
    return is_recorded_ ? 2 * vendor::count_nodes(graph_.get()) + (is_loop ? 1 : 0) : 0;
  }

  vendor::Executable executable() {
    if (!graph_) ends_of({});
    if (!executable_) executable_.emplace(device_, graph_.get(), shape(/*is_loop=*/false));
    return executable_->get();
  }

  void add_to_capture(vendor::Stream stream) {
    if (!graph_) ends_of({});
    if (!is_recording()) keep_in_programs_capture(stream, shared_from_this());
    if (vendor::count_nodes(graph_.get()) > 0) vendor::add_to_capture(stream, graph_.get());
  }

  /// Leaves `loop_` empty if the GPU cannot repeat this graph by itself.
  void make_loop(const int* again, const void* kernel) {
    if (uses_several_gpus() && !vendor::locate(device_, again).is_reachable) return;
    const std::optional<vendor::GraphLoop> loop = vendor::create_loop(device_);
    if (!loop) return;
    const OwnedGraph owner(loop->graph, vendor::destroy_graph);
    const vendor::Stream stream = spare_instance(device_).stream;
    char* const word = memory_.reserve(stream, GraphMemory::Use::temporary, sizeof(int), label);
    const LoopTest<> state{loop->condition, reinterpret_cast<int*>(word)};
    vendor::KernelCall test;
    test.label = label;
    test.kernel = kernel;
    test.starts_early = vendor::prepare_kernel(device_, kernel).starts_early;
    const bool unrolls = body_.can_unroll(vendor::count_nodes(graph_.get()));
    try {
      const Scope scope(*this, nullptr);
      vendor::capture_into(loop->body, {}, stream, [&] {
        if (unrolls) return body_.unroll(stream, test, again, state);
        add_to_capture(stream);
        launch_loop_test(stream, test, again, state);
      });
      loop_.emplace(device_, loop->graph, shape(/*is_loop=*/true));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the host can run any loop
      // A loop's body cannot have host calls, copies of pageable memory or another GPU's kernels.
    }
  }

  /// Replays share the graph's buffers, so each follows the one before.
  void launch(GpuInstance& runner, vendor::Executable executable) {
    memory_.recover_from_faults();
    if (last_runner_.get() != &runner) {
      if (const SharedEvent end = end_of_replays())
        vendor::wait_in_stream(runner.stream, end.get());
      last_runner_ = share(runner);
    }
    const StreamTimer timer(&runner, "for", label, 0, executable);
    vendor::launch_graph(runner.stream, executable);
    // The program may destroy a stream of its own before this graph, so that cannot be asked later.
    last_end_ = runner.owns_stream() ? nullptr : event_in(runner.stream);
  }

  /// Null if there have been none. A stream that the program is capturing cannot tell either.
  SharedEvent end_of_replays() const {
    if (last_end_ || !last_runner_) return last_end_;
    const vendor::Stream stream = instance_while_recording(*last_runner_).stream;
    return vendor::is_being_captured(stream) ? nullptr : event_in(stream);
  }

  void wait_for_replays() const {
    vendor::outside_capture([&] {
      if (const SharedEvent end = end_of_replays()) vendor::wait_for_event(end.get());
    });
  }

  const int device_;
  GraphMemory memory_;
  LoopBody body_;
  OwnedGraph graph_{nullptr, vendor::destroy_graph};
  bool is_recorded_ = false;
  std::vector<Node> nodes_;

  std::mutex replaying_;
  std::optional<GraphExecutable> executable_;
  const int* loop_flag_ = nullptr;
  std::optional<GraphExecutable> loop_;
  SharedInstance last_runner_;
  SharedEvent last_end_;
};

}  // namespace

GraphBackend<GpuInstance*>* new_gpu_graph(GpuInstance* instance, void* native) {
  return new GpuGraph(gpu_id(instance), native);
}

}  // namespace cohort::detail
