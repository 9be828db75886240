// parallel_for and parallel_reduce over a RaggedPolicy.
#pragma once

#include <cohort/core/ragged/ragged_policy.hpp>
#include <cohort/core/team/nested.hpp>
#include <cohort/core/team/team_launch.hpp>

#include <new>

namespace cohort::detail {

[[noreturn]] void refuse_columns(std::string_view label, const RowStats& stats);
[[noreturn]] void refuse_row_results(std::string_view label, std::size_t holds, int rows);

template <class Body, class Policy>
void check_ragged(std::string_view label, const Policy& policy) {
  require_initialized("the kernel", label);
  keep_views_of(policy);
  const RowStats& stats = partition_of(policy).stats;
  using Index = ColumnIndex<Body>;
  if (stats.items > 0 && !(fits_in<Index>(stats.lowest) && fits_in<Index>(stats.highest_end))) {
    refuse_columns(label, stats);
  }
}

/// Runs one tile. `emit(row, total)` takes the total of this tile's part of each of its rows.
template <class Worker, class Body, class Emit>
COHORT_FORCEINLINE void run_tile(const Worker& worker, const RowTable& table, const TileStart& from,
                                 const TileStart& to, const Body& body,
                                 typename Body::value_type& value, const Emit& emit) {
  using Index = ColumnIndex<Body>;
  const auto first = static_cast<std::uint32_t>(from.item);
  const auto items = static_cast<std::uint32_t>(to.item) - first;
  const int last_row = to.splits_row ? to.row : to.row - 1;
  const auto part_of = [&](int row) {
    const std::uint32_t begin = row == from.row ? 0 : table.starts[row] - first;
    const std::uint32_t end = row == last_row ? items : table.starts[row + 1] - first;
    RowPart<Index> part{advance(static_cast<Index>(from.item), begin), 1, end - begin};
    if (table.bases != nullptr) {
      if (table.steps != nullptr) part.step = static_cast<Index>(table.steps[row]);
      part.first =
          advance(static_cast<Index>(table.bases[row]),
                  static_cast<Length<Index>>(part.first) * static_cast<Length<Index>>(part.step));
    }
    return part;
  };
  worker.run_rows(body, from.row, last_row + 1 - from.row, part_of, value, emit);
}

/// The tile loop of a for, or of a reduce over all rows together.
struct TileLoop {
  template <class Body>
  using Arguments = TypeList<int, ColumnIndex<Body>>;

  RowTable table;

  template <class Worker, class Body>
  COHORT_FORCEINLINE void operator()(const Worker& worker, int /*tile*/, const TileStart from,
                                     const TileStart to, const Body& body,
                                     typename Body::value_type& value) const {
    run_tile(worker, table, from, to, body, value, IntoOneValue{});
  }
};

/// The tile loop of PerRow. The backend runs it as a for, and it applies the reducer itself.
template <class RowBody, class Result>
struct PerRowTileLoop {
  using Value = typename RowBody::value_type;
  template <class Body>
  using Arguments = TypeList<int, ColumnIndex<RowBody>, Value&>;

  RowTable table;
  typename RowBody::reducer_type reducer;
  Result result;
  /// Partial results of split rows, two for each tile: of the row that began in an earlier tile
  /// and ends here, and of the row that continues in the next.
  Value* parts;

  template <class Worker, class Body>
  COHORT_FORCEINLINE void operator()(const Worker& worker, int tile, const TileStart from,
                                     const TileStart to, const Body& given,
                                     typename Body::value_type& /*nothing*/) const {
    const RowBody body{given.functor, reducer};
    Value unused = identity_of(body);
    run_tile(worker, table, from, to, body, unused, [&](int row, const Value& total) {
      if (row == to.row || (row == from.row && from.splits_row)) {
        ::new (static_cast<void*>(parts + 2 * tile + (row == to.row ? 1 : 0))) Value(total);
      } else {
        result.store(body, row, total);
      }
    });
  }
};

/// A team joins the parts of one split row.
template <class RowBody, class Result>
struct JoinSplitRows {
  using is_cohort_kernel = void;
  typename RowBody::functor_type functor;
  PerRowTileLoop<RowBody, Result> tile_loop;
  const SplitRow* split_rows;

