// Turns the result arguments of a reduce or scan into one reducer and a list of places to write.
#pragma once

#include <cohort/core/base/error.hpp>
#include <cohort/core/base/spaces.hpp>
#include <cohort/core/graph/recording.hpp>
#include <cohort/core/launch/body.hpp>
#include <cohort/core/launch/signature.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <cstddef>
#include <string_view>
#include <type_traits>

namespace cohort {

/// A reducer has the types `reducer` and `value_type`, and join, reference and view. It may have
/// init and final.
template <class T>
concept Reducer = requires { typename std::remove_cvref_t<T>::reducer; };

template <class T>
inline constexpr bool is_reducer_v = Reducer<T> && !std::is_reference_v<T>;
template <class T>
struct is_reducer : std::bool_constant<is_reducer_v<T>> {};

template <class Scalar, class Space>
struct Sum;

namespace detail {

template <class T>
concept ResultView = requires(const T& view) {
  typename std::remove_cvref_t<T>::memory_space;
  view.data();
};

/// The object that a result argument stands for; for an array, its first element.
COHORT_ANY_CALLEE
template <class Result>
COHORT_FORCEINLINE auto& result_object(Result& result) {
  if constexpr (Reducer<Result>) {
    return result.reference();
  } else if constexpr (ResultView<Result>) {
    return *result.data();
  } else if constexpr (std::is_pointer_v<std::decay_t<Result>>) {
    return *result;
  } else {
    return result;
  }
}

template <class Result>
using ValueOf = std::remove_reference_t<decltype(result_object(std::declval<Result&>()))>;

template <class Functor>
concept ReducesArrays = std::is_unbounded_array_v<typename Functor::value_type>;

COHORT_ANY_CALLEE
template <class Result, class... Rest>
COHORT_FORCEINLINE auto reducer_of(Result& result, Rest&... rest) {
  if constexpr (sizeof...(Rest) > 0) {
    return ReducerPair<decltype(reducer_of(result)), decltype(reducer_of(rest...))>{
        reducer_of(result), reducer_of(rest...)};
  } else if constexpr (Reducer<Result>) {
    return result;
  } else {
    return PlainSum<std::remove_const_t<ValueOf<Result>>>{};
  }
}

template <class Value, class... More>
COHORT_FORCEINLINE auto sums_of(TypeList<Value, More...> /*values*/) {
  if constexpr (sizeof...(More) > 0) {
    return ReducerPair<PlainSum<Value>, decltype(sums_of(TypeList<More...>{}))>{};
  } else {
    return PlainSum<Value>{};
  }
}

/// The reducer that a call's results ask for. With no result, it sums the functor's value types.
template <class Tag, bool Scan, class Functor, class... Results>
COHORT_FORCEINLINE auto named_reducer(const Functor& functor, Results&... results) {
  if constexpr (ReducesArrays<Functor> && !(Reducer<Results> || ...)) {
    using Element = std::remove_extent_t<typename Functor::value_type>;
    static_assert(sizeof...(Results) <= 1 &&
                      (std::is_same_v<std::remove_const_t<ValueOf<Results>>, Element> && ...),
                  "cohort: a functor with value_type = T[] reduces into one pointer, array or View "
                  "of that T. For a container, pass its data()");
    return ArraySum<Element>{static_cast<std::size_t>(functor.value_count)};
  } else if constexpr (sizeof...(Results) > 0) {
    return reducer_of(results...);
  } else {
    using Values = FunctorValues<Tag, Functor, Scan>;
    static_assert(!std::is_void_v<Values>,
                  "cohort: the functor's value type cannot be read from its call operator. Give "
                  "the functor a value_type, or pass the result or reducer too");
    if constexpr (!std::is_void_v<Values>) return sums_of(Values{});
  }
}

template <class Reducer>
inline constexpr bool sums_halves = false;
template <class T>
inline constexpr bool sums_halves<PlainSum<T>> = is_half<T>;
template <class T, class Space>
inline constexpr bool sums_halves<Sum<T, Space>> = is_half<T>;
template <class First, class Rest>
inline constexpr bool sums_halves<ReducerPair<First, Rest>> =
    sums_halves<First> || sums_halves<Rest>;  // NOLINT(misc-redundant-expression): two reducers

/// The same reducer, with each sum of halves kept in a float.
template <class Reducer>
COHORT_FORCEINLINE auto widened(const Reducer& reducer) {
  if constexpr (!sums_halves<Reducer>) {
    return reducer;
  } else if constexpr (is_reducer_pair<Reducer>) {
    return ReducerPair<decltype(widened(reducer.first)), decltype(widened(reducer.rest))>{
        widened(reducer.first), widened(reducer.rest)};
  } else {
    return WideSum<typename Reducer::value_type>{};
  }
}

/// Not for a functor with its own init, join or final, since those take the half itself.
template <class Tag, class Functor, class Reducer>
concept WidensSums = sums_halves<Reducer> && !Body<Tag, Functor, Reducer>::has_own_hooks;

/// The reducer that a call runs with.
template <class Tag, bool Scan, class Functor, class... Results>
COHORT_FORCEINLINE auto make_reducer(const Functor& functor, Results&... results) {
  using Named = decltype(named_reducer<Tag, Scan>(functor, results...));
  if constexpr (WidensSums<Tag, Functor, Named>) {
    return widened(named_reducer<Tag, Scan>(functor, results...));
  } else {
    return named_reducer<Tag, Scan>(functor, results...);
  }
}

/// Whether these arguments, as the caller passed them, can be written to.
template <class... Results>
concept Writable = ((!std::is_const_v<ValueOf<Results>> &&
                     (std::is_lvalue_reference_v<Results> || Reducer<Results> ||
                      ResultView<Results> || std::is_pointer_v<Results>)) &&
                    ...);

/// Where one result of a launch goes.
struct Target {
  void* pointer = nullptr;
  std::size_t bytes = 0;
  /// The kernel can write there itself, and the launch need not wait for it.
  bool direct = true;
};

template <std::size_t Count>
struct Targets {
  Target each[Count];
};

template <class Body>
inline constexpr std::size_t target_count = []<class... Parts>(TypeList<Parts...>) {
  return sizeof...(Parts) > 0 ? sizeof...(Parts) : 1;
}(typename Body::Parts{});

/// A launch with no results has one null target, so that it runs the same kernel as one with.
template <class Body>
using TargetsOf = Targets<target_count<Body>>;

[[noreturn]] void refuse_result(std::string_view label, std::size_t holds, std::size_t needs);

/// `count` is the number of elements that the kernel will write.
template <class Space, class Result>
Target target_of(std::string_view label, Result& result, std::size_t count) {
  if constexpr (Reducer<Result>) {
    if constexpr (requires { result.references_scalar(); }) {
      if (result.references_scalar()) return target_of<Space>(label, result.reference(), count);
    }
    const auto view = result.view();
    return target_of<Space>(label, view, count);
  } else if constexpr (ResultView<Result>) {
    constexpr bool reachable = can_access<Space, typename Result::memory_space>();
    static_assert(reachable || runs_on_gpu<Space>,
                  "cohort: a host kernel cannot reduce into a View in device memory");
    const bool usable = result.data() != nullptr && (count == 1 || result.span_is_contiguous());
    if (count > 0 && (!usable || result.size() < count)) {
      refuse_result(label, usable ? result.size() : 0, count);
    }
    keep_views_of(result);
    return {result.data(), count * sizeof(ValueOf<Result>), reachable};
  } else {
    if constexpr (std::is_bounded_array_v<Result>) {
      if (std::extent_v<Result> < count) refuse_result(label, std::extent_v<Result>, count);
    } else if constexpr (std::is_pointer_v<Result>) {
      if (result == nullptr && count > 0) refuse_result(label, 0, count);
    }
    if (is_recording()) refuse_recorded_result(label);
    return {__builtin_addressof(result_object(result)), count * sizeof(ValueOf<Result>),
            !runs_on_gpu<Space>};
  }
}

template <class Space, class Body, class... Results>
TargetsOf<Body> make_targets([[maybe_unused]] std::string_view label, const Body& body,
                             Results&... results) {
  [[maybe_unused]] std::size_t count = 1;
  if constexpr (Body::is_array) count = body.reducer.count;
  return {{target_of<Space>(label, results, count)...}};
}

/// Writes a finished value to its targets.
COHORT_ANY_CALLEE
template <class Body>
COHORT_FORCEINLINE void store_results(const Body& body, typename Body::value_type& value,
                                      const TargetsOf<Body>& targets) {
  const Target* target = targets.each;
  if (target->pointer == nullptr) return;
  if constexpr (Body::is_array) {
    auto* const out = static_cast<typename Body::value_type>(target->pointer);
    for (std::size_t i = 0; i < body.reducer.count; ++i) out[i] = value[i];
  } else {
    unpack_value<typename Body::reducer_type>(value, [&]<class... Parts>(Parts&... parts) {
      ((*static_cast<Parts*>((target++)->pointer) = parts), ...);
    });
  }
}

}  // namespace detail
}  // namespace cohort
