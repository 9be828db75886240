// What a graph owns, and what a backend does with one.
#pragma once

#include <cohort/core/base/function_ref.hpp>
#include <cohort/core/graph/recording.hpp>
#include <cohort/core/runtime/profiling.hpp>
#include <cohort/core/view/allocation.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

namespace cohort::detail {

/// Counts one more share, whatever this thread's copies do. It is in core/view/allocation.cpp.
void add_share(Record record) noexcept;

/// The Views and other objects that recorded work needs.
class Recording : public std::enable_shared_from_this<Recording> {
 public:
  explicit Recording(bool on_gpu) : is_on_gpu(on_gpu) {}
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  virtual ~Recording();

  /// Takes one share in an allocation, however often it is called.
  void keep(Record record);
  void keep(std::shared_ptr<void> object);

  /// For a View that was given no instance, once it is initialized: see ViewInitialization.
  virtual void add_new_view(void* data, std::size_t bytes) = 0;

  /// A graph that loses its last handle while its thread records cannot wait for its replays, so
  /// it passes to that recording.
  static void destroy(Recording* graph) noexcept;

  const bool is_on_gpu;
  /// While `record` runs: the execution space object that it was given. Null while a node of a
  /// Kokkos graph is added, since that holds its own copy of each View.
  const void* origin = nullptr;
  /// No other recording has it. Events that are made in this one carry it.
  const std::uint64_t serial = next_serial();

 protected:
  /// Sends this thread's launches to a recording. Throws if they already go to one.
  class Scope {
   public:
    Scope(Recording& recording, const void* space);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Recording& recording_;
  };

 private:
  static std::uint64_t next_serial();

  std::mutex mutex_;
  std::set<Record> views_;
  std::vector<std::shared_ptr<void>> objects_;
};

/// Nodes are numbered in the order in which they were added, from the root's 0.
using NodeList = std::vector<std::size_t>;

/// A callable that a graph owns.
struct NodeWork {
  template <class Work>
  explicit NodeWork(std::shared_ptr<Work> work)
      : object(std::move(work)), call([](void* erased) { (*static_cast<Work*>(erased))(); }) {}

  std::shared_ptr<void> object;
  void (*call)(void*);
};

/// `Backend<Space>::new_graph` makes one. A `Queue` is how that backend names an instance.
template <class Queue>
class GraphBackend : public Recording {
 public:
  using Recording::Recording;

  /// Fills a new graph with what `work` puts on `queue`. `space` is the same instance.
  virtual void record(const Queue& queue, const void* space, FunctionRef<void()> work) = 0;

  // Or the graph is built node by node. Each call returns the new node's number.

  /// `work` launches on `queue`, and may be called now or on each replay. It `uses_its_stream` if
  /// it may call the vendor's runtime itself.
  virtual std::size_t add_launches(const NodeList& after, const Queue& queue, NodeWork work,
                                   bool uses_its_stream) = 0;
  virtual std::size_t add_host_call(const NodeList& after, NodeWork work) = 0;
  virtual std::size_t add_join(const NodeList& after) = 0;

  /// Does what the first replay would have to do first.
  virtual void instantiate() {}
  /// While this thread records, the replay is recorded.
  virtual void replay(const Queue& queue) = 0;
  /// `kernel` is `Backend<Space>::loop_kernel()`.
  virtual void replay_while(const Queue& queue, const int* again, const void* kernel) = 0;

  /// The vendor's graph and its executable form, where there are such.
  virtual void* native_graph() { return nullptr; }
  virtual void* native_executable() const { return nullptr; }
};

/// Throws if this thread is recording, or is in a kernel.
void refuse_nested_graph();
[[noreturn]] void refuse_recorded_loop();

// A wait for a whole GPU would ruin any capture on it. So GPU recordings are made one at a time,
// and other threads' waits and frees are put off until the recording has ended.

extern constinit std::atomic<bool> some_thread_records_gpu;
/// Calls `wait` while no GPU recording is open. Throws if this thread's is, or if another thread's
/// stays open for seconds, since that thread is then likely to be waiting for this one.
void outside_gpu_recordings(FunctionRef<void()> wait);
/// For a View with no share left. True if a recording has taken it, to release it when it ends.
bool release_after_gpu_recording(Record record);

/// Throws unless there is a graph and the library is initialized.
void require_graph(const Recording* graph);
/// Throws if `again` is null, or if this thread is recording.
void check_loop(const int* again);

/// A shared graph and the instance that it was made for.
template <class Space>
class GraphHandle {
 public:
  GraphHandle() = default;
  /// With a `native` graph of the vendor's, nodes are added to that one, which stays the caller's.
  explicit GraphHandle(const Space& instance, void* native = nullptr)
      : space(instance),
        graph(Backend<Space>::new_graph(Backend<Space>::queue_of(instance), native),
              Recording::destroy) {}

  /// Throws for a handle without a graph.
  void replay(const Space& instance) const {
    KernelEvent event;
    begin_replay(event, instance);
    if (is_recording()) current_recording->keep(graph);
    graph->replay(Backend<Space>::queue_of(instance));
  }

  void begin_replay(KernelEvent& event, const Space& instance) const {
    require_graph(graph.get());
    event.begin<GraphHandle>(KernelKind::parallel_for, "cohort::replay", instance);
  }

  Space space;
  std::shared_ptr<GraphBackend<typename Backend<Space>::Queue>> graph;
};

}  // namespace cohort::detail
