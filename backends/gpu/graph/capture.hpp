// Launches on a stream that is being captured, by `record` or by the program itself.
#pragma once

#include <cohort/backends/gpu/graph/graph_memory.hpp>
#include <cohort/backends/gpu/runtime/instance.hpp>
#include <cohort/core/graph/graph_backend.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace cohort::detail {

class LoopBody;

/// A counted reference.
using SharedInstance = std::shared_ptr<GpuInstance>;
SharedInstance share(GpuInstance& instance);

/// The capture that this thread has begun for one of Cohort's graphs.
struct OwnCapture {
  /// Its stream is already being captured.
  OwnCapture(GraphMemory& its_memory, LoopBody& its_body, GpuInstance& first);
  OwnCapture(const OwnCapture&) = delete;
  OwnCapture& operator=(const OwnCapture&) = delete;
  ~OwnCapture();

  /// Null unless this thread records on a GPU.
  static OwnCapture* current();

  /// False if the instance's stream is no part of this capture. Otherwise it is noted in `others`.
  bool includes(GpuInstance& instance);
  /// A capture can end only once the first stream has waited for all the others.
  void join_others() const;

  GraphMemory& memory;
  LoopBody& body;
  GpuInstance& origin;
  const std::optional<std::uint64_t> id;
  std::vector<SharedInstance> others;
  /// Work on this instance goes to `origin` instead.
  const GpuInstance* stands_for = nullptr;
};

/// The instance that takes `wanted`'s work while some thread records. If another thread records
/// its stream, this waits.
GpuInstance& instance_while_recording(GpuInstance& wanted);
/// Throws if this thread records, but not that instance.
void require_recorded(GpuInstance& instance, std::string_view label);

/// Calls `use` with the memory of the graph that the stream is being captured into. Returns false
/// instead if it is not being captured.
bool with_graph_memory(vendor::Stream stream, FunctionRef<void(GraphMemory&)> use);

/// The graph of the program's own capture of `stream` keeps `object` alive.
void keep_in_programs_capture(vendor::Stream stream, std::shared_ptr<void> object);
/// Frees what was kept for those of the program's graphs that are gone.
void give_back_capture_memory();

/// Puts a launch in the stream with memory of the graph's. Throws if a result needs the host.
void launch_captured(vendor::Stream stream, const LaunchRequest& request, GraphMemory& memory);

}  // namespace cohort::detail
