// Values that a team keeps for each row of an accumulator, and the reduction of those rows.
#pragma once

#include <cohort/algorithms/matrix/accumulator.hpp>
#include <cohort/backends/services/matrix.hpp>

namespace cohort {

/// A `T` for each row of a team's accumulators that have M whole rows. Each thread that holds a
/// part of the row has a copy, so change it only in for_rows.
template <class T, int M, int Slots>
struct RowValues {
  using value_type = T;

  COHORT_FORCEINLINE T& operator()(MatrixRow<M> row) { return slots[row.slot]; }
  COHORT_FORCEINLINE const T& operator()(MatrixRow<M> row) const { return slots[row.slot]; }

  T slots[Slots];
};

namespace detail {

template <class T, class Matrix>
using RowValuesOf = RowValues<T, Matrix::extent(0), Matrix::distribution::rows>;

template <class Matrix>
COHORT_FORCEINLINE constexpr void require_whole_rows() {
  static_assert(Matrix::has_whole_rows,
                "cohort: this needs each row of the accumulator in one place. Make it with "
                "accumulator<T, M, N, WholeRows>(team)");
}

/// The join of the elements of row `i` that this thread holds, or anything if it holds none.
COHORT_ANY_CALLEE
template <class Matrix, class Op>
COHORT_FORCEINLINE auto join_own(unsigned thread, const Matrix& sum, int i, const Op& op) {
  using Distribution = typename Matrix::distribution;
  using T = typename Matrix::value_type;
  // Several running totals let a host's loop vectorise.
  constexpr int ways = !Distribution::has_fragments && Distribution::columns % 16 == 0 ? 16 : 1;
  T totals[ways];
  COHORT_DEVICE_UNROLL(ways)
  for (int way = 0; way < ways; ++way) totals[way] = sum.slots[i][way];
  COHORT_DEVICE_UNROLL(Distribution::columns)
  for (int j = ways; j < Distribution::columns; j += ways) {
    if (!Distribution::columns_fit && Distribution::column(thread, j) >= Matrix::extent(1))
      continue;
    COHORT_DEVICE_UNROLL(ways)
    for (int way = 0; way < ways; ++way) totals[way] = op(totals[way], sum.slots[i][j + way]);
  }
  COHORT_DEVICE_UNROLL(ways)
  for (int way = 1; way < ways; ++way) totals[0] = op(totals[0], totals[way]);
  return totals[0];
}

}  // namespace detail

/// A copy of `initial` for each row of `sum`, which has WholeRows.
template <detail::AnyTeamMatrix Matrix, class T>
COHORT_FORCEINLINE detail::RowValuesOf<T, Matrix> per_row(const Matrix& /*sum*/, T initial) {
  detail::require_whole_rows<Matrix>();
  detail::RowValuesOf<T, Matrix> values;
  COHORT_DEVICE_UNROLL(Matrix::distribution::rows)
  for (int i = 0; i < Matrix::distribution::rows; ++i) values.slots[i] = initial;
  return values;
}

/// Calls `lambda(row)` with each MatrixRow of `sum`, in every thread that holds a part of that row.
/// So it may update RowValues and store them, but must not add to memory.
template <TeamMember Team, detail::AnyTeamMatrix Matrix, class Lambda>
COHORT_FORCEINLINE void for_rows(const Team& team, const Matrix& /*sum*/, const Lambda& lambda) {
  detail::require_whole_rows<Matrix>();
  detail::visit_rows<Matrix>(team, "for_rows", lambda);
}

/// RowValues with the join of each row of `sum`, which has WholeRows. `op(a, b)` must be
/// associative and commutative. The whole team must call this. It is no barrier.
template <TeamMember Team, detail::AnyTeamMatrix Matrix, class Op>
COHORT_FORCEINLINE auto reduce_rows(const Team& team, const Matrix& sum, const Op& op) {
  using Distribution = typename Matrix::distribution;
  detail::require_whole_rows<Matrix>();
  nesting_of(team).require_whole_team("reduce_rows");
  detail::RowValuesOf<typename Matrix::value_type, Matrix> totals;
  COHORT_DEVICE_UNROLL(Distribution::rows)
  for (int i = 0; i < Distribution::rows; ++i) {
    totals.slots[i] = detail::Matrices<Team>::template join_row<Distribution>(
        team, detail::join_own(team.team_rank(), sum, i, op), op, Matrix::extent(1));
  }
  return totals;
}

}  // namespace cohort
