// What the Aligned, Restrict and RandomAccess traits tell the compiler.
#pragma once

#include <cohort/core/base/error.hpp>
#include <cohort/core/view/mdspan_names.hpp>
#include <cohort/core/view/memory_traits.hpp>

#include <cstdint>

// Kokkos 5 ignores these traits, so a program written for it may break their promises and still get
// right results. The Kokkos headers therefore make this 0, unless the program has set it.
#ifndef COHORT_TRUST_TRAITS
#define COHORT_TRUST_TRAITS 1
#endif

namespace cohort::detail {

/// The bytes of a GPU's widest load.
inline constexpr std::size_t widest_access = 16;

/// A View type's traits that the compiler hears of. Scratch is written by the kernel that reads it,
/// and is carved on multiples of 8, so none holds there.
template <class Traits>
inline constexpr unsigned trusted_traits =
    COHORT_TRUST_TRAITS && !MdspanStyle<Traits> && !Traits::memory_traits::is_atomic &&
            Traits::memory_space::kind != MemoryKind::scratch
        ? Traits::memory_traits::flags & (Aligned | Restrict | RandomAccess)
        : 0;

template <class T>
COHORT_FORCEINLINE T* assume_widest_alignment(T* pointer) {
  return static_cast<T*>(
      __builtin_assume_aligned(const_cast<std::remove_cv_t<T>*>(pointer), widest_access));
}

COHORT_FORCEINLINE bool is_multiple_of(const volatile void* address, std::size_t bytes) {
  return reinterpret_cast<std::uintptr_t>(address) % bytes == 0;
}

/// Stops if an Aligned View is given memory that is not.
COHORT_FORCEINLINE void require_aligned(const volatile void* data) {
  if (!is_multiple_of(data, widest_access)) [[unlikely]] {
    COHORT_STOP_KERNEL(
        "cohort: a View with the Aligned trait was given an address that is not a multiple of 16. "
        "Use a type without that trait.\n");
  }
}

/// Whether a View's elements are read through a GPU's read-only cache. They are then values, since
/// no reference can carry that request. One instruction must be able to load each.
template <class Traits, class T = typename Traits::value_type>
constexpr bool reads_by_value() {
  using Memory = typename Traits::memory_space;
  if constexpr ((trusted_traits<Traits> & RandomAccess) != 0 && std::is_const_v<T> &&
                runs_on_gpu<typename Memory::execution_space> &&
                !std::is_same_v<Memory, AnonymousSpace>) {
    return std::is_trivially_copyable_v<T> && alignof(T) == sizeof(T) && sizeof(T) >= 4 &&
           sizeof(T) <= widest_access;
  } else {
    return false;
  }
}

/// The type of a View's pointer. g++ drops its tests for overlap between such members of a functor.
template <class T, bool Restricted>
struct DataPointer {
  using type = T*;
};
template <class T>
struct DataPointer<T, true> {
  using type = T* COHORT_HOST_RESTRICT;
};

}  // namespace cohort::detail
