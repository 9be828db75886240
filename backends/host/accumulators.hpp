// Independent accumulators, with which a floating-point reduction vectorises without -ffast-math.
// Of `Count` of them, each takes every `Count`th iteration.
#pragma once

#include <cohort/core/launch/body.hpp>
#include <cohort/core/launch/results.hpp>

#include <type_traits>
#include <utility>

namespace cohort::detail {

template <class Body, class Value = typename Body::value_type>
inline constexpr bool sums_reals =
    (IsPlainSum<Body> || is_built_in_sum<typename Body::reducer_type>) &&
    (std::is_same_v<Value, float> || std::is_same_v<Value, double>);

/// What one iteration adds to a sum. The addition to zero rounds a product, which a compiler would
/// otherwise fuse with the sum in some forms of a loop and not in others.
template <class Body, class Index>
COHORT_FORCEINLINE typename Body::value_type term_of(const Body& body, Index i) {
  typename Body::value_type term = 0;
  body.accumulate(term, i);
  return term;
}

template <class Body, class Index>
COHORT_FORCEINLINE void run_iteration(const Body& body, typename Body::value_type& value, Index i) {
  if constexpr (sums_reals<Body>) {
    value += term_of(body, i);
  } else {
    body.accumulate(value, i);
  }
}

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
    // A compiler turns `if (x > most) most = x`, or a sum beside a store, into vector code only
    // while it is a loop, and keeps values in registers only once it is not.
    if constexpr (sums_reals<Body> || requires { Body::reducer_type::picks_one; }) {
      COHORT_HOST_UNROLL(1)
      for (int k = 0; k < Count; ++k) run_iteration(body, each[k], static_cast<Index>(first + k));
    } else {
      COHORT_HOST_UNROLL(32)
      for (int k = 0; k < Count; ++k) run_iteration(body, each[k], static_cast<Index>(first + k));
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

#ifdef __AVX__
inline constexpr int pack_bytes = 32;
#else
inline constexpr int pack_bytes = 16;
#endif

template <class RealType, int Bytes>
struct PackOf {
  // NOLINTNEXTLINE(modernize-use-using): for g++
  typedef RealType type __attribute__((vector_size(Bytes)));
};

/// For a sum of floats or doubles, in vector registers. Left to itself, g++ makes slow code of sums
/// over stencils and indirect loads, and of their last additions. But a body that stores needs the
/// loop vectoriser's tests for overlap: see is_seen_to_store_nothing. The additions are those of
/// Accumulators, in the same order, so the choice changes no bit.
template <class Body, int Count>
struct PackedSums {
  using RealType = typename Body::value_type;
  using Pack = typename PackOf<RealType, pack_bytes>::type;
  static constexpr int width = pack_bytes / sizeof(RealType);
  Pack each[Count / width] = {};

  [[gnu::always_inline]] explicit PackedSums(const Body& /*body*/) {}

  template <class Index>
  [[gnu::always_inline]] void run(const Body& body, Index first) {
    COHORT_HOST_UNROLL(8)
    for (int pack = 0; pack < Count / width; ++pack) {
      RealType terms[width];
      COHORT_HOST_UNROLL(8)
      for (int k = 0; k < width; ++k) {
        terms[k] = term_of(body, static_cast<Index>(first + pack * width + k));
      }
      add(each[pack], terms, std::make_index_sequence<width>());
    }
  }

  template <int Fewer>
  [[gnu::always_inline]] void join_into(const Body& /*body*/, PackedSums<Body, Fewer>& out) {
    join_halves<Fewer / width, Count / width>(PlainSum<Pack>(), each, out.each);
  }

  [[gnu::always_inline]] void join_into(const Body& body, RealType& out) {
    using Narrow = typename PackOf<RealType, 16>::type;
    Narrow halves[2];
    static_assert(sizeof halves == sizeof each);
    __builtin_memcpy(halves, each, sizeof halves);
    halves[0] += halves[1];
    RealType last[16 / sizeof(RealType)];
    __builtin_memcpy(last, halves, sizeof last);
    join_halves<1, 16 / sizeof(RealType)>(body, last, &out);
  }

 private:
  template <std::size_t... K>
  [[gnu::always_inline]] static void add(Pack& sum, const RealType* terms,
                                         std::index_sequence<K...> /*lanes*/) {
    sum += Pack{terms[K]...};
  }
};

/// Never written, but a compiler must allow that any store through a pointer reaches it.
alignas(64) [[gnu::used]] inline char store_probe[64];

/// Asks the optimiser whether `body` stores to memory: if it did, store_probe might change. The
/// body does not run. A wrong "false" costs only speed, and
/// unit_tests/standalone/host_optimiser_test.cpp fails if g++ starts to give it.
template <class Body, class Index>
[[gnu::always_inline]] inline bool is_seen_to_store_nothing(const Body& body, Index i) {
  const char before = store_probe[0];
  typename Body::value_type unused{};
  // `before` is never a constant, so the call is dead code. The optimiser learns that only in the
  // pass that also answers the question below.
  if (__builtin_constant_p(before) && before != 0) body.accumulate(unused, i);
  return __builtin_constant_p(before == store_probe[0]);
}

}  // namespace cohort::detail
