// What the GPU's Backend asks of the compiled library to make a graph.
#pragma once

#include <cohort/backends/gpu/runtime/launch.hpp>
#include <cohort/core/graph/recording.hpp>

#include COHORT_VENDOR_DEVICE_HEADER

#include <cstdint>

namespace cohort::detail {

/// With a `native` graph of the vendor's, nodes are added to that one.
GraphBackend<GpuInstance*>* new_gpu_graph(GpuInstance* instance, void* native);

/// The kernel that follows each replay of replay_while. It is a template so that only programs that
/// call that compile it.
template <class Space = void>
struct LoopTest {
  std::uint64_t condition;
  /// What this kernel decides, for the copies of the body that follow it (loop_body.hpp).
  int* goes_on;
  /// An earlier test in this pass has written that.
  bool may_have_ended = false;

  COHORT_DEVICE void run(const int* again) const {
    const bool is_wanted = *again != 0;
    const bool has_ended = may_have_ended && *goes_on == 0;
    *goes_on = is_wanted && !has_ended ? 1 : 0;
    if (!is_wanted && !has_ended) vendor::end_loop(condition);
  }
};

}  // namespace cohort::detail
