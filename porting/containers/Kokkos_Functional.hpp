// The hash and comparison functors, under Kokkos's name.
#pragma once

#include <Kokkos_Core.hpp>
#include <cohort/containers/functional.hpp>
