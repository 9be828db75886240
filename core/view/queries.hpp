// Questions about Views: equality, rank, whether one can be assigned to another, and common types.
#pragma once

#include <cohort/core/view/view.hpp>

namespace cohort {
namespace detail {

/// Whether each extent that the type `To` fixes is what `extent` gives for that dimension.
template <class To, class Getter>
constexpr bool fixed_extents_agree(const Getter& extent) {
  for (std::size_t r = 0; r != To::rank; ++r) {
    if (To::static_extent(r) != 0 && To::static_extent(r) != static_cast<std::size_t>(extent(r)))
      return false;
  }
  return true;
}

template <class To, class From>
concept AssignableViews = is_view_v<To> && is_view_v<From> && !std::is_const_v<To> &&
                          Assignable<typename To::traits, typename From::traits>;

template <class To, class From>
concept AlwaysAssignable =
    AssignableViews<To, From> && fixed_extents_agree<To>(From::static_extent);

template <class T>
struct CommonValueOption : IgnoredOption {
  using value_type = T;
  using data_type = T;
  using scalar_array_type = T;
};

}  // namespace detail

/// Whether both refer to the same elements in the same way.
template <class D, class... P, class E, class... Others>
COHORT_FUNCTION bool operator==(const View<D, P...>& a, const View<E, Others...>& b) {
  using A = ViewTraits<D, P...>;
  using B = ViewTraits<E, Others...>;
  if constexpr (A::rank == B::rank &&
                std::is_same_v<typename A::const_value_type, typename B::const_value_type> &&
                std::is_same_v<typename A::array_layout, typename B::array_layout> &&
                std::is_same_v<typename A::memory_space, typename B::memory_space>) {
    return a.data() == b.data() && a.span() == b.span() && a.layout() == b.layout();
  } else {
    return false;
  }
}

template <class D, class... P>
COHORT_FORCEINLINE constexpr unsigned rank(const View<D, P...>& /*view*/) {
  return ViewTraits<D, P...>::rank;
}

/// Whether the types allow `To = From`, whatever the extents are. Strides are not considered.
template <class To, class From>
inline constexpr bool is_always_assignable_v =
    detail::AlwaysAssignable<std::remove_reference_t<To>, std::remove_cvref_t<From>>;
template <class To, class From>
using is_always_assignable = std::bool_constant<is_always_assignable_v<To, From>>;

/// Whether the types allow `to = from`, and `from` has the extents that `To` fixes.
template <class To, class From>
  requires(is_view_v<std::remove_cvref_t<To>> && is_view_v<From>)
bool is_assignable(To&& /*to*/, [[maybe_unused]] const From& from) {
  using Target = std::remove_reference_t<To>;
  if constexpr (detail::AssignableViews<Target, From>) {
    return detail::fixed_extents_agree<Target>([&](std::size_t r) { return from.extent(r); });
  } else {
    return false;
  }
}

template <class... Views>
using DeducedCommonPropsType =
    detail::CommonValueOption<std::common_type_t<typename Views::value_type...>>;

/// The result's `value_type` can hold the elements of all `views`. view_alloc accepts it.
template <class... Views>
COHORT_INLINE DeducedCommonPropsType<Views...> common_view_alloc_prop(const Views&... /*views*/) {
  return {};
}

}  // namespace cohort
