// Sorts through the standard library; backends/gpu/vendor/sort_buffers.hpp says what each function
// does.
#pragma once

#include <cohort/backends/emulated/memory.hpp>
#include <cohort/backends/emulated/stream.hpp>
#include <cohort/backends/gpu/vendor/sort_buffers.hpp>
#include <cohort/core/view/allocation.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

namespace cohort::detail::vendor {

template <class Key, class Value, class Less>
void sort_now(Key* keys, [[maybe_unused]] Value* values, std::size_t count, const Less& less) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return a < b ? !less(keys[b], keys[a]) : less(keys[a], keys[b]);
  });
  const auto permute = [&]<class T>(T* data) {
    const std::vector<T> old(data, data + count);
    for (std::size_t i = 0; i < count; ++i) data[i] = old[order[i]];
  };
  permute(keys);
  if constexpr (!std::is_void_v<Value>) permute(values);
}

template <class Key, class Value, class Less>
void merge_sort(Stream stream, void* temporary, std::size_t& bytes, Key* keys, Value* values,
                std::size_t count, const Less& less) {
  if (temporary == nullptr) {
    bytes = count;
    return;
  }
  // A real sort overwrites its temporary memory, so nothing else may be there.
  fill(stream, temporary, emulated::poison, bytes);
  const BorrowViews borrow;  // As a kernel's argument, the comparison owns no View.
  emulated::enqueue(stream, [=] {
    const emulated::DeviceAccess access(stream.device);
    sort_now(keys, values, count, less);
  });
}

/// The result is in the spare arrays for an odd `count`, since a real one may end in either.
template <class Key, class Value>
void radix_sort(Stream stream, void* temporary, std::size_t& bytes, SortBuffers<Key>& keys,
                SortBuffers<Value>& values, std::size_t count, int bits) {
  const auto change_places = [&]<class T>(SortBuffers<T>& buffers) {
    if constexpr (!std::is_void_v<T>) {
      copy(stream, buffers.spare, buffers.current, count * sizeof(T));
      std::swap(buffers.current, buffers.spare);
    }
  };
  if (temporary != nullptr && count % 2 == 1) {
    change_places(keys);
    change_places(values);
  }
  const auto digits = [=](Key key) {
    if constexpr (std::is_unsigned_v<Key>) key &= ~std::uint64_t{0} >> (64 - bits);
    return key;
  };
  merge_sort(stream, temporary, bytes, keys.current, values.current, count,
             [=](Key a, Key b) { return digits(a) < digits(b); });
}

}  // namespace cohort::detail::vendor
