// The graph calls that differ between CUDA's versions or from HIP's, for gpu/vendor/graph.cpp.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#define COHORT_GRAPH_CALL(name, ...) cuda##name(__VA_ARGS__)

namespace cohort::detail::vendor::cuda {

inline cudaError_t capture_info(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                unsigned long long* id, cudaGraph_t* graph,
                                const cudaGraphNode_t** last, std::size_t* count) {
  // A query that leaves out the edges' data fails if any has some.
#if CUDART_VERSION >= 13000
  const cudaGraphEdgeData* edges = nullptr;
  return cudaStreamGetCaptureInfo(stream, status, id, graph, last, &edges, count);
#else
  return cudaStreamGetCaptureInfo(stream, status, id, graph, last, count);
#endif
}

inline cudaError_t continue_capture_from(cudaStream_t stream, cudaGraphNode_t node) {
#if CUDART_VERSION >= 13000
  return cudaStreamUpdateCaptureDependencies(stream, &node, nullptr, 1,
                                             cudaStreamSetCaptureDependencies);
#else
  return cudaStreamUpdateCaptureDependencies(stream, &node, 1, cudaStreamSetCaptureDependencies);
#endif
}

inline cudaError_t call_after_graph(cudaGraph_t graph, void (*call)(void*), void* object) {
  cudaUserObject_t owner = nullptr;
  const cudaError_t status =
      cudaUserObjectCreate(&owner, object, call, 1, cudaUserObjectNoDestructorSync);
  return status != cudaSuccess
             ? status
             : cudaGraphRetainUserObject(graph, owner, 1, cudaGraphUserObjectMove);
}

inline cudaError_t update_executable(cudaGraphExec_t executable, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo result{};
  return cudaGraphExecUpdate(executable, graph, &result);
}

#if CUDART_VERSION >= 12040

/// Whether the two calls below exist. The driver may be older than the toolkit.
inline bool can_build_loops() {
  int driver = 0;
  return cudaDriverGetVersion(&driver) == cudaSuccess && driver >= 12040;
}

inline cudaError_t begin_capture_into(cudaStream_t stream, cudaGraph_t graph,
                                      const cudaGraphNode_t* after, std::size_t count) {
  return cudaStreamBeginCaptureToGraph(stream, graph, after, nullptr, count,
                                       cudaStreamCaptureModeRelaxed);
}

inline cudaError_t add_loop(cudaGraph_t graph, cudaGraph_t& body, std::uint64_t& condition) {
  cudaGraphNodeParams loop{};
  loop.type = cudaGraphNodeTypeConditional;
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  // Each launch of the graph sets the condition to 1.
  cudaError_t status = cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1,
                                                        cudaGraphCondAssignDefault);
  if (status != cudaSuccess) return status;
  cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
  status = cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop);
#else
  status = cudaGraphAddNode(&node, graph, nullptr, 0, &loop);
#endif
  if (status != cudaSuccess) return status;
  body = loop.conditional.phGraph_out[0];
  condition = loop.conditional.handle;
  return cudaSuccess;
}

#else

inline bool can_build_loops() { return false; }

inline cudaError_t begin_capture_into(cudaStream_t /*stream*/, cudaGraph_t /*graph*/,
                                      const cudaGraphNode_t* /*after*/, std::size_t /*count*/) {
  return cudaErrorNotSupported;
}

inline cudaError_t add_loop(cudaGraph_t /*graph*/, cudaGraph_t& /*body*/,
                            std::uint64_t& /*condition*/) {
  return cudaErrorNotSupported;
}

#endif

}  // namespace cohort::detail::vendor::cuda
