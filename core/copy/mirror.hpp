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
  if constexpr (AnyMemorySpace<How>) {
    return view_alloc(how);
  } else if constexpr (AnySpace<How>) {
    auto options = view_alloc(typename How::memory_space());
    if constexpr (runs_on_gpu<How>) options.device = how.device_id();
    return options;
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
auto filled_mirror(const AllocOptions<Instance, Memory, How>& options, const V& view) {
  // Only elements that will be assigned to have to be constructed first.
  constexpr bool assigned =
      !HasStrides<V> || assigned_on_host<typename V::value_type, typename V::memory_space,
                                         typename Mirror<V, Memory>::memory_space>;
  using Options = AllocOptions<Instance, Memory, assigned ? How : Initialize::never>;
  Options named(options.label, options.instance, options.device);
  if (named.label.empty()) named.label = view.label();
  auto mirror = mirror_or_same(named, view);
  if constexpr (is_own_mirror<V, Memory>) {
    skip_copy(options.instance);
  } else {
    copy_view(options.instance, mirror, view);
  }
  return mirror;
}

enum class MirrorCall : std::uint8_t { create, view, view_and_copy };

template <MirrorCall Call, class Options, AnyView V>
auto mirror(const Options& options, const V& view) {
  if constexpr (Call == MirrorCall::create) {
    return detail::new_mirror(options, detail::base_of(view));
  } else if constexpr (Call == MirrorCall::view) {
    return detail::mirror_or_same(options, detail::base_of(view));
  } else {
    return detail::filled_mirror(options, detail::base_of(view));
  }
}

/// An array class is mirrored as its own class if it specialises this as a std::true_type, with
///
///     template <class Result, bool Copies> static Result make(options, array)
///
/// that allocates an array of the same shape as `options` say, and with `Copies` also fills it.
template <class Array>
struct MirrorMaker : std::false_type {};

template <MirrorCall Call, class Instance, class Memory, Initialize How,
          template <class, class...> class Array, class D, class... P>
  requires MirrorMaker<Array<D, P...>>::value
auto mirror(const AllocOptions<Instance, Memory, How>& options, const Array<D, P...>& array) {
  using Source = Array<D, P...>;
  constexpr bool on_host = std::is_void_v<Memory>;
  constexpr bool copies = Call == MirrorCall::view_and_copy;
  if constexpr (Call != MirrorCall::create && is_own_mirror<Source, Memory>) {
    if constexpr (copies) skip_copy(options.instance);
    return std::conditional_t<on_host, typename Source::host_mirror_type, Source>(array);
  } else {
    using Result = std::conditional_t<
        on_host, typename Source::host_mirror_type,
        Array<typename Source::non_const_data_type, typename Source::array_layout, Memory>>;
    return MirrorMaker<Source>::template make<Result, copies>(options, array);
  }
}

/// For the makers of classes that wrap a View.
template <bool Copies, class Options, class V>
auto mirror_of_view(const Options& options, const V& view) {
  constexpr MirrorCall call = Copies ? MirrorCall::view_and_copy : MirrorCall::create;
  return detail::mirror<call>(options, view);
}

/// A call, so that a class derived from such an array counts too.
template <template <class, class...> class Array, class D, class... P>
  requires MirrorMaker<Array<D, P...>>::value
void has_mirror_maker(const Array<D, P...>&);

template <class V>
concept Mirrorable = AnyView<V> || requires(const V& array) { detail::has_mirror_maker(array); };

}  // namespace detail

// `how` is a space, WithoutInitializing, or the result of view_alloc.

/// Allocates a View with the extents and layout of `view`, in host memory unless `how` names a
/// space. It copies no elements.
template <class How, detail::Mirrorable V>
auto create_mirror(const How& how, const V& view) {
  return detail::mirror<detail::MirrorCall::create>(detail::mirror_options(how), view);
}

template <detail::Mirrorable V>
auto create_mirror(const V& view) {
  return cohort::create_mirror(view_alloc(), view);
}

template <detail::AnySpace Space, detail::Mirrorable V>
auto create_mirror(detail::WithoutInitializingTag tag, const Space& space, const V& view) {
  return cohort::create_mirror(detail::add_options(detail::mirror_options(space), tag), view);
}

/// The same, but gives `view` itself if that is in the space already.
template <class How, detail::Mirrorable V>
auto create_mirror_view(const How& how, const V& view) {
  return detail::mirror<detail::MirrorCall::view>(detail::mirror_options(how), view);
}

template <detail::Mirrorable V>
auto create_mirror_view(const V& view) {
  return cohort::create_mirror_view(view_alloc(), view);
}

template <detail::AnySpace Space, detail::Mirrorable V>
auto create_mirror_view(detail::WithoutInitializingTag tag, const Space& space, const V& view) {
  return cohort::create_mirror_view(detail::add_options(detail::mirror_options(space), tag), view);
}

/// create_mirror_view, and then deep_copy. Blocks, unless `how` is a view_alloc that holds an
/// execution space instance.
template <class How, detail::Mirrorable V>
auto create_mirror_view_and_copy(const How& how, const V& view, std::string_view label = {}) {
  auto options = detail::mirror_options(how);
  if (!label.empty()) options.label = label;
  return detail::mirror<detail::MirrorCall::view_and_copy>(options, view);
}

/// The same, into memory that the host can reach.
template <detail::Mirrorable V>
auto create_mirror_view_and_copy(const V& view) {
  return cohort::create_mirror_view_and_copy(typename V::traits::host_mirror_space(), view);
}

}  // namespace cohort
