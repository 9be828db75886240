// The launches that Serial and OpenMP share.
#pragma once

#include <cohort/backends/host/graph/recorded_launch.hpp>
#include <cohort/backends/host/md/host_walk_trial.hpp>
#include <cohort/backends/host/md/points.hpp>
#include <cohort/backends/host/partials.hpp>
#include <cohort/backends/host/ragged.hpp>
#include <cohort/backends/host/schedule.hpp>
#include <cohort/backends/host/teams/copies.hpp>
#include <cohort/backends/host/teams/items.hpp>
#include <cohort/backends/host/teams/team_loop.hpp>
#include <cohort/core/backend/contract.hpp>
#include <cohort/core/launch/functor_copy.hpp>
#include <cohort/core/launch/policy_traits.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <iosfwd>

namespace cohort::detail {

/// A launch returns when it is done. Those that several threads make on one instance run one after
/// the other.
template <class Self, HostInstance Default>
class HostExecutionSpace : public Kokkos::CohortAssociated<Self> {
 public:
  using execution_space = Self;
  using memory_space = HostSpace;
  using device_type = Device<Self, HostSpace>;
  using array_layout = LayoutRight;
  using size_type = HostSpace::size_type;
  using index_type = HostSpace::index_type;
  using scratch_memory_space = ScratchMemorySpace<Self>;
  using event_type = InstanceEvent;

  /// An instance whose launches may overlap those of the others.
  static Self create() {
    Self space;
    space.instance_ = new_host_instance();
    return space;
  }
  void fence(std::string_view label = {}) const { fence_host(instance_, Self::name(), label); }
  /// Waits for other threads' launches on this instance, and gives an event that has passed.
  event_type event() const { return host_event(instance_); }
  /// For a GPU's event the calling thread waits, since it would run the later launches.
  void wait(const event_type& event) const { wait_on_host(instance_, event); }
  /// Changes nothing on a host, whose memory is not freed in stream order.
  void set_stream_ordered_memory(bool /*ordered*/ = true) const {}
  void print_configuration(std::ostream& out, bool verbose = false) const {
    cohort::print_configuration(out, verbose);
  }
  friend bool operator==(const HostExecutionSpace& a, const HostExecutionSpace& b) {
    return a.instance_ == b.instance_;
  }

  // Kokkos's internal names, which libraries use.
  std::uint32_t impl_instance_id() const noexcept { return number_of(instance_); }
  static void impl_static_fence(std::string_view label) { cohort::fence(label); }
  static int impl_max_hardware_threads() { return Self::concurrency(); }
  COHORT_FUNCTION static int impl_thread_pool_rank() { return Self::impl_hardware_thread_id(); }

 protected:
  HostInstance instance_ = Default;
};

DeviceLimits host_limits(const ThreadPool& pool);
void host_copy(const ThreadPool& pool, void* to, const void* from, std::size_t bytes);
void host_fill(const ThreadPool& pool, void* to, unsigned char byte, std::size_t bytes);

/// Calls `run(body)`, telling the compiler that stores to arrays leave the functor alone.
template <class Body, class Run>
COHORT_HOST_RESTRICT_FUNCTION void run_unaliased(
    const typename Body::functor_type& COHORT_HOST_RESTRICT functor,
    const typename Body::reducer_type& reducer, const Run& run) {
  // It is true already. Seeing the store lets a compiler drop the checks that subview makes outside
  // kernels. unit_tests/standalone/host_optimiser_test.cpp fails if it no longer does.
  inside_kernel = true;
  run(Body{functor, reducer});
}

/// The contract of core/backend/contract.hpp, for a `Space` that provides `thread_pool(space)`.
template <class Space>
struct HostBackend {
  using Member = HostMember<Space>;
  template <class Shape>
  using Items = HostItems<Shape>;
  using Copies = HostCopies;

  static DeviceLimits limits(const Space& space) { return host_limits(thread_pool(space)); }

  using Queue = ThreadPool;
  static Queue queue_of(const Space& space) { return thread_pool(space); }
  static GraphBackend<Queue>* new_graph(const Queue& /*queue*/, void* /*native*/) {
    return new_host_graph();
  }
  static const void* loop_kernel() { return nullptr; }

