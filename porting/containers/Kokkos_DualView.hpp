// DualView, under Kokkos's name.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/containers/dual_view.hpp>

namespace Kokkos {

// Again, since a using-declaration sees only the overloads before it.
using cohort::deep_copy, cohort::realloc, cohort::resize, cohort::subview;

}  // namespace Kokkos
