// Keeps freed GPU memory for reuse, since the runtime's allocator is slow.
#pragma once

#include <cohort/core/base/spaces.hpp>

#include <cstddef>
#include <deque>
#include <mutex>
#include <string_view>

namespace cohort::detail {

/// What a cache may keep. With none, allocations are exact.
struct CacheLimits {
  std::size_t bytes = 0;
  std::size_t blocks = 0;
};

/// The default. Kept memory is missing from what the program and other processes can allocate, so
/// it stays within the little that the runtime itself holds back. Each block can pin a 2 MiB page.
inline constexpr CacheLimits small_cache{.bytes = std::size_t{8} << 20, .blocks = 16};

/// On request. The count of blocks bounds the time of a search.
constexpr CacheLimits large_cache(std::size_t device_bytes) {
  return {.bytes = device_bytes / 128, .blocks = 256};
}

class MemoryCache {
 public:
  MemoryCache(int device, CacheLimits limits) : device_(device), limits_(limits) {}

  std::size_t capacity() const { return limits_.bytes; }

  /// Null when memory has run out even with the cache given back.
  void* allocate(MemoryKind kind, std::size_t bytes, std::string_view label);

  /// No kernel or copy may still be using the memory.
  void deallocate(MemoryKind kind, void* pointer, std::size_t bytes);

  void clear();
  /// Gives everything back, and keeps nothing from now on.
  void close();

 private:
  struct Block {
    MemoryKind kind;
    void* pointer;
    std::size_t bytes;
  };

  /// Managed memory remembers advice, prefetches and its stream, which a new View must not inherit.
  bool is_cached(MemoryKind kind, std::size_t bytes) const {
    return kind != MemoryKind::managed && bytes <= limits_.bytes / 2;
  }
  /// Frees the oldest blocks until at most `bytes` are kept. The mutex is held.
  void trim(std::size_t bytes);

  const int device_;
  const CacheLimits limits_;
  std::mutex mutex_;
  std::deque<Block> blocks_;
  std::size_t kept_bytes_ = 0;
  bool closed_ = false;
};

}  // namespace cohort::detail
