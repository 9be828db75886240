// What ragged loops share, whether over a whole device or inside a team.
//
// They are balanced by merge path. An item is one index of one row. Each item, and each row's end,
// counts as one unit of work. The sequence of all units is split into equal tiles, and each tile
// goes to a worker: a warp on a GPU, a thread on a host.
#pragma once

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/launch/results.hpp>
#include <cohort/core/launch/signature.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace cohort {

/// The indices of one row: from `begin` to below `end`, `step` apart. A backward row is empty.
struct Steps {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::int64_t step = 1;

  Steps() = default;

  template <std::integral Begin, std::integral End, std::integral Step = int>
  COHORT_FORCEINLINE Steps(Begin first, End stop, Step stride = 1)
      : begin(static_cast<std::int64_t>(first)),
        end(static_cast<std::int64_t>(stop)),
        step(detail::fits_in<std::int64_t>(first) && detail::fits_in<std::int64_t>(stop) &&
                     detail::fits_in<std::int64_t>(stride)
                 ? static_cast<std::int64_t>(stride)
                 : unrepresentable) {}

  /// The step of a row that was given an unsigned value of 2^63 or more, so that it is refused.
  static constexpr std::int64_t unrepresentable = INT64_MIN;

  /// The number of indices. Requires a step of at least 1.
  COHORT_FORCEINLINE std::uint64_t count() const {
    const std::uint64_t length = detail::length_of(begin, end);
    return step == 1 ? length : detail::divide_up(length, static_cast<std::uint64_t>(step));
  }
};

namespace detail {

/// Stands for the reducer of a PerRow that was given none.
struct FromFunctor {};

template <class... Lead>
struct RowOperator {
  template <class R, class C, class Row, class Column, class Value>
  static Value value(R (C::*)(Lead..., Row, Column, Value&) const);
};

template <class Functor, class... Lead>
concept HasRowOperator = requires { RowOperator<Lead...>::value(&Functor::operator()); };

/// A sum of the value that the functor's `operator()(Lead..., row, index, value&)` takes.
template <class Functor, class... Lead>
COHORT_FORCEINLINE auto row_sum() {
  static_assert(HasRowOperator<Functor, Lead...>,
                "cohort: the rows' value type cannot be read from the functor. Name a reducer, as "
                "in PerRow<Sum<double>>(function)");
  return PlainSum<decltype(RowOperator<Lead...>::value(&Functor::operator()))>{};
}

template <class Sink, class RowReducer>
struct PerRowResult {
  Sink sink;
  RowReducer reducer;

  template <class Tag, class Functor>
  COHORT_FORCEINLINE auto reducer_for([[maybe_unused]] const Functor& functor) const {
    if constexpr (!std::is_same_v<RowReducer, FromFunctor>) {
      return reducer;
    } else if constexpr (ResultView<Sink>) {
      return PlainSum<typename Sink::non_const_value_type>{};
    } else if constexpr (requires { typename Functor::value_type; }) {
      return named_reducer<Tag, false>(functor);
    } else if constexpr (std::is_void_v<Tag>) {
      return row_sum<Functor>();
    } else if constexpr (HasRowOperator<Functor, Tag>) {
      return row_sum<Functor, Tag>();
    } else {
      return row_sum<Functor, const Tag&>();
    }
  }

  /// Applies the reducer's final to a row's total, and gives it to the View or function.
  COHORT_ANY_CALLEE
  template <class Body>
  COHORT_FORCEINLINE void store(const Body& body, int row,
                                const typename Body::value_type& joined) const {
    auto total = joined;
    body.final(total);
    if constexpr (ResultView<Sink>) {
      sink(row) = total;
    } else {
      sink(row, static_cast<const typename Body::value_type&>(total));
    }
  }
};

/// The part of a row that one tile has: `count` indices from `first`.
template <class Index>
struct RowPart {
  Index first = 0;
  Index step = 1;
  Length<Index> count = 0;
};

template <class Tag, class Functor, class Index, class... Rest>
concept TakesColumn =
    (std::is_void_v<Tag> && requires(const Functor& functor, Exactly<Index> index, Rest&... rest) {
      functor(0, {index}, rest...);
    }) || requires(const Functor& functor, Exactly<Index> index, Rest&... rest) {
      functor(Tag{}, 0, {index}, rest...);
    };

template <class Body, class Index, class... Parts>
COHORT_FUNCTION constexpr bool takes_column(TypeList<Parts...> /*parts*/) {
  return TakesColumn<typename Body::tag_type, typename Body::functor_type, Index, Parts...>;
}

/// The type to count a row's indices in: see LoopIndex.
template <class Body, class Parts = typename Body::Parts>
using ColumnIndex =
    std::conditional_t<takes_column<Body, std::int64_t>(Parts{}), std::int64_t,
                       std::conditional_t<takes_column<Body, int>(Parts{}), int,
                                          std::conditional_t<takes_column<Body, unsigned>(Parts{}),
                                                             unsigned, std::int64_t>>>;

template <class Body>
COHORT_FORCEINLINE constexpr bool check_ragged_body() {
  constexpr bool callable = body_accepts<Body, TypeList<int, std::int64_t>>;
  static_assert(callable,
                "cohort: in a ragged loop, the functor takes ([Tag,] row, index), and after them a "
                "reference to each result's value in a parallel_reduce");
  return callable;
}

/// A body with its row fixed, as the loops over one index take it.
template <class Body>
struct AtRow : Body {
  int row;

  template <class Index>
  COHORT_FORCEINLINE void accumulate(typename Body::value_type& value, Index index) const {
    Body::accumulate(value, row, index);
  }
};

/// In place of a function to take each row's total: all rows add to the caller's one value.
struct IntoOneValue {};

// A backend's `run_tiles` calls `tile_loop(worker, tile, from, to, body, value)` for each tile, and
// its `workers_of(team)` gives a team's workers, with `index`, `count`, `worker` and
// `for_each(mine, visit)`. A worker is a TeamGroup of lanes that also has
// `run_rows(body, first_row, rows, part_of, value, emit)`.

}  // namespace detail

/// As the result of a ragged parallel_reduce: one total for each row, empty rows too. `sink` is a
/// View with an element for each row, or a function that is called once with (row, total).
template <class Sink>
COHORT_FORCEINLINE detail::PerRowResult<Sink, detail::FromFunctor> PerRow(const Sink& sink) {
  return {sink, {}};
}

/// The reducer says how values join. Its own result is not written.
template <class Sink, Reducer RowReducer>
COHORT_FORCEINLINE detail::PerRowResult<Sink, RowReducer> PerRow(const Sink& sink,
                                                                 const RowReducer& reducer) {
  return {sink, reducer};
}

/// For a built-in reducer: PerRow<Max<double>>(y).
template <Reducer RowReducer, class Sink>
COHORT_FORCEINLINE detail::PerRowResult<Sink, RowReducer> PerRow(const Sink& sink) {
  return {sink, RowReducer(typename RowReducer::result_view_type())};
}

}  // namespace cohort
