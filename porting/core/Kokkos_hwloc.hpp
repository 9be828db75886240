// Queries of the machine's topology, with the answers of a Kokkos that was built without hwloc.
// OMP_PLACES and OMP_PROC_BIND place Cohort's threads.
#pragma once

#include <utility>

namespace Kokkos::hwloc {

inline bool available() { return false; }
inline bool can_bind_threads() { return false; }

inline unsigned get_available_numa_count() { return 1; }
inline unsigned get_available_cores_per_numa() { return 1; }
inline unsigned get_available_threads_per_core() { return 1; }

inline std::pair<unsigned, unsigned> get_this_thread_coordinate() { return {0, 0}; }
inline bool bind_this_thread(std::pair<unsigned, unsigned> /*core*/) { return false; }
inline bool unbind_this_thread() { return true; }

}  // namespace Kokkos::hwloc
