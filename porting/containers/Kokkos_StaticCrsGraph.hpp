// StaticCrsGraph, under Kokkos's name.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/containers/static_crs_graph.hpp>

namespace Kokkos {

// Again, since a using-declaration sees only the overloads before it.
using cohort::create_mirror, cohort::create_mirror_view;

}  // namespace Kokkos
