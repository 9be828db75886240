// Selects through rocPRIM; backends/gpu/services/selection.hpp has the contract.
#pragma once

#ifdef __HIP_PLATFORM_NVIDIA__
// There HIP's streams and memory are CUDA's.
#include <cohort/backends/cuda/select.hpp>
#else

#include <cohort/backends/gpu/services/selection.hpp>
#include <cohort/backends/hip/api.hpp>

// After api.hpp, whose macro it uses.
#include <cohort/backends/gpu/vendor/library_call.hpp>

#include <iostream>  // rocPRIM 5 uses this without including it.

#include <rocprim/device/device_select.hpp>
#include <rocprim/iterator/counting_iterator.hpp>
#include <rocprim/iterator/transform_iterator.hpp>

namespace cohort::detail::vendor {

template <class T, class Keep>
const char* select(SelectionBatch& batch, const T* from, T* to, const Keep& keep) {
  const auto count = static_cast<std::size_t>(batch.count);
  return call_library(batch.stream, [&](hipStream_t stream) {
    if constexpr (std::is_invocable_v<const Keep&, const T&>) {
      return rocprim::select(batch.temporary, batch.bytes, from, to, batch.kept, count, keep,
                             stream);
    } else {
      using Positions = rocprim::counting_iterator<std::int64_t>;
      const rocprim::transform_iterator<Positions, FlagAt<Keep>, bool> flags(Positions(batch.first),
                                                                             FlagAt<Keep>{keep});
      return rocprim::select(batch.temporary, batch.bytes, from, flags, to, batch.kept, count,
                             stream);
    }
  });
}

}  // namespace cohort::detail::vendor

#endif
