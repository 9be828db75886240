// The loops that one host thread runs.
#pragma once

#include <cohort/backends/host/accumulators.hpp>
#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/launch/body.hpp>
#include <cohort/core/numerics/number_traits.hpp>

#include <type_traits>

namespace cohort::detail {

/// Compilers reorder integers by themselves, and large values are faster with one accumulator.
template <class Body, class Value = typename Body::value_type>
inline constexpr bool takes_accumulators =
    Body::joins_in_any_order && !std::is_integral_v<Value> && sizeof(Value) <= 16;

/// Runs as many whole rounds of `Few` iterations as there are, and moves `begin` past them.
template <template <class, int> class Sums, int Few, class Body, class Index>
COHORT_FORCEINLINE void run_rounds(const Body& body, Index& begin, Index end,
                                   typename Body::value_type& value) {
  Sums<Body, Few> some(body);
  // One vector register's worth for short loops, and four to hide the latency in long ones.
  constexpr int many = 4 * Few;
  if constexpr (is_floating<typename Body::value_type>) {
    if (length_of(begin, end) >= 2 * many) {
      Sums<Body, many> more(body);
      for (auto left = length_of(begin, end) / many; left > 0; --left, begin += many) {
        more.run(body, begin);
      }
      more.join_into(body, some);
    }
  }
  for (auto left = length_of(begin, end) / Few; left > 0; --left, begin += Few) {
    some.run(body, begin);
  }
  some.join_into(body, value);
}

/// Runs a for, or a reduce into `value`, from `begin` to `end`.
template <class Body, class Index>
COHORT_FORCEINLINE void host_loop(const Body& body, Index begin, Index end,
                                  typename Body::value_type& value) {
  if constexpr (checks_sum<Body>) {
    const int count = iterations_to_check(length_of(begin, end));
    check_sum(count, value, [&](int /*k*/, auto& sum) { body.accumulate(sum, begin++); });
  }
  if constexpr (takes_accumulators<Body>) {
    constexpr int few = sizeof(value) <= 4 ? 8 : 4;
    if (length_of(begin, end) >= 2 * few) {
      bool packed = false;
      if constexpr (sums_reals<Body>) {
        COHORT_IF_ON_HOST((packed = is_seen_to_store_nothing(body, begin);
                           if (packed) run_rounds<PackedSums, few>(body, begin, end, value);))
      }
      if (!packed) run_rounds<Accumulators, few>(body, begin, end, value);
    }
  }
  for (Index i = begin; i < end; ++i) run_iteration(body, value, i);
}

/// One pass of a scan, in index order.
template <bool Final, class Body, class Index>
COHORT_FORCEINLINE void host_scan_pass(const Body& body, Index begin, Index end,
                                       typename Body::value_type& value) {
  for (Index i = begin; i < end; ++i) body(Index{i}, value, Final);
}

/// The first pass of a scan whose total nobody needs. Programs count on those calls, and a compiler
/// drops them if they have no effect.
template <class Body, class Index>
COHORT_FORCEINLINE void host_scan_unused_pass(const Body& body, Index begin, Index end) {
  auto unused = identity_of(body);
  host_scan_pass<false>(body, begin, end, unused);
}

}  // namespace cohort::detail
