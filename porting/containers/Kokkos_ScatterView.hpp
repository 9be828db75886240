// ScatterView, under Kokkos's name.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/containers/scatter_view.hpp>

namespace Kokkos {

// Again, since a using-declaration sees only the overloads before it.
using cohort::realloc, cohort::resize;

namespace Experimental {
using cohort::contribute, cohort::create_scatter_view, cohort::ScatterView;
using cohort::ScatterAtomic, cohort::ScatterNonAtomic;
using cohort::ScatterDuplicated, cohort::ScatterNonDuplicated;
using cohort::ScatterMax, cohort::ScatterMin, cohort::ScatterProd, cohort::ScatterSum;
}  // namespace Experimental

}  // namespace Kokkos
