// The plan of a native launch, and the queries about one.
#pragma once

#include <cohort/core/plan/team_planner.hpp>

namespace cohort::detail {

/// Blocks of a native kernel have their level 1 pools a multiple of this apart.
inline constexpr std::size_t native_level1_step = 128;

struct NativeRequest {
  /// With `auto_block`, the block is ignored.
  NativeShape shape;
  bool auto_block = false;
  std::size_t shared_bytes = 0;
  BufferList buffers;
};

/// Checks the extents, and leaves the rest to plan_launch.
LaunchPlan plan_native(const NativeRequest& request, const KernelFacts& kernel,
                       const DeviceLimits& device);

std::size_t most_shared(const NativeRequest& request, const KernelFacts& kernel,
                        const DeviceLimits& device, int resident_teams);
int most_block_size(const NativeRequest& request, const KernelFacts& kernel,
                    const DeviceLimits& device);

}  // namespace cohort::detail
