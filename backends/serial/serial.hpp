// The execution space that runs on the calling thread.
#pragma once

#include <cohort/backends/host/backend.hpp>

namespace cohort {

class Serial : public detail::HostExecutionSpace<Serial> {
 public:
  static constexpr const char* name() { return "Serial"; }
  friend detail::ThreadPool thread_pool(const Serial& /*space*/) { return {}; }
};

template <>
struct detail::Backend<Serial> : detail::HostBackend<Serial> {};

}  // namespace cohort
