// Each misuse of packs and accumulators ends in one message. These are found while a return type is
// deduced, after which nvcc instantiates nothing more, so they would hide those of tiles.cpp.
// backends: openmp cuda
#include <cohort/algorithms/team_matrix.hpp>

using namespace cohort;

COHORT_FUNCTION void packs(const View<float[8][6], LayoutRight>& tile) {
  // error: needs a contiguous extent that N divides
  as_packs<4>(tile);
  // error: to fill a power of two of bytes
  as_packs<3>(tile);
}

COHORT_FUNCTION void accumulators(const TeamPolicy<>::member_type& plain) {
  // error: only a team of a fixed shape has an accumulator
  accumulator<float, 16, 8>(plain);
}
