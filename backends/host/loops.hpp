// The loops that one host thread runs.
#pragma once

#include <cohort/backends/host/accumulators.hpp>
#include <cohort/core/arithmetic.hpp>
#include <cohort/core/body.hpp>
#include <cohort/core/number_traits.hpp>
#include <cohort/core/spaces.hpp>

#include <type_traits>

namespace cohort::detail {

/// A body with a copy of the functor for the calling thread. The compiler then knows that the
/// kernel's stores leave it alone, and that its Views count no references, so loops that copy them
/// still vectorise. A functor that may be costly to copy stays shared.
template <class Body>
class OwnBody {
  using Functor = typename Body::functor_type;
  static constexpr bool cheap =
      std::is_nothrow_copy_constructible_v<Functor> && sizeof(Functor) <= 512;

 public:
  [[gnu::always_inline]] explicit OwnBody(const Body& body)
      : functor_((views_are_bytes = true, body.functor)), reducer_(body.reducer) {
    views_are_bytes = false;
    inside_kernel = true;  // It is already, but the compiler cannot know.
  }
  [[gnu::always_inline]] Body operator*() const { return {functor_, reducer_}; }

 private:
  std::conditional_t<cheap, const Functor, const Functor&> functor_;
  const typename Body::reducer_type& reducer_;
};

/// Compilers reorder integers by themselves, and large values are faster with one accumulator.
template <class Body, class Value = typename Body::value_type>
inline constexpr bool takes_accumulators =
    Body::joins_in_any_order && !std::is_integral_v<Value> && sizeof(Value) <= 16;

template <class Body, class Value = typename Body::value_type>
inline constexpr bool takes_packs =
    IsPlainSum<Body> && (std::is_same_v<Value, float> || std::is_same_v<Value, double>);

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
  if constexpr (takes_accumulators<Body>) {
    constexpr int few = sizeof(value) <= 4 ? 8 : 4;
    if (length_of(begin, end) >= 2 * few) {
      bool packed = false;
      if constexpr (takes_packs<Body>) {
        COHORT_IF_ON_HOST((packed = is_seen_to_store_nothing(body, begin);
                           if (packed) run_rounds<PackedSums, few>(body, begin, end, value);))
      }
      if (!packed) run_rounds<Accumulators, few>(body, begin, end, value);
    }
  }
  for (Index i = begin; i < end; ++i) body.accumulate(value, i);
}

/// One pass of a scan, in index order.
template <bool Final, class Body, class Index>
COHORT_FORCEINLINE void host_scan_pass(const Body& body, Index begin, Index end,
                                       typename Body::value_type& value) {
  for (Index i = begin; i < end; ++i) body(Index{i}, value, Final);
}

}  // namespace cohort::detail
