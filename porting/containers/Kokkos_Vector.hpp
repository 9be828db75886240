// vector, under Kokkos's name.
#pragma once

#include <Kokkos_DualView.hpp>
#include <cohort/containers/vector.hpp>
