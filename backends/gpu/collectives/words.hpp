// Values as 32-bit words, the form in which they pass between threads.
#pragma once

#include <cohort/core/macros.hpp>

#include <cstddef>
#include <cstdint>

namespace cohort::detail {

// NOLINTBEGIN(bugprone-sizeof-expression): a value may be a pointer
template <class T>
struct alignas(sizeof(T) % 8 == 0 ? 8 : 4) ValueWords {
  static constexpr int count = (sizeof(T) + 3) / 4;
  std::uint32_t word[count];
};
// NOLINTEND(bugprone-sizeof-expression)

/// Larger values live in local memory anyway, and unrolling their loops only costs compile time.
template <class T>
inline constexpr bool fits_registers = sizeof(T) <= 128;

/// Small enough that a second, faster copy of a collective pays for its code.
template <class T>
inline constexpr bool is_small_value = sizeof(T) <= 16;

/// Out of line, so that the compiler leaves a large value in memory and does not take it apart.
[[gnu::noinline]] COHORT_INLINE void copy_large(void* to, const void* from, std::size_t bytes) {
  const auto both = reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from);
  const std::size_t step = (both | bytes) % 4 == 0 ? 4 : 1;
  for (std::size_t done = 0; done < bytes; done += step) {
    char* const target = static_cast<char*>(to) + done;
    const char* const source = static_cast<const char*>(from) + done;
    if (step == 4) {
      __builtin_memcpy(__builtin_assume_aligned(target, 4), __builtin_assume_aligned(source, 4), 4);
    } else {
      *target = *source;
    }
  }
}

template <class T>
COHORT_FORCEINLINE void copy_value(void* to, const void* from) {
  if constexpr (fits_registers<T>) {
    __builtin_memcpy(to, from, sizeof(T));
  } else {
    copy_large(to, from, sizeof(T));
  }
}

template <class T>
COHORT_FORCEINLINE ValueWords<T> to_words(const T& value) {
  ValueWords<T> words;
  words.word[ValueWords<T>::count - 1] = 0;
  copy_value<T>(&words, static_cast<const void*>(&value));
  return words;
}

template <class T>
COHORT_FORCEINLINE void from_words(T& value, const ValueWords<T>& words) {
  if constexpr (fits_registers<T>) {
    const ValueWords<T> loaded = words;  // In whole words, whatever the alignment of T.
    copy_value<T>(static_cast<void*>(&value), &loaded);
  } else {
    copy_value<T>(&value, &words);
  }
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
