// Sorts through CUB; backends/gpu/vendor/sort_buffers.hpp says what each function does.
#pragma once

#include <cohort/backends/cuda/api.hpp>
#include <cohort/backends/gpu/vendor/sort_buffers.hpp>

// After api.hpp, whose macro it uses.
#include <cohort/backends/gpu/vendor/library_call.hpp>

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

namespace cohort::detail::vendor {

template <class Call>
void run_cub_sort(Stream stream, const Call& call) {
  if (const char* const failure = call_library(stream, call)) {
    fail("cohort: CUB failed to sort: %s. The cause may be an earlier kernel.", failure);
  }
}

template <class Key, class Value>
void radix_sort(Stream stream, void* temporary, std::size_t& bytes, SortBuffers<Key>& keys,
                [[maybe_unused]] SortBuffers<Value>& values, std::size_t count, int bits) {
  cub::DoubleBuffer<Key> both_keys(keys.current, keys.spare);
  if constexpr (std::is_void_v<Value>) {
    run_cub_sort(stream, [&](cudaStream_t native) {
      return cub::DeviceRadixSort::SortKeys(temporary, bytes, both_keys, count, 0, bits, native);
    });
  } else {
    cub::DoubleBuffer<Value> both_values(values.current, values.spare);
    run_cub_sort(stream, [&](cudaStream_t native) {
      const auto sort = [&](auto items) {
        return cub::DeviceRadixSort::SortPairs(temporary, bytes, both_keys, both_values, items, 0,
                                               bits, native);
      };
      // CUB tunes pairs by the type of the count, and is 6% faster with 32 bits.
      return count <= UINT32_MAX ? sort(static_cast<std::uint32_t>(count)) : sort(count);
    });
    values = {both_values.Current(), both_values.Alternate()};
  }
  keys = {both_keys.Current(), both_keys.Alternate()};
}

/// On Hopper and later, CUB lets its merge kernels overlap. Only code that was compiled for those
/// cards then waits for the kernel before it.
inline cudaError_t require_merge_code() {
  int code = 0;
  int card = 0;
  if (const cudaError_t status = cub::PtxVersion(code)) return status;
  if (const cudaError_t status = cub::SmVersion(card)) return status;
  if (code >= 900 || card < 900) return cudaSuccess;
  fail(
      "cohort: a sort with a comparator is not safe on this GPU in code for architecture %d. Add "
      "%d to CMAKE_CUDA_ARCHITECTURES.",
      code / 10, card / 10);
}

template <class Key, class Value, class Less>
void merge_sort(Stream stream, void* temporary, std::size_t& bytes, Key* keys,
                [[maybe_unused]] Value* values, std::size_t count, const Less& less) {
  run_cub_sort(stream, [&](cudaStream_t native) {
    if (const cudaError_t status = require_merge_code()) return status;
    if constexpr (std::is_void_v<Value>) {
      return cub::DeviceMergeSort::StableSortKeys(temporary, bytes, keys, count, less, native);
    } else {
      return cub::DeviceMergeSort::StableSortPairs(temporary, bytes, keys, values, count, less,
                                                   native);
    }
  });
}

}  // namespace cohort::detail::vendor
