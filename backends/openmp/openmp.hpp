// The execution space that runs on OpenMP's threads.
#pragma once

#include <cohort/backends/host/backend.hpp>

namespace cohort {

/// A launch inside a kernel has one thread: the caller's. So has one inside a parallel region,
/// unless OpenMP allows nested ones.
class OpenMP : public detail::HostExecutionSpace<OpenMP, detail::HostInstance::default_openmp> {
 public:
  OpenMP() = default;
  /// A new instance, whose launches use at most `threads` threads. Throws unless that is positive.
  explicit OpenMP(int threads);

  static constexpr const char* name() { return "OpenMP"; }
  /// Above any omp_get_thread_num() in a kernel that the caller runs or launches.
  static int concurrency();
  friend detail::ThreadPool thread_pool(const OpenMP& space);

  // Kokkos's internal names, which libraries use.
  int impl_thread_pool_size(int depth = 0) const { return depth < 2 ? thread_pool(*this).size : 1; }
  COHORT_FUNCTION static int impl_hardware_thread_id();
};

template <>
struct detail::Backend<OpenMP> : detail::HostBackend<OpenMP> {
  /// omp_get_thread_num, for headers that must not include omp.h.
  static unsigned thread_number();
};

COHORT_INLINE int OpenMP::impl_hardware_thread_id() {
#if COHORT_DEVICE_PASS
  return -1;
#else
  return static_cast<int>(detail::Backend<OpenMP>::thread_number());
#endif
}

}  // namespace cohort
