// The public names of the emulated GPU backend.
#pragma once

#include <cohort/backends/gpu/backend.hpp>
#include <cohort/backends/gpu/space.hpp>

namespace cohort {

template <>
inline constexpr detail::GpuNames detail::gpu_names<Emulated>{"Emulated", "EmulatedHostPinned",
                                                              "EmulatedManaged"};

using EmulatedSpace = detail::GpuMemory<Emulated, detail::MemoryKind::device>;
using EmulatedHostPinnedSpace = detail::GpuMemory<Emulated, detail::MemoryKind::pinned>;
using EmulatedManagedSpace = detail::GpuMemory<Emulated, detail::MemoryKind::managed>;
using SharedHostPinnedSpace = EmulatedHostPinnedSpace;
using SharedSpace = EmulatedManagedSpace;

class Emulated : public detail::GpuExecutionSpace<Emulated> {};

template <>
struct detail::Backend<Emulated> : detail::GpuBackend<Emulated> {};

}  // namespace cohort
