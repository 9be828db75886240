// A team's matrix product on a GPU: on its matrix units, or else as outer products in registers.
#pragma once

#include <cohort/backends/gpu/collectives/member.hpp>
#include <cohort/backends/gpu/services/matrix_units.hpp>

namespace cohort::detail {

/// backends/services/matrix.hpp says what each member does.
struct GpuMatrices {
  template <class Team, class Matrix, class Left, class Right>
  COHORT_FORCEINLINE static void multiply_add(const Team& team, Matrix& sum, const Left& a,
                                              const Right& b) {
    using T = typename Matrix::value_type;
    using Distribution = typename Matrix::distribution;
    // Narrower numbers become doubles exactly. Floats have no unit that keeps their precision.
    using Element =
        std::conditional_t<std::is_same_v<typename Left::Element, typename Right::Element> &&
                               !std::is_same_v<T, double>,
                           typename Left::Element, T>;
    using Unit = vendor::MatrixUnit<Element, T>;
    if constexpr (Distribution::has_fragments && Unit::per_word > 0) {
      FragmentProduct<Unit, Distribution>(team.team_rank()).add(sum, a, b);
    } else {
      add_outer_products(team, sum, a, b);
    }
  }

  /// Four neighbouring lanes share a row of fragments. The lanes of a pair join in the same order.
  COHORT_ANY_CALLEE
  template <class Distribution, class Team, class T, class Op>
  COHORT_FORCEINLINE static T join_row([[maybe_unused]] const Team& team, T own,
                                       [[maybe_unused]] const Op& op,
                                       [[maybe_unused]] int columns) {
    if constexpr (Distribution::has_fragments) {
      const int q = team.team_rank() % 4;
      COHORT_UNROLL
      for (int distance = 1; distance < 4; distance *= 2) {
        const T other = from_lane(team, own, q ^ distance);
        const bool is_first = (q & distance) == 0;
        const T first = is_first ? own : other;
        const T second = is_first ? other : own;
        const bool has_second = columns > 6 || 2 * ((q | distance) & -distance) < columns;
        own = has_second ? static_cast<T>(op(first, second)) : first;
      }
    }
    return own;
  }

 private:
  /// The `value` of lane `q` of the four that this thread is among.
  template <class Team, class T>
  COHORT_FORCEINLINE static T from_lane(const Team& team, const T& value, int q) {
    const int width = vendor::warp_size();
    const bool has_whole_warps = Team::shape_type::size % width == 0;
    const int start = has_whole_warps ? 0 : group<Level::threads>(team).first_lane;
    const int first = (start + team.team_rank()) & (width - 4);
    const vendor::LaneMask mask =
        has_whole_warps ? ~vendor::LaneMask{0} : vendor::LaneMask{0xF} << first;
    return exchange_words(value, [&](auto word) { return vendor::shuffle(mask, word, first + q); });
  }

  COHORT_ANY_CALLEE
  template <class Team, class Matrix, class Left, class Right>
  COHORT_FORCEINLINE static void add_outer_products(const Team& team, Matrix& sum, const Left& a,
                                                    const Right& b) {
    using T = typename Matrix::value_type;
    using Distribution = typename Matrix::distribution;
    const unsigned thread = team.team_rank();
    COHORT_DEVICE_UNROLL(Left::in_registers ? Left::depth : 8)
    for (int k = 0; k < Left::depth; ++k) {
      T left[Distribution::rows];
      COHORT_DEVICE_UNROLL(Distribution::rows)
      for (int i = 0; i < Distribution::rows; ++i) {
        if constexpr (!Left::in_registers) {
          left[i] = static_cast<T>(
              a.template at<Distribution::rows_fit>(Distribution::row(thread, i), k));
        } else if constexpr (Distribution::has_fragments) {
          left[i] = static_cast<T>(static_cast<typename Left::Element>(
              from_lane(team, a.matrix.slots[i][k / 8 * 2 + k % 2], k % 8 / 2)));
        } else {
          left[i] = static_cast<T>(static_cast<typename Left::Element>(a.matrix.slots[i][k]));
        }
      }
      COHORT_DEVICE_UNROLL(Distribution::columns)
      for (int j = 0; j < Distribution::columns; ++j) {
        const auto right = static_cast<T>(
            b.template at<Distribution::columns_fit>(Distribution::column(thread, j), k));
        COHORT_DEVICE_UNROLL(Distribution::rows)
        for (int i = 0; i < Distribution::rows; ++i) sum.slots[i][j] += left[i] * right;
      }
    }
  }
};

}  // namespace cohort::detail
