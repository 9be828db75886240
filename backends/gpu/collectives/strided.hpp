// Strided loops: of n GPU threads, each runs every nth iteration, so that their loads coalesce.
#pragma once

#include <cohort/backends/gpu/collectives/words.hpp>
#include <cohort/core/base/divisor.hpp>
#include <cohort/core/launch/body.hpp>

#include <cstdint>

namespace cohort::detail {

/// `i + by`, for a sum that is known to lie in the loop's range. Unlike `advance` it cannot wrap,
/// so the compiler may step a pointer where it would otherwise work out each address anew.
template <class Index>
COHORT_FORCEINLINE Index step_within(Index i, unsigned by) {
  return static_cast<Index>(i + static_cast<decltype(+i)>(by));
}

/// Visits `count` indices, at least one, that lie `stride` apart. Compilers unroll such a loop.
template <class Index, class Visit>
COHORT_FORCEINLINE void visit_counted(Index i, Length<Index> count, unsigned stride,
                                      const Visit& visit) {
  for (;; i = step_within(i, stride)) {
    visit(i);
    if (--count == 0) return;
  }
}

/// Visits every `stride`th of `length` iterations from number `rank`. The `Together` visits of a
/// pass can have their loads in flight at once.
template <unsigned Together, class Index, class Visit>
COHORT_FORCEINLINE void visit_strided(Index begin, Length<Index> length, unsigned rank,
                                      unsigned stride, const Visit& visit) {
  if (length <= rank) return;
  // An unrolled loop uses the wrapping `advance`. Otherwise the compiler keeps a pointer for each
  // visit, runs short of registers, and makes the loads one by one.
  const auto step = [](Index i, unsigned by) {
    return Together == 1 ? step_within(i, by) : advance(i, by);
  };
  const unsigned pass = Together * stride;
  Index i = step(begin, rank);
  COHORT_DEVICE_UNROLL(1)
  for (Length<Index> left = length - rank;; left -= pass, i = step(i, pass)) {
    visit(i);
    COHORT_DEVICE_UNROLL(Together)
    for (unsigned k = 1; k < Together; ++k) {
      if (left > k * stride) visit(step(i, k * stride));
    }
    if (left <= pass) return;
  }
}

/// The share of a loop that the member of rank `rank` runs.
struct StridedLoop {
  unsigned rank;
  Divisor members;

  /// Counting the iterations first lets the compiler unroll the loop without the division that it
  /// would otherwise put in front.
  template <class Index, class Visit>
  COHORT_FORCEINLINE void for_each(Index begin, Index end, const Visit& visit) const {
    const Length<Index> length = length_of(begin, end);
    if (length <= rank) return;
    visit_counted(step_within(begin, rank), members.divide(length - rank - 1) + 1, members.value,
                  visit);
  }

  /// A user's nested loop is often too short to repay counting. A for is not unrolled, since its
  /// stores keep later loads waiting. A large value does get the counted
  /// loop, since the tests around its updates would become branches.
  template <class Body, class Index, class Value>
  COHORT_FORCEINLINE void run(const Body& body, Index begin, Index end, Value& value) const {
    const auto visit = [&](Index i) { body.accumulate(value, i); };
    if constexpr (sizeof(Value) > 2 * sizeof(double)) {
      for_each(begin, end, visit);
    } else {
      visit_strided<Body::reduces ? 4 : 1>(begin, length_of(begin, end), rank, members.value,
                                           visit);
    }
  }

  /// Scans on from `total`, an iteration for each member at a time. `scan(value)` is the group's
  /// collective.
  template <class Body, class Index, class Value, class Scan>
  COHORT_FORCEINLINE void scan_each(const Body& body, Index begin, Index end, Value& total,
                                    const Scan& scan) const {
    // A final call's stores keep later loads waiting, so several rounds' loads go first.
    constexpr unsigned ahead = sizeof(Value) <= sizeof(double) ? 4 : 1;
    const unsigned pass = ahead * members.value;
    if (end <= begin) return;
    COHORT_DEVICE_UNROLL(1)
    for (Length<Index> left = length_of(begin, end);;
         left -= pass, begin = step_within(begin, pass)) {
      Value mine[ahead];
      COHORT_DEVICE_UNROLL(ahead)
      for (unsigned k = 0; k < ahead; ++k) {
        const unsigned own = rank + k * members.value;
        mine[k] = identity_of(body);
        if (own < left) body(step_within(begin, own), mine[k], false);
      }
      COHORT_DEVICE_UNROLL(ahead)
      for (unsigned k = 0; k < ahead; ++k) {
        const unsigned own = rank + k * members.value;
        const auto scanned = scan(mine[k]);
        Value prefix = total;
        body.join(prefix, scanned.before);
        if (own < left) body(step_within(begin, own), prefix, true);
        body.join(total, scanned.total);
        if (left <= (k + 1) * members.value) return;
      }
    }
  }
};

}  // namespace cohort::detail
