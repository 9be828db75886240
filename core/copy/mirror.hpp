// Mirrors: Views with the shape of another View, in host memory or in a space that is named.
#pragma once

#include <cohort/core/copy/deep_copy.hpp>
#include <cohort/core/view/view.hpp>

#include <string_view>
#include <type_traits>

namespace cohort {
namespace detail {

/// `Memory` is void for the host mirror.
template <class V, class Memory>
using Mirror =
    std::conditional_t<std::is_void_v<Memory>, typename V::host_mirror_type,
                       View<typename V::non_const_data_type, typename V::array_layout, Memory>>;

/// A host mirror is always writable, while one in a named space may stay const.
template <class V, class Memory>
inline constexpr bool is_own_mirror =
    std::is_void_v<Memory>
        ? host_can_access<typename V::memory_space> && !std::is_const_v<typename V::value_type>
        : std::is_same_v<Memory, typename V::memory_space>;

/// A space on its own stands for its memory, even an execution space.
template <class Argument>
auto mirror_option([[maybe_unused]] const Argument& argument) {
  if constexpr (AnySpace<Argument>) {
    return typename Argument::memory_space();
  } else {
    return argument;
  }
}

template <class Instance, class Memory, Initialize How, class V>
Mirror<V, Memory> new_mirror(AllocOptions<Instance, Memory, How> options, const V& view) {
  if (options.label.empty()) options.label = view.label() + "_mirror";
  typename V::array_layout layout = view.layout();
  if constexpr (V::array_layout::is_extent_constructible) layout.stride = unspecified;
  return Mirror<V, Memory>(options, layout);
}

template <class Instance, class Memory, Initialize How, class V>
auto mirror_or_same([[maybe_unused]] const AllocOptions<Instance, Memory, How>& options,
                    const V& view) {
  if constexpr (!is_own_mirror<V, Memory>) {
    return new_mirror(options, view);
  } else if constexpr (std::is_void_v<Memory>) {
    return typename V::host_mirror_type(view);
  } else {
    return view;
  }
}

template <class Instance, class Memory, Initialize How, class V>
auto filled_mirror(const AllocOptions<Instance, Memory, How>& options, const V& view,
                   std::string_view label) {
  constexpr bool assigned = assigned_on_host<typename V::value_type, typename V::memory_space,
                                             typename Mirror<V, Memory>::memory_space>;
  using Options = AllocOptions<Instance, Memory, assigned ? How : Initialize::never>;
  Options named(label.empty() ? options.label : label, options.instance);
  if (named.label.empty()) named.label = view.label();
  auto mirror = mirror_or_same(named, view);
  if constexpr (is_own_mirror<V, Memory>) {
    skip_copy(options.instance);
  } else {
    copy_view(options.instance, mirror, view);
  }
  return mirror;
}

}  // namespace detail

// `how` is a space, WithoutInitializing, or the result of view_alloc.

/// Always allocates.
template <class How, class D, class... P>
auto create_mirror(const How& how, const View<D, P...>& view) {
  return detail::new_mirror(detail::as_options(detail::mirror_option(how)), view);
}

template <class D, class... P>
auto create_mirror(const View<D, P...>& view) {
  return cohort::create_mirror(view_alloc(), view);
}

template <detail::AnySpace Space, class D, class... P>
auto create_mirror(detail::WithoutInitializingTag tag, const Space& space,
                   const View<D, P...>& view) {
  return cohort::create_mirror(view_alloc(tag, detail::mirror_option(space)), view);
}

/// Allocates only if `view` cannot serve as its own mirror.
template <class How, class D, class... P>
auto create_mirror_view(const How& how, const View<D, P...>& view) {
  return detail::mirror_or_same(detail::as_options(detail::mirror_option(how)), view);
}

template <class D, class... P>
auto create_mirror_view(const View<D, P...>& view) {
  return cohort::create_mirror_view(view_alloc(), view);
}

template <detail::AnySpace Space, class D, class... P>
auto create_mirror_view(detail::WithoutInitializingTag tag, const Space& space,
                        const View<D, P...>& view) {
  return cohort::create_mirror_view(view_alloc(tag, detail::mirror_option(space)), view);
}

/// Blocks, unless `how` is a view_alloc that holds an execution space instance.
template <class How, class D, class... P>
auto create_mirror_view_and_copy(const How& how, const View<D, P...>& view,
                                 std::string_view label = {}) {
  return detail::filled_mirror(detail::as_options(detail::mirror_option(how)), view, label);
}

}  // namespace cohort
