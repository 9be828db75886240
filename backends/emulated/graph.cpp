// The emulated GPU's graphs: lists of a stream's work, in the order in which it was added.
#include <cohort/backends/gpu/vendor/graph.hpp>

#include <cohort/backends/emulated/device.hpp>
#include <cohort/backends/emulated/stream.hpp>
#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/core/base/error.hpp>

#include <memory>

namespace cohort::detail::vendor {
namespace {

/// Each capture has a list of its own, so the list's address tells it from others that are open.
using WorkList = std::vector<emulated::Work>;

WorkList& list_of(Graph graph) { return *static_cast<WorkList*>(graph); }

/// A node needs no identity, since it comes after all earlier ones.
constexpr GraphNode any_node = nullptr;

}  // namespace

Stream create_nonblocking_stream(int device) { return create_stream(device); }

Graph create_graph() { return new WorkList; }
void destroy_graph(Graph graph) noexcept { delete &list_of(graph); }
std::size_t count_nodes(Graph graph) { return list_of(graph).size(); }

GraphNode add_empty_node(Graph /*graph*/, const GraphNodes& /*after*/) { return any_node; }

GraphNode add_host_node(Graph graph, const GraphNodes& /*after*/, void (*call)(void*),
                        void* object) {
  list_of(graph).emplace_back([=] { call(object); });
  return any_node;
}

Graph capture(Stream stream, FunctionRef<void()> work) {
  auto list = std::make_unique<WorkList>();
  capture_into(list.get(), {}, stream, work);
  return list.release();
}

GraphNodes capture_into(Graph graph, const GraphNodes& /*after*/, Stream stream,
                        FunctionRef<void()> work) {
  if (is_being_captured(stream)) fail("cohort: the stream is already being captured.");
  struct Capture {
    Stream stream;
    ~Capture() { emulated::capture_into(stream, nullptr); }
  } const ends{stream};
  emulated::capture_into(stream, &list_of(graph));
  work();
  return {any_node};
}

std::optional<std::uint64_t> capture_id(Stream stream) {
  const WorkList* const list = emulated::captured_into(stream);
  if (list == nullptr) return std::nullopt;
  return reinterpret_cast<std::uintptr_t>(list);
}

void add_to_capture(Stream stream, Graph graph) { launch_graph(stream, graph); }

// A program cannot capture one of these streams itself.
void call_after_graph(Stream /*stream*/, void (* /*call*/)(void*), void* /*object*/) {}

std::optional<GraphLoop> create_loop(int device) {
  // The emulated MI250X has none, as under HIP.
  if (gpu_device(device).info.limits.warp_size == widest_warp) return std::nullopt;
  struct Loop {
    WorkList body;
    bool goes_on = true;
  };
  const auto loop = std::make_shared<Loop>();
  const auto run = [loop] {
    for (loop->goes_on = true; loop->goes_on;) {
      for (const emulated::Work& work : loop->body) work();
    }
  };
  return GraphLoop{new WorkList{run}, &loop->body,
                   reinterpret_cast<std::uintptr_t>(&loop->goes_on)};
}

// NOLINTNEXTLINE(performance-no-int-to-ptr)
void end_loop(std::uint64_t condition) { *reinterpret_cast<bool*>(condition) = false; }

Executable instantiate(int /*device*/, Graph graph) { return new WorkList(list_of(graph)); }

bool update(int /*device*/, Executable executable, Graph graph) {
  if (count_nodes(executable) != count_nodes(graph)) return false;
  list_of(executable) = list_of(graph);
  return true;
}

void launch_graph(Stream stream, Executable executable) {
  for (const emulated::Work& work : list_of(executable)) emulated::enqueue(stream, work);
}

void destroy_executable(Executable executable) noexcept { destroy_graph(executable); }

}  // namespace cohort::detail::vendor
