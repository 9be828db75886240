// Each misuse of tiles and of the team's matrix product ends in one message.
// backends: openmp cuda
#include <cohort/algorithms/team_matrix.hpp>

using namespace cohort;
using Team = TeamPolicy<TeamShape<64>>::member_type;
template <class DataType>
using Tile = View<DataType, LayoutRight, Team::scratch_memory_space>;

COHORT_FUNCTION void copies(const Team& team, const Tile<float[8][6]>& tile) {
  // error: copy_async needs Views of the same extents
  copy_async(team, tile, View<float[8][8]>());
  // error: copy_async needs Views of the same element type
  copy_async(team, tile, View<double**>());
  // error: one index of the corner for each dimension
  copy_async(team, tile, View<float***>(), 0, 0);
  // error: copies into a scratch View
  copy_async(team, View<float**>(), tile);
}

COHORT_FUNCTION void products(const Team& team) {
  auto sum = accumulator<float, 16, 8>(team);
  // error: the extents of multiply_add do not match
  multiply_add(team, sum, Tile<float[16][4]>(), Tile<float[5][8]>());
  // error: whose types fix both extents
  multiply_add(team, sum, Tile<float**>(), Tile<float[4][8]>());
  // error: an accumulator of the elements' type, or of a wider one
  multiply_add(team, sum, Tile<double[16][4]>(), Tile<double[4][8]>());
  // error: store needs a View of the accumulator's extents
  store(team, sum, Tile<float[8][16]>());
  // error: accumulator<T, M, N, WholeRows>(team)
  per_row(sum, 0);
}
