// Cohort's concepts under Kokkos's names, and the internal traits of spaces that libraries use.
#pragma once

#include <Kokkos_Macros.hpp>
#include <cohort/backends/api.hpp>
#include <cohort/core/space_traits.hpp>

namespace Kokkos {

using namespace cohort;

// Older programs give these names to aliases of their own, beside `using namespace Kokkos`.
#if KOKKOS_VERSION_MAJOR >= 5
template <class T>
concept ExecutionSpace = cohort::is_execution_space_v<T>;
template <class T>
concept MemorySpace = cohort::is_memory_space_v<T>;
template <class T>
concept ExecutionPolicy = cohort::is_execution_policy_v<T>;
template <class T>
concept TeamHandle = cohort::is_team_handle_v<T>;
#endif

namespace Impl {

template <class To, class From>
using MemorySpaceAccess = cohort::SpaceAccessibility<To, From>;

/// Where the host's copy of data in `Given` goes.
template <class Given>
struct HostMirror {
  using memory_space = std::conditional_t<
      cohort::SpaceAccessibility<cohort::HostSpace, typename Given::memory_space>::accessible,
      typename Given::memory_space, cohort::HostSpace>;
  using execution_space = cohort::DefaultHostExecutionSpace;
  using device_type = cohort::Device<execution_space, memory_space>;
  using Space = memory_space;
};

/// Its constructors copy bytes, as deep_copy does elements.
template <class To, class From, class Execution = typename To::execution_space>
struct DeepCopy {
  DeepCopy(void* to, const void* from, std::size_t bytes) {
    cohort::deep_copy(target(to, bytes), source(from, bytes));
  }
  DeepCopy(const Execution& instance, void* to, const void* from, std::size_t bytes) {
    cohort::deep_copy(instance, target(to, bytes), source(from, bytes));
  }

 private:
  static auto target(void* data, std::size_t bytes) {
    return cohort::View<char*, cohort::LayoutRight, To, cohort::MemoryUnmanaged>(
        static_cast<char*>(data), bytes);
  }
  static auto source(const void* data, std::size_t bytes) {
    return cohort::View<const char*, cohort::LayoutRight, From, cohort::MemoryUnmanaged>(
        static_cast<const char*>(data), bytes);
  }
};

}  // namespace Impl
}  // namespace Kokkos
