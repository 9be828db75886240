// How a checked build finds a functor that disagrees with its reducer. Each iteration still runs
// once, on a value that it could get in any build, so a right functor cannot tell.
#pragma once

#include <cohort/core/base/error.hpp>
#include <cohort/core/launch/reducer_adapters.hpp>

#include <cstdint>

namespace cohort {

template <class Scalar, class Space>
struct Sum;
template <class Scalar, class Space>
struct Min;
template <class Scalar, class Space>
struct Max;
template <class Scalar, class Space>
struct LAnd;
template <class Scalar, class Space>
struct LOr;
template <class Scalar, class Space>
struct BAnd;
template <class Scalar, class Space>
struct BOr;
template <class Scalar, class Index, class Space>
struct MinLoc;
template <class Scalar, class Index, class Space>
struct MaxLoc;

namespace detail {

template <class T>
concept PlainNumber = std::is_arithmetic_v<T>;

/// For a reducer whose value only ever moves one way. `lost(reducer, before, after)` is its name if
/// an iteration has moved the value back, and otherwise null.
template <class Reducer>
struct OneWay {
  static constexpr bool applies = false;
};

#define COHORT_ONE_WAY(Name, parameters, arguments, moved_back)                          \
  template <COHORT_UNWRAP parameters, class Space>                                       \
  struct OneWay<Name<COHORT_UNWRAP arguments, Space>> {                                  \
    static constexpr bool applies = true;                                                \
    template <class Reducer, class Value>                                                \
    COHORT_FUNCTION static const char* lost(const Reducer& reducer, const Value& before, \
                                            const Value& after) {                        \
      [[maybe_unused]] const Value start = identity_of(reducer);                         \
      return (moved_back) ? #Name : nullptr;                                             \
    }                                                                                    \
  }
// A thread's first value may be an infinity, which lies beyond the identity.
COHORT_ONE_WAY(Min, (PlainNumber T), (T), after > before && start > before);
COHORT_ONE_WAY(Max, (PlainNumber T), (T), after < before && start < before);
COHORT_ONE_WAY(MinLoc, (PlainNumber T, PlainNumber I), (T, I),
               after.val > before.val && start.val > before.val);
COHORT_ONE_WAY(MaxLoc, (PlainNumber T, PlainNumber I), (T, I),
               after.val < before.val && start.val < before.val);
COHORT_ONE_WAY(LAnd, (std::integral T), (T), !before && after);
COHORT_ONE_WAY(LOr, (std::integral T), (T), before && !after);
COHORT_ONE_WAY(BAnd, (std::integral T), (T), (before & after) != after);
COHORT_ONE_WAY(BOr, (std::integral T), (T), (before & after) != before);
#undef COHORT_ONE_WAY

/// Calls `iteration()`, and stops the kernel if that loses what `value` held.
template <class Reducer, class Iteration>
COHORT_FORCEINLINE void run_one_way(const Reducer& reducer, typename Reducer::value_type& value,
                                    const Iteration& iteration) {
  if constexpr (is_reducer_pair<Reducer>) {
    run_one_way(reducer.first, value.first,
                [&] { run_one_way(reducer.rest, value.rest, iteration); });
  } else if constexpr (OneWay<Reducer>::applies) {
    const auto before = value;
    iteration();
    if (const char* const name = OneWay<Reducer>::lost(reducer, before, value)) {
      COHORT_STOP_KERNEL(
          "cohort: the functor of a parallel_reduce disagrees with its reducer, %s: an iteration "
          "lost the value of earlier ones. Combine the two as the reducer does, as "
          "reducer.join(value, x) would, and do not assign.\n",
          name);
    }
  } else {
    iteration();
  }
}

template <class Reducer>
inline constexpr bool is_built_in_sum = false;
template <class T, class Space>
inline constexpr bool is_built_in_sum<Sum<T, Space>> = true;

/// Whether this build runs the first iterations of a Body's loops through a SumCheck.
template <class Body, class Value = typename Body::value_type>
inline constexpr bool checks_sum =
    COHORT_CHECKS != 0 && (IsPlainSum<Body> || is_built_in_sum<typename Body::reducer_type>) &&
    PlainNumber<Value> && !std::is_same_v<Value, bool>;

/// Finds a functor that assigns or takes a maximum under a sum. No single iteration can show that.
/// So a coin decides whether each gets the running sum, or a zero that is then added to the sum.
/// Whether the sum grows depends on the coin only if the functor does not add.
template <class Value>
class SumCheck {
 public:
  /// Fewer iterations can prove nothing.
  static constexpr int least_iterations = 64;
  static constexpr int most_iterations = 1024;

  /// Calls `iteration(v)` once, and leaves its contribution in `sum`.
  template <class Iteration>
  COHORT_FORCEINLINE void run(Value& sum, const Iteration& iteration) {
    const Value before = sum;
    coin_ = coin_ * 1664525 + 1013904223;
    const bool from_zero = coin_ >> 31 != 0;
    Value value = from_zero ? Value{0} : sum;
    iteration(value);
    sum = from_zero ? static_cast<Value>(sum + value) : value;
    if (before != 0) {
      ++trials_;
      score_ += has_grown(before, sum) == from_zero ? 1 : -1;
    }
    if (from_zero && value != 0) note_term(value);
    // Chance puts the score 8 standard deviations from 0 in fewer than one loop in 10^12.
    if (!may_be_flag_ && trials_ > 0 && score_ * score_ >= least_iterations * trials_) {
      COHORT_STOP_KERNEL(
          "cohort: the functor of a parallel_reduce disagrees with its reducer, %s: it does not "
          "add to the value that it is given. Write `value += x`, or pass the reducer that it "
          "needs, such as Max<T>(result).\n",
          "a sum");
    }
  }

 private:
  COHORT_FORCEINLINE static double size_of(Value value) {
    const auto real = static_cast<double>(value);
    return real < 0 ? -real : real;
  }

  /// By a fair part of a usual term, and by far more than the two ways differ in their rounding.
  COHORT_FORCEINLINE bool has_grown(Value before, Value after) const {
    return size_of(after) > size_of(before) * (1 + 1.0 / 16384) + usual_term_ / 8;
  }

  COHORT_FORCEINLINE void note_term(Value term) {
    // A program may raise a flag with `if (bad) count = 1`, and rightly ask only whether it is 0.
    if (last_term_ != 0 && term != last_term_) may_be_flag_ = false;
    if (std::is_floating_point_v<Value> && term != 1) may_be_flag_ = false;
    last_term_ = term;
    usual_term_ = usual_term_ * 0.875 + size_of(term) * 0.125;
  }

  std::uint32_t coin_ = 1;
  int trials_ = 0;
  int score_ = 0;
  double usual_term_ = 0;
  Value last_term_ = 0;
  bool may_be_flag_ = true;
};

/// How many of a loop's first iterations check_sum should run.
COHORT_FORCEINLINE int iterations_to_check(std::uint64_t length) {
  using Check = SumCheck<int>;
  return length < Check::least_iterations  ? 0
         : length < Check::most_iterations ? static_cast<int>(length)
                                           : Check::most_iterations;
}

/// Runs `iteration(k, value)` for each k below `count`, through one SumCheck.
template <class Value, class Iteration>
COHORT_FORCEINLINE void check_sum(int count, Value& sum, const Iteration& iteration) {
  SumCheck<Value> check;
  for (int k = 0; k < count; ++k) check.run(sum, [&](Value& value) { iteration(k, value); });
}

}  // namespace detail
}  // namespace cohort
