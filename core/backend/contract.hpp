// The contract between core and a backend. A backend provides these, and core uses nothing else:
//
// 1. An execution space, and its `Backend<Space>`: see HasBackend below.
// 2. A team handle and its groups of threads: see TeamGroup below.
// 3. A Runtime, for what needs no template: see core/backend/runtime.hpp.
// 4. If its kernels are device code, `DeviceAtomics` with the members of HostAtomics
//    (core/atomics/atomic_update.hpp), and `HalfInstructions` (core/numerics/half_format.hpp).
// 5. The services that algorithms and containers use: see backends/services/services.hpp.
//
// A GPU vendor needs less, since backends/gpu does all of this: see
// backends/gpu/vendor/runtime.hpp.
#pragma once

#include <cohort/core/base/spaces.hpp>
#include <cohort/core/plan/inputs.hpp>

namespace cohort::detail {

/// `Backend<Space>` also has these templates. Each launch gets a label, a checked policy, a Body
/// (core/launch/body.hpp) and the Targets of its results (core/launch/results.hpp). It returns once
/// the targets that the kernel cannot write itself are written.
///
///     run(label, RangePolicy, body, targets)                    a for or a reduce
///     scan(label, RangePolicy, body, targets)
///     run_box<MDLoop>(label, MDRangePolicy, Box, body, targets)
///     run_teams(label, TeamPolicy, LaunchPlan, body, targets)
///     team_kernel_facts<TeamPolicy, Body>(space)                KernelFacts, for the planner
///     run_tiles(label, RaggedPolicy, body, targets, tile_loop)
///     tile_units(space, RowStats, rows)                         rows plus items in a ragged tile
///     with_memory(space, bytes, label, use)                     lends memory to `use`'s launches
///     queue_of(space), new_graph(queue, native), loop_kernel()    see core/graph/graph_backend.hpp
///
/// `Items<Shape>` runs the items of a TeamShape (core/shape/). `x` is a PerItem, and each operation
/// on one works in runs of N items:
///
///     per_thread                                                the items that one thread runs
///     launch_bound(given)                                       the most threads in a block
///     residency_bound(given)                                    the second of its launch bounds
///     barrier(team)
///     for_each(team, lambda)
///     reduce<N>(team, x, op), scan<N>(team, x, op)
///     broadcast<N>(team, x, rank), shuffle<N>(team, x, rank_for_slot)
///     ballot<N>(team, flags, votes)
///
/// `Copies` fills a team's tiles (core/tiles/):
///
///     start<IsFixed>(group, TileCopy)    this thread's part. IsFixed: its sizes are constants
///     wait(in_flight)                    for all but this thread's last `in_flight` parts
///
/// With a member type `Native`, the space has native kernels (core/native/native.hpp).
template <class Space>
concept HasBackend = AnyExecutionSpace<Space> && requires(const Space space, void* pointer) {
  typename Backend<Space>::Member;
  { Backend<Space>::limits(space) } -> std::convertible_to<DeviceLimits>;
  Backend<Space>::copy_bytes(space, pointer, pointer, std::size_t{});
  Backend<Space>::fill_bytes(space, pointer, 0, std::size_t{});
  { space.concurrency() } -> std::same_as<int>;
  space.fence();
  space.wait(space.event());
};

/// `Backend<Space>::Member` derives from TeamHandle (core/team/team_handle.hpp), and adds
/// league_rank, league_size, team_rank, team_size and vector_length. Two functions are found by its
/// type: `group_of(member, LevelTag)` gives a TeamGroup, and `workers_of(member)` the workers of a
/// ragged range (core/ragged/ragged_rows.hpp).
///
/// A group is a team's threads, one thread's lanes, or all of a team's lanes. All its members make
/// the same calls, and all get the result. Beside those below:
///
///     team_barrier()                        for threads: as sync, without those that have returned
///     reduce(reducer, value)                in rank order
///     scan(reducer, value)                  gives a ScanResult
///     loop(body, begin, end, value)         this member's share of a for or a reduce
///     scan_loop(body, begin, end, total)
///     share_box(group, MDLoop, Box, body, value)    a free function: the same share of an MD range
template <class Group>
concept TeamGroup = requires(const Group group, int value) {
  { group.is_leader() } -> std::same_as<bool>;
  group.sync();
  group.broadcast(value, /*from=*/0);
};

}  // namespace cohort::detail
