// The program's own GPU memory: which device each block is on, and freeing in stream order.
#pragma once

#include <cohort/backends/gpu/runtime/instance.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace cohort::detail {

/// Counts the allocations made in stream order, as a clock for GpuInstance::last_use.
extern constinit std::atomic<std::uint64_t> ordered_allocations;

/// Notes that the instance is about to be given work.
inline void note_use(GpuInstance& instance) {
  const std::uint64_t now = ordered_allocations.load(std::memory_order_relaxed);
  std::uint64_t before = instance.last_use.load(std::memory_order_relaxed);
  while (before < now && !instance.last_use.compare_exchange_weak(before, now)) {
  }
}

/// GpuRuntime's members of these names.
void* allocate_for_program(MemoryKind kind, std::size_t bytes, std::string_view label,
                           Placement place);
bool is_freed_in_stream_order(const void* pointer);
void deallocate_for_program(MemoryKind kind, void* pointer, std::size_t bytes);

/// Calls `wait`, which waits for all devices, and gives back the blocks that were freed in stream
/// order before that.
void release_freed_blocks_after(FunctionRef<void()> wait);

struct FoundAllocation {
  int device;
  std::string label;
};

/// The device memory that holds `address`, on a machine with several devices.
std::optional<FoundAllocation> find_allocation(const void* address, int except_on = -1);

/// Remembers, for suspected_cause, a pointer in the functor that its device cannot follow. It is
/// no error yet, since the kernel may not use that View.
void note_views_out_of_reach(int device, std::string_view label, const void* functor,
                             std::size_t bytes);

}  // namespace cohort::detail
