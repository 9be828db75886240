// resize and realloc: give one View a new allocation, with or without the old values.
#pragma once

#include <cohort/core/copy/deep_copy.hpp>

namespace cohort {
namespace detail {

/// The shape of a V with these extents or this layout. Throws if no V can have it, so call it
/// before anything is changed.
template <class V, class... Sizes>
Shape checked_shape(std::string_view label, const Sizes&... sizes) {
  using Traits = typename V::traits;
  if constexpr ((... && Extent<Sizes>)) {
    check_static_extents<Traits>(label, sizes...);
  } else {
    for (std::size_t r = Traits::dimension::rank_dynamic; r != Traits::rank; ++r) {
      check_static_extent(label, r, sizes.dimension[r]..., Traits::dimension::static_extent(r));
    }
  }
  const Shape shape = shape_of(make_mapping<V>(sizes...));
  checked_span(label, shape, sizeof(typename V::value_type));
  return shape;
}

/// Whether `view` already has memory of this shape. Of a program's own layout that is never known,
/// since it may have parameters besides extents and strides.
template <class V>
bool has_shape(const V& view, const Shape& wanted) {
  if (!BuiltInLayout<typename V::array_layout>) return false;
  const Shape shape = shape_of(view);
  for (std::size_t r = 0; r < wanted.rank; ++r) {
    if (shape.extent[r] != wanted.extent[r]) return false;
    if (std::is_same_v<typename V::array_layout, LayoutStride> &&
        shape.stride[r] != wanted.stride[r])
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

template <class T>
struct CopyConstructElement {
  T* destination;
  const T* source;

  COHORT_ANY_CALLEE
  COHORT_FORCEINLINE void operator()(std::size_t to, std::size_t from) const {
    new (static_cast<void*>(destination + to)) T(source[from]);
  }
};

/// Gives `to`, which is new, the values of `from` at the indices that both have.
template <class Options, class V>
void keep_values(const Options& options, const V& to, const V& from) {
  using T = typename V::value_type;
  if constexpr (!initializes<Options> && !std::is_trivially_destructible_v<T> &&
                std::is_copy_constructible_v<T>) {
    // An assignment would free whatever the raw memory seemed to own.
    for_common_indices(options.instance, to, from, CopyConstructElement<T>{to.data(), from.data()});
  } else if constexpr (HasStrides<V>) {
    using Device = typename V::device_type;
    constexpr bool one_run = AlwaysContiguous<V> && V::traits::rank <= 1;
    copy_elements<one_run && !has_own_assignment<T>>(
        options.instance, Elements<T, Device>{to.data(), clipped(shape_of(to), shape_of(from))},
        Elements<const T, Device>{from.data(), clipped(shape_of(from), shape_of(to))});
  } else {
    copy_by_index(options.instance, to, from);
  }
}

}  // namespace detail

// `how` is an execution space instance, WithoutInitializing, SequentialHostInit, or the result of
// view_alloc. If the shape changes, other Views of the old allocation keep it. A class other than
// View needs View's constructors: the default one, and that from options and a shape.

/// Keeps the values at the indices that both shapes have. If it throws, `view` is unchanged.
template <class How, AnyView Array, class... Sizes>
void resize(const How& how, Array& array, Sizes... sizes) {
  using V = detail::ViewBase<Array>;
  V& view = array;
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
      return detail::add_options(given, V::execution_space::impl_default_on(given.device));
    } else {
      return given;
    }
  }();
  const V resized(options, sizes...);
  if (view.data() != nullptr && view.size() != 0 && resized.size() != 0) {
    detail::keep_values(options, resized, view);
  }
  if constexpr (queues) options.instance.fence();
  view = resized;
}

template <AnyView V, class... Sizes>
void resize(V& view, Sizes... sizes) {
  cohort::resize(view_alloc(), view, sizes...);
}

/// Discards the values. The old memory is freed first, so that both need not fit at once: `view` is
/// empty if memory runs out, and unchanged if the shape is refused.
template <class How, AnyView Array, class... Sizes>
void realloc(const How& how, Array& array, Sizes... sizes) {
  using V = detail::ViewBase<Array>;
  V& view = array;
  using T = typename V::non_const_value_type;
  auto options = detail::options_for(how, view);
  if (!detail::has_shape(view, detail::checked_shape<V>(options.label, sizes...))) {
    view = V();
    view = V(options, sizes...);
  } else if constexpr (detail::initializes<decltype(options)>) {
    detail::fill_view(options.instance, view, T());
  }
}

template <AnyView V, class... Sizes>
void realloc(V& view, Sizes... sizes) {
  cohort::realloc(view_alloc(), view, sizes...);
}

}  // namespace cohort
