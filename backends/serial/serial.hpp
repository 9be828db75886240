// The execution space that runs on the calling thread.
#pragma once

#include <cohort/backends/host/backend.hpp>

namespace cohort {

class Serial : public detail::HostExecutionSpace<Serial, detail::HostInstance::default_serial> {
 public:
  static constexpr const char* name() { return "Serial"; }
  static int concurrency() {
    detail::require_initialized("a query of the thread count");
    return 1;
  }
  friend detail::ThreadPool thread_pool(const Serial& space) { return {space.instance_}; }
};

template <>
struct detail::Backend<Serial> : detail::HostBackend<Serial> {};

}  // namespace cohort
