// The execution space that runs on OpenMP's threads.
#pragma once

#include <cohort/backends/host/backend.hpp>

namespace cohort {

/// Inside a parallel region or a kernel it has one thread: the caller's.
class OpenMP : public detail::HostExecutionSpace<OpenMP> {
 public:
  static constexpr const char* name() { return "OpenMP"; }
  friend detail::ThreadPool thread_pool(const OpenMP& space);
};

template <>
struct detail::Backend<OpenMP> : detail::HostBackend<OpenMP> {};

}  // namespace cohort
