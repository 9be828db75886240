// Memory that a host launch borrows for its scratch, its partial results or a temporary array.
#pragma once

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/base/spaces.hpp>

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <type_traits>

namespace cohort::detail {

inline constexpr std::size_t cache_line_bytes = 64;

/// Apart by this much, two threads' data never share a cache line or its prefetched neighbour.
inline constexpr std::size_t false_sharing_bytes = 2 * cache_line_bytes;

/// Hardware prefetches within a page, so threads that share one take lines from each other.
inline constexpr int host_page_bytes = 4096;

enum class ArenaUse : std::uint8_t {
  /// It may be touched in only a few places, and is kept whatever its size.
  scratch,
  /// All of it is written, and a large one is not kept.
  array
};

/// A block from the calling thread's cache, to which it goes back. So no block is shared between
/// launching threads or between nested launches.
class Arena {
 public:
  /// `label` names the kernel if memory has run out.
  Arena(std::size_t bytes, std::string_view label, ArenaUse use);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  char* data() const { return data_; }

 private:
  char* data_ = nullptr;
  std::size_t bytes_ = 0;
  ArenaUse use_;
};

/// Default-initialized objects in an Arena.
template <class T>
class ArenaArray {
 public:
  ArenaArray(std::size_t count, std::string_view label)
      : ArenaArray(add_sizes(multiply_sizes(count, sizeof(T)), slack), label, ArenaUse::array) {
    // The delegation has the destructor run if an element's constructor throws.
    if constexpr (!std::is_trivially_default_constructible_v<T> &&
                  !std::is_trivially_copyable_v<T>) {
      for (; constructed_ < count; ++constructed_)
        ::new (static_cast<void*>(data() + constructed_)) T;
    }
  }
  ~ArenaArray() {
    while (constructed_ > 0) data()[--constructed_].~T();
  }

  T* data() const {
    const auto address = reinterpret_cast<std::uintptr_t>(arena_.data());
    return reinterpret_cast<T*>(arena_.data() + (round_up(address, alignof(T)) - address));
  }

 private:
  static constexpr std::size_t slack = alignof(T) > memory_alignment ? alignof(T) : 0;

  ArenaArray(std::size_t bytes, std::string_view label, ArenaUse use) : arena_(bytes, label, use) {}

  Arena arena_;
  std::size_t constructed_ = 0;
};

/// Frees the memory that any thread keeps for its next launch.
void give_back_arenas();

}  // namespace cohort::detail
