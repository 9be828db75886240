// A host's graph: a list of launches, which a replay makes in order.
#include <cohort/backends/host/backend.hpp>
#include <cohort/backends/host/graph/recorded_launch.hpp>
#include <cohort/backends/host/graph/replay_region.hpp>
#include <cohort/core/graph/graph_backend.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <algorithm>
#include <functional>
#include <list>
#include <string>

namespace cohort::detail {
namespace {

class HostGraph final : public GraphBackend<ThreadPool> {
 public:
  HostGraph() : GraphBackend(/*on_gpu=*/false) {}

  /// The graph that this thread records, unless that is a GPU's.
  static HostGraph* being_recorded() {
    return is_recording() && !current_recording->is_on_gpu
               ? static_cast<HostGraph*>(current_recording)
               : nullptr;
  }

  void record(const ThreadPool& pool, const void* space, FunctionRef<void()> work) override {
    const Scope scope(*this, space);
    origin_pool_ = pool;
    join(pool.instance);
    work();
    for (NewView& view : new_views_) {
      if (has_only_zeros(view.data, view.bytes)) continue;
      view.contents.assign(view.data, view.data + view.bytes);
    }
  }

  void add_new_view(void* data, std::size_t bytes) override {
    if (bytes == 0) return;
    new_views_.push_back({static_cast<char*>(data), bytes, {}});
    add_step(origin_pool_, [this, view = &new_views_.back()] { reset(*view); });
  }

  // Nodes run in the order in which they were added, which puts each after its predecessors.

  std::size_t add_launches(const NodeList& /*after*/, const ThreadPool& pool, NodeWork work,
                           bool /*uses_its_stream*/) override {
    add_step(pool, [work = std::move(work)] { work.call(work.object.get()); });
    return steps_.size();
  }

  std::size_t add_host_call(const NodeList& after, NodeWork work) override {
    calls_the_program_ = true;
    return add_launches(after, widest_, std::move(work), false);
  }

  std::size_t add_join(const NodeList& /*after*/) override { return steps_.size(); }

  void replay(const ThreadPool& pool) override {
    if (!is_recording()) return run(pool, nullptr);
    require_member(label, pool.instance).add_step(widest_, [this] {
      const HostLaunch turn(label, turns_);
      run_steps();
    });
    being_recorded()->calls_the_program_ |= calls_the_program_;
  }

  void replay_while(const ThreadPool& pool, const int* again, const void* /*kernel*/) override {
    run(pool, again);
  }

  void add_step(const ThreadPool& pool, std::function<void()> step) {
    if (pool.size > widest_.size) widest_ = pool;
    steps_.push_back(std::move(step));
  }

  void join(HostInstance instance) {
    if (!has(instance)) instances_.push_back(instance);
  }

  bool has(HostInstance instance) const {
    return std::ranges::find(instances_, instance) != instances_.end();
  }

  static HostGraph& require_member(std::string_view kernel, HostInstance instance) {
    HostGraph* const graph = being_recorded();
    if (graph == nullptr || !graph->has(instance)) refuse_other_instance(kernel);
    return *graph;
  }

 private:
  static constexpr std::string_view label = "cohort::replay";

  /// A View that was made while recording.
  struct NewView {
    char* data;
    std::size_t bytes;
    /// What its constructor and the program's host code left in it. Empty for zeros.
    std::vector<char> contents;
  };

  void reset(const NewView& view) const {
    ThreadPool pool = replay_pool != nullptr ? *replay_pool : origin_pool_;
    if (inside_kernel) pool = {origin_pool_.instance};
    view.contents.empty() ? host_fill(pool, view.data, 0, view.bytes)
                          : host_copy(pool, view.data, view.contents.data(), view.bytes);
  }

  void run_steps() const {
    for (const std::function<void()>& step : steps_) step();
  }

  void run(const ThreadPool& pool, const int* again) {
    // First, since the replay that this one waits for may have steps on this one's instance.
    const HostLaunch turn(label, turns_);
    const HostLaunch launch(label, pool);  // Keeps the steps together.
    const auto loop = [&] {
      do {
        run_steps();
      } while (again != nullptr && *again != 0);
    };
    // The program's own parallel regions would be nested in this one, and so lose their threads.
    const bool has_region =
        pool.run != nullptr && !calls_the_program_ && (again != nullptr || steps_.size() > 1);
    has_region ? run_in_one_region(widest_, loop) : loop();
  }

  std::vector<std::function<void()>> steps_;
  std::vector<HostInstance> instances_;
  std::list<NewView> new_views_;
  ThreadPool origin_pool_{HostInstance::default_serial};
  ThreadPool widest_{HostInstance::default_serial};
  bool calls_the_program_ = false;
  /// Replays share the graph's buffers, so they queue on an instance of their own. Unlike a
  /// mutex, that cannot deadlock with the instances of the steps.
  const ThreadPool turns_{new_host_instance()};
};

}  // namespace

GraphBackend<ThreadPool>* new_host_graph() {
  require_initialized("a graph");
  return new HostGraph;
}

void record_host_step(std::string_view label, const ThreadPool& pool, Owned launch,
                      void (*run)(const void*, std::string_view)) {
  std::shared_ptr<void> kept(launch.object, launch.destroy);
  HostGraph::require_member(label, pool.instance)
      .add_step(pool, [kept = std::move(kept), name = std::string(label), run] {
        run(kept.get(), name);
      });
}

void refuse_recorded_functor(std::string_view label) {
  fail(
      "cohort: the kernel %s cannot be recorded, since a graph keeps a copy of the functor and "
      "this one cannot be copied. Give it a copy constructor.",
      in_quotes(label).c_str());
}

void join_host_recording(HostInstance instance) { HostGraph::being_recorded()->join(instance); }

bool is_in_host_recording(HostInstance instance) {
  const HostGraph* const graph = HostGraph::being_recorded();
  return graph != nullptr && graph->has(instance);
}

}  // namespace cohort::detail
