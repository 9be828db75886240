// What a kernel's blocks take of a device. Only the library's sources include this.
#pragma once

#include <cohort/core/plan/inputs.hpp>
#include <cohort/core/plan/launch_plan.hpp>

namespace cohort::detail {

/// A multiprocessor has this many schedulers, each with a register file of its own.
inline constexpr int schedulers = 4;
/// Arrays of run-time length take at most this share of total memory.
inline constexpr std::size_t array_share = 256;

struct Occupancy {
  int blocks = 0;
  OccupancyLimit limited_by = OccupancyLimit::threads;
};

/// For a block that is known to launch, so at least one is resident.
Occupancy occupancy(int threads, std::size_t shared_bytes, int registers,
                    const DeviceLimits& device);

const char* name_of(OccupancyLimit limit);

/// Where `resident` threads fit a multiprocessor, the widest block that leaves it enough of them to
/// stay busy while one ends and the next starts. A power of two.
int block_threads_among(int resident, const DeviceLimits& device);

int thread_limit(const KernelFacts& kernel, const DeviceLimits& device);
std::size_t workspace_for(const KernelFacts& kernel, const DeviceLimits& device);
/// Whether the kernel has arrays that on-chip memory is aligned enough for.
bool has_arrays_for_chip(const KernelFacts& kernel, const DeviceLimits& device);

/// How many blocks that each take `bytes` fit in a share of memory; one always runs.
std::uint64_t blocks_within(std::size_t share, std::size_t bytes, const DeviceLimits& device);

}  // namespace cohort::detail
