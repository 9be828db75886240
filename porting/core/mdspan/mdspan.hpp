// The path of the mdspan library that Kokkos bundles.
#pragma once

#include <Kokkos_Core.hpp>
