// deep_copy: between Views, from a value to a View, and from a View of rank 0 to a value.
#pragma once

#include <cohort/core/copy/copy_elements.hpp>
#include <cohort/core/view/view.hpp>

#include <type_traits>

namespace cohort {
namespace detail {

template <class T, class V>
Elements<T, typename V::device_type> elements_of(const V& view) {
  return {view.data(), ViewAccess::state(view).shape()};
}

template <class Byte, class T, class Device>
Elements<Byte, Device> bytes_of(const Elements<T, Device>& elements, std::size_t count) {
  return {reinterpret_cast<Byte*>(elements.data), {1, {count * sizeof(T)}, {1}}};
}

/// One end of a copy, for the checks.
struct CopyEnd {
  Record record;
  const void* data;
  const Shape& shape;
  std::size_t element_bytes;
};

/// Throws if the extents differ or contiguous ends overlap. False if there is nothing to copy.
bool check_copy(const CopyEnd& to, const CopyEnd& from);

/// A blocking deep_copy is a fence even when it has nothing to do.
template <class Instance>
void skip_copy(const Instance& /*instance*/) {
  if constexpr (!AnyExecutionSpace<Instance>) cohort::fence();
}

template <class Instance, class To, class From>
void copy_view(const Instance& instance, const To& to, const From& from) {
  constexpr bool same_rank = To::traits::rank == From::traits::rank;
  constexpr bool writable = !std::is_const_v<typename To::value_type>;
  static_assert(same_rank, "deep_copy needs Views of the same rank: take a subview of one.");
  static_assert(writable,
                "deep_copy cannot write to a View of const: fill a non-const View first.");
  if constexpr (same_rank && writable) {
    constexpr bool contiguous =
        MappingOf<To>::always_contiguous && MappingOf<From>::always_contiguous &&
        (To::traits::rank <= 1 ||
         std::is_same_v<typename To::array_layout, typename From::array_layout>);
    const auto target = elements_of<typename To::value_type>(to);
    const auto source = elements_of<typename From::const_value_type>(from);
    if (!check_copy(
            {ViewAccess::state(to).record(), to.data(), target.shape, sizeof(*to.data())},
            {ViewAccess::state(from).record(), from.data(), source.shape, sizeof(*from.data())})) {
      return skip_copy(instance);
    }
    using T = typename To::value_type;
    if constexpr (std::is_same_v<const T, typename From::const_value_type> &&
                  assigned_on_host<T, typename To::memory_space, typename From::memory_space>) {
      // Memory that no View has constructed may hold no objects to assign to.
      const LoopNest nest = plan_loops(target.shape, source.shape);
      if (nest.contiguous() && !is_destroyed_on_release(target.data)) {
        return copy_elements<true>(instance, bytes_of<char>(target, nest.count),
                                   bytes_of<const char>(source, nest.count));
      }
    }
    copy_elements<contiguous>(instance, target, source);
  }
}

template <class Instance, class To>
void fill_view(const Instance& instance, const To& to, typename To::const_value_type& value) {
  constexpr bool writable = !std::is_const_v<typename To::value_type>;
  static_assert(writable,
                "deep_copy cannot write to a View of const: fill a non-const View first.");
  if constexpr (writable) {
    if (to.data() == nullptr || to.size() == 0) return skip_copy(instance);
    fill_elements(instance, elements_of<typename To::value_type>(to), value);
  }
}

template <class Instance, class From>
void read_view(const Instance& instance, typename From::non_const_value_type& value,
               const From& from) {
  static_assert(
      From::traits::rank == 0,
      "deep_copy reads a value only from a View of rank 0: pass subview(view, indices...).");
  if (from.data() == nullptr) {
    fail(
        "cohort: deep_copy cannot read a value from a View that has no memory. Construct the View "
        "with a label first.");
  }
  using Host = Elements<typename From::non_const_value_type, HostSpace::device_type>;
  copy_elements<true>(instance, Host{&value, {}},
                      elements_of<typename From::const_value_type>(from));
}

}  // namespace detail

// Without an instance, deep_copy waits for all earlier work and then for itself. With one, it takes
// its place in that instance's queue.

template <class D, class... P, class E, class... Q>
void deep_copy(const View<D, P...>& to, const View<E, Q...>& from) {
  detail::copy_view(detail::NoInstance{}, to, from);
}

template <AnyExecutionSpace Execution, class D, class... P, class E, class... Q>
void deep_copy(const Execution& instance, const View<D, P...>& to, const View<E, Q...>& from) {
  detail::copy_view(instance, to, from);
}

template <class D, class... P>
void deep_copy(const View<D, P...>& to, typename ViewTraits<D, P...>::const_value_type& value) {
  detail::fill_view(detail::NoInstance{}, to, value);
}

template <AnyExecutionSpace Execution, class D, class... P>
void deep_copy(const Execution& instance, const View<D, P...>& to,
               typename ViewTraits<D, P...>::const_value_type& value) {
  detail::fill_view(instance, to, value);
}

template <class E, class... Q>
void deep_copy(typename ViewTraits<E, Q...>::non_const_value_type& value,
               const View<E, Q...>& from) {
  detail::read_view(detail::NoInstance{}, value, from);
}

template <AnyExecutionSpace Execution, class E, class... Q>
void deep_copy(const Execution& instance, typename ViewTraits<E, Q...>::non_const_value_type& value,
               const View<E, Q...>& from) {
  detail::read_view(instance, value, from);
}

}  // namespace cohort
