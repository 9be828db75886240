// Gathers the planner's inputs for a team kernel, for its queries and its launch alike.
#pragma once

#include <cohort/core/launch/launch.hpp>
#include <cohort/core/team/team_policy.hpp>
#include <cohort/core/tuning/tuning.hpp>

#include <type_traits>

namespace cohort {
namespace detail {

/// The level 0 bytes that a functor asks for itself, or void.
template <class Functor>
auto functor_scratch_bytes([[maybe_unused]] const Functor& functor,
                           [[maybe_unused]] int team_size) {
  if constexpr (requires { functor.team_shmem_size(team_size); }) {
    return static_cast<std::size_t>(functor.team_shmem_size(team_size));
  } else if constexpr (requires { functor.shmem_size(team_size); }) {
    return static_cast<std::size_t>(functor.shmem_size(team_size));
  }
}

/// Puts a question to the planner. A question is a function of a TeamRequest, KernelFacts and
/// DeviceLimits, such as plan_teams.
template <class Policy>
struct TeamQuery {
  using Space = typename Policy::execution_space;
  using Tag = typename Policy::work_tag;
  static constexpr int launch_bound = Policy::launch_bounds::maxTperB;

  /// Calls `question(request, facts, limits)` for the kernel that would run `body`.
  template <class Question, class Body>
  static auto ask_body(const Policy& policy, const Question& question, const Body& body) {
    constexpr bool callable = body_accepts<Body, TypeList<typename Policy::member_type>>;
    static_assert(callable,
                  "cohort: over teams, the functor needs `operator()([Tag,] const member_type&) "
                  "const`, and in a reduce then a `T&` for each result, where T is that result's "
                  "own value type");
    const DeviceLimits& limits = Backend<Space>::limits(policy.space());
    KernelFacts facts;
    if constexpr (callable)
      facts = Backend<Space>::template team_kernel_facts<Policy, Body>(policy.space());
    facts.launch_bound = launch_bound;
    describe_values(body, facts);

    TeamRequest request = request_of(policy, mangled_name<typename Body::functor_type>());
    const auto functor_bytes = [&](int team_size) {
      return functor_scratch_bytes(body.functor, team_size);
    };
    if constexpr (!std::is_void_v<decltype(functor_bytes(1))>)
      request.functor_bytes = functor_bytes;
    return question(request, facts, limits);
  }

  /// The arguments after the functor are results or reducers, then a pattern tag.
  template <class Question, class Functor, class... Rest>
  static auto ask(const Policy& policy, const Question& question, const Functor& functor,
                  const Rest&... rest) {
    static_assert(
        ((std::is_same_v<Rest, ParallelForTag> || std::is_same_v<Rest, ParallelReduceTag>) || ...),
        "cohort: name the kernel as `functor, ParallelForTag{}` or as `functor, "
        "[reducers...,] ParallelReduceTag{}`");
    auto reducer = reducer_for(functor, rest...);
    return ask_body(policy, question, Body<Tag, Functor, decltype(reducer)>{functor, reducer});
  }

  template <class Question>
  static auto ask_any_kernel(const Policy& policy, const Question& question) {
    return question(request_of(policy, nullptr), any_kernel(launch_bound),
                    Backend<Space>::limits(policy.space()));
  }

 private:
  static TeamRequest request_of(const Policy& policy, const char* functor) {
    TeamRequest request = policy.request_;
    request.one_team_per_block = Policy::one_team_per_block;
    if constexpr (Policy::has_shape) {
      request.shape.items = Policy::team_shape::size;
      request.shape.dimensions = Policy::team_shape::rank;
      request.shape.extents = ShapeExtents<typename Policy::team_shape>::values;
      request.team_size = policy.team_size();
      request.auto_team_size = false;
      request.may_differ_from_kokkos = true;
    } else {
      resolve_auto(request, functor, runs_on_gpu<Space>);
    }
    return request;
  }

  /// Rotates a query's arguments until ResidentTeams is dropped and the tag leads. The results are
  /// then what follows it, in their order.
  template <class Functor, class First, class... Rest>
  static auto reducer_for(const Functor& functor, const First& first, const Rest&... rest) {
    if constexpr (std::is_same_v<First, ParallelForTag>) {
      return NoReducer{};
    } else if constexpr (std::is_same_v<First, ResidentTeams>) {
      return reducer_for(functor, rest...);
    } else if constexpr (std::is_same_v<First, ParallelReduceTag> &&
                         !(std::is_same_v<Rest, ResidentTeams> || ...)) {
      return make_reducer<Tag, /*Scan=*/false>(functor, rest...);
    } else {
      return reducer_for(functor, rest..., first);
    }
  }
};

/// The question that a launch asks: its plan, which may be a tuning trial's.
struct PlanTrial {
  Trial& trial;
  TunedKernel which;

  LaunchPlan operator()(const TeamRequest& request, const KernelFacts& kernel,
                        const DeviceLimits& device) const {
    return trial.choose_teams(which, request, kernel, device);
  }
};

template <class... Traits>
struct Launcher<TeamPolicy<Traits...>> {
  using Policy = TeamPolicy<Traits...>;

  template <class Body>
  static void launch(std::string_view label, const Policy& policy, const Body& body,
                     const TargetsOf<Body>& targets) {
    require_initialized("the kernel", label);
    void* instance = nullptr;
    if constexpr (runs_on_gpu<typename Policy::execution_space>) {
      instance = instance_of(policy.space());
    }
    Trial trial;
    const LaunchPlan plan = TeamQuery<Policy>::ask_body(
        policy, PlanTrial{trial, TunedKernel::of<Body>(label, instance)}, body);
    if (!plan.fits()) refuse_launch(label, plan);
    if constexpr (body_accepts<Body, TypeList<typename Policy::member_type>>) {
      Backend<typename Policy::execution_space>::run_teams(label, policy, plan, body, targets);
    }
  }
};

}  // namespace detail

/// How the kernel would run without tuning; if it cannot run, the plan says why. Launches nothing.
/// The kernel is named as for team_size_max.
template <class... Traits, class Functor, class... Rest>
LaunchPlan plan(const TeamPolicy<Traits...>& policy, const Functor& functor, const Rest&... rest) {
  return detail::TeamQuery<TeamPolicy<Traits...>>::ask(policy, detail::plan_teams, functor,
                                                       rest...);
}

}  // namespace cohort
