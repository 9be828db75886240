// DynRankView: a View whose rank is chosen at run time, with its subviews, copies and mirrors.
#pragma once

#include <cohort/containers/arrays/dyn_rank_view_class.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace cohort {

template <class T>
inline constexpr bool is_dyn_rank_view_v = false;
template <class T, class... P>
inline constexpr bool is_dyn_rank_view_v<DynRankView<T, P...>> = true;
template <class T, class... P>
inline constexpr bool is_dyn_rank_view_v<const DynRankView<T, P...>> = true;
template <class T>
struct is_dyn_rank_view : std::bool_constant<is_dyn_rank_view_v<T>> {};

template <class T, class... P>
COHORT_FORCEINLINE unsigned rank(const DynRankView<T, P...>& array) {
  return array.rank();
}

/// Whether both have one rank, and refer to the same elements in the same way.
template <class T, class... P, class U, class... Others>
COHORT_FUNCTION bool operator==(const DynRankView<T, P...>& a, const DynRankView<U, Others...>& b) {
  return a.rank() == b.rank() && a.ConstDownCast() == b.ConstDownCast();
}

/// The type that `subdynrankview` returns.
template <class Whole, class... Slices>
using Subdynrankview =
    DynRankView<typename Whole::value_type, LayoutStride, typename Whole::device_type,
                MemoryTraits<(Whole::memory_traits::flags & ~Aligned)>>;

namespace detail {

template <class Whole, std::size_t... R, std::size_t... Rest, class... Slices>
COHORT_FORCEINLINE Subdynrankview<Whole> cut_dyn_rank_view(const Whole& whole,
                                                           std::index_sequence<R...> /*given*/,
                                                           std::index_sequence<Rest...> /*rest*/,
                                                           const Slices&... slices) {
  const unsigned kept =
      (0U + ... + (slice_kind<Slices> != SliceKind::index && R < whole.rank() ? 1U : 0U));
  return {cohort::subview(whole.ConstDownCast(), slices..., (Rest * 0)...), kept};
}

template <class T, class... P>
struct MirrorMaker<DynRankView<T, P...>> : std::true_type {
  template <class Result, bool Copies, class Options>
  static Result make(const Options& options, const DynRankView<T, P...>& array) {
    return Result(mirror_of_view<Copies>(options, array.ConstDownCast()), array.rank());
  }
};

template <class To, class From>
concept EitherHasDynamicRank = is_dyn_rank_view_v<To> || is_dyn_rank_view_v<From>;

/// An end of a copy as a View of the rank that `Other`, the other end, has in its type.
template <class Other, class Array>
decltype(auto) view_to_match(const Array& array) {
  if constexpr (!is_dyn_rank_view_v<Array>) {
    return (array);
  } else if constexpr (is_dyn_rank_view_v<Other>) {
    return array.ConstDownCast();
  } else {
    return array.template as_view<Other::traits::rank>();
  }
}

template <class To, class From, class... Instance>
void copy_dyn_rank_view(const To& to, const From& from, const Instance&... instance) {
  if constexpr (is_dyn_rank_view_v<To> && is_dyn_rank_view_v<From>) {
    if (to.rank() != from.rank()) {
      fail("cohort: deep_copy to %s of rank %u from %s of rank %u: the ranks differ.",
           in_quotes(to.label()).c_str(), to.rank(), in_quotes(from.label()).c_str(), from.rank());
    }
  }
  cohort::deep_copy(instance..., detail::view_to_match<From>(to), detail::view_to_match<To>(from));
}

}  // namespace detail

/// As `subview`, but the result always has LayoutStride. Slices beyond the rank add no dimension,
/// and missing ones are the index 0.
template <class T, class... P, class... Slices>
COHORT_FORCEINLINE auto subdynrankview(const DynRankView<T, P...>& whole, Slices... slices) {
  static_assert(sizeof...(Slices) <= detail::max_dynamic_rank,
                "A DynRankView has at most 7 dimensions to slice.");
  return detail::cut_dyn_rank_view(
      whole, std::index_sequence_for<Slices...>{},
      std::make_index_sequence<detail::max_dynamic_rank - sizeof...(Slices)>{}, slices...);
}

template <class T, class... P, class... Slices>
COHORT_FORCEINLINE auto subview(const DynRankView<T, P...>& whole, Slices... slices) {
  return cohort::subdynrankview(whole, slices...);
}

// Copies are those of Views. Either end may be a View, and they throw if the ranks differ.

template <AnyView To, AnyView From>
  requires detail::EitherHasDynamicRank<To, From>
void deep_copy(const To& to, const From& from) {
  detail::copy_dyn_rank_view(to, from);
}

template <AnyExecutionSpace Execution, AnyView To, AnyView From>
  requires detail::EitherHasDynamicRank<To, From>
void deep_copy(const Execution& instance, const To& to, const From& from) {
  detail::copy_dyn_rank_view(to, from, instance);
}

template <AnyView To>
  requires is_dyn_rank_view_v<To>
void deep_copy(const To& to, typename To::traits::const_value_type& value) {
  cohort::deep_copy(to.ConstDownCast(), value);
}

template <AnyExecutionSpace Execution, AnyView To>
  requires is_dyn_rank_view_v<To>
void deep_copy(const Execution& instance, const To& to,
               typename To::traits::const_value_type& value) {
  cohort::deep_copy(instance, to.ConstDownCast(), value);
}

template <AnyView From>
  requires is_dyn_rank_view_v<From>
void deep_copy(typename From::traits::non_const_value_type& value, const From& from) {
  cohort::deep_copy(value, from.template as_view<0>());
}

template <AnyExecutionSpace Execution, AnyView From>
  requires is_dyn_rank_view_v<From>
void deep_copy(const Execution& instance, typename From::traits::non_const_value_type& value,
               const From& from) {
  cohort::deep_copy(instance, value, from.template as_view<0>());
}

// These may change the rank. They always allocate anew, so other copies keep the old elements.

/// Keeps the values at the indices that both shapes have, where missing indices are 0. If it
/// throws, `array` is unchanged.
template <class How, class T, class... P, class... Sizes>
void resize(const How& how, DynRankView<T, P...>& array, Sizes... sizes) {
  const auto options = detail::options_for(how, array);
  const DynRankView<T, P...> resized(options, sizes...);
  if (array.data() != nullptr && array.size() != 0 && resized.size() != 0) {
    detail::keep_values(options, resized.ConstDownCast(), array.ConstDownCast());
  }
  array = resized;
}

template <class T, class... P, class... Sizes>
void resize(DynRankView<T, P...>& array, Sizes... sizes) {
  cohort::resize(view_alloc(), array, sizes...);
}

/// Frees the old memory first: `array` is empty if memory runs out, and unchanged if the shape is
/// refused.
template <class How, class T, class... P, class... Sizes>
void realloc(const How& how, DynRankView<T, P...>& array, Sizes... sizes) {
  const auto options = detail::options_for(how, array);
  const DynRankView<T, P...> shape(static_cast<T*>(nullptr), sizes...);
  detail::checked_span(options.label, detail::shape_of(shape.ConstDownCast()), sizeof(T));
  array = DynRankView<T, P...>();
  array = DynRankView<T, P...>(options, sizes...);
}

template <class T, class... P, class... Sizes>
void realloc(DynRankView<T, P...>& array, Sizes... sizes) {
  cohort::realloc(view_alloc(), array, sizes...);
}

}  // namespace cohort
