// Values that a running kernel passes to other blocks or to the host, without a fence.
#pragma once

#include <cohort/backends/gpu/collectives/words.hpp>
#include <cohort/core/base/arithmetic.hpp>

#include <cstddef>
#include <cstdint>

namespace cohort::detail {

/// A scan's tile states for decoupled look-back, or a reduce's partial results. Each 4-byte word is
/// stored together with a stamp in one 8-byte access, so a reader can tell that it has arrived.
template <class T>
struct StampedValues {
  static constexpr int words = ValueWords<T>::count;

  volatile std::uint64_t* memory;
  /// Even, and above every stamp that the memory held before this launch.
  std::uint32_t stamp;

  /// A scan first publishes an aggregate, and may replace it once with an inclusive prefix.
  enum class State : std::uint8_t { missing, aggregate, prefix };

  COHORT_FORCEINLINE void publish(std::size_t index, const T& value, bool is_prefix = false) const {
    const ValueWords<T> split = to_words(value);
    const std::uint64_t mark = std::uint64_t{stamp + (is_prefix ? 1 : 0)} << 32;
    for (int i = 0; i < words; ++i) memory[index * words + i] = mark | split.word[i];
  }

  COHORT_FORCEINLINE void clear(std::size_t index) const {
    for (int i = 0; i < words; ++i) memory[index * words + i] = 0;
  }

  /// Leaves `value` alone unless all its words have arrived.
  COHORT_FORCEINLINE State read(std::size_t index, T& value) const {
    ValueWords<T> split;
    std::uint32_t lowest = UINT32_MAX;
    std::uint32_t highest = 0;
    for (int i = 0; i < words; ++i) {
      const std::uint64_t stamped = memory[index * words + i];
      lowest = smaller(lowest, static_cast<std::uint32_t>(stamped >> 32));
      highest = larger(highest, static_cast<std::uint32_t>(stamped >> 32));
      split.word[i] = static_cast<std::uint32_t>(stamped);
    }
    if (lowest != highest || lowest < stamp) return State::missing;
    from_words(value, split);
    return lowest == stamp ? State::aggregate : State::prefix;
  }
};

}  // namespace cohort::detail
