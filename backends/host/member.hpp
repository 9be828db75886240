// The team handle of the host backends.
#pragma once

#include <cohort/backends/host/loops.hpp>
#include <cohort/backends/host/team_sync.hpp>
#include <cohort/core/team/team_handle.hpp>

namespace cohort::detail {

/// The lanes of a host thread are one plain loop.
struct HostLanes {
  COHORT_FORCEINLINE bool is_leader() const { return true; }
  COHORT_FORCEINLINE void sync() const {}

  template <class Value>
  COHORT_FORCEINLINE void broadcast(Value& /*value*/, int /*rank*/) const {}

  template <class Reducer, class Value>
  COHORT_FORCEINLINE void reduce(const Reducer& /*reducer*/, Value& /*value*/) const {}

  template <class Body, class Index, class Value>
  COHORT_FORCEINLINE void loop(const Body& body, Index begin, Index end, Value& value) const {
    host_loop(body, begin, end, value);
  }

  template <class Body, class Index, class Value>
  COHORT_FORCEINLINE void scan_loop(const Body& body, Index begin, Index end, Value& total) const {
    host_scan_pass<true>(body, begin, end, total);
  }
};

/// The threads of a host team. A team of one never leaves the inline code.
struct HostThreads {
  TeamSync* shared = nullptr;
  int rank = 0;
  int size = 1;

  COHORT_FORCEINLINE bool is_leader() const { return rank == 0; }

  COHORT_FORCEINLINE void sync() const {
    COHORT_IF_ON_HOST((if (size > 1) [[unlikely]] team_wait(*shared);))
  }

  COHORT_FORCEINLINE void team_barrier() const { sync(); }

  [[gnu::always_inline]] void end_team() const {
    if (size > 1 && !try_end_team(*shared, rank)) [[unlikely]]
      leave_abandoned_team();
  }

  template <class Value>
  COHORT_FORCEINLINE void broadcast([[maybe_unused]] Value& value,
                                    [[maybe_unused]] int from) const {
    COHORT_IF_ON_HOST((if (size > 1) [[unlikely]] value = value_of(*this, value, from);))
  }

  template <class Reducer, class Value>
  COHORT_FORCEINLINE void reduce([[maybe_unused]] const Reducer& reducer,
                                 [[maybe_unused]] Value& value) const {
    COHORT_IF_ON_HOST((if (size > 1) [[unlikely]] value = scan_team(*this, reducer, value).total;))
  }

  COHORT_ANY_CALLEE
  template <class Reducer, class Value>
  COHORT_FORCEINLINE ScanResult<Value> scan(const Reducer& reducer, const Value& value) const {
    COHORT_IF_ON_HOST((if (size > 1) [[unlikely]] return scan_team(*this, reducer, value);))
    return {identity_of(reducer), value};
  }

  /// Cuts a range to this thread's part. It is contiguous, so joining by rank keeps index order.
  template <class Index>
  COHORT_FORCEINLINE void narrow(Index& begin, Index& end) const {
    if (size > 1) [[unlikely]] {
      const auto length = length_of(begin, end);
      end = advance(begin, split_point(length, size, rank + 1));
      begin = advance(begin, split_point(length, size, rank));
    }
  }

  template <class Body, class Index, class Value>
  COHORT_FORCEINLINE void loop(const Body& body, Index begin, Index end, Value& value) const {
    narrow(begin, end);
    host_loop(body, begin, end, value);
  }

  COHORT_ANY_CALLEE
  template <class Body, class Index, class Value>
  COHORT_FORCEINLINE void scan_loop(const Body& body, Index begin, Index end, Value& total) const {
    Value running = total;
    if (size > 1) [[unlikely]] {
      narrow(begin, end);
      host_scan_pass<false>(body, begin, end, running);
      const ScanResult<Value> scanned = scan(body, running);
      running = scanned.before;
      total = scanned.total;
    } else {
      host_scan_unused_pass(body, begin, end);
    }
    host_scan_pass<true>(body, begin, end, running);
    if (size == 1) total = running;
  }

  /// Calls `visit(rank, value)` for each thread of a team of several, in order.
  template <class Value, class Visit>
  [[gnu::always_inline]] void for_each_thread(const Value& mine, const Visit& visit) const {
    const void* const* const all = team_exchange(*shared, rank, &mine);
    for (int other = 0; other < size; ++other) visit(other, exchanged_value<Value>(all[other]));
    team_wait(*shared);  // Keeps `mine` alive until all have read it.
  }

 private:
  // These two take copies, so that the caller's variables need no address and stay in registers.

  template <class Value>
  [[gnu::always_inline]] static Value value_of(HostThreads team, Value mine, int from) {
    Value result = exchanged_value<Value>(team_exchange(*team.shared, team.rank, &mine)[from]);
    team_wait(*team.shared);  // Keeps `mine` alive until all have read it.
    return result;
  }

  template <class Reducer, class Value>
  [[gnu::always_inline]] static ScanResult<Value> scan_team(HostThreads team,
                                                            const Reducer& reducer, Value mine) {
    ScanResult<Value> result{identity_of(reducer), identity_of(reducer)};
    team.for_each_thread(mine, [&](int other, const Value& part) {
      if (other == team.rank) result.before = result.total;
      reducer.join(result.total, part);
    });
    return result;
  }
};

/// What a thread's team handles have in common, through all the league ranks that it runs.
struct HostTeamContext {
  HostThreads threads;
  TeamMemory memory;
  int league_size = 0;
  int vector_length = 1;
};

template <class Execution>
class HostMember : public TeamHandle<HostMember<Execution>, Execution> {
 public:
  HostMember(const HostTeamContext& context, int league_rank)
      : TeamHandle<HostMember, Execution>(context.memory),
        threads_(context.threads),
        league_rank_(league_rank),
        league_size_(context.league_size),
        vector_length_(context.vector_length) {}

  COHORT_FORCEINLINE int league_rank() const { return league_rank_; }
  COHORT_FORCEINLINE int league_size() const { return league_size_; }
  COHORT_FORCEINLINE int team_rank() const { return threads_.rank; }
  COHORT_FORCEINLINE int team_size() const { return threads_.size; }
  COHORT_FORCEINLINE int vector_length() const { return vector_length_; }

  template <Level Which>
  COHORT_FORCEINLINE friend auto group_of(const HostMember& team, LevelTag<Which> /*level*/) {
    if constexpr (Which == Level::lanes) {
      return HostLanes{};
    } else {
      return team.threads_;
    }
  }

 private:
  HostThreads threads_;
  int league_rank_;
  int league_size_;
  int vector_length_;
};

}  // namespace cohort::detail
