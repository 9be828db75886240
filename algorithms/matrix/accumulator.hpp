// A matrix in the registers of a shaped team, and the loop over its elements.
#pragma once

#include <cohort/cohort.hpp>
#include <cohort/core/tiles/distribution.hpp>

namespace cohort {

/// Marks an accumulator that has each row in a few neighbouring threads. It can then be reduced by
/// rows, and be the left side of a product.
struct WholeRows {};

/// A row of such an accumulator. It converts to its index, and picks the row's value of RowValues.
template <int M>
struct MatrixRow {
  COHORT_FORCEINLINE operator int() const { return index; }

  int index;
  /// Its place among the rows of this thread.
  int slot;
};

/// What `accumulator` returns. It may be copied and assigned, by the whole team.
template <class T, int M, int N, int Threads, bool HasWholeRows>
struct TeamMatrix {
  using value_type = T;
  using distribution = detail::Distribution<M, N, Threads, HasWholeRows>;
  static constexpr bool has_whole_rows = HasWholeRows;

  COHORT_FORCEINLINE static constexpr int extent(int dimension) { return dimension == 0 ? M : N; }

  /// On a cache line, if one thread has it all.
  alignas(Threads == 1 ? 64 : 1) alignas(T) T slots[distribution::rows][distribution::columns];
};

namespace detail {

template <class T>
inline constexpr bool is_team_matrix = false;
template <class T, int M, int N, int Threads, bool HasWholeRows>
inline constexpr bool is_team_matrix<TeamMatrix<T, M, N, Threads, HasWholeRows>> = true;

template <class T>
concept AnyTeamMatrix = is_team_matrix<std::remove_cvref_t<T>>;

template <class Team>
COHORT_FORCEINLINE constexpr int matrix_threads() {
  static_assert(ShapedTeam<Team>,
                "cohort: only a team of a fixed shape has an accumulator. Launch it with a "
                "TeamPolicy<TeamShape<items>>, and take that policy's member_type");
  if constexpr (ShapedTeam<Team>) {
    return Team::shape_type::size / Team::items_per_thread;
  } else {
    return 1;
  }
}

/// Calls `visit(row)` with a MatrixRow for each row of which this thread holds a part.
COHORT_ANY_CALLEE
template <class Matrix, class Team, class Visit>
COHORT_FORCEINLINE void visit_rows(const Team& team, const char* call, const Visit& visit) {
  using Distribution = typename Matrix::distribution;
  nesting_of(team).require_whole_team(call);
  const DivergentScope scope(nesting_of(team), Level::threads, call);
  COHORT_DEVICE_UNROLL(Distribution::rows)
  for (int i = 0; i < Distribution::rows; ++i) {
    const int row = Distribution::row(team.team_rank(), i);
    if (Distribution::rows_fit || row < Matrix::extent(0)) {
      visit(MatrixRow<Matrix::extent(0)>{row, i});
    }
  }
}

COHORT_ANY_CALLEE
template <class Team, class Lambda, class Matrix, class... Others>
COHORT_FORCEINLINE void visit_elements(const Team& team, const char* call, const Lambda& lambda,
                                       Matrix& first, Others&... others) {
  using Distribution = typename Matrix::distribution;
  using Row = MatrixRow<Matrix::extent(0)>;
  visit_rows<Matrix>(team, call, [&](Row row) __attribute__((always_inline)) {
    COHORT_DEVICE_UNROLL(Distribution::columns)
    for (int j = 0; j < Distribution::columns; ++j) {
      const int column = Distribution::column(team.team_rank(), j);
      if (Distribution::columns_fit || column < Matrix::extent(1)) {
        lambda(std::conditional_t<Matrix::has_whole_rows, Row, int>(row), column,
               first.slots[row.slot][j], others.slots[row.slot][j]...);
      }
    }
  });
}

}  // namespace detail

/// A zeroed M x N matrix of `T`, spread over the registers of a shaped team. `Mark` may be
/// WholeRows.
template <class T, int M, int N, std::same_as<WholeRows>... Mark, TeamMember Team>
COHORT_FORCEINLINE auto accumulator(const Team& /*team*/) {
  static_assert(M > 0 && N > 0, "cohort: an accumulator has at least one row and one column");
  return TeamMatrix<T, detail::larger(M, 1), detail::larger(N, 1), detail::matrix_threads<Team>(),
                    sizeof...(Mark) != 0>{};
}

/// Calls `lambda(i, j, element)` once for each element, in no order, in the thread that holds it.
/// `element` is a reference. With WholeRows, `i` is a MatrixRow. No barrier follows.
template <TeamMember Team, detail::AnyTeamMatrix Matrix, class Lambda>
COHORT_FORCEINLINE void for_elements(const Team& team, Matrix& sum, const Lambda& lambda) {
  detail::visit_elements(team, "for_elements", lambda, sum);
}

/// The same with `lambda(i, j, element, other_element)`, for two accumulators.
template <TeamMember Team, detail::AnyTeamMatrix Matrix, detail::AnyTeamMatrix Other, class Lambda>
COHORT_FORCEINLINE void for_elements(const Team& team, Matrix& sum, Other& other,
                                     const Lambda& lambda) {
  constexpr bool alike =
      std::is_same_v<typename Matrix::distribution, typename Other::distribution>;
  static_assert(alike,
                "cohort: for_elements needs two accumulators of the same extents, and both or "
                "neither with WholeRows");
  if constexpr (alike) detail::visit_elements(team, "for_elements", lambda, sum, other);
}

}  // namespace cohort
