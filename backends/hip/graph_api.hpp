// The graph calls that differ from CUDA's, for gpu/vendor/graph.cpp.
#pragma once

#include <hip/hip_runtime_api.h>

#ifdef __HIP_PLATFORM_NVIDIA__
#include <cohort/backends/cuda/graph_api.hpp>
// The handles are CUDA's, and HIP 5 wraps these calls only for nvcc.
#undef COHORT_GRAPH_CALL
#define COHORT_GRAPH_CALL(name, ...) hipCUDAErrorTohipError(cuda##name(__VA_ARGS__))
#else
#define COHORT_GRAPH_CALL(name, ...) hip##name(__VA_ARGS__)
#endif

#include <cstddef>
#include <cstdint>

namespace cohort::detail::vendor::hip {

#ifdef __HIP_PLATFORM_NVIDIA__

using cuda::can_build_loops;

template <class... Arguments>
hipError_t capture_info(Arguments&&... arguments) {
  return hipCUDAErrorTohipError(cuda::capture_info(arguments...));
}

template <class... Arguments>
hipError_t continue_capture_from(Arguments&&... arguments) {
  return hipCUDAErrorTohipError(cuda::continue_capture_from(arguments...));
}

template <class... Arguments>
hipError_t call_after_graph(Arguments&&... arguments) {
  return hipCUDAErrorTohipError(cuda::call_after_graph(arguments...));
}

template <class... Arguments>
hipError_t update_executable(Arguments&&... arguments) {
  return hipCUDAErrorTohipError(cuda::update_executable(arguments...));
}

template <class... Arguments>
hipError_t begin_capture_into(Arguments&&... arguments) {
  return hipCUDAErrorTohipError(cuda::begin_capture_into(arguments...));
}

template <class... Arguments>
hipError_t add_loop(Arguments&&... arguments) {
  return hipCUDAErrorTohipError(cuda::add_loop(arguments...));
}

#else

inline hipError_t capture_info(hipStream_t stream, hipStreamCaptureStatus* status,
                               unsigned long long* id, hipGraph_t* graph,
                               const hipGraphNode_t** last, std::size_t* count) {
  return hipStreamGetCaptureInfo_v2(stream, status, id, graph, last, count);
}

inline hipError_t continue_capture_from(hipStream_t stream, hipGraphNode_t node) {
  return hipStreamUpdateCaptureDependencies(stream, &node, 1, hipStreamSetCaptureDependencies);
}

inline hipError_t call_after_graph(hipGraph_t /*graph*/, void (* /*call*/)(void*),
                                   void* /*object*/) {
  // HIP 5.2 has no user objects, and no later version's have been tried.
  return hipSuccess;
}

inline hipError_t update_executable(hipGraphExec_t executable, hipGraph_t graph) {
  hipGraphNode_t at_fault = nullptr;
  hipGraphExecUpdateResult result{};
  return hipGraphExecUpdate(executable, graph, &at_fault, &result);
}

/// HIP has no conditional nodes, so the two calls below are never made.
inline bool can_build_loops() { return false; }

inline hipError_t begin_capture_into(hipStream_t /*stream*/, hipGraph_t /*graph*/,
                                     const hipGraphNode_t* /*after*/, std::size_t /*count*/) {
  return hipErrorNotSupported;
}

inline hipError_t add_loop(hipGraph_t /*graph*/, hipGraph_t& /*body*/,
                           std::uint64_t& /*condition*/) {
  return hipErrorNotSupported;
}

#endif

}  // namespace cohort::detail::vendor::hip
