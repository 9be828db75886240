// From a View's pointer and an offset to a reference, as its memory traits ask.
#pragma once

#include <cohort/core/atomics/atomic_reference.hpp>

namespace cohort::detail {

template <class T, class Traits>
struct Accessor {
  using reference = std::conditional_t<Traits::is_atomic, AtomicReference<T>, T&>;

  COHORT_FORCEINLINE static reference access(T* data, std::ptrdiff_t offset) {
    return static_cast<reference>(data[offset]);
  }
};

}  // namespace cohort::detail
