// Bitset, under Kokkos's name.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/containers/bitset.hpp>

namespace Kokkos {

// Again, since a using-declaration sees only the overloads before it.
using cohort::deep_copy;

}  // namespace Kokkos
