// Mirrors: Views with the shape of another View, in host memory or in a space that is named.
#pragma once

#include <cohort/core/copy/deep_copy.hpp>

namespace cohort {
namespace detail {

/// `Memory` is void for the host mirror.
template <class V, class Memory>
using Mirror =
    std::conditional_t<std::is_void_v<Memory>, typename V::traits::host_mirror_type,
                       View<typename V::non_const_data_type, typename V::array_layout, Memory>>;

/// A host mirror is always writable, while one in a named space may stay const.
template <class V, class Memory>
inline constexpr bool is_own_mirror =
    std::is_void_v<Memory>
        ? host_can_access<typename V::memory_space> && !std::is_const_v<typename V::value_type>
        : std::is_same_v<Memory, typename V::memory_space>;

/// A space on its own stands for its memory, even an execution space.
template <class How>
auto mirror_options([[maybe_unused]] const How& how) {
  if constexpr (AnySpace<How>) {
    return view_alloc(typename How::memory_space());
  } else {
    return as_options(how);
  }
}

template <class Instance, class Memory, Initialize How, class V>
Mirror<V, Memory> new_mirror(AllocOptions<Instance, Memory, How> options, const V& view) {
  if (options.label.empty()) options.label = view.label() + "_mirror";
  typename V::array_layout layout = view.layout();
  if constexpr (OneOf<decltype(layout), LayoutLeft, LayoutRight>) layout.stride = unspecified;
  return Mirror<V, Memory>(options, layout);
}

template <class Instance, class Memory, Initialize How, class V>
auto mirror_or_same([[maybe_unused]] const AllocOptions<Instance, Memory, How>& options,
                    const V& view) {
  if constexpr (!is_own_mirror<V, Memory>) {
    return new_mirror(options, view);
  } else if constexpr (std::is_void_v<Memory> && is_view_v<V>) {
    return Mirror<V, Memory>(view);
  } else {
    return view;
  }
}

template <class Instance, class Memory, Initialize How, class V>
auto filled_mirror(const AllocOptions<Instance, Memory, How>& options, const V& view,
                   std::string_view label) {
  // Only elements that will be assigned to have to be constructed first.
  constexpr bool assigned =
      !HasStrides<V> || assigned_on_host<typename V::value_type, typename V::memory_space,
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

/// Allocates a View with the extents and layout of `view`, in host memory unless `how` names a
/// space. It copies no elements.
template <class How, AnyView V>
auto create_mirror(const How& how, const V& view) {
  return detail::new_mirror(detail::mirror_options(how), detail::base_of(view));
}

template <AnyView V>
auto create_mirror(const V& view) {
  return cohort::create_mirror(view_alloc(), view);
}

template <detail::AnySpace Space, AnyView V>
auto create_mirror(detail::WithoutInitializingTag tag, const Space& /*space*/, const V& view) {
  return cohort::create_mirror(view_alloc(tag, typename Space::memory_space()), view);
}

/// The same, but gives `view` itself if that is in the space already.
template <class How, AnyView V>
auto create_mirror_view(const How& how, const V& view) {
  return detail::mirror_or_same(detail::mirror_options(how), detail::base_of(view));
}

template <AnyView V>
auto create_mirror_view(const V& view) {
  return cohort::create_mirror_view(view_alloc(), view);
}

template <detail::AnySpace Space, AnyView V>
auto create_mirror_view(detail::WithoutInitializingTag tag, const Space& /*space*/, const V& view) {
  return cohort::create_mirror_view(view_alloc(tag, typename Space::memory_space()), view);
}

/// create_mirror_view, and then deep_copy. Blocks, unless `how` is a view_alloc that holds an
/// execution space instance.
template <class How, AnyView V>
auto create_mirror_view_and_copy(const How& how, const V& view, std::string_view label = {}) {
  return detail::filled_mirror(detail::mirror_options(how), detail::base_of(view), label);
}

/// The same, into memory that the host can reach.
template <AnyView V>
auto create_mirror_view_and_copy(const V& view) {
  return cohort::create_mirror_view_and_copy(typename V::traits::host_mirror_space(), view);
}

}  // namespace cohort
