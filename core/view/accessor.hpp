// From a View's pointer and an offset to a reference, as its memory traits ask.
#pragma once

#include <cohort/core/atomics/atomic_reference.hpp>
#include <cohort/core/base/access_hooks.hpp>
#include <cohort/core/view/mdspan_names.hpp>
#include <cohort/core/view/memory_traits.hpp>

namespace cohort {
namespace detail {

template <class T>
class SharingPointer;

/// Lets a pointer gain `const`, but not become one to a base class.
template <class From, class To>
concept SameElements = std::is_convertible_v<From (*)[], To (*)[]>;

/// A View's accessor, in mdspan's sense. `Flags` are those of Unmanaged and Atomic.
template <class T, class Memory, unsigned Flags>
struct SpaceAccessor {
  using element_type = T;
  using memory_space = Memory;
  using memory_traits = MemoryTraits<Flags>;
  using reference = std::conditional_t<memory_traits::is_atomic, AtomicReference<T>, T&>;
  using data_handle_type = std::conditional_t<memory_traits::is_unmanaged, T*, SharingPointer<T>>;
  using offset_policy = SpaceAccessor;

  SpaceAccessor() = default;
  template <SameElements<T> U, AssignableTo<Memory> Other, unsigned OtherFlags>
  COHORT_FORCEINLINE constexpr SpaceAccessor(SpaceAccessor<U, Other, OtherFlags> /*other*/) {}
  /// Explicit for a managed View, which will own nothing.
  template <SameElements<T> U>
  COHORT_FORCEINLINE constexpr explicit(!memory_traits::is_unmanaged)
      SpaceAccessor(default_accessor<U> /*other*/) {}

  COHORT_FORCEINLINE static constexpr reference access(T* data, std::ptrdiff_t offset) {
    COHORT_IF_EMULATED(
        (if constexpr (runs_on_gpu<typename Memory::execution_space> && !memory_traits::is_atomic) {
          if (!std::is_constant_evaluated()) {
            return *static_cast<T*>(
                emulated::note_element(data + offset, sizeof(T), std::is_scalar_v<T>));
          }
        }))
    return static_cast<reference>(data[offset]);
  }

  COHORT_FORCEINLINE static constexpr data_handle_type offset(const data_handle_type& data,
                                                              std::size_t offset) {
    if constexpr (memory_traits::is_unmanaged) {
      return data + offset;
    } else {
      return {data, data.get() + offset};
    }
  }
};

}  // namespace detail

/// The accessor of a View with this element type, space and memory traits.
template <class T, class Space = DefaultExecutionSpace, class Traits = MemoryTraits<>>
using ViewAccessor =
    detail::SpaceAccessor<T, typename Space::memory_space, (Traits::flags & (Unmanaged | Atomic))>;

}  // namespace cohort
