// Collectives among the threads of a team or a block, through the kernel's one workspace.
#pragma once

#include <cohort/backends/gpu/collectives/warp.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/plan/inputs.hpp>

namespace cohort::detail {

/// The start of the block's dynamic shared memory, as a double buffer. A round is
/// write, barrier, read. A half is written again only two rounds later, and whoever passed the
/// barrier in between had finished reading it: so one barrier a round is enough.
struct Workspace {
  static constexpr unsigned least_half_bytes = least_workspace_bytes / 2;

  unsigned half_bytes;
  /// The offset of the half in use. It lives outside, since users copy their team handles.
  unsigned* current;
  /// The kernel may go on after a team, so a thread that returns from it cannot just exit.
  bool threads_cannot_exit = false;

  COHORT_FORCEINLINE char* next_half() const {
    *current ^= half_bytes;
    return vendor::shared_memory() + *current;
  }
};

/// `threads` hardware threads. If they span several warps they are the whole block. Each member has
/// `stride` lanes, and its first lane's value counts.
struct BlockThreads {
  int threads;
  /// This thread's position among them.
  int id;
  int stride;
  Workspace workspace;
  /// Where they start in their warp. Above 0 only for teams that share one.
  int first_lane = 0;

  COHORT_FORCEINLINE bool is_leader() const { return id == 0; }

  COHORT_FORCEINLINE void sync(const char* purpose = "the end of a collective") const {
    if (spans_warps()) {
      vendor::block_barrier(purpose, id);
    } else {
      my_warp().sync();
    }
  }

  /// Threads that have returned from the team do not count: they have exited, or are in end_team.
  COHORT_FORCEINLINE void team_barrier() const {
    if (!workspace.threads_cannot_exit) return sync("team_barrier");
    // The answer is always yes, but must be read. A warp's lanes that meet at different calls run
    // the code of just one, and ptxas drops an unread answer from it, which end_team needs.
    while (!any_still_runs(true)) {
    }
  }

  /// For a thread that has returned from its team and cannot exit. It stands in at the barriers of
  /// the others, until they have returned too.
  COHORT_FORCEINLINE void end_team() const {
    while (any_still_runs(false)) {
    }
  }

  // Within one warp the collectives need no barrier for themselves. They have one all the same, so
  // that they order the team's scratch accesses as they do in a wider team.

  template <class T>
  COHORT_FORCEINLINE void broadcast(T& value, int from) const {
    if (spans_warps()) return send_between_warps(value, from * stride);
    my_warp().sync();
    my_warp().broadcast(value, from * stride);
  }

  /// A warp that passes `wanted` as false does its part, but may not get the total.
  template <class Reducer, class T>
  COHORT_FORCEINLINE void reduce(const Reducer& reducer, T& value, bool wanted = true) const {
    my_warp().reduce(reducer, value, stride);
    if (!spans_warps()) return my_warp().sync();
    if constexpr (is_small_value<T>) {
      if (threads > few_warps * vendor::warp_size() && my_warp().is_converged) {
        return reduce_many_warps(reducer, value, wanted);
      }
    }
    const T mine = value;
    init_value(reducer, value);
    for_each_warp(mine, wanted, [&](int /*warp*/, const T& part) { reducer.join(value, part); });
  }

  template <class Reducer, class T>
  COHORT_FORCEINLINE ScanResult<T> scan(const Reducer& reducer, const T& value) const {
    ScanResult<T> in_warp = my_warp().scan(reducer, value, stride);
    if (!spans_warps()) {
      my_warp().sync();
      return in_warp;
    }
    ScanResult<T> result = scan_warps(reducer, in_warp.total);
    reducer.join(result.before, in_warp.before);
    return result;
  }

  /// A scan with a member for each warp, whose lanes all pass the same `value`.
  template <class Reducer, class T>
  COHORT_FORCEINLINE ScanResult<T> scan_warps(const Reducer& reducer, const T& value) const {
    ScanResult<T> result{identity_of(reducer), identity_of(reducer)};
    for_each_warp(value, true, [&](int warp, const T& part) {
      if (warp == warp_index()) result.before = result.total;
      reducer.join(result.total, part);
    });
    return result;
  }

