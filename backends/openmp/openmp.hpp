// The execution space that runs on OpenMP's threads.
#pragma once

#include <cohort/backends/host/backend.hpp>

namespace cohort {

/// A launch inside a kernel has one thread: the caller's. So has one inside a parallel region,
/// unless OpenMP allows nested ones.
class OpenMP : public detail::HostExecutionSpace<OpenMP, detail::HostInstance::default_openmp> {
 public:
  static constexpr const char* name() { return "OpenMP"; }
  /// Above any omp_get_thread_num() in a kernel that the caller runs or launches.
  static int concurrency();
  friend detail::ThreadPool thread_pool(const OpenMP& space);
};

template <>
struct detail::Backend<OpenMP> : detail::HostBackend<OpenMP> {
  /// omp_get_thread_num, for headers that must not include omp.h.
  static unsigned thread_number();
};

}  // namespace cohort
