// The items of a shaped team on a host: one thread runs them all, in loops of constant length.
#pragma once

#include <cohort/core/shape/per_item.hpp>

#include <cstdint>

namespace cohort::detail {

/// core/backend/contract.hpp says what each member does.
template <class Shape>
struct HostItems {
  static constexpr int per_thread = Shape::size;

  static constexpr unsigned launch_bound(unsigned given) { return given; }
  static constexpr unsigned residency_bound(unsigned given) { return given; }

  template <class Team>
  COHORT_FORCEINLINE static void barrier(const Team& /*team*/) {}

  template <class Team, class Lambda>
  COHORT_FORCEINLINE static void for_each(const Team& team, const Lambda& lambda) {
    loop_from(lambda, team.items_share_parts, 0);
  }

  template <int N, class Team, class Values>
  COHORT_FORCEINLINE static Values broadcast(const Team& team, const Values& x, int from) {
    return shuffle<N>(team, x, [from](int /*slot*/) { return from; });
  }

  template <int N, class Team, class Values, class From>
  COHORT_FORCEINLINE static Values shuffle(const Team& /*team*/, const Values& x,
                                           const From& from) {
    Values taken;
    for (int first = 0; first < Shape::size; first += N) {
      for (int i = 0; i < N; ++i) {
        detail::assign_slot(taken.slots[first + i], x.slots[first + from(first + i)]);
      }
    }
    return taken;
  }

  template <int N, class Team, class Values, class Op>
  COHORT_FORCEINLINE static Values reduce(const Team& /*team*/, const Values& x, const Op& op) {
    Values totals;
    for (int first = 0; first < Shape::size; first += N) {
      const auto total = join_pairs<N>(x.slots + first, op);
      for (int i = 0; i < N; ++i) totals.slots[first + i] = total;
    }
    return totals;
  }

  COHORT_ANY_CALLEE
  template <int N, class Team, class Values, class Op>
  COHORT_FORCEINLINE static Values scan(const Team& /*team*/, const Values& x, const Op& op) {
    Values sums;
    for (int first = 0; first < Shape::size; first += N) {
      auto sum = sums.slots[first] = x.slots[first];
      for (int i = 1; i < N; ++i) sums.slots[first + i] = sum = join(op, sum, x.slots[first + i]);
    }
    return sums;
  }

  template <int N, class Team, class Flags, class Votes>
  COHORT_FORCEINLINE static void ballot(const Team& /*team*/, const Flags& flags, Votes& votes) {
    for (int first = 0; first < Shape::size; first += N) {
      std::uint32_t bits = 0;
      loop<N>(
          [&](int i) { bits |= std::uint32_t{static_cast<bool>(flags.slots[first + i])} << i; });
      for (int i = 0; i < N; ++i) votes.slots[first + i] = bits;
    }
  }

 private:
  /// A loop for each dimension after `indices`, so that no index takes a division.
  COHORT_ANY_CALLEE
  template <class Lambda, class... Indices>
  COHORT_FORCEINLINE static void loop_from(const Lambda& lambda, bool in_turn, int rank,
                                           Indices... indices) {
    if constexpr (sizeof...(Indices) == Shape::rank) {
      if (in_turn) COHORT_HOST_SCALAR();
      lambda(ShapeItem<Shape>{rank, {indices...}});
    } else {
      constexpr int extent = Shape::extent(sizeof...(Indices));
      loop<extent>([&](int i) __attribute__((always_inline)) {
        loop_from(lambda, in_turn, rank * extent + i, indices..., i);
      });
    }
  }

  /// Calls `visit(i)` for each i below `Length`, in a loop that vectorises.
  template <int Length, class Visit>
  COHORT_FORCEINLINE static void loop(const Visit& visit) {
    // NOLINTBEGIN(bugprone-branch-clone): the hints differ
    if constexpr (Length < 4) {  // Best unrolled, so that the loop around it vectorises.
      for (int i = 0; i < Length; ++i) visit(i);
    } else if constexpr (Length < 8 || Length > 32) {
      COHORT_HOST_INDEPENDENT(1)
      for (int i = 0; i < Length; ++i) visit(i);
    } else {
      COHORT_HOST_INDEPENDENT(4)
      for (int i = 0; i < Length; ++i) visit(i);
    }
    // NOLINTEND(bugprone-branch-clone)
  }

  /// A tree keeps the order of the values, and vectorises, which a running total would not.
  COHORT_ANY_CALLEE
  template <int N, class T, class Op>
  COHORT_FORCEINLINE static T join_pairs(const T* values, const Op& op) {
    if constexpr (N == 1) {
      return values[0];
    } else {
      T pairs[(N + 1) / 2];
      for (std::ptrdiff_t i = 0; i < N / 2; ++i) {
        pairs[i] = join(op, values[2 * i], values[2 * i + 1]);
      }
      if constexpr (N % 2 == 1) pairs[N / 2] = values[N - 1];
      return join_pairs<(N + 1) / 2>(pairs, op);
    }
  }

  COHORT_ANY_CALLEE
  template <class Op, class T>
  COHORT_FORCEINLINE static T join(const Op& op, const T& a, const T& b) {
    return static_cast<T>(op(a, b));
  }
};

}  // namespace cohort::detail
