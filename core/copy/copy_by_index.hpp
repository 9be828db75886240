// Copies that ask the layouts for each element's offset, and so need no strides.
#pragma once

#include <cohort/core/copy/copy_elements.hpp>
#include <cohort/core/view/view.hpp>

namespace cohort::detail {

/// Turns an element's number into its offsets in both Views, and passes them to `operation`.
template <class To, class From, class Operation>
struct AtOffsets {
  ExtentsOf<To> extents;
  MappingOf<To> to;
  MappingOf<From> from;
  Operation operation;

  COHORT_FUNCTION void operator()(std::size_t n, std::size_t /*the same*/) const {
    using Order = typename To::array_layout;
    operation(nth_offset<Order>(extents, to, n), nth_offset<Order>(extents, from, n));
  }
};

template <class To, class From>
using CopySpaceOf = CopySpace<typename To::execution_space, typename To::value_type,
                              typename To::memory_space, typename From::memory_space>;

/// Calls `operation` with the two offsets of each index that both Views have. Blocks.
template <class Instance, class To, class From, class Operation>
void for_common_indices(const Instance& instance, const To& to, const From& from,
                        const Operation& operation) {
  const ExtentsOf<To> extents(clipped(shape_of(to), shape_of(from)).extent);
  const Shape numbers{1, {extents.size()}, {1}};
  const auto space = instance_near<CopySpaceOf<To, From>>(to.data(), from.data());
  require_on_gpu_of(space, from.data(), "a copy between such layouts");
  wait_for(instance);
  run_nest<assigned_on_host<typename To::value_type, typename To::memory_space,
                            typename From::memory_space>>(
      "cohort::deep_copy", space, plan_loops(numbers, numbers),
      AtOffsets<typename To::traits, typename From::traits, Operation>{
          extents, make_mapping<To>(to.layout()), make_mapping<From>(from.layout()), operation});
  space.fence();
}

/// Assigns the elements at the indices that both Views have. Blocks.
template <class Instance, class To, class From>
void copy_by_index(const Instance& instance, const To& to, const From& from) {
  using T = typename From::non_const_value_type;
  if constexpr (can_access<CopySpaceOf<To, From>, typename To::memory_space>() &&
                can_access<CopySpaceOf<To, From>, typename From::memory_space>()) {
    for_common_indices(instance, to, from,
                       AssignElement<typename To::value_type, T>{to.data(), from.data()});
  } else {
    // No space reaches both, so the elements travel between two buffers without gaps.
    using Data = typename From::non_const_data_type;
    LayoutRight packed;
    for (std::size_t r = 0; r != From::traits::rank; ++r) packed.dimension[r] = from.extent(r);
    using FromMemory = typename From::memory_space;
    using ToMemory = typename To::memory_space;
    const View<Data, LayoutRight, FromMemory> outgoing(
        view_alloc(memory_near<FromMemory>(from.data()), staging_label), packed);
    const View<Data, LayoutRight, ToMemory> incoming(
        view_alloc(memory_near<ToMemory>(to.data()), WithoutInitializing, staging_label), packed);
    copy_by_index(instance, outgoing, from);
    copy_elements<true>(NoInstance{}, elements_of<T>(incoming), elements_of<const T>(outgoing));
    copy_by_index(instance, to, incoming);
  }
}

}  // namespace cohort::detail
