// UnorderedMap, under Kokkos's name.
#pragma once

#include <Kokkos_Bitset.hpp>
#include <Kokkos_Functional.hpp>
#include <cohort/containers/unordered_map.hpp>

namespace Kokkos {

// Again, since a using-declaration sees only the overloads before it.
using cohort::create_mirror, cohort::deep_copy;

}  // namespace Kokkos
