// DynamicView, under Kokkos's name.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/containers/dynamic_view.hpp>

namespace Kokkos {

// Again, since a using-declaration sees only the overloads before it.
using cohort::create_mirror, cohort::create_mirror_view, cohort::create_mirror_view_and_copy;
using cohort::deep_copy;

namespace Experimental {
using cohort::DynamicView;
}  // namespace Experimental

}  // namespace Kokkos
