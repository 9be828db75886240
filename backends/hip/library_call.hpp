// What every call of rocPRIM needs around it.
#pragma once

#include <cohort/backends/gpu/runtime/launch.hpp>

#include <hip/hip_runtime.h>

// rocPRIM 5 uses this without including it.
#include <iostream>

namespace cohort::detail::vendor {

/// Runs `call(native_stream)`. Returns null, or the text of its failure.
template <class Call>
const char* call_library(Stream stream, const Call& call) {
  static_cast<void>(hipGetLastError());  // rocPRIM would take an old failure for its own.
  // It runs on the host thread's current device, which the program may have changed.
  hipError_t status = hipSetDevice(gpu_id());
  if (status == hipSuccess) status = call(static_cast<hipStream_t>(stream));
  if (status == hipSuccess) return nullptr;
  static_cast<void>(hipGetLastError());
  return hipGetErrorString(status);
}

}  // namespace cohort::detail::vendor
