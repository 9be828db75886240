// How a View reaches its memory, and between which spaces Views convert.
#pragma once

#include <cohort/core/base/spaces.hpp>

namespace cohort {

enum MemoryTraitsFlags : unsigned {
  Unmanaged = 0x01,
  RandomAccess = 0x02,
  Atomic = 0x04,
  Restrict = 0x08,
  Aligned = 0x10,
};

template <unsigned Flags = 0>
struct MemoryTraits {
  using memory_traits = MemoryTraits;
  static constexpr unsigned flags = Flags;
  static constexpr unsigned impl_value = Flags;  ///< the name that Kokkos Kernels reads
  static constexpr bool is_unmanaged = (Flags & Unmanaged) != 0;
  static constexpr bool is_random_access = (Flags & RandomAccess) != 0;
  static constexpr bool is_atomic = (Flags & Atomic) != 0;
  static constexpr bool is_restrict = (Flags & Restrict) != 0;
  static constexpr bool is_aligned = (Flags & Aligned) != 0;
};

using MemoryManaged = MemoryTraits<>;
using MemoryUnmanaged = MemoryTraits<Unmanaged>;
using MemoryRandomAccess = MemoryTraits<RandomAccess>;

template <class T>
inline constexpr bool is_memory_traits_v = false;
template <unsigned Flags>
inline constexpr bool is_memory_traits_v<MemoryTraits<Flags>> = true;
template <class T>
struct is_memory_traits : std::bool_constant<is_memory_traits_v<T>> {};

/// A View in this space can be assigned to and from a View in any other.
struct AnonymousSpace
    : detail::MemorySpaceBase<AnonymousSpace, DefaultExecutionSpace, detail::MemoryKind::managed> {
  static constexpr const char* name() { return "Anonymous"; }
};

namespace detail {

template <class From, class To>
concept AssignableTo = std::is_same_v<From, AnonymousSpace> || std::is_same_v<To, AnonymousSpace> ||
                       SpaceAccessibility<To, From>::assignable;

}  // namespace detail
}  // namespace cohort
