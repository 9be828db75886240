// A part of Kokkos_StdAlgorithms.hpp that programs also include by itself.
#pragma once

#include <Kokkos_StdAlgorithms.hpp>
