// What the planner knows of a host.
#include <cohort/backends/host/backend.hpp>

#include <unistd.h>

namespace cohort::detail {

DeviceLimits host_limits(const ThreadPool& pool) {
  require_initialized("a query of a policy's limits");
  // More than any GPU has, and about a cache's worth.
  constexpr std::size_t level0_bytes = std::size_t{256} << 10;
  static const auto memory =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return {.threads_per_block = pool.size,
          .threads_per_multiprocessor = pool.size,
          .default_shared_per_block = level0_bytes,
          .shared_per_block = level0_bytes,
          .memory_bytes = memory};
}

}  // namespace cohort::detail
