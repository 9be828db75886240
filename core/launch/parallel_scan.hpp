// parallel_scan over a range.
#pragma once

#include <cohort/core/launch/launch.hpp>

namespace cohort {

/// A prefix sum over a RangePolicy or a count. `functor([tag,] index, value&, final)` adds the
/// index's contribution to `value`. It is called once for each index with `final` true, when
/// `value` arrives as the join of all earlier contributions; write output only then. It may be
/// called before that with `final` false. Joins keep index order, so they need not commute.
///
/// `total`, if given, is a variable, a View or a reducer, and gets the join of everything. The call
/// waits and throws as parallel_reduce does.
template <detail::Policy Policy, class Functor, class... Total>
  requires(sizeof...(Total) <= 1)
void parallel_scan(std::string_view label, const Policy& policy, const Functor& functor,
                   Total&&... total) {
  static_assert(detail::Writable<Total...>,
                "cohort: a total must be a variable that is not const, a View or a reducer");
  using Space = typename Policy::execution_space;
  using Tag = typename Policy::work_tag;
  using Index = typename Policy::index_type;

  const auto reducer = detail::make_reducer<Tag, /*Scan=*/true>(functor, total...);
  using Body = detail::Body<Tag, Functor, std::remove_const_t<decltype(reducer)>>;
  constexpr bool callable =
      requires { policy.begin(); } && !Body::is_array &&
      detail::body_accepts<Body, detail::TypeList<Index>, detail::TypeList<bool>>;
  static_assert(callable,
                "cohort: parallel_scan takes a RangePolicy, and a functor with "
                "`operator()([Tag,] index, value&, bool final) const` on a value of fixed size");
  if constexpr (callable) {
    detail::KernelEvent event;
    event.begin<Functor, Tag>(detail::KernelKind::parallel_scan, label, policy.space());
    const Body body{functor, reducer};
    detail::check_range<detail::LoopIndex<Body, Index, bool>>(label, policy);
    detail::Backend<Space>::scan(label, policy, body,
                                 detail::make_targets<Space>(label, body, total...));
  }
}

template <detail::Policy Policy, class Functor, class... Total>
  requires(sizeof...(Total) <= 1)
void parallel_scan(const Policy& policy, const Functor& functor, Total&&... total) {
  cohort::parallel_scan(std::string_view{}, policy, functor, static_cast<Total&&>(total)...);
}

template <class Functor, class... Total>
  requires(sizeof...(Total) <= 1)
void parallel_scan(std::string_view label, detail::Count count, const Functor& functor,
                   Total&&... total) {
  cohort::parallel_scan(label, detail::range_of<Functor>(count), functor,
                        static_cast<Total&&>(total)...);
}

template <class Functor, class... Total>
  requires(sizeof...(Total) <= 1)
void parallel_scan(detail::Count count, const Functor& functor, Total&&... total) {
  cohort::parallel_scan(std::string_view{}, detail::range_of<Functor>(count), functor,
                        static_cast<Total&&>(total)...);
}

}  // namespace cohort
