// Walks two arrays of the same extents and any strides. One kernel serves every rank and layout.
#pragma once

#include <cohort/core/view/elements.hpp>
#include <cohort/core/view/mapping.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace cohort::detail {

/// At least one loop, the innermost first. The destination is visited in the order of its memory.
struct LoopNest {
  struct Loop {
    std::size_t extent;
    std::size_t to_stride;
    std::size_t from_stride;
  };
  /// One more than a View's rank, for the words within an element.
  static constexpr std::size_t max_depth = max_rank + 1;

  std::size_t count = 1;
  std::size_t depth = 0;
  Loop loop[max_depth] = {};

  /// Both arrays are one run of memory, in the same order.
  bool contiguous() const {
    return depth == 1 && loop[0].to_stride == 1 && loop[0].from_stride == 1;
  }
};

/// Takes the extents from `to`, and merges the loops that continue each other. Offsets count words,
/// of which an element has `words`.
LoopNest plan_loops(const Shape& to, const Shape& from, std::size_t words = 1);

/// The same extents and order of dimensions, without gaps.
Shape packed_like(const Shape& shape);

/// A GPU thread takes one element.
template <class Operation>
struct ElementOfNest {
  LoopNest nest;
  Operation operation;

  COHORT_FUNCTION void operator()(std::int64_t item) const {
    // A 64-bit division costs a GPU several times what a 32-bit one does.
    if (nest.count >> 32 == 0) {
      visit(static_cast<std::uint32_t>(item));
    } else {
      visit(static_cast<std::uint64_t>(item));
    }
  }

  template <class Index>
  COHORT_FORCEINLINE void visit(Index rest) const {
    std::size_t to = 0;
    std::size_t from = 0;
    COHORT_DEVICE_UNROLL(9)
    for (std::size_t d = 0; d < LoopNest::max_depth; ++d) {
      const bool outermost = d + 1 == nest.depth;
      const auto extent = static_cast<Index>(nest.loop[d].extent);
      const Index outer = outermost ? 0 : rest / extent;
      to += (rest - outer * extent) * nest.loop[d].to_stride;
      from += (rest - outer * extent) * nest.loop[d].from_stride;
      if (outermost) break;
      rest = outer;
    }
    operation(to, from);
  }
};

/// A host thread takes a block of elements, and divides only to find where it starts.
template <class Operation>
struct BlockOfNest {
  using is_cohort_kernel = void;
  /// Enough elements that the divisions at a block's start do not count.
  static constexpr std::size_t block_size = 8192;

  LoopNest nest;
  Operation operation;

  COHORT_ANY_CALLEE
  COHORT_FUNCTION void operator()(std::int64_t block) const {
    // Copies, which the stores below cannot alias.
    const std::conditional_t<std::is_trivially_copyable_v<Operation>, Operation, const Operation&>
        apply = operation;
    const LoopNest::Loop inner = nest.loop[0];

    std::size_t rest = static_cast<std::size_t>(block) * block_size;
    std::size_t left = smaller(nest.count - rest, block_size);
    std::size_t first = rest % inner.extent;
    rest /= inner.extent;
    std::size_t index[LoopNest::max_depth] = {};
    std::size_t to = 0;
    std::size_t from = 0;
    for (std::size_t d = 1; d < nest.depth; ++d) {
      index[d] = rest % nest.loop[d].extent;
      rest /= nest.loop[d].extent;
      to += index[d] * nest.loop[d].to_stride;
      from += index[d] * nest.loop[d].from_stride;
    }

    while (left != 0) {
      const std::size_t end = smaller(inner.extent, first + left);
      for (std::size_t i = first; i < end; ++i) {
        apply(to + i * inner.to_stride, from + i * inner.from_stride);
      }
      left -= end - first;
      first = 0;
      for (std::size_t d = 1; d < nest.depth; ++d) {
        const LoopNest::Loop& outer = nest.loop[d];
        to += outer.to_stride;
        from += outer.from_stride;
        if (++index[d] < outer.extent) break;
        index[d] = 0;
        to -= outer.extent * outer.to_stride;
        from -= outer.extent * outer.from_stride;
      }
    }
  }
};

/// Calls `operation(to, from)` with each pair of offsets. `InOrder` keeps a host space's work on
/// the calling thread and outside any kernel, for elements that may share what they own.
template <bool InOrder, class Execution, class Operation>
void run_nest(std::string_view label, const Execution& space, const LoopNest& nest,
              const Operation& operation) {
  if constexpr (runs_on_gpu<Execution>) {
    for_each_index(label, space, nest.count, ElementOfNest<Operation>{nest, operation});
  } else {
    const BlockOfNest<Operation> kernel{nest, operation};
    const std::size_t blocks = divide_up(nest.count, kernel.block_size);
    if constexpr (InOrder) {
      space.fence();
      for (std::size_t block = 0; block < blocks; ++block) kernel(static_cast<std::int64_t>(block));
    } else {
      for_each_index(label, space, blocks, kernel);
    }
  }
}

}  // namespace cohort::detail
