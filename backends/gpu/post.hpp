// Values that a running kernel passes to other blocks or to the host, without a fence.
#pragma once

#include <cohort/backends/gpu/words.hpp>

#include <cstddef>
#include <cstdint>

namespace cohort::detail {

/// Each word travels in one 8-byte access together with a stamp, which shows that it has come.
template <class T>
struct Posts {
  static constexpr int words = ValueWords<T>::count;

  volatile std::uint64_t* memory;
  /// No word there has this stamp before it is posted.
  std::uint32_t stamp;

  COHORT_FORCEINLINE void post(std::size_t index, const T& value) const {
    const ValueWords<T> split = to_words(value);
    for (int i = 0; i < words; ++i)
      memory[index * words + i] = std::uint64_t{stamp} << 32 | split.word[i];
  }

  /// Leaves `value` alone and returns false if the post is not all there yet.
  COHORT_FORCEINLINE bool read(std::size_t index, T& value) const {
    ValueWords<T> split;
    bool whole = true;
    for (int i = 0; i < words; ++i) {
      const std::uint64_t stamped = memory[index * words + i];
      whole = whole & (stamped >> 32 == stamp);
      split.word[i] = static_cast<std::uint32_t>(stamped);
    }
    if (whole) from_words(value, split);
    return whole;
  }
};

}  // namespace cohort::detail
