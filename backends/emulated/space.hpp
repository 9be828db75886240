// The public names of the emulated GPU backend.
#pragma once

#include <cohort/backends/gpu/backend.hpp>
#include <cohort/backends/gpu/space.hpp>

namespace cohort {
namespace detail {

struct EmulatedNames {
  using execution_space = Emulated;
  static constexpr const char* device = "Emulated";
  static constexpr const char* pinned = "EmulatedHostPinned";
  static constexpr const char* managed = "EmulatedManaged";
};

}  // namespace detail

using EmulatedSpace = detail::GpuMemory<detail::EmulatedNames, detail::MemoryKind::device>;
using EmulatedHostPinnedSpace =
    detail::GpuMemory<detail::EmulatedNames, detail::MemoryKind::pinned>;
using EmulatedManagedSpace = detail::GpuMemory<detail::EmulatedNames, detail::MemoryKind::managed>;
using SharedHostPinnedSpace = EmulatedHostPinnedSpace;
using SharedSpace = EmulatedManagedSpace;

class Emulated : public detail::GpuExecutionSpace<Emulated, detail::EmulatedNames> {};

template <>
struct detail::Backend<Emulated> : detail::GpuBackend<Emulated> {};

}  // namespace cohort
