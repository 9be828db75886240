// Independent accumulators, with which a floating-point reduction vectorises without -ffast-math.
// Of `Count` of them, each takes every `Count`th iteration.
#pragma once

#include <cohort/core/arithmetic.hpp>
#include <cohort/core/body.hpp>

namespace cohort::detail {

/// Joins `parts` in halves until `Left` remain, and those into `out`.
template <int Left, int Now, class Reducer, class Value>
COHORT_FORCEINLINE void join_halves(const Reducer& reducer, Value* parts, Value* out) {
  if constexpr (Now == Left) {
    COHORT_HOST_UNROLL(8)
    for (int k = 0; k < Left; ++k) reducer.join(out[k], parts[k]);
  } else {
    COHORT_HOST_UNROLL(16)
    for (int k = 0; k < Now / 2; ++k) reducer.join(parts[k], parts[k + Now / 2]);
    join_halves<Left, Now / 2>(reducer, parts, out);
  }
}

/// The order of the joins depends on the bounds alone, whether or not the loop is vectorised.
template <class Body, int Count>
struct Accumulators {
  using Value = typename Body::value_type;
  Value each[Count];

  COHORT_FORCEINLINE explicit Accumulators(const Body& body) {
    COHORT_HOST_UNROLL(32)
    for (auto& value : each) body.init(value);
  }

  /// Runs `Count` iterations.
  template <class Index>
  COHORT_FORCEINLINE void run(const Body& body, Index first) {
    // A compiler turns `if (x > most) most = x` into vector code only while it is a loop, and
    // keeps sums in registers only once it is not.
    if constexpr (requires { Body::reducer_type::picks_one; }) {
      COHORT_HOST_UNROLL(1)
      for (int k = 0; k < Count; ++k) body.accumulate(each[k], static_cast<Index>(first + k));
    } else {
      COHORT_HOST_UNROLL(32)
      for (int k = 0; k < Count; ++k) body.accumulate(each[k], static_cast<Index>(first + k));
    }
  }

  template <int Fewer>
  COHORT_FORCEINLINE void join_into(const Body& body, Accumulators<Body, Fewer>& out) {
    join_halves<Fewer, Count>(body, each, out.each);
  }
  COHORT_FORCEINLINE void join_into(const Body& body, Value& out) {
    join_halves<1, Count>(body, each, &out);
  }
};

}  // namespace cohort::detail