  static void copy_bytes(const Space& space, void* to, const void* from, std::size_t bytes) {
    if (is_recording()) {
      return record_step("deep_copy", queue_of(space),
                         [=](std::string_view /*label*/) { copy_bytes(space, to, from, bytes); });
    }
    host_copy(thread_pool(space), to, from, bytes);
  }

  static void fill_bytes(const Space& space, void* to, unsigned char byte, std::size_t bytes) {
    if (is_recording()) {
      return record_step("deep_copy", queue_of(space),
                         [=](std::string_view /*label*/) { fill_bytes(space, to, byte, bytes); });
    }
    host_fill(thread_pool(space), to, byte, bytes);
  }

  template <class Policy, class Body>
  static KernelFacts team_kernel_facts(const Space& /*space*/) {
    return {};
  }

  /// Runs a for or a reduce over `items`, calling `loop(body, begin, end, value)` for each chunk.
  template <class Policy, class Body, class Loop>
  static void run_items(std::string_view label, const Policy& policy, std::uint64_t items,
                        const Body& given, const TargetsOf<Body>& targets, const Loop& loop) {
    if (is_recording()) {
      return record_launch(label, queue_of(policy.space()), given,
                           [=](std::string_view name, const Body& kept) {
                             run_items(name, policy, items, kept, targets, loop);
                           });
    }
    const FunctorCopy<typename Body::functor_type> functor(given.functor);
    const Body body{functor.get(), given.reducer};
    const HostLaunch launch(label, thread_pool(policy.space()));
    const Partition partition = split(policy, items, launch.pool.size, body.value_bytes());
    const Partials<Body> partials(label, body, partition.size());
    // The task holds copies, since each reference to this stack costs other threads a cache miss.
    alignas(cache_line_bytes) const auto task = [loop, slots = partials.slots()](Chunk chunk) {
      accumulate(slots, chunk.index,
                 [&](const Body& own, auto& value)
                     __attribute__((always_inline)) { loop(own, chunk.begin, chunk.end, value); });
    };
    run_chunks(launch, partition, task, single_thread<Body>);
    partials.finish(targets);
  }

  template <class Policy, class Body>
  static void run(std::string_view label, const Policy& policy, const Body& body,
                  const TargetsOf<Body>& targets) {
    const auto first = static_cast<LoopIndex<Body, typename Policy::index_type>>(policy.begin());
    run_items(label, policy, length_of(policy.begin(), policy.end()), body, targets,
              [first](const Body& own, std::uint64_t begin, std::uint64_t end, auto& value)
                  __attribute__((always_inline)) {
                    host_loop(own, advance(first, begin), advance(first, end), value);
                  });
  }

