// The sorts under Kokkos's names.
#pragma once

#include <Kokkos_NestedSort.hpp>
#include <cohort/algorithms/sort.hpp>

namespace Kokkos {
using cohort::sort;

namespace Experimental {
using cohort::sort_by_key;
}  // namespace Experimental
}  // namespace Kokkos
