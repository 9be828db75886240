// Values as 32-bit words, the form in which they pass between threads.
#pragma once

#include <cohort/core/macros.hpp>

#include <cstddef>
#include <cstdint>

namespace cohort::detail {

template <class T>
struct alignas(sizeof(T) % 8 == 0 ? 8 : 4) ValueWords {
  static constexpr int count = (sizeof(T) + 3) / 4;
  std::uint32_t word[count];
};

/// Larger values live in local memory anyway, and unrolling their loops only costs compile time.
template <class T>
inline constexpr bool fits_registers = sizeof(T) <= 128;

/// Small enough that a second, faster copy of a collective pays for its code.
template <class T>
inline constexpr bool is_small_value = sizeof(T) <= 16;

template <class T>
COHORT_FORCEINLINE ValueWords<T> to_words(const T& value) {
  ValueWords<T> words;
  words.word[ValueWords<T>::count - 1] = 0;
  __builtin_memcpy(&words, static_cast<const void*>(&value), sizeof(T));
  return words;
}

template <class T>
COHORT_FORCEINLINE void from_words(T& value, ValueWords<T> words) {
  __builtin_memcpy(static_cast<void*>(&value), &words, sizeof(T));
}

/// An array of values in shared or device memory, aligned to 8 bytes.
template <class T>
class WordArray {
 public:
  COHORT_FORCEINLINE explicit WordArray(char* memory)
      : words_(reinterpret_cast<ValueWords<T>*>(memory)) {}
  COHORT_FORCEINLINE void store(std::size_t index, const T& value) const {
    words_[index] = to_words(value);
  }
  COHORT_FORCEINLINE void load(std::size_t index, T& value) const {
    from_words(value, words_[index]);
  }

 private:
  ValueWords<T>* words_;
};

/// `value` with `exchange` applied to each of its words.
template <class T, class Exchange>
COHORT_FORCEINLINE T exchange_words(const T& value, const Exchange& exchange) {
  ValueWords<T> words = to_words(value);
  COHORT_DEVICE_UNROLL(fits_registers<T> ? ValueWords<T>::count : 1)
  for (int i = 0; i < ValueWords<T>::count; ++i) words.word[i] = exchange(words.word[i]);
  T result = value;
  from_words(result, words);
  return result;
}

}  // namespace cohort::detail
