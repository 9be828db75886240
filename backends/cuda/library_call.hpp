// What every call of CUB needs around it.
#pragma once

#include <cohort/backends/gpu/runtime/launch.hpp>

#include <cuda_runtime_api.h>

namespace cohort::detail::vendor {

/// Runs `call(native_stream)`. Returns null, or the text of its failure.
template <class Call>
const char* call_library(Stream stream, const Call& call) {
  static_cast<void>(cudaGetLastError());  // CUB would take an old failure for its own.
  // It runs on the host thread's current device, which the program may have changed.
  cudaError_t status = cudaSetDevice(gpu_id());
  if (status == cudaSuccess) status = call(static_cast<cudaStream_t>(stream));
  if (status == cudaSuccess) return nullptr;
  static_cast<void>(cudaGetLastError());
  return cudaGetErrorString(status);
}

}  // namespace cohort::detail::vendor
