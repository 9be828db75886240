// How the threads of one kernel run a graph's nodes, each after those with an edge to it.
//
// The thread that removes a node's last incoming edge runs that node next, or queues it if it has
// one already. A thread with no node takes a ticket for a place in the queue, and polls that place.
// Only running threads hold nodes or tickets, so nothing waits for a block that has not started.
#pragma once

#include <cohort/backends/services/services.hpp>
#include <cohort/containers/graph/idle.hpp>

#include <cstddef>
#include <cstdint>

namespace cohort::detail {

/// All start at 0. Those that many threads update have a cache line each.
struct WorkCounters {
  /// Places in the queue that threads have taken tickets for.
  alignas(128) unsigned tickets;
  /// Places that nodes have been given.
  alignas(128) unsigned queued;
  /// Queued nodes that have run, with all the nodes that their threads went on to.
  alignas(128) unsigned finished;
  unsigned nodes_run;
  /// Nothing more will be queued.
  alignas(128) unsigned closed;
  /// In a replay, the entries that name no node. If there are any, no node runs.
  std::int64_t strays;
};

struct WorkQueue {
  WorkCounters* counters;
  /// For each node, its incoming edges from nodes that have not run.
  unsigned* waiting;
  /// A node's number plus one, or 0 until the place is filled.
  unsigned* places;
};

/// A scan that queues the nodes with no incoming edge.
template <class Index>
struct QueueRoots {
  WorkQueue queue;
  Index nodes;

  COHORT_FUNCTION void operator()(Index node, unsigned& roots, bool is_final) const {
    if (queue.waiting[node] == 0 && queue.counters->strays == 0) {
      if (is_final) queue.places[roots] = static_cast<unsigned>(node) + 1;
      ++roots;
    }
    if (is_final && node + 1 == nodes) {
      queue.counters->queued = roots;
      queue.counters->closed = roots == 0 ? 1 : 0;
    }
  }
};

/// Ends a recorded work graph, whose counts the host cannot read.
struct CheckWorkGraph {
  const WorkCounters* counters;
  unsigned nodes;

  COHORT_FUNCTION void operator()(int /*index*/) const {
    if (counters->nodes_run == nodes) return;
    COHORT_STOP_KERNEL("cohort: a replay ran only %u of a work graph's %u nodes, since %s.\n",
                       counters->nodes_run, nodes,
                       counters->strays != 0 ? "an entry names no node" : "it has a cycle");
  }
};

/// Each call runs nodes until none is left. `Policy` is the WorkGraphPolicy.
template <class Policy, class Functor>
struct GraphWorker {
  using Index = typename Policy::index_type;

  Functor functor;
  WorkQueue queue;
  const Index* offsets;
  const Index* successors;

  COHORT_FUNCTION void operator()(int /*worker*/) const {
    const CloseOnExit close{queue.counters};
    Progress progress;
    bool working = true;
    // No inner loop waits, so lanes in lockstep take turns at polling and running.
    do {
      if (working && progress.next == 0) working = poll(progress);
      if (progress.next != 0) run_next(progress);
      if constexpr (runs_on_gpu<typename Policy::execution_space>) {
        detail::let_others_run(1);
      } else {
        COHORT_IF_ON_HOST((if (progress.idle_polls != 0) idle_on_host(progress.idle_polls);))
      }
    } while (anyone_waits(working));
  }

 private:
  static constexpr unsigned no_ticket = ~0U;

  struct Progress {
    /// As a place in the queue holds it.
    unsigned next = 0;
    unsigned ticket = no_ticket;
    unsigned idle_polls = 0;
    // Not yet added to the shared counters.
    unsigned finished = 0;
    unsigned nodes_run = 0;
  };

  /// The other threads must not wait for one that an exception has ended.
  struct CloseOnExit {
    WorkCounters* counters;
    COHORT_FUNCTION ~CloseOnExit() {
      COHORT_IF_ON_HOST((__atomic_store_n(&counters->closed, 1, __ATOMIC_RELAXED);))
    }
  };

  /// Looks once for a node. False if none will come.
  COHORT_FORCEINLINE bool poll(Progress& progress) const {
    WorkCounters& counters = *queue.counters;
    if (progress.ticket == no_ticket) progress.ticket = cohort::atomic_fetch_inc(&counters.tickets);
    progress.next = cohort::atomic_load(queue.places + progress.ticket);
    if (progress.next != 0) {
      progress.ticket = no_ticket;
      progress.idle_polls = 0;
      ++progress.finished;
      return true;
    }
    ++progress.idle_polls;
    if (progress.finished != 0) report(progress);
    return cohort::atomic_load(&counters.closed) == 0;
  }

  /// The thread that finishes the last queued node closes the queue, since only a running node can
  /// add to it.
  COHORT_FORCEINLINE void report(Progress& progress) const {
    WorkCounters& counters = *queue.counters;
    cohort::atomic_add(&counters.nodes_run, progress.nodes_run);
    cohort::store_fence();  // Whoever sees these nodes finished sees what they queued.
    const unsigned finished = cohort::atomic_add_fetch(&counters.finished, progress.finished);
    cohort::load_fence();
    if (finished == cohort::atomic_load(&counters.queued)) {
      cohort::atomic_store(&counters.closed, 1U);
    }
    progress.finished = progress.nodes_run = 0;
  }

  COHORT_ANY_CALLEE
  COHORT_FORCEINLINE void run_next(Progress& progress) const {
    const auto node = static_cast<std::int32_t>(progress.next - 1);
    Index at = offsets[node];
    const Index end = offsets[node + 1];
    cohort::load_fence();  // The node sees what its predecessors wrote.
    if constexpr (std::is_void_v<typename Policy::work_tag>) {
      functor(node);
    } else {
      functor(typename Policy::work_tag{}, node);
    }
    cohort::store_fence();
    ++progress.nodes_run;
    progress.next = 0;
    for (; at < end; ++at) {
      const auto successor = static_cast<unsigned>(successors[at]);
      if (cohort::atomic_fetch_dec(queue.waiting + successor) != 1) continue;
      if (progress.next == 0) {
        progress.next = successor + 1;
      } else {
        const unsigned place = cohort::atomic_fetch_inc(&queue.counters->queued);
        cohort::memory_fence();  // Passes on what the successor's other predecessors wrote.
        cohort::atomic_store(queue.places + place, successor + 1);
      }
    }
  }
};

}  // namespace cohort::detail
