// deep_copy: between Views, from a value to a View, and from a View of rank 0 to a value.
#pragma once

#include <cohort/core/base/function_ref.hpp>
#include <cohort/core/copy/copy_by_index.hpp>

namespace cohort {
namespace detail {

template <class Byte, class T, class Device>
Elements<Byte, Device> bytes_of(const Elements<T, Device>& elements, std::size_t count) {
  return {reinterpret_cast<Byte*>(elements.data), {1, {count * sizeof(T)}, {1}}};
}

/// One end of a copy, for the checks.
struct CopyEnd {
  FunctionRef<std::string()> label;  ///< called only for a message
  const void* data;
  Shape shape;
  std::size_t element_bytes;
};

/// Throws if the extents differ, or if `strided` ends are seen to overlap. False if there is
/// nothing to copy.
bool check_copy(const CopyEnd& to, const CopyEnd& from, bool strided);

/// A blocking deep_copy is a fence even when it has nothing to do.
template <class Instance>
void skip_copy(const Instance& /*instance*/) {
  if constexpr (!AnyExecutionSpace<Instance>) cohort::fence();
}

template <class Instance, class To, class From>
void copy_strided(const Instance& instance, const To& to, const From& from) {
  using T = typename To::value_type;
  constexpr bool same_layout =
      To::traits::rank <= 1 ||
      std::is_same_v<typename To::array_layout, typename From::array_layout>;
  const auto target = elements_of<T>(to);
  const auto source = elements_of<typename From::const_value_type>(from);
  constexpr bool owns = assigned_on_host<T, typename To::memory_space, typename From::memory_space>;
  if constexpr (std::is_same_v<const T, typename From::const_value_type> &&
                (owns || has_own_assignment<T>)) {
    // As in Kokkos, Views with one layout and no gaps are copied as bytes. Elements that own things
    // are assigned even then, unless no View constructed the destination and it may hold no
    // objects.
    const LoopNest nest = plan_loops(target.shape, source.shape);
    const bool alike = same_layout && std::memcmp(target.shape.stride, source.shape.stride,
                                                  sizeof(Shape::stride)) == 0;
    if (nest.contiguous() && (owns ? !is_destroyed_on_release(target.data) : alike)) {
      return copy_elements<true>(instance, bytes_of<char>(target, nest.count),
                                 bytes_of<const char>(source, nest.count));
    }
  }
  copy_elements<same_layout && AlwaysContiguous<To> && AlwaysContiguous<From>>(instance, target,
                                                                               source);
}

template <class Instance, class To, class From>
void copy_view(const Instance& instance, const To& to, const From& from) {
  constexpr bool same_rank = To::traits::rank == From::traits::rank;
  constexpr bool writable = !std::is_const_v<typename To::value_type>;
  static_assert(same_rank, "deep_copy needs Views of the same rank: take a subview of one.");
  static_assert(writable,
                "deep_copy cannot write to a View of const: fill a non-const View first.");
  CopyEvent event;
  if (is_profiling()) {
    event.begin(CopiedData::of(to), CopiedData::of(from), to.size() * sizeof(*to.data()));
  }
  keep_views_of(to);
  keep_views_of(from);
  constexpr bool strided = HasStrides<To> && HasStrides<From>;
  if (!check_copy({[&] { return to.label(); }, to.data(), shape_of(to), sizeof(*to.data())},
                  {[&] { return from.label(); }, from.data(), shape_of(from), sizeof(*from.data())},
                  strided)) {
    return skip_copy(instance);
  }
  if constexpr (same_rank && writable && strided) {
    copy_strided(instance, to, from);
  } else if constexpr (same_rank && writable) {
    copy_by_index(instance, to, from);
  }
}

template <class Instance, class To>
void fill_view(const Instance& instance, const To& to, typename To::const_value_type& value) {
  constexpr bool writable = !std::is_const_v<typename To::value_type>;
  static_assert(writable,
                "deep_copy cannot write to a View of const: fill a non-const View first.");
  CopyEvent event;
  if (is_profiling()) {
    event.begin(CopiedData::of(to), CopiedData::of_value(value), to.size() * sizeof(value));
  }
  if (to.data() == nullptr || to.size() == 0) return skip_copy(instance);
  keep_views_of(to);
  if constexpr (writable && HasStrides<To>) {
    fill_elements(instance, elements_of<typename To::value_type>(to), value);
  } else if constexpr (writable) {
    for_common_indices(instance, to, to, filler_of(to.data(), value));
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
  if (is_recording()) refuse_recorded_result("deep_copy");
  CopyEvent event;
  if (is_profiling()) event.begin(CopiedData::of_value(value), CopiedData::of(from), sizeof(value));
  using Host = Elements<typename From::non_const_value_type, HostSpace::device_type>;
  copy_elements<true>(instance, Host{&value, {}},
                      elements_of<typename From::const_value_type>(from));
}

}  // namespace detail

// Without an instance, deep_copy waits for all earlier work and then for itself. With one, it takes
// its place in that instance's queue.

/// Copies between any layouts, spaces and convertible value types. Throws before it writes if the
/// extents differ, or if Views overlap that are contiguous or have the same strides.
template <AnyView To, AnyView From>
void deep_copy(const To& to, const From& from) {
  detail::copy_view(detail::NoInstance{}, detail::base_of(to), detail::base_of(from));
}

template <AnyExecutionSpace Execution, AnyView To, AnyView From>
void deep_copy(const Execution& instance, const To& to, const From& from) {
  detail::copy_view(instance, detail::base_of(to), detail::base_of(from));
}

/// Sets each element to `value`, and leaves the gaps between them alone.
template <AnyView To>
void deep_copy(const To& to, typename To::traits::const_value_type& value) {
  detail::fill_view(detail::NoInstance{}, detail::base_of(to), value);
}

template <AnyExecutionSpace Execution, AnyView To>
void deep_copy(const Execution& instance, const To& to,
               typename To::traits::const_value_type& value) {
  detail::fill_view(instance, detail::base_of(to), value);
}

/// Reads the element of a View of rank 0. Throws if it has no memory.
template <AnyView From>
void deep_copy(typename From::traits::non_const_value_type& value, const From& from) {
  detail::read_view(detail::NoInstance{}, value, detail::base_of(from));
}

template <AnyExecutionSpace Execution, AnyView From>
void deep_copy(const Execution& instance, typename From::traits::non_const_value_type& value,
               const From& from) {
  detail::read_view(instance, value, detail::base_of(from));
}

}  // namespace cohort
