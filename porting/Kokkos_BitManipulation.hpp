// The standard's functions on bits, under Kokkos's name.
#pragma once

#include <bit>

namespace Kokkos {

using std::bit_cast, std::bit_ceil, std::bit_floor, std::bit_width, std::has_single_bit;
using std::countl_one, std::countl_zero, std::countr_one, std::countr_zero, std::popcount;
using std::rotl, std::rotr;

}  // namespace Kokkos