  /// Reduce-then-scan: a first pass totals each chunk, and a final pass starts from the prefixes.
  /// In a program's scan, each thread of a pool makes both passes over the chunk that a for would
  /// give it. Cohort's own scans, and those with no pool, give the first and last chunk only their
  /// final pass. One chunk more than threads then keeps all threads busy in both passes.
  template <class Policy, class Body>
  static void scan(std::string_view label, const Policy& policy, const Body& given,
                   const TargetsOf<Body>& targets) {
    if (is_recording()) {
      return record_launch(
          label, queue_of(policy.space()), given,
          [=](std::string_view name, const Body& kept) { scan(name, policy, kept, targets); });
    }
    const FunctorCopy<typename Body::functor_type> functor(given.functor);
    const Body body{functor.get(), given.reducer};
    const HostLaunch launch(label, thread_pool(policy.space()));
    const int threads = launch.pool.size;
    const auto first =
        static_cast<LoopIndex<Body, typename Policy::index_type, bool>>(policy.begin());
    // The number of chunks that the first pass finishes.
    const std::size_t early =
        LibraryKernel<typename Body::functor_type> || launch.pool.run == nullptr ? 1 : 0;
    const Partition chunks(length_of(policy.begin(), policy.end()),
                           threads > 1 ? threads + static_cast<int>(early) : 1, false,
                           given_chunk_size(policy));
    const std::size_t count = chunks.size();
    // Slot p + 1 takes the total of chunk p, and then the prefix of the next. One more is spare.
    const Partials<Body> partials(label, body, count + 2);
    const Slots<Body> sums = partials.slots();
    sums.accumulate(0, [](auto& /*identity*/) {});
    if (count == 0) return store_results(body, sums[0], targets);

    const auto final_pass = [=](std::size_t index) {
      const Chunk chunk = chunks[index];
      accumulate<true>(sums, index,
                       [&](const Body& own, auto& value) __attribute__((always_inline)) {
                         host_scan_pass<true>(own, advance(first, chunk.begin),
                                              advance(first, chunk.end), value);
                       });
    };
    const auto first_pass = [=](Chunk item) {
      if (item.index < early) return final_pass(0);
      const Chunk chunk = chunks[item.index];
      const auto begin = advance(first, chunk.begin);
      const auto end = advance(first, chunk.end);
      accumulate(sums, item.index + 1,
                 [&](const Body& own, auto& value) __attribute__((always_inline)) {
                   if constexpr (Slots<Body>::fits_stack) {
                     if (item.index + 1 == count) return host_scan_unused_pass(own, begin, end);
                   }
                   host_scan_pass<false>(own, begin, end, value);
                 });
    };
    run_chunks(launch, Partition(larger(count - early, 1), threads), first_pass,
               single_thread<Body>);
    if (early == 1) sums[1] = sums[0];
    for (std::size_t slot = 2; slot < count; ++slot) {
      auto& prefix = sums[count + 1];
      prefix = sums[slot - 1];
      body.join(prefix, sums[slot]);
      sums[slot] = prefix;
    }
    run_chunks(
        launch, Partition(count - early, threads),
        [=](Chunk item) { final_pass(item.index + early); }, single_thread<Body>);
    store_results(body, sums[count - 1], targets);
  }

  template <class Policy, class Body>
  static void run_teams(std::string_view label, const Policy& policy, const LaunchPlan& plan,
                        const Body& given, const TargetsOf<Body>& targets) {
    if (is_recording()) {
      return record_launch(label, queue_of(policy.space()), given,
                           [=](std::string_view name, const Body& kept) {
                             run_teams(name, policy, plan, kept, targets);
                           });
    }
    const FunctorCopy<typename Body::functor_type> functor(given.functor);
    const Body body{functor.get(), given.reducer};
    const HostLaunch launch(label, thread_pool(policy.space()));
    // On a host, `plan.blocks` is how many teams run at once.
    const Partition partition = split(policy, plan.league_size, plan.blocks, body.value_bytes());
    const Partials<Body> partials(label, body, partition.size() * plan.team_size);
    alignas(cache_line_bytes) const auto task = [slots = partials.slots(),
                                                 teams =
                                                     HostTeams<typename Policy::member_type>(plan)](
                                                    Chunk chunk, const HostTeamContext& shared) {
      const std::size_t slot = chunk.index * shared.threads.size + shared.threads.rank;
      accumulate(slots, slot, [&](const Body& own, auto& value) __attribute__((always_inline)) {
        teams.run(own, value, shared, static_cast<int>(chunk.begin), static_cast<int>(chunk.end));
      });
    };
    run_team_chunks(launch, plan, partition, task, single_thread<Body>);
    partials.finish(targets);
  }

