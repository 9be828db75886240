// The loops that one host thread runs.
#pragma once

#include <cohort/core/arithmetic.hpp>
#include <cohort/core/body.hpp>

#include <type_traits>

namespace cohort::detail {

/// Independent accumulators let a floating-point reduction vectorise without -ffast-math. Compilers
/// reorder integers by themselves, and large values are faster with one.
template <class Body>
inline constexpr int accumulator_count = [] {
  using Value = typename Body::value_type;
  constexpr int bytes_in_flight = 128;
  const bool pays = Body::joins_in_any_order && !std::is_integral_v<Value> && sizeof(Value) <= 16;
  return !pays ? 1 : sizeof(Value) > 8 ? 4 : bytes_in_flight / larger(sizeof(Value), 4);
}();

/// Runs a for, or a reduce into `value`, from `begin` to `end`.
COHORT_ANY_CALLEE
template <class Body, class Index>
COHORT_FORCEINLINE void host_loop(const Body& body, Index begin, Index end,
                                  typename Body::value_type& value) {
  if constexpr (constexpr int count = accumulator_count<Body>; count > 1) {
    if (const auto length = length_of(begin, end); length >= 2 * count) {
      typename Body::value_type partial[count];
      for (auto& each : partial) body.init(each);
      for (auto rounds = length / count; rounds > 0; --rounds, begin += count) {
        for (int k = 0; k < count; ++k) body.accumulate(partial[k], static_cast<Index>(begin + k));
      }
      for (int half = count / 2; half > 0; half /= 2) {
        for (int k = 0; k < half; ++k) body.join(partial[k], partial[k + half]);
      }
      body.join(value, partial[0]);
    }
  }
  for (Index i = begin; i < end; ++i) body.accumulate(value, i);
}

/// One pass of a scan, in index order.
template <bool Final, class Body, class Index>
COHORT_FORCEINLINE void host_scan_pass(const Body& body, Index begin, Index end,
                                       typename Body::value_type& value) {
  for (Index i = begin; i < end; ++i) body(static_cast<const Index&>(i), value, Final);
}

}  // namespace cohort::detail
