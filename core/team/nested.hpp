// Loops, reductions, scans and single inside a team.
#pragma once

#include <cohort/core/launch/results.hpp>
#include <cohort/core/launch/signature.hpp>
#include <cohort/core/team/team_handle.hpp>

#include <cstdint>
#include <type_traits>

namespace cohort {
namespace detail {

/// A range inside a team. It has its `member`, and an overload of run_share.
template <class Range>
concept Nested = std::same_as<decltype(Range::level), const Level>;

/// `Generic` is the index of a lambda that takes `auto`.
template <Level Which, class Member, class Index, class Generic = Index>
struct NestedRange {
  static constexpr Level level = Which;
  using index_type = Index;
  const Member& member;
  Index start;
  Index end;
};

/// A host thread's lanes are one loop, which programs also write for themselves from these members.
template <class Index, class Member>
struct HostLaneRange : NestedRange<Level::lanes, Member, Index> {
  static constexpr Index increment = 1;
};

/// With one signed and one unsigned bound, the usual conversion would lose a negative begin.
template <class Begin, class End>
using CommonIndex = std::conditional_t<std::is_integral_v<decltype(Begin{} + End{})> &&
                                           std::is_signed_v<decltype(+Begin{})> ==
                                               std::is_signed_v<decltype(+End{})>,
                                       decltype(Begin{} + End{}), std::int64_t>;

template <Level Which, class Member, class Begin, class End>
COHORT_FORCEINLINE auto nested_range(const Member& team, Begin begin, End end) {
  using Index = CommonIndex<Begin, End>;
  // A backward range becomes an empty one here, so that it stays empty in a narrower index.
  const auto start = static_cast<Index>(begin);  // NOLINT(bugprone-signed-char-misuse): a number
  using Sum = decltype(begin + end);
  using Generic = std::conditional_t<std::is_integral_v<Sum>, Sum, Index>;
  const NestedRange<Which, Member, Index, Generic> range{team, start,
                                                         larger(start, static_cast<Index>(end))};
  if constexpr (Which == Level::lanes && !runs_on_gpu<typename Member::execution_space> &&
                std::is_same_v<Index, Generic>) {
    return HostLaneRange<Index, Member>{range};
  } else {
    return range;
  }
}

template <Level Which, class Member>
struct Single {
  const Member& member;

