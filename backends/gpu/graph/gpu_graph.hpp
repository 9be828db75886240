// What the GPU's Backend asks of the compiled library to make a graph.
#pragma once

#include <cohort/backends/gpu/runtime/launch.hpp>
#include <cohort/core/graph/recording.hpp>

#include COHORT_VENDOR_DEVICE_HEADER

#include <cstdint>

namespace cohort::detail {

/// With a `native` graph of the vendor's, nodes are added to that one.
GraphBackend<GpuInstance*>* new_gpu_graph(GpuInstance* instance, void* native);

/// The kernel that follows each pass of replay_while. It is a template so that only programs that
/// call that compile it.
template <class Space = void>
struct LoopTest {
  std::uint64_t condition;

  COHORT_DEVICE void run(const int* again) const {
    if (*again == 0) vendor::end_loop(condition);
  }
};

}  // namespace cohort::detail
