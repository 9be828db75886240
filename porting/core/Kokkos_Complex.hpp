// A part of Kokkos_Core.hpp that programs also include by itself.
#pragma once

#include <Kokkos_Core.hpp>
