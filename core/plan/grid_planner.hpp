// The grid of a flat GPU kernel: a range, an MD range or a ragged loop.
#pragma once

#include <cohort/core/plan/inputs.hpp>

namespace cohort::detail {

struct GridPlan {
  int blocks = 0;
  int threads = 0;
  std::size_t workspace_bytes = 0;
  /// As in a LaunchPlan.
  std::size_t array_bytes = 0;
};

/// A block has `threads` if it can. With 0, they are chosen from the kernel's occupancy.
GridPlan plan_grid(std::uint64_t items, const KernelFacts& kernel, const DeviceLimits& device,
                   int threads = 0);
/// For a for over a range. It leaves few enough items for plan_grid to give each a thread.
std::uint64_t iterations_per_thread(std::uint64_t iterations, const DeviceLimits& device);
/// The dynamic shared memory, at least `dynamic_bytes`, with which blocks of `threads` fill about
/// `percent` of a multiprocessor. A GPU has no other way to be asked for fewer blocks.
std::size_t shared_bytes_for_occupancy(int percent, int threads, std::size_t dynamic_bytes,
                                       const KernelFacts& kernel, const DeviceLimits& device);
/// A power of two.
int most_block_threads(const KernelFacts& kernel, const DeviceLimits& device);

}  // namespace cohort::detail
