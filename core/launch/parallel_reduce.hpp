// parallel_reduce over a policy.
#pragma once

#include <cohort/core/launch/launch.hpp>

namespace cohort {
namespace detail {

/// Such a result comes with an overload of reduce_rows (core/ragged/ragged_launch.hpp).
template <class Result>
inline constexpr bool is_per_row = false;

}  // namespace detail

/// Each result is a scalar, a View or a reducer; for a functor with `value_type = T[]`, an array.
/// Waits unless the kernel can write every result itself, as it can a View in its own memory.
template <detail::PolicyOrCount Policy, class Functor, class... Results>
void parallel_reduce(std::string_view label, const Policy& policy, const Functor& functor,
                     Results&&... results) {
  const auto& actual = detail::policy_of<Functor>(policy);
  if constexpr ((detail::is_per_row<std::remove_cvref_t<Results>> || ...)) {
    static_assert(sizeof...(Results) == 1, "cohort: PerRow must be the only result");
    (reduce_rows(label, actual, functor, results), ...);
  } else {
    static_assert(detail::Writable<Results...>,
                  "cohort: a result must be a variable that is not const, a View or a reducer");
    using Tag = typename std::remove_cvref_t<decltype(actual)>::work_tag;
    detail::launch(label, actual, functor, detail::make_reducer<Tag, false>(functor, results...),
                   results...);
  }
}

template <detail::PolicyOrCount Policy, class Functor, class... Results>
void parallel_reduce(const Policy& policy, const Functor& functor, Results&&... results) {
  cohort::parallel_reduce(std::string_view{}, policy, functor, static_cast<Results&&>(results)...);
}

}  // namespace cohort
