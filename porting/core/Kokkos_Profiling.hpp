// Regions, and the callbacks through which a program hears of its allocations.
#pragma once

#include <cohort/core/runtime/profiling.hpp>

#include <cstdint>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming): the names are Kokkos's
struct Kokkos_Profiling_SpaceHandle {
  char name[64];
};

using Kokkos_Profiling_allocateDataFunction = void (*)(Kokkos_Profiling_SpaceHandle, const char*,
                                                       const void*, std::uint64_t);
using Kokkos_Profiling_deallocateDataFunction = Kokkos_Profiling_allocateDataFunction;

namespace cohort::detail {

/// The program's callback takes the handle as a type of Kokkos's name.
template <MemoryEvent Event>
void set_kokkos_callback(Kokkos_Profiling_allocateDataFunction callback) {
  static Kokkos_Profiling_allocateDataFunction kept = nullptr;
  const MemoryCallback relay = [](SpaceHandle space, const char* label, const void* pointer,
                                  std::uint64_t bytes) {
    Kokkos_Profiling_SpaceHandle handle{};
    __builtin_memcpy(handle.name, space.name, sizeof(handle.name));
    kept(handle, label, pointer, bytes);
  };
  set_memory_callback(Event, nullptr);
  kept = callback;
  if (callback != nullptr) set_memory_callback(Event, relay);
}

template <KernelKind Kind>
void begin_kokkos_kernel(std::string_view name, std::uint32_t device, std::uint64_t* id) {
  if (is_profiling()) *id = report_begin(Kind, name, device);
}

template <KernelKind Kind>
void end_kokkos_kernel(std::uint64_t id) {
  if (is_profiling()) report_end(Kind, id);
}

}  // namespace cohort::detail

namespace Kokkos::Tools {

using SpaceHandle = Kokkos_Profiling_SpaceHandle;

inline void pushRegion(std::string_view name) { cohort::push_region(name); }
inline void popRegion() { cohort::pop_region(); }
inline bool profileLibraryLoaded() { return cohort::detail::is_profiling(); }

#define COHORT_KERNEL_EVENTS(Name, kind)                                     \
  inline constexpr auto& begin##Name =                                       \
      cohort::detail::begin_kokkos_kernel<cohort::detail::KernelKind::kind>; \
  inline constexpr auto& end##Name =                                         \
      cohort::detail::end_kokkos_kernel<cohort::detail::KernelKind::kind>;
COHORT_KERNEL_EVENTS(ParallelFor, parallel_for)
COHORT_KERNEL_EVENTS(ParallelReduce, parallel_reduce)
COHORT_KERNEL_EVENTS(ParallelScan, parallel_scan)
#undef COHORT_KERNEL_EVENTS

namespace Experimental {

inline void set_allocate_data_callback(Kokkos_Profiling_allocateDataFunction callback) {
  cohort::detail::set_kokkos_callback<cohort::detail::MemoryEvent::allocate>(callback);
}

inline void set_deallocate_data_callback(Kokkos_Profiling_deallocateDataFunction callback) {
  cohort::detail::set_kokkos_callback<cohort::detail::MemoryEvent::deallocate>(callback);
}

}  // namespace Experimental
}  // namespace Kokkos::Tools

namespace Kokkos::Profiling {

using namespace Tools;
using cohort::ScopedRegion;

}  // namespace Kokkos::Profiling
// NOLINTEND(readability-identifier-naming)
