// Keys for the benchmarks of sort_by_key.
#pragma once

#include <Kokkos_Core.hpp>

namespace bench {

/// No two are equal, so a sort that is not stable gives the same checksum as one that is.
KOKKOS_INLINE_FUNCTION unsigned scrambled(unsigned i) {
  i *= 0x9E3779B1U;
  i = (i ^ (i >> 15)) * 0x85EBCA6BU;
  return i ^ (i >> 13);
}

}  // namespace bench
