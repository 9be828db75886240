// The launches that Serial and OpenMP share.
#pragma once

#include <cohort/backends/host/member.hpp>
#include <cohort/backends/host/partials.hpp>
#include <cohort/backends/host/schedule.hpp>
#include <cohort/core/backend.hpp>
#include <cohort/core/policy_traits.hpp>
#include <cohort/core/runtime.hpp>

#include <climits>
#include <iosfwd>

namespace cohort::detail {

/// Host launches return when they are done, so all instances of a space are alike.
template <class Self>
class HostExecutionSpace {
 public:
  using execution_space = Self;
  using memory_space = HostSpace;
  using device_type = Device<Self, HostSpace>;
  using array_layout = LayoutRight;
  using size_type = std::size_t;
  using scratch_memory_space = ScratchMemorySpace<Self>;

  static Self create() { return {}; }
  void fence(std::string_view /*label*/ = {}) const {}
  static int concurrency() {
    require_initialized("a query of the thread count");
    return thread_pool(Self()).size;
  }
  void print_configuration(std::ostream& out, bool verbose = false) const {
    cohort::print_configuration(out, verbose);
  }
  friend bool operator==(const HostExecutionSpace&, const HostExecutionSpace&) = default;
};

/// `Space` provides `thread_pool(space)`.
template <class Space>
struct HostBackend {
  using Member = HostMember<Space>;

  static DeviceLimits limits(const Space& space) { return host_limits(thread_pool(space)); }

  static void copy_bytes(const Space& space, void* to, const void* from, std::size_t bytes) {
    host_copy(thread_pool(space), to, from, bytes);
  }

  static void fill_bytes(const Space& space, void* to, unsigned char byte, std::size_t bytes) {
    host_fill(thread_pool(space), to, byte, bytes);
  }

  template <class Policy, class Body>
  static KernelFacts team_kernel_facts() {
    return {};
  }

  /// Runs a for or a reduce over `items`, calling `loop(begin, end, value)` for each piece. A task
  /// holds copies, on cache lines of its own: each reference costs the other threads a miss.
  template <class Policy, class Body, class Loop>
  static void run_items(std::string_view label, const Policy& policy, std::uint64_t items,
                        const Body& body, const TargetsOf<Body>& targets, const Loop& loop) {
    const ThreadPool pool = thread_pool(policy.space());
    const Partition partition = partition_of<Body>(policy, items, pool.size);
    const Partials<Body> partials(label, body, partition.pieces());
    alignas(cache_line_bytes) const auto task = [loop, slots = partials.slots()](Piece piece) {
      slots.accumulate(piece.index, [&](auto& value) { loop(piece.begin, piece.end, value); });
    };
    run_pieces(label, pool, partition, task);
    partials.finish(targets);
  }

  template <class Policy, class Body>
  static void run(std::string_view label, const Policy& policy, const Body& body,
                  const TargetsOf<Body>& targets) {
    const auto first = static_cast<LoopIndex<Body, typename Policy::index_type>>(policy.begin());
    run_items(label, policy, length_of(policy.begin(), policy.end()), body, targets,
              [body, first](std::uint64_t begin, std::uint64_t end, auto& value) {
                host_loop(*OwnBody(body), advance(first, begin), advance(first, end), value);
              });
  }

  /// The first piece needs no prefix and the last no total, so with one piece more than workers
  /// each pass keeps every worker busy and reads only its share.
  template <class Policy, class Body>
  static void scan(std::string_view label, const Policy& policy, const Body& body,
                   const TargetsOf<Body>& targets) {
    const ThreadPool pool = thread_pool(policy.space());
    const auto first =
        static_cast<LoopIndex<Body, typename Policy::index_type, bool>>(policy.begin());
    const Partition pieces(length_of(policy.begin(), policy.end()),
                           pool.size == 1 ? 1 : pool.size + 1, false, 0, true);
    const std::size_t last = larger(pieces.pieces(), 1) - 1;
    const Partials<Body> partials(label, body, pieces.pieces());
    const Slots<Body> sums = partials.slots();

    // A pass counts its pieces' items, so that a short one can stay on this thread.
    const auto each = static_cast<int>(smaller(larger(pieces.items() / (last + 1), 1), INT_MAX));

    // Piece p adds to slot p in the first pass, and carries on from slot p - 1 in the second.
    const auto pass = [&](std::size_t count, std::size_t shift) {
      run_pieces(label, pool, Partition(count * each, pool.size, false, each, true),
                 [=](Piece slot) {
                   const Piece piece = pieces[slot.index + shift];
                   const auto begin = advance(first, piece.begin);
                   const auto end = advance(first, piece.end);
                   sums.accumulate(slot.index, [&](auto& value) {
                     if (shift == 1) value = sums[slot.index];
                     if (shift == 1 || piece.index == 0) {
                       host_scan_pass<true>(*OwnBody(body), begin, end, value);
                     } else {
                       host_scan_pass<false>(*OwnBody(body), begin, end, value);
                     }
                   });
                 });
    };
    pass(smaller(pieces.pieces(), larger(last, 1)), 0);
    for (std::size_t slot = 1; slot < last; ++slot) {
      auto prefix = sums[slot - 1];
      body.join(prefix, sums[slot]);
      sums[slot] = prefix;
    }
    pass(last, 1);
    store_results(body, sums[larger(last, 1) - 1], targets);
  }

  template <class Policy, class Body>
  static void run_teams(std::string_view label, const Policy& policy, const LaunchPlan& plan,
                        const Body& body, const TargetsOf<Body>& targets) {
    const Partition partition = partition_of<Body>(policy, plan.league_size, plan.blocks);
    const Partials<Body> partials(label, body, partition.pieces() * plan.team_size);
    const bool has_scratch = plan.pool_bytes[0] > 0 || plan.pool_bytes[1] > 0;
    alignas(cache_line_bytes) const auto run_piece = [has_scratch, slots = partials.slots()](
                                                         Piece piece, const HostSeat& shared_seat) {
      const HostSeat seat = shared_seat;  // A copy, which the kernel's stores cannot change.
      const OwnBody own(slots.body);
      const bool hand_over = has_scratch && seat.threads.size > 1;
      const auto end = static_cast<int>(piece.end);
      slots.accumulate(piece.index * seat.threads.size + seat.threads.rank, [&](auto& value) {
        for (auto rank = static_cast<int>(piece.begin); rank < end; ++rank) {
          (*own).accumulate(value, Member(seat, rank));
          if (hand_over) seat.threads.sync();  // The next team gets the same scratch.
        }
      });
    };
    run_team_pieces(label, thread_pool(policy.space()), plan, partition, run_piece);
    partials.finish(targets);
  }

 private:
  template <class Body, class Policy>
  static Partition partition_of(const Policy& policy, std::uint64_t items, int workers) {
    return {items, workers, std::is_same_v<typename Policy::schedule_type, Schedule<Dynamic>>,
            given_chunk_size(policy), Body::reduces};
  }
};

}  // namespace cohort::detail
