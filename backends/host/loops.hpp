// The loops that one host thread runs.
#pragma once

#include <cohort/core/arithmetic.hpp>
#include <cohort/core/body.hpp>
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

/// Independent accumulators let a floating-point reduction vectorise without -ffast-math. Compilers
/// reorder integers by themselves, and large values are faster with one.
template <class Body, class Value = typename Body::value_type>
inline constexpr bool takes_accumulators =
    Body::joins_in_any_order && !std::is_integral_v<Value> && sizeof(Value) <= 16;

/// `Count` values, of which each takes every `Count`th iteration.
template <class Body, int Count>
struct Accumulators {
  typename Body::value_type each[Count];

  COHORT_FORCEINLINE explicit Accumulators(const Body& body) {
    COHORT_HOST_UNROLL(32)
    for (auto& value : each) body.init(value);
  }

  /// Runs as many whole rounds as there are, and moves `begin` past them.
  template <class Index>
  COHORT_FORCEINLINE void run(const Body& body, Index& begin, Index end) {
    for (auto rounds = length_of(begin, end) / Count; rounds > 0; --rounds, begin += Count) {
      // A compiler turns `if (x > most) most = x` into vector code only while it is a loop, and
      // keeps sums in registers only once it is not.
      if constexpr (requires { Body::reducer_type::picks_one; }) {
        COHORT_HOST_UNROLL(1)
        for (int k = 0; k < Count; ++k) body.accumulate(each[k], static_cast<Index>(begin + k));
      } else {
        COHORT_HOST_UNROLL(32)
        for (int k = 0; k < Count; ++k) body.accumulate(each[k], static_cast<Index>(begin + k));
      }
    }
  }

  /// Joins them in halves until `Left` remain, and those into `out`.
  template <int Left, int Now = Count>
  COHORT_FORCEINLINE void join_into(const Body& body, typename Body::value_type* out) {
    if constexpr (Now == Left) {
      COHORT_HOST_UNROLL(8)
      for (int k = 0; k < Left; ++k) body.join(out[k], each[k]);
    } else {
      COHORT_HOST_UNROLL(16)
      for (int k = 0; k < Now / 2; ++k) body.join(each[k], each[k + Now / 2]);
      join_into<Left, Now / 2>(body, out);
    }
  }
};

/// Runs a for, or a reduce into `value`, from `begin` to `end`.
template <class Body, class Index>
COHORT_FORCEINLINE void host_loop(const Body& body, Index begin, Index end,
                                  typename Body::value_type& value) {
  if constexpr (takes_accumulators<Body>) {
    // One vector register's worth for short loops, and four to hide the latency in long ones.
    constexpr int few = sizeof(value) <= 4 ? 8 : 4;
    constexpr int many = 4 * few;
    if (length_of(begin, end) >= 2 * few) {
      Accumulators<Body, few> some(body);
      if constexpr (std::is_floating_point_v<typename Body::value_type>) {
        if (length_of(begin, end) >= 2 * many) {
          Accumulators<Body, many> more(body);
          more.run(body, begin, end);
          more.template join_into<few>(body, some.each);
        }
      }
      some.run(body, begin, end);
      some.template join_into<1>(body, &value);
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
