// Selects through CUB; backends/gpu/runtime/selection.hpp says what each function does.
#pragma once

#include <cohort/backends/gpu/runtime/selection.hpp>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_select.cuh>

namespace cohort::detail::vendor {

/// CUB runs on the host thread's current device, which the program may have changed.
template <class Call>
std::int64_t run_cub_select(const Selection& selection, const Call& call) {
  return run_selection(selection, [&](SelectionPiece& piece) {
    static_cast<void>(cudaGetLastError());  // CUB would take an old failure for its own.
    cudaError_t status = cudaSetDevice(gpu_id());
    if (status == cudaSuccess) {
      status = call(piece, static_cast<cudaStream_t>(selection.stream));
    }
    if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
  });
}

template <class T, class Predicate>
std::int64_t select_if(const Selection& selection, const T* from, T* to,
                       const Predicate& predicate) {
  return run_cub_select(selection, [&](SelectionPiece& piece, cudaStream_t stream) {
    return cub::DeviceSelect::If(piece.temporary, piece.bytes, from + piece.first,
                                 to + piece.written, piece.kept, piece.count, predicate, stream);
  });
}

template <class T, class Flag>
std::int64_t select_flagged(const Selection& selection, const T* from, T* to, const Flag& flag) {
  const auto flags =
      thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0), flag);
  return run_cub_select(selection, [&](SelectionPiece& piece, cudaStream_t stream) {
    return cub::DeviceSelect::Flagged(piece.temporary, piece.bytes, from + piece.first,
                                      flags + piece.first, to + piece.written, piece.kept,
                                      piece.count, stream);
  });
}

}  // namespace cohort::detail::vendor
