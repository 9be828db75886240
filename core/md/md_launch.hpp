// Checks an MDRangePolicy and hands it to its backend's `run_box`.
#pragma once

#include <cohort/core/launch/launch.hpp>
#include <cohort/core/md/md_loop.hpp>

namespace cohort::detail {

struct IntegerKind {
  int bits;
  bool is_signed;

  template <class T>
  static constexpr IntegerKind of() {
    return {8 * sizeof(T), std::is_signed_v<T>};
  }
};

/// Throws unless the bounds are in order, fit the policy's index and each of the functor's, and
/// hold fewer than 2^63 points.
void check_box(std::string_view label, int rank, const std::int64_t* lower,
               const std::int64_t* upper, IntegerKind policy_index,
               const IntegerKind* functor_indices);

template <class First, class... Rest>
struct Launcher<MDRangePolicy<First, Rest...>> {
  using Policy = MDRangePolicy<First, Rest...>;
  using PolicyIndex = typename Policy::index_type;

  template <class Body>
  static void launch(std::string_view label, const Policy& policy, const Body& body,
                     const TargetsOf<Body>& targets) {
    using Loop = MDLoop<Body, PolicyIndex, Policy::inner_direction, Policy::rank>;
    static_assert(
        Loop::callable,
        "cohort: over an MDRangePolicy, the functor needs `operator()([Tag,] i, j, ...) "
        "const` with an index for each dimension, and in a parallel_reduce then a `T&` for "
        "each result, where T is that result's own value type");
    if constexpr (Loop::callable) {
      check(label, policy, typename Loop::Arguments{});
      run<Loop>(label, policy, body, targets);
    }
  }

 private:
  template <class Loop, class Body>
  static void run(std::string_view label, const Policy& policy, const Body& body,
                  const TargetsOf<Body>& targets) {
    using Space = typename Policy::execution_space;
    if constexpr (Policy::rank == 1) {
      // The bounds of an empty range need not fit the index.
      const bool is_empty = policy.m_lower[0] == policy.m_upper[0];
      typename Policy::range_policy range(policy.space(), is_empty ? 0 : policy.m_lower[0],
                                          is_empty ? 0 : policy.m_upper[0]);
      static_cast<typename Policy::traits&>(range) = policy;
      Backend<Space>::run(label, range, body, targets);
    } else {
      Box<Policy::rank> box{};
      for (int d = 0; d < Policy::rank; ++d) {
        box.axis[Loop::place(d)] = {policy.m_lower[d],
                                    length_of(policy.m_lower[d], policy.m_upper[d])};
      }
      Backend<Space>::template run_box<Loop>(label, policy, box, body, targets);
    }
  }

  template <class... FunctorIndex>
  static void check(std::string_view label, const Policy& policy,
                    TypeList<FunctorIndex...> /*indices*/) {
    const IntegerKind functor_indices[] = {IntegerKind::of<FunctorIndex>()...};
    check_box(label, Policy::rank, policy.m_lower.data(), policy.m_upper.data(),
              IntegerKind::of<PolicyIndex>(), functor_indices);
  }
};

}  // namespace cohort::detail