  template <class Member>
  COHORT_FUNCTION void operator()(const Member& team) const {
    const RowBody body{functor, tile_loop.reducer};
    const SplitRow split = split_rows[team.league_rank()];
    auto total = identity_of(body);
    cohort::parallel_for(TeamThreadRange(team, split.first, split.last + 1), [&](int tile) {
      body.join(total, tile_loop.parts[2 * tile + (tile == split.last ? 0 : 1)]);
    });
    group<Level::threads>(team).reduce(body, total);
    if (team.team_rank() == 0) tile_loop.result.store(body, split.row, total);
  }
};

template <class... Traits>
struct Launcher<RaggedPolicy<Traits...>> {
  using Policy = RaggedPolicy<Traits...>;

  template <class Body>
  static void launch(std::string_view label, const Policy& policy, const Body& body,
                     const TargetsOf<Body>& targets) {
    if constexpr (check_ragged_body<Body>()) {
      check_ragged<Body>(label, policy);
      Backend<typename Policy::execution_space>::run_tiles(label, policy, body, targets,
                                                           TileLoop{partition_of(policy).table()});
    }
  }
};

template <class Sink, class RowReducer>
inline constexpr bool is_per_row<PerRowResult<Sink, RowReducer>> = true;

/// parallel_reduce with PerRow. It returns without waiting on a GPU.
template <class Policy, class Functor, class Sink, class RowReducer>
void reduce_rows(std::string_view label, const Policy& policy, const Functor& functor,
                 const PerRowResult<Sink, RowReducer>& result) {
  static_assert(requires { partition_of(policy); }, "cohort: PerRow needs a RaggedPolicy");
  using Space = typename Policy::execution_space;
  using Tag = typename Policy::work_tag;
  auto reducer = result.template reducer_for<Tag>(functor);
  using RowBody = Body<Tag, Functor, decltype(reducer)>;
  using Value = typename RowBody::value_type;
  static_assert(!RowBody::is_array, "cohort: PerRow needs a value of fixed size");
  if constexpr (check_ragged_body<RowBody>()) {
    KernelEvent event;
    event.begin<Functor, Tag>(KernelKind::parallel_reduce, label, policy.space());
    check_ragged<RowBody>(label, policy);
    if constexpr (ResultView<Sink>) {
      static_assert(
          SpaceAccessibility<Space, typename Sink::memory_space>::accessible,
          "cohort: the View in PerRow must be in memory that the policy's space can write");
      const std::size_t holds = result.sink.extent(0);
      if (holds < static_cast<std::size_t>(policy.rows()))
        refuse_row_results(label, holds, policy.rows());
    }
    const auto& partition = partition_of(policy);
    const std::size_t bytes =
        partition.split_row_count > 0 ? sizeof(Value) * 2 * partition.tiles : 0;
    Backend<Space>::with_memory(policy.space(), bytes, label, [&](char* memory) {
      using Result = PerRowResult<Sink, RowReducer>;
      const PerRowTileLoop<RowBody, Result> tile_loop{partition.table(), reducer, result,
                                                      reinterpret_cast<Value*>(memory)};
      const NoReducer none;
      Backend<Space>::run_tiles(label, policy, Body<Tag, Functor, NoReducer>{functor, none}, {},
                                tile_loop);
      if (partition.split_row_count == 0) return;
      // A host has few such rows, so one chunk saves it waking its threads.
      const int count = partition.split_row_count;
      cohort::parallel_for(
          label, TeamPolicy<Space>(policy.space(), count, AUTO).set_chunk_size(count),
          JoinSplitRows<RowBody, Result>{functor, tile_loop, partition.split_rows()});
    });
  }
}

}  // namespace cohort::detail
