// parallel_for over a policy.
#pragma once

#include <cohort/core/launch/launch.hpp>

namespace cohort {

/// Calls `functor([tag,] position)` once for each position of the policy, in any order and in
/// parallel. A position is an index, several indices or a team handle; a bare count stands for a
/// RangePolicy from 0. The functor is copied, and called as const. The label is optional, and names
/// the kernel in errors and profiles.
///
/// A GPU launch returns without waiting, and a host launch when the work is done. Throws Error,
/// before anything runs, if the policy's bounds or sizes cannot run or the library is not
/// initialized. An exception from a host kernel reaches the caller.
template <detail::Policy Policy, class Functor>
void parallel_for(std::string_view label, const Policy& policy, const Functor& functor) {
  detail::launch(label, policy, functor, detail::NoReducer{});
}

/// Only the host can launch. It is marked for the device too, so that a COHORT_FUNCTION can take
/// either a space or a team handle.
COHORT_ANY_CALLEE
template <detail::Policy Policy, class Functor>
COHORT_FUNCTION void parallel_for(const Policy& policy, const Functor& functor) {
  cohort::parallel_for({}, policy, functor);
}

template <class Functor>
void parallel_for(std::string_view label, detail::Count count, const Functor& functor) {
  cohort::parallel_for(label, detail::range_of<Functor>(count), functor);
}

template <class Functor>
void parallel_for(detail::Count count, const Functor& functor) {
  cohort::parallel_for(std::string_view{}, detail::range_of<Functor>(count), functor);
}

}  // namespace cohort
