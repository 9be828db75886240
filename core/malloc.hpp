// Raw memory in any space, which the caller frees.
#pragma once

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/base/spaces.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace cohort {
namespace detail {

void* allocate_raw(MemoryKind kind, std::size_t bytes, std::string_view label);

struct RawBlock {
  std::size_t bytes;
  std::string label;
};

/// Throws unless `pointer` is a live result of allocate_raw for this kind of memory.
RawBlock find_raw(MemoryKind kind, void* pointer);
void free_raw(MemoryKind kind, void* pointer);

}  // namespace detail

/// Uninitialized memory; null for no bytes.
template <class Space = DefaultExecutionSpace>
void* kokkos_malloc(std::string_view label, std::size_t bytes) {
  return detail::allocate_raw(Space::memory_space::kind, bytes, label);
}

template <class Space = DefaultExecutionSpace>
void* kokkos_malloc(std::size_t bytes) {
  return cohort::kokkos_malloc<Space>("kokkos_malloc", bytes);
}

/// Waits for running kernels. Throws for a pointer that this space did not give out.
template <class Space = DefaultExecutionSpace>
void kokkos_free(void* pointer) {
  detail::free_raw(Space::memory_space::kind, pointer);
}

/// Keeps the leading bytes. If it throws, the old block is unchanged.
template <class Space = DefaultExecutionSpace>
void* kokkos_realloc(void* pointer, std::size_t bytes) {
  if (pointer == nullptr) return cohort::kokkos_malloc<Space>(bytes);
  using Execution = typename Space::memory_space::execution_space;
  const detail::RawBlock old = detail::find_raw(Space::memory_space::kind, pointer);
  void* const moved = cohort::kokkos_malloc<Space>(old.label, bytes);
  cohort::fence();
  detail::Backend<Execution>::copy_bytes(Execution(), moved, pointer,
                                         detail::smaller(bytes, old.bytes));
  cohort::kokkos_free<Space>(pointer);
  return moved;
}

}  // namespace cohort
