// The form of a graph that a GPU runs.
#pragma once

#include <cohort/backends/gpu/vendor/graph.hpp>

#include <cstddef>

namespace cohort::detail {

/// Making one takes several times as long as updating one. So the last few that were destroyed are
/// kept, and a graph that is recorded again finds its own there.
class GraphExecutable {
 public:
  /// Only graphs of the same `shape` share one. With 0 it is new, and is not kept afterwards.
  GraphExecutable(int device, vendor::Graph graph, std::size_t shape);
  GraphExecutable(const GraphExecutable&) = delete;
  GraphExecutable& operator=(const GraphExecutable&) = delete;
  ~GraphExecutable();

  vendor::Executable get() const { return handle_; }

  /// Destroys those that are kept.
  static void give_back_spares();

 private:
  int device_;
  std::size_t shape_;
  vendor::Executable handle_ = nullptr;
};

}  // namespace cohort::detail