  COHORT_FORCEINLINE static int warp_width() { return vendor::warp_size(); }
  COHORT_FORCEINLINE bool spans_warps() const { return threads > vendor::warp_size(); }
  COHORT_FORCEINLINE int warp_index() const {
    return static_cast<int>(static_cast<unsigned>(id) / static_cast<unsigned>(vendor::warp_size()));
  }

  /// Calls `visit(warp, value)` for each warp in order. A warp's lanes all pass the same `mine`.
  template <class T, class Visit>
  COHORT_FORCEINLINE void for_each_warp(const T& mine, bool wanted, const Visit& visit) const {
    const int warps = static_cast<int>((static_cast<unsigned>(threads) - 1) /
                                       static_cast<unsigned>(vendor::warp_size())) +
                      1;
    const bool is_first_lane = my_warp().rank == 0;
    T part = mine;
    if constexpr (sizeof(ValueWords<T>) > Workspace::least_half_bytes) {
      for (int warp = 0; warp < warps; ++warp) {
        if (warp == warp_index()) part = mine;
        send_between_warps(part, warp * vendor::warp_size());
        if (wanted) visit(warp, part);
      }
    } else {
      const int per_round = is_small_value<T>
                                ? warps
                                : static_cast<int>(workspace.half_bytes / sizeof(ValueWords<T>));
      COHORT_DEVICE_UNROLL(1)
      for (int first = 0; first < warps; first += per_round) {
        const WordArray<T> half(workspace.next_half());
        const int count = smaller(per_round, warps - first);
        const int slot = warp_index() - first;
        if (is_first_lane && slot >= 0 && slot < count) half.store(slot, mine);
        vendor::block_barrier("a reduce or scan");  // Between writing the half and reading it.
        if (!wanted) continue;
        COHORT_DEVICE_UNROLL(is_small_value<T> ? 2 : 1)
        for (int i = 0; i < count; ++i) {
          half.load(i, part);
          visit(first + i, part);
        }
      }
    }
  }

  /// Up to this many, it is quicker for each thread to read all the warps' values than to shuffle.
  static constexpr int few_warps = 8;

  /// Gives every thread the value of the one whose id is `source`, in as many rounds as that takes.
  template <class T>
  COHORT_FORCEINLINE void send_between_warps(T& value, int source) const {
    constexpr int per_round = Workspace::least_half_bytes / 4;
    ValueWords<T> words = to_words(value);
    COHORT_DEVICE_UNROLL(1)
    for (int done = 0; done < ValueWords<T>::count; done += per_round) {
      auto* const half = reinterpret_cast<std::uint32_t*>(workspace.next_half());
      const int first = ValueWords<T>::count <= per_round ? 0 : done;
      const int count = smaller(per_round, ValueWords<T>::count - first);
      if (id == source) {
        for (int i = 0; i < count; ++i) half[i] = words.word[first + i];
      }
      vendor::block_barrier("a broadcast", source);  // Between writing the half and reading it.
      for (int i = 0; i < count; ++i) words.word[first + i] = half[i];
    }
    from_words(value, words);
  }

 private:
  COHORT_FORCEINLINE bool any_still_runs(bool runs) const {
    if (!spans_warps()) return my_warp().sync_any(runs);
    return vendor::block_any(runs, reinterpret_cast<unsigned*>(workspace.next_half()));
  }

  COHORT_FORCEINLINE WarpLanes my_warp() const {
    const int width = vendor::warp_size();
    // A test that is the same for the whole block is cheaper than one for each warp.
    const bool whole_warps = (threads & (width - 1)) == 0;
    return {first_lane, whole_warps ? width : smaller(width, threads - (id & -width)),
            id & (width - 1), whole_warps || (threads < width && vendor::warp_is_converged())};
  }

  /// For a block of whole warps: lane w takes the value of warp w.
  template <class Reducer, class T>
  COHORT_FORCEINLINE void reduce_many_warps(const Reducer& reducer, T& value, bool wanted) const {
    const WarpLanes lanes{0, vendor::warp_size(), id & (vendor::warp_size() - 1), true};
    const WordArray<T> half(workspace.next_half());
    if (lanes.rank == 0) half.store(warp_index(), value);
    vendor::block_barrier("a reduce or scan");  // Between writing the half and reading it.
    if (!wanted) return;
    init_value(reducer, value);
    if (lanes.rank * lanes.count < threads) half.load(lanes.rank, value);
    lanes.reduce(reducer, value, 1);
  }
};

}  // namespace cohort::detail
