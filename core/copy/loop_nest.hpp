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

/// A nest that transposes goes by tiles, so that it uses whole cache lines of both arrays. Its
/// first loop is the destination's fastest and its second the source's, and both count tiles.
struct TiledNest : LoopNest {
  /// Of those two loops: the elements, and the logarithm of a tile's side, which is 0 for no tiles.
  std::size_t length[2] = {};
  unsigned log_side[2] = {};

  /// With tiles of 2^`log_elements`, in rows of at least 2^`log_row`. A nest that does not
  /// transpose, or has no longer rows, gets none.
  TiledNest(const LoopNest& nest, unsigned log_elements, unsigned log_row);

  COHORT_FORCEINLINE unsigned log_tile() const { return log_side[0] + log_side[1]; }
};

/// Where a tile of a TiledNest starts.
struct TileCorner {
  std::size_t to = 0;
  std::size_t from = 0;
  /// Its indices in the first two loops.
  std::size_t column = 0;
  std::size_t row = 0;

  template <class Index>
  COHORT_FORCEINLINE TileCorner(const TiledNest& nest, Index rest) {
    COHORT_DEVICE_UNROLL(9)
    for (std::size_t d = 0; d < LoopNest::max_depth; ++d) {
      const bool outermost = d + 1 == nest.depth;
      const auto extent = static_cast<Index>(nest.loop[d].extent);
      const Index outer = outermost ? 0 : rest / extent;
      Index index = rest - outer * extent;
      if (d == 0) column = index <<= nest.log_side[0];
      if (d == 1) row = index <<= nest.log_side[1];
      to += index * nest.loop[d].to_stride;
      from += index * nest.loop[d].from_stride;
      if (outermost) break;
      rest = outer;
    }
  }
};

/// A GPU thread takes one element.
template <class Operation>
struct ElementOfNest {
  /// A block's worth.
  static constexpr unsigned log_tile = 8;
  static constexpr unsigned log_row = 4;

  ElementOfNest(const LoopNest& loops, const Operation& each)
      : nest(loops, log_tile, log_row), operation(each) {}

  TiledNest nest;
  Operation operation;

  COHORT_FUNCTION void operator()(std::int64_t item) const {
    // A 64-bit division costs a GPU several times what a 32-bit one does.
    if (nest.count >> (32 - nest.log_tile()) == 0) {
      visit(static_cast<std::uint32_t>(item));
    } else {
      visit(static_cast<std::uint64_t>(item));
    }
  }

  template <class Index>
  COHORT_FORCEINLINE void visit(Index item) const {
    TileCorner at(nest, item >> nest.log_tile());
    if (nest.log_tile() > 0) {
      const unsigned within = item % (1U << log_tile);
      const unsigned i = within & ((1U << nest.log_side[0]) - 1);
      const unsigned j = within >> nest.log_side[0];
      if (at.column + i >= nest.length[0] || at.row + j >= nest.length[1]) return;
      at.to += i * nest.loop[0].to_stride + j * nest.loop[1].to_stride;
      at.from += i * nest.loop[0].from_stride + j * nest.loop[1].from_stride;
    }
    operation(at.to, at.from);
  }
};

/// A host thread takes a block of elements, and divides only to find where it starts.
template <class Operation>
struct BlockOfNest {
  using is_cohort_kernel = void;
  /// Enough elements that the divisions at a block's start do not count.
  static constexpr unsigned log_tile = 13;
  static constexpr std::size_t block_size = 1U << log_tile;
  static constexpr unsigned log_row = 5;

  BlockOfNest(const LoopNest& loops, const Operation& each)
      : nest(loops, log_tile, log_row), operation(each) {}

  TiledNest nest;
  Operation operation;

  COHORT_ANY_CALLEE
  COHORT_FUNCTION void operator()(std::int64_t block) const {
    // Copies, which the stores below cannot alias.
    const std::conditional_t<std::is_trivially_copyable_v<Operation>, Operation, const Operation&>
        apply = operation;
    const LoopNest::Loop inner = nest.loop[0];
    if (nest.log_tile() > 0) {
      const TileCorner at(nest, static_cast<std::size_t>(block));
      const LoopNest::Loop outer = nest.loop[1];
      const std::size_t columns = smaller(nest.length[0] - at.column, 1U << nest.log_side[0]);
      const std::size_t rows = smaller(nest.length[1] - at.row, 1U << nest.log_side[1]);
      for (std::size_t j = 0; j < rows; ++j) {
        for (std::size_t i = 0; i < columns; ++i) {
          apply(at.to + j * outer.to_stride + i * inner.to_stride,
                at.from + j * outer.from_stride + i * inner.from_stride);
        }
      }
      return;
    }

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
    const ElementOfNest<Operation> kernel(nest, operation);
    for_each_index(label, space, kernel.nest.count << kernel.nest.log_tile(), kernel);
  } else {
    const BlockOfNest<Operation> kernel(nest, operation);
    const std::size_t blocks =
        divide_up(kernel.nest.count << kernel.nest.log_tile(), kernel.block_size);
    if constexpr (InOrder) {
      space.fence();
      for (std::size_t block = 0; block < blocks; ++block) kernel(static_cast<std::int64_t>(block));
    } else {
      for_each_index(label, space, blocks, kernel);
    }
  }
}

}  // namespace cohort::detail
