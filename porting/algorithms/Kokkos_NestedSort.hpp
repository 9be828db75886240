// The sorts inside a kernel, under Kokkos's names.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/algorithms/nested_sort.hpp>

namespace Kokkos::Experimental {
using cohort::sort_by_key_team, cohort::sort_by_key_thread, cohort::sort_team, cohort::sort_thread;
}  // namespace Kokkos::Experimental