  template <class Loop, class Policy, class Body>
  static void run_box(std::string_view label, const Policy& policy, const Box<Loop::rank>& box,
                      const Body& body, const TargetsOf<Body>& targets) {
    constexpr int rank = Loop::rank;
    constexpr bool reversed = Policy::outer_direction != Policy::inner_direction;
    bool is_tiled = false;
    for (int d = 0; d < rank; ++d) is_tiled = is_tiled || policy.m_tile[d] > 0;
    std::uint64_t extents[rank];
    for (int d = 0; d < rank; ++d) {
      const bool is_whole_row = is_tiled && Loop::place(d) == 0;
      extents[Loop::place(d)] = policy.m_tile[d] > 0 ? policy.m_tile[d]
                                : is_whole_row       ? larger(box.axis[0].extent, 1)
                                                     : 1;
    }
    const Tiles<rank, reversed> tiles(box, extents);
    const std::uint64_t items = is_tiled ? tiles.count() : box.points();

    HostWalkTrial trial;
    Walk walk = first_host_walk(rank, is_tiled, {});
    // One thread keeps the declared order, and so does a reducer whose join need not commute.
    if constexpr (!Body::reduces || Body::joins_in_any_order) {
      const auto views = [&] {
        return ViewOrder::of(body.functor, Policy::inner_direction, box.points());
      };
      const int threads =
          box.points() < least_points_to_reorder ? 1 : thread_pool(policy.space()).size;
      if (threads > 1) {
        const HostWalkTrial::Launch launch{box.axis, rank, is_tiled, threads};
        walk = Body::reduces ? first_host_walk(rank, is_tiled, views())
                             : trial.choose(TunedKernel::of<Body>(label, nullptr), launch, views);
      }
    }

    run_items(label, RangePolicy<Space, typename Policy::schedule_type>(policy.space(), 0, items),
              items, body, targets,
              [=](const Body& own, std::uint64_t begin, std::uint64_t end, auto& value)
                  __attribute__((always_inline)) {
                    ChunkWalk<rank, reversed> chunk(tiles, is_tiled, walk, begin, end);
                    // One call for every walk keeps one copy of the functor's code.
                    for (PointRun<rank> run{}; chunk.next(run);) {
                      host_points<Loop>(own, run.box, run.begin, run.end, value);
                    }
                  });
  }

  /// Several tiles to a thread, since keeping short rows whole makes them unequal.
  static std::uint64_t tile_units(const Space& space, const RowStats& stats, int rows) {
    const std::uint64_t threads = space.concurrency();
    return larger(divide_up(stats.items + rows, threads == 1 ? 1 : 16 * threads), 64);
  }

  template <class Policy, class Body, class TileLoop>
  static void run_tiles(std::string_view label, const Policy& policy, const Body& body,
                        const TargetsOf<Body>& targets, const TileLoop& tile_loop) {
    const TileStart* const tile_starts = partition_of(policy).tile_starts();
    run_items(
        label, policy, partition_of(policy).tiles, body, targets,
        [=](const Body& own, std::uint64_t begin, std::uint64_t end, auto& value)
            __attribute__((always_inline)) {
              for (auto tile = static_cast<int>(begin); tile < static_cast<int>(end); ++tile) {
                tile_loop(HostWorker{}, tile, tile_starts[tile], tile_starts[tile + 1], own, value);
              }
            });
  }

  template <class Use>
  static void with_memory(const Space& space, std::size_t bytes, std::string_view label,
                          const Use& use) {
    if (is_recording())
      return use(kept_in_recording(new Arena(bytes, label, ArenaUse::scratch)).data());
    const HostLaunch launch(label, thread_pool(space));  // Keeps the launches of `use` together.
    const Arena arena(bytes, label, ArenaUse::scratch);
    use(arena.data());
  }

 private:
  template <class Body>
  static constexpr SingleThread single_thread =
      LibraryKernel<typename Body::functor_type> ? SingleThread::on_caller : SingleThread::on_pool;

  /// Calls `run(body, value)` on the value of a slot. `run` must be inlined.
  template <bool Resumes = false, class Body, class Run>
  static void accumulate(const Slots<Body>& slots, std::size_t slot, const Run& run) {
    const auto on_slot = [&](const Body& body) __attribute__((always_inline)) {
      Slots<Body>{body, slots.data}.template accumulate<Resumes>(
          slot, [&](auto& value) __attribute__((always_inline)) { run(body, value); });
    };
    if constexpr (std::is_function_v<typename Body::functor_type>) {
      on_slot(slots.body);  // A plain function has no members to alias.
    } else {
      run_unaliased<Body>(slots.body.functor, slots.body.reducer, on_slot);
    }
  }

  template <class Policy>
  static Partition split(const Policy& policy, std::uint64_t items, int most_at_once,
                         std::size_t value_bytes) {
    return {items, most_at_once, std::is_same_v<typename Policy::schedule_type, Schedule<Dynamic>>,
            given_chunk_size(policy), value_bytes};
  }
};

}  // namespace cohort::detail
