// parallel_for over a policy.
#pragma once

#include <cohort/core/launch/launch.hpp>

namespace cohort {

/// Returns without waiting on a GPU.
template <detail::PolicyOrCount Policy, class Functor>
void parallel_for(std::string_view label, const Policy& policy, const Functor& functor) {
  detail::launch(label, detail::policy_of<Functor>(policy), functor, detail::NoReducer{});
}

template <detail::PolicyOrCount Policy, class Functor>
void parallel_for(const Policy& policy, const Functor& functor) {
  cohort::parallel_for({}, policy, functor);
}

}  // namespace cohort
