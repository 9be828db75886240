// parallel_reduce over a policy.
#pragma once

#include <cohort/core/launch/launch.hpp>

namespace cohort {
namespace detail {

/// True of PerRow's type, which comes with an overload of reduce_rows
/// (core/ragged/ragged_launch.hpp).
template <class Result>
inline constexpr bool is_per_row = false;

}  // namespace detail

/// As parallel_for, but the functor also takes a `T&` for each result, and adds its contribution to
/// it. Each result is overwritten with the join of all contributions, which is the identity for an
/// empty range. The order of joins is fixed, so the bits repeat; on a GPU the join must commute.
///
/// A result is a variable or a rank-0 View, which is summed unless the functor has init, join and
/// final; a reducer; an array, for a functor with `value_type = T[]`; or PerRow. The call waits
/// unless the kernel can write every result itself, as it can a View in its own memory.
/// Throws as parallel_for does, and also for a result View that is too small.
template <detail::Policy Policy, class Functor, class... Results>
void parallel_reduce(std::string_view label, const Policy& policy, const Functor& functor,
                     Results&&... results) {
  if constexpr ((detail::is_per_row<std::remove_cvref_t<Results>> || ...)) {
    static_assert(sizeof...(Results) == 1, "cohort: PerRow must be the only result");
    (reduce_rows(label, policy, functor, results), ...);
  } else {
    static_assert(detail::Writable<Results...>,
                  "cohort: a result must be a variable that is not const, a View or a reducer");
    using Tag = typename Policy::work_tag;
    detail::launch(label, policy, functor,
                   detail::make_reducer<Tag, /*Scan=*/false>(functor, results...), results...);
  }
}

template <detail::Policy Policy, class Functor, class... Results>
void parallel_reduce(const Policy& policy, const Functor& functor, Results&&... results) {
  cohort::parallel_reduce(std::string_view{}, policy, functor, static_cast<Results&&>(results)...);
}

template <class Functor, class... Results>
void parallel_reduce(std::string_view label, detail::Count count, const Functor& functor,
                     Results&&... results) {
  cohort::parallel_reduce(label, detail::range_of<Functor>(count), functor,
                          static_cast<Results&&>(results)...);
}

template <class Functor, class... Results>
void parallel_reduce(detail::Count count, const Functor& functor, Results&&... results) {
  cohort::parallel_reduce(std::string_view{}, detail::range_of<Functor>(count), functor,
                          static_cast<Results&&>(results)...);
}

}  // namespace cohort
