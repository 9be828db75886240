// Selects through CUB; backends/gpu/services/selection.hpp has the contract.
#pragma once

#include <cohort/backends/cuda/api.hpp>
#include <cohort/backends/gpu/services/selection.hpp>

// After api.hpp, whose macro it uses.
#include <cohort/backends/gpu/vendor/library_call.hpp>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <cub/device/device_select.cuh>

namespace cohort::detail::vendor {

template <class T, class Keep>
const char* select(SelectionBatch& batch, const T* from, T* to, const Keep& keep) {
  return call_library(batch.stream, [&](cudaStream_t stream) {
    if constexpr (std::is_invocable_v<const Keep&, const T&>) {
      return cub::DeviceSelect::If(batch.temporary, batch.bytes, from, to, batch.kept, batch.count,
                                   keep, stream);
    } else {
      const auto flags = thrust::make_transform_iterator(
          thrust::counting_iterator<std::int64_t>(batch.first), FlagAt<Keep>{keep});
      return cub::DeviceSelect::Flagged(batch.temporary, batch.bytes, from, flags, to, batch.kept,
                                        batch.count, stream);
    }
  });
}

}  // namespace cohort::detail::vendor
