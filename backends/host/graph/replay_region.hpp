// The one parallel region in which a host replays a graph.
#pragma once

#include <cohort/backends/host/host_launch.hpp>
#include <cohort/core/base/function_ref.hpp>

namespace cohort::detail {

/// Calls `launches` on this thread, while the pool's other threads wait in a parallel region for
/// each kernel that it launches. Passes on what it throws.
void run_in_one_region(const ThreadPool& pool, FunctionRef<void()> launches);

}  // namespace cohort::detail
