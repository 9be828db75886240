// The mirrors of array classes that are mirrored as their own class, and not as plain Views.
#pragma once

#include <cohort/cohort.hpp>

#include <string_view>
#include <type_traits>

namespace cohort {
namespace detail {

/// A class has such mirrors if it specialises this as a std::true_type, with a member
///
///     template <class Result, bool Copies> static Result make(options, array)
///
/// that allocates an array of the same shape as `options` say, and with `Copies` also fills it.
template <class Array>
struct MirrorMaker : std::false_type {};

template <class Array>
concept MirrorsAsItself = MirrorMaker<Array>::value;

/// For the makers of classes that wrap a View.
template <bool Copies, class Options, class V>
auto mirror_of_view(const Options& options, const V& view) {
  if constexpr (Copies) {
    return cohort::create_mirror_view_and_copy(options, view);
  } else {
    return cohort::create_mirror(options, view);
  }
}

enum class MirrorCall : std::uint8_t { create, view, view_and_copy };

template <MirrorCall Call, class Instance, class Memory, Initialize How,
          template <class, class...> class Array, class D, class... P>
auto mirror_as_itself(const AllocOptions<Instance, Memory, How>& options,
                      const Array<D, P...>& array) {
  using Source = Array<D, P...>;
  constexpr bool on_host = std::is_void_v<Memory>;
  if constexpr (Call != MirrorCall::create && is_own_mirror<Source, Memory>) {
    if constexpr (Call == MirrorCall::view_and_copy) skip_copy(options.instance);
    return std::conditional_t<on_host, typename Source::host_mirror_type, Source>(array);
  } else {
    using Result = std::conditional_t<
        on_host, typename Source::host_mirror_type,
        Array<typename Source::non_const_data_type, typename Source::array_layout, Memory>>;
    return MirrorMaker<Source>::template make < Result,
           Call == MirrorCall::view_and_copy > (options, array);
  }
}

}  // namespace detail

// Each means what it does for a View.

template <class How, template <class, class...> class Array, class D, class... P>
  requires detail::MirrorsAsItself<Array<D, P...>>
auto create_mirror(const How& how, const Array<D, P...>& array) {
  return detail::mirror_as_itself<detail::MirrorCall::create>(detail::mirror_options(how), array);
}

template <template <class, class...> class Array, class D, class... P>
  requires detail::MirrorsAsItself<Array<D, P...>>
auto create_mirror(const Array<D, P...>& array) {
  return cohort::create_mirror(view_alloc(), array);
}

template <detail::AnySpace Space, template <class, class...> class Array, class D, class... P>
  requires detail::MirrorsAsItself<Array<D, P...>>
auto create_mirror(detail::WithoutInitializingTag tag, const Space& /*space*/,
                   const Array<D, P...>& array) {
  return cohort::create_mirror(view_alloc(tag, typename Space::memory_space()), array);
}

template <class How, template <class, class...> class Array, class D, class... P>
  requires detail::MirrorsAsItself<Array<D, P...>>
auto create_mirror_view(const How& how, const Array<D, P...>& array) {
  return detail::mirror_as_itself<detail::MirrorCall::view>(detail::mirror_options(how), array);
}

template <template <class, class...> class Array, class D, class... P>
  requires detail::MirrorsAsItself<Array<D, P...>>
auto create_mirror_view(const Array<D, P...>& array) {
  return cohort::create_mirror_view(view_alloc(), array);
}

template <detail::AnySpace Space, template <class, class...> class Array, class D, class... P>
  requires detail::MirrorsAsItself<Array<D, P...>>
auto create_mirror_view(detail::WithoutInitializingTag tag, const Space& /*space*/,
                        const Array<D, P...>& array) {
  return cohort::create_mirror_view(view_alloc(tag, typename Space::memory_space()), array);
}

template <class How, template <class, class...> class Array, class D, class... P>
  requires detail::MirrorsAsItself<Array<D, P...>>
auto create_mirror_view_and_copy(const How& how, const Array<D, P...>& array,
                                 std::string_view label = {}) {
  auto options = detail::mirror_options(how);
  if (!label.empty()) options.label = label;
  return detail::mirror_as_itself<detail::MirrorCall::view_and_copy>(options, array);
}

template <template <class, class...> class Array, class D, class... P>
  requires detail::MirrorsAsItself<Array<D, P...>>
auto create_mirror_view_and_copy(const Array<D, P...>& array) {
  using Memory = typename Array<D, P...>::host_mirror_type::memory_space;
  return cohort::create_mirror_view_and_copy(Memory(), array);
}

}  // namespace cohort
