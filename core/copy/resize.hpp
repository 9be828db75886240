// resize and realloc: give one View a new allocation, with or without the old values.
#pragma once

#include <cohort/core/copy/deep_copy.hpp>
#include <cohort/core/view/view.hpp>

#include <string_view>
#include <type_traits>

namespace cohort {
namespace detail {

/// The shape of a V with these extents or this layout. Throws if no V can have it, so call it
/// before anything is changed.
template <class V, class... Sizes>
Shape checked_shape(std::string_view label, const Sizes&... sizes) {
  const auto check_fixed = [&](const std::size_t* given, std::size_t count) {
    for (std::size_t r = V::traits::rank_dynamic; r < smaller(count, V::traits::rank); ++r) {
      check_static_extent(label, r, given[r], V::static_extent(r));
    }
  };
  if constexpr ((... && Extent<Sizes>)) {
    const std::size_t given[] = {to_size(sizes)..., 0};
    check_fixed(given, sizeof...(Sizes));
  } else {
    check_fixed(sizes.dimension..., max_rank);
  }
  const Shape shape = ViewAccess::mapping_for<V>(sizes...).shape();
  checked_span(label, shape, sizeof(typename V::value_type));
  return shape;
}

/// Whether `view` already has memory of this shape.
template <class V>
bool has_shape(const V& view, const Shape& wanted) {
  for (std::size_t r = 0; r < wanted.rank; ++r) {
    if (view.extent(r) != wanted.extent[r]) return false;
    if (!V::array_layout::is_extent_constructible && view.stride(r) != wanted.stride[r])
      return false;
  }
  return view.data() != nullptr || view.size() == 0;
}

/// The options in `how`, with the label of `view` unless they have one.
template <class How, class V>
auto options_for(const How& how, const V& view) {
  auto options = as_options(how);
  if (options.label.empty()) options.label = view.label();
  return options;
}

template <class Options>
inline constexpr bool initializes = true;
template <class Instance, class Memory>
inline constexpr bool initializes<AllocOptions<Instance, Memory, Initialize::never>> = false;

}  // namespace detail

// `how` is an execution space instance, WithoutInitializing, SequentialHostInit, or the result of
// view_alloc. If the shape changes, other Views of the old allocation keep it.

/// Keeps the values at the indices that both shapes have. If it throws, `view` is unchanged.
template <class How, class D, class... P, class... Sizes>
void resize(const How& how, View<D, P...>& view, Sizes... sizes) {
  using V = View<D, P...>;
  auto given = detail::options_for(how, view);
  if (detail::has_shape(view, detail::checked_shape<V>(given.label, sizes...))) return;
  // A blocking call on a GPU queues the zeros and the copy together, and so waits only once.
  constexpr bool queues = !AnyExecutionSpace<decltype(given.instance)> &&
                          detail::runs_on_gpu<typename V::execution_space> &&
                          !detail::host_can_access<typename V::memory_space> &&
                          std::is_trivial_v<typename V::value_type>;
  const auto options = [&] {
    if constexpr (queues) {
      cohort::fence();
      return detail::add_options(given, typename V::execution_space());
    } else {
      return given;
    }
  }();
  const V resized(options, sizes...);
  if (view.data() != nullptr && view.size() != 0 && resized.size() != 0) {
    auto to = detail::elements_of<typename V::value_type>(resized);
    auto from = detail::elements_of<typename V::const_value_type>(view);
    for (std::size_t r = 0; r < to.shape.rank; ++r) {
      to.shape.extent[r] = from.shape.extent[r] =
          detail::smaller(view.extent(r), resized.extent(r));
    }
    detail::copy_elements<detail::MappingOf<V>::always_contiguous>(options.instance, to, from);
  }
  if constexpr (queues) options.instance.fence();
  view = resized;
}

template <class D, class... P, class... Sizes>
void resize(View<D, P...>& view, Sizes... sizes) {
  cohort::resize(view_alloc(), view, sizes...);
}

/// Discards the values. The old memory is freed first, so that both need not fit at once: `view` is
/// empty if memory runs out, and unchanged if the shape is refused.
template <class How, class D, class... P, class... Sizes>
void realloc(const How& how, View<D, P...>& view, Sizes... sizes) {
  using V = View<D, P...>;
  using T = typename V::non_const_value_type;
  auto options = detail::options_for(how, view);
  if (!detail::has_shape(view, detail::checked_shape<V>(options.label, sizes...))) {
    view = V();
    view = V(options, sizes...);
  } else if constexpr (detail::initializes<decltype(options)>) {
    detail::fill_view(options.instance, view, T());
  }
}

template <class D, class... P, class... Sizes>
void realloc(View<D, P...>& view, Sizes... sizes) {
  cohort::realloc(view_alloc(), view, sizes...);
}

}  // namespace cohort
