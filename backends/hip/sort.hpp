// Sorts through rocPRIM; backends/gpu/vendor/sort_buffers.hpp says what each function does.
#pragma once

#ifdef __HIP_PLATFORM_NVIDIA__
// There HIP's streams and memory are CUDA's.
#include <cohort/backends/cuda/sort.hpp>
#else

#include <cohort/backends/gpu/vendor/sort_buffers.hpp>
#include <cohort/backends/hip/api.hpp>

// After api.hpp, whose macro it uses.
#include <cohort/backends/gpu/vendor/library_call.hpp>

#include <climits>
#include <iostream>  // rocPRIM 5 uses this without including it.

#include <rocprim/device/device_merge_sort.hpp>
#include <rocprim/device/device_radix_sort.hpp>

namespace cohort::detail::vendor {

template <class Call>
void run_rocprim_sort(Stream stream, std::size_t count, const Call& call) {
  // Some of its sorts count in 32 bits.
  if (count > UINT_MAX) {
    fail("cohort: rocPRIM cannot sort %zu elements: the limit is %u. Sort them in parts.", count,
         UINT_MAX);
  }
  if (const char* const failure = call_library(stream, call)) {
    fail("cohort: rocPRIM failed to sort: %s. The cause may be an earlier kernel.", failure);
  }
}

template <class Key, class Value>
void radix_sort(Stream stream, void* temporary, std::size_t& bytes, SortBuffers<Key>& keys,
                [[maybe_unused]] SortBuffers<Value>& values, std::size_t count, int bits) {
  // rocPRIM takes a null array to mean that it must make room for a second one itself.
  const auto both = [&]<class T>(const SortBuffers<T>& buffers) {
    T* const not_null = reinterpret_cast<T*>(&bytes);
    return temporary == nullptr ? rocprim::double_buffer<T>(not_null, not_null)
                                : rocprim::double_buffer<T>(buffers.current, buffers.spare);
  };
  auto both_keys = both(keys);
  if constexpr (std::is_void_v<Value>) {
    run_rocprim_sort(stream, count, [&](hipStream_t native) {
      return rocprim::radix_sort_keys(temporary, bytes, both_keys, count, 0, bits, native);
    });
  } else {
    auto both_values = both(values);
    run_rocprim_sort(stream, count, [&](hipStream_t native) {
      return rocprim::radix_sort_pairs(temporary, bytes, both_keys, both_values, count, 0, bits,
                                       native);
    });
    if (temporary != nullptr) values = {both_values.current(), both_values.alternate()};
  }
  if (temporary != nullptr) keys = {both_keys.current(), both_keys.alternate()};
}

template <class Key, class Value, class Less>
void merge_sort(Stream stream, void* temporary, std::size_t& bytes, Key* keys,
                [[maybe_unused]] Value* values, std::size_t count, const Less& less) {
  run_rocprim_sort(stream, count, [&](hipStream_t native) {
    if constexpr (std::is_void_v<Value>) {
      return rocprim::merge_sort(temporary, bytes, keys, keys, count, less, native);
    } else {
      return rocprim::merge_sort(temporary, bytes, keys, keys, values, values, count, less, native);
    }
  });
}

}  // namespace cohort::detail::vendor

#endif
