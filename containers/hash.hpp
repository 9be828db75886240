// Hashing and comparing a key by its bytes. Give a key with padding functors of its own.
#pragma once

#include <cohort/core/macros.hpp>

#include <cstddef>
#include <cstdint>

namespace cohort {
namespace detail {

/// Bytes `8 * index` to `8 * index + 7` of `key`, with zeros past its end.
template <class T>
COHORT_FORCEINLINE std::uint64_t word_of_key(const T& key, std::size_t index) {
  const char* const bytes = reinterpret_cast<const char*>(&key) + 8 * index;
  std::uint64_t word = 0;
  if (8 * index + 8 <= sizeof(T)) {
    __builtin_memcpy(&word, bytes, sizeof(T) < 8 ? 0 : 8);
  } else {
    __builtin_memcpy(&word, bytes, sizeof(T) % 8);
  }
  return word;
}

}  // namespace detail

template <class T>
struct pod_hash {
  COHORT_FORCEINLINE std::uint32_t operator()(const T& key, std::uint32_t seed = 0) const {
    constexpr std::uint64_t odd = 0xD6E8FEB86659FD93;
    // A copy in registers, which a GPU need not read byte by byte.
    const T local = key;
    std::uint64_t hash = seed * odd;
    for (std::size_t i = 0; 8 * i < sizeof(T); ++i) {
      hash ^= detail::word_of_key(local, i);
      hash = (hash ^ hash >> 32) * odd;
    }
    return static_cast<std::uint32_t>((hash ^ hash >> 32) * odd >> 32);
  }
};

template <class T>
struct pod_equal_to {
  COHORT_FORCEINLINE bool operator()(T a, T b) const {
    std::uint64_t difference = 0;
    for (std::size_t i = 0; 8 * i < sizeof(T); ++i) {
      difference |= detail::word_of_key(a, i) ^ detail::word_of_key(b, i);
    }
    return difference == 0;
  }
};

}  // namespace cohort
