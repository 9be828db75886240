// Selects through rocPRIM; backends/gpu/runtime/selection.hpp says what each function does.
#pragma once

#ifdef __HIP_PLATFORM_NVIDIA__
// There HIP's streams and memory are CUDA's.
#include <cohort/backends/cuda/select.hpp>
#else

#include <cohort/backends/gpu/runtime/selection.hpp>

#include <hip/hip_runtime.h>

// rocPRIM 5 uses this without including it.
#include <iostream>

#include <rocprim/device/device_select.hpp>
#include <rocprim/iterator/counting_iterator.hpp>
#include <rocprim/iterator/transform_iterator.hpp>

namespace cohort::detail::vendor {

/// rocPRIM runs on the host thread's current device, which the program may have changed.
template <class Call>
std::int64_t run_rocprim_select(const Selection& selection, const Call& call) {
  return run_selection(selection, [&](SelectionPiece& piece) {
    static_cast<void>(hipGetLastError());  // rocPRIM would take an old failure for its own.
    hipError_t status = hipSetDevice(gpu_id());
    if (status == hipSuccess) {
      status = call(piece, static_cast<hipStream_t>(selection.stream));
    }
    if (status != hipSuccess) static_cast<void>(hipGetLastError());
    return status == hipSuccess ? nullptr : hipGetErrorString(status);
  });
}

template <class T, class Predicate>
std::int64_t select_if(const Selection& selection, const T* from, T* to,
                       const Predicate& predicate) {
  return run_rocprim_select(selection, [&](SelectionPiece& piece, hipStream_t stream) {
    return rocprim::select(piece.temporary, piece.bytes, from + piece.first, to + piece.written,
                           piece.kept, static_cast<std::size_t>(piece.count), predicate, stream);
  });
}

template <class T, class Flag>
std::int64_t select_flagged(const Selection& selection, const T* from, T* to, const Flag& flag) {
  using Positions = rocprim::counting_iterator<std::int64_t>;
  const rocprim::transform_iterator<Positions, Flag, bool> flags(Positions(0), flag);
  return run_rocprim_select(selection, [&](SelectionPiece& piece, hipStream_t stream) {
    return rocprim::select(piece.temporary, piece.bytes, from + piece.first, flags + piece.first,
                           to + piece.written, piece.kept, static_cast<std::size_t>(piece.count),
                           stream);
  });
}

}  // namespace cohort::detail::vendor

#endif
