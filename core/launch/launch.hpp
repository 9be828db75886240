// What the parallel_* calls share: checking a launch, and passing it to its backend.
#pragma once

#include <cohort/core/backend/contract.hpp>
#include <cohort/core/launch/range_policy.hpp>
#include <cohort/core/launch/results.hpp>
#include <cohort/core/runtime/profiling.hpp>

#include <string_view>

namespace cohort::detail {

template <class T>
concept Policy = requires { typename T::execution_policy; };

template <class T>
concept IterationCount = std::is_convertible_v<const T&, std::size_t> || std::is_enum_v<T>;

/// A number of iterations, in place of a policy. A number is taken by value, since it may be a
/// static member with no definition.
struct Count {
  template <IterationCount T>
    requires(!std::is_class_v<T>)
  Count(T count) : value(checked_bound<std::int64_t>(+count)) {}
  template <IterationCount T>
    requires(std::is_class_v<T> && !Policy<T>)
  Count(const T& count) : value(checked_bound<std::int64_t>(+count)) {}

  std::int64_t value;
};

/// A bare count runs on the functor's own execution space, if it names one.
template <class Functor>
auto range_of(Count count) {
  if constexpr (requires { typename Functor::execution_space; }) {
    return RangePolicy<typename Functor::execution_space>(0, count.value);
  } else if constexpr (requires { typename Functor::device_type; }) {
    return RangePolicy<typename Functor::device_type::execution_space>(0, count.value);
  } else {
    // The conditional makes the type dependent, since the space is not yet complete here.
    return RangePolicy<std::conditional_t<true, DefaultExecutionSpace, Functor>>(0, count.value);
  }
}

[[noreturn]] void refuse_range(std::string_view label, AnyInteger begin, AnyInteger end,
                               bool backward);

/// Throws unless the bounds are in order and fit `Index`, the type that the functor takes.
template <class Index, class Policy>
void check_range(std::string_view label, const Policy& policy) {
  require_initialized("the kernel", label);
  const auto begin = policy.begin();
  const auto end = policy.end();
  if (end < begin || (begin < end && !(fits_in<Index>(begin) && fits_in<Index>(end)))) {
    refuse_range(label, begin, end, end < begin);
  }
}

/// Adds to `facts` what the planner needs to know of the body's values.
template <class Body>
void describe_values(const Body& body, KernelFacts& facts) {
  facts.reduces = Body::reduces;
  if constexpr (Body::is_array) {
    facts.array_bytes = body.reducer.spacing_bytes();
    facts.array_alignment = alignof(typename Body::reducer_type::element_type);
  } else {
    facts.value_bytes = body.value_bytes();
  }
}

/// Checks and runs a for or a reduce. Each kind of policy has a specialisation.
template <class Policy>
struct Launcher;

template <class... Traits>
struct Launcher<RangePolicy<Traits...>> {
  using Policy = RangePolicy<Traits...>;

  template <class Body>
  static void launch(std::string_view label, const Policy& policy, const Body& body,
                     const TargetsOf<Body>& targets) {
    constexpr bool callable = body_accepts<Body, TypeList<typename Policy::index_type>>;
    static_assert(
        callable,
        "cohort: over a range, the functor needs `operator()([Tag,] index) const`, and in a "
        "parallel_reduce then a `T&` for each result, where T is that result's own value type");
    if constexpr (callable) {
      check_range<LoopIndex<Body, typename Policy::index_type>>(label, policy);
      Backend<typename Policy::execution_space>::run(label, policy, body, targets);
    }
  }
};

/// Runs a for or a reduce over any policy. The constraint keeps this overload from matching a call
/// of the public `launch`, which is for native kernels.
template <class Policy, class Functor, class Reducer, class... Results>
  requires requires { typename Policy::execution_policy; }
void launch(std::string_view label, const Policy& policy, const Functor& functor,
            const Reducer& reducer, Results&... results) {
  using Space = typename Policy::execution_space;
  static_assert(HasBackend<Space>, "cohort: include <cohort/cohort.hpp> to launch kernels");
  KernelEvent event;
  event.begin<Functor, typename Policy::work_tag>(
      std::is_same_v<Reducer, NoReducer> ? KernelKind::parallel_for : KernelKind::parallel_reduce,
      label, policy.space());
  const Body<typename Policy::work_tag, Functor, Reducer> body{functor, reducer};
  Launcher<typename Policy::execution_policy>::launch(label, policy, body,
                                                      make_targets<Space>(label, body, results...));
}

}  // namespace cohort::detail