  COHORT_FORCEINLINE DivergentScope diverge() const {
    return {nesting_of(member), Which == Level::lanes ? Level::lanes : Level::all, "single"};
  }
};

/// Stops the kernel if a bound does not fit `Index`, the type that the lambda takes.
template <class Index, class PolicyIndex>
COHORT_FORCEINLINE void require_index_for([[maybe_unused]] PolicyIndex begin,
                                          [[maybe_unused]] PolicyIndex end) {
  if constexpr (!std::is_same_v<Index, PolicyIndex>) {
    if (begin < end && !(fits_in<Index>(begin) && fits_in<Index>(end))) [[unlikely]] {
      COHORT_STOP_KERNEL(
          "cohort: a nested range has bounds that its lambda's index cannot hold. Make that a "
          "std::int64_t.\n");
    }
  }
}

/// A real GPU runs a thread's lanes in step until they part, and Kokkos programs rely on that, as
/// in reading a pivot that a vector loop then overwrites. The emulated GPU's lanes have to wait.
template <class Member>
COHORT_FORCEINLINE void converge_lanes([[maybe_unused]] const Member& team) {
  COHORT_IF_EMULATED((group<Level::lanes>(team).sync();))
}

/// Runs the calling thread's or lane's iterations of `range`, which accumulate into `value`.
template <Level Which, class Member, std::integral PolicyIndex, class Generic, class Body>
COHORT_FORCEINLINE void run_share(const NestedRange<Which, Member, PolicyIndex, Generic>& range,
                                  const Body& body, typename Body::value_type& value) {
  constexpr bool callable = body_accepts<Body, TypeList<Generic>>;
  static_assert(callable,
                "cohort: in a nested range, the lambda takes an index, and in a parallel_reduce "
                "then a `T&` for each result, where T is that result's own value type");
  if constexpr (callable) {
    using Index = LoopIndexOr<Body, PolicyIndex, Generic>;
    require_index_for<Index>(range.start, range.end);
    if constexpr (Which == Level::lanes) converge_lanes(range.member);
    group<Which>(range.member)
        .loop(body, static_cast<Index>(range.start), static_cast<Index>(range.end), value);
  }
}

template <class Reducer>
COHORT_FORCEINLINE void assign_results(typename Reducer::value_type& /*value*/) {}

/// Writes the parts of a finished value to the results that they belong to. It recurses because
/// nvcc 12.0 mismatches two packs that are expanded together in a lambda.
COHORT_ANY_CALLEE
template <class Reducer, class Result, class... Rest>
COHORT_FORCEINLINE void assign_results(typename Reducer::value_type& value, Result& result,
                                       Rest&... rest) {
  static_assert(!is_array_sum<Reducer>, "cohort: a nested range needs a value of fixed size");
  if constexpr (is_reducer_pair<Reducer>) {
    result_object(result) = value.first;
    detail::assign_results<decltype(Reducer::rest)>(value.rest, rest...);
  } else {
    result_object(result) = value;
  }
}

}  // namespace detail

// A nested range is the indices from `begin`, or 0, to below `end`; a backward one is empty. All
// who share it must make the same call with the same bounds. On a GPU, member r of n runs
// iterations r, r + n, r + 2n and so on; on a host, each thread runs one contiguous share.

/// Shared among the team's threads. Every lane of a thread runs that thread's iterations.
template <TeamMember Member, class Begin, class End>
COHORT_FORCEINLINE auto TeamThreadRange(const Member& team, Begin begin, End end) {
  return detail::nested_range<detail::Level::threads>(team, begin, end);
}
template <TeamMember Member, class Count>
COHORT_FORCEINLINE auto TeamThreadRange(const Member& team, Count count) {
  return TeamThreadRange(team, decltype(+count){}, +count);
}

/// Shared among the lanes of the calling thread.
template <TeamMember Member, class Begin, class End>
COHORT_FORCEINLINE auto ThreadVectorRange(const Member& team, Begin begin, End end) {
  return detail::nested_range<detail::Level::lanes>(team, begin, end);
}
template <TeamMember Member, class Count>
COHORT_FORCEINLINE auto ThreadVectorRange(const Member& team, Count count) {
  return ThreadVectorRange(team, decltype(+count){}, +count);
}

/// Shared among all lanes of all the team's threads.
template <TeamMember Member, class Begin, class End>
COHORT_FORCEINLINE auto TeamVectorRange(const Member& team, Begin begin, End end) {
  return detail::nested_range<detail::Level::all>(team, begin, end);
}
template <TeamMember Member, class Count>
COHORT_FORCEINLINE auto TeamVectorRange(const Member& team, Count count) {
  return TeamVectorRange(team, decltype(+count){}, +count);
}

/// Calls `lambda(index)` for each index of a nested range. No barrier follows, except that a
/// thread's lanes wait for each other after a ThreadVectorRange. Stops the kernel if a bound does
/// not fit the lambda's index type.
template <detail::Nested Range, class Lambda>
COHORT_FORCEINLINE void parallel_for(const Range& range, const Lambda& lambda) {
  const detail::NoReducer none;
  detail::NoReducer::value_type nothing;
  const detail::DivergentScope divergent(nesting_of(range.member), Range::level,
                                         "a nested parallel_for");
  run_share(range, detail::Body<void, Lambda, detail::NoReducer>{lambda, none}, nothing);
  if constexpr (Range::level == detail::Level::lanes)
    detail::group<Range::level>(range.member).sync();
}

/// Calls `lambda(index, values&...)` for each index of a nested range. Each result is a variable or
/// a reducer, and all who share the range get the total. It is also a barrier among them.
template <detail::Nested Range, class Lambda, class... Results>
COHORT_FORCEINLINE void parallel_reduce(const Range& range, const Lambda& lambda,
                                        Results&&... results) {
  static_assert(sizeof...(Results) > 0 && detail::Writable<Results...>,
                "cohort: a nested parallel_reduce needs a variable or a reducer for its result");
  auto reducer = detail::make_reducer<void, /*Scan=*/false>(lambda, results...);
  const detail::Body<void, Lambda, decltype(reducer)> body{lambda, reducer};
  auto value = detail::identity_of(body);
  const detail::DivergentScope divergent(nesting_of(range.member), Range::level,
                                         "a nested parallel_reduce");
  run_share(range, body, value);
  const auto members = detail::group<Range::level>(range.member);
  members.reduce(body, value);
  body.final(value);
  detail::assign_results<decltype(reducer)>(value, results...);
  detail::sync_after_result(members);
}

/// The lambda is `(index, value&, final)`, as over a RangePolicy. `total`, a variable or a reducer,
/// goes to all who share the range. Without one, no barrier among threads follows the final calls.
template <detail::Level Which, class Member, class PolicyIndex, class Generic, class Lambda,
          class... Total>
  requires(sizeof...(Total) <= 1)
COHORT_FORCEINLINE void parallel_scan(
    const detail::NestedRange<Which, Member, PolicyIndex, Generic>& range, const Lambda& lambda,
    Total&&... total) {
  auto reducer = detail::make_reducer<void, /*Scan=*/true>(lambda, total...);
  using Body = detail::Body<void, Lambda, decltype(reducer)>;
  constexpr bool callable =
      detail::body_accepts<Body, detail::TypeList<Generic>, detail::TypeList<bool>>;
  static_assert(callable,
                "cohort: in a nested parallel_scan, the lambda takes (index, value&, bool final)");
  if constexpr (callable) {
    using Index = detail::LoopIndexOr<Body, PolicyIndex, Generic, bool>;
    detail::require_index_for<Index>(range.start, range.end);
    const Body body{lambda, reducer};
    auto value = detail::identity_of(body);
    const detail::DivergentScope divergent(nesting_of(range.member), Which,
                                           "a nested parallel_scan");
    if constexpr (Which == detail::Level::lanes) detail::converge_lanes(range.member);
    const auto members = detail::group<Which>(range.member);
    members.scan_loop(body, static_cast<Index>(range.start), static_cast<Index>(range.end), value);
    if constexpr (sizeof...(Total) > 0) {
      members.sync();  // The total may replace an input that a slower member has yet to read.
      detail::assign_results<decltype(reducer)>(value, total...);
      detail::sync_after_result(members);
    }
  }
}

/// For single: once in the team.
template <TeamMember Member>
COHORT_FORCEINLINE detail::Single<detail::Level::threads, Member> PerTeam(const Member& team) {
  return {team};
}

/// For single: once in each thread.
template <TeamMember Member>
COHORT_FORCEINLINE detail::Single<detail::Level::lanes, Member> PerThread(const Member& team) {
  return {team};
}

/// Runs `lambda()` on the first lane of the team's first thread (PerTeam), or of each thread
/// (PerThread). That thread's lanes wait for it, but other threads do not.
COHORT_ANY_CALLEE
template <detail::Level Which, class Member, class Lambda>
COHORT_FORCEINLINE void single(const detail::Single<Which, Member>& who, const Lambda& lambda) {
  [[maybe_unused]] const auto divergent = who.diverge();
  detail::converge_lanes(who.member);
  if (detail::group<Which>(who.member).is_leader()) lambda();
  detail::group<detail::Level::lanes>(who.member).sync();
}

/// Runs `lambda(value)` on that one lane, and broadcasts `value` to the team or the thread, all of
/// which must make the call. It is also a barrier among them.
COHORT_ANY_CALLEE
template <detail::Level Which, class Member, class Lambda, class Value>
COHORT_FORCEINLINE void single(const detail::Single<Which, Member>& who, const Lambda& lambda,
                               Value& value) {
  const auto group = detail::group<Which>(who.member);
  [[maybe_unused]] const auto divergent = who.diverge();
  detail::converge_lanes(who.member);
  if (group.is_leader()) lambda(value);
  group.broadcast(value, 0);
  detail::sync_after_result(group);
}

}  // namespace cohort
