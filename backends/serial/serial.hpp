// The execution space that runs on the calling thread.
#pragma once

#include <cohort/backends/host/backend.hpp>

namespace cohort {

class Serial : public detail::HostExecutionSpace<Serial, detail::HostInstance::default_serial> {
 public:
  Serial() = default;
  explicit Serial(NewInstance /*tag*/) : Serial(create()) {}

  static constexpr const char* name() { return "Serial"; }
  static int concurrency() {
    detail::require_initialized("a query of the thread count");
    return 1;
  }
  friend detail::ThreadPool thread_pool(const Serial& space) { return {space.instance_}; }

  // Kokkos's internal names, which libraries use.
  static int impl_thread_pool_size(int /*depth*/ = 0) { return 1; }
  COHORT_FUNCTION static int impl_hardware_thread_id() { return 0; }
};

template <>
struct detail::Backend<Serial> : detail::HostBackend<Serial> {};

}  // namespace cohort
