// How a GPU grid covers a box. A thread takes a pencil: a few points along the slowest dimension,
// which share the cost of finding the first. Pencils are numbered through the other dimensions as
// if those were one, so neighbouring threads' accesses coalesce whatever the extents. A Walk says
// in which directions those neighbours lie.
#pragma once

#include <cohort/core/md/md_loop.hpp>
#include <cohort/core/md/walk.hpp>

#include <vector>

namespace cohort::detail {

/// Divides by an extent with a multiplication. Unlike Divisor, it is exact for any 31 or 63 bits.
struct Radix {
  std::uint64_t value = 1;
  std::uint64_t inverse = 0;
  unsigned shift = 0;

  /// For numbers of `bits` bits, the top one of which is 0.
  static Radix of(std::uint64_t value, int bits);

  /// Removes the lowest digit from `number`, and returns it.
  template <class Unsigned>
  COHORT_FORCEINLINE Unsigned take(Unsigned& number) const {
    using Product = std::conditional_t<sizeof(Unsigned) == 4, std::uint64_t, __uint128_t>;
    const Unsigned whole = number;
    const Product product = static_cast<Product>(2 * whole) * static_cast<Unsigned>(inverse);
    number = static_cast<Unsigned>(product >> 8 * sizeof(Unsigned)) >> shift;
    return whole - number * static_cast<Unsigned>(value);
  }
};

/// The box's own order, or if that is doubtful a walk that is never bad. A reduce keeps it. A
/// warp's patch is 1, 2 or 4 wide. With 8 by 4 doubles, accesses use whole sectors in either
/// direction.
Walk first_gpu_walk(const Axis* axes, int rank, bool views_oppose_order);
/// The walks that differ from `best` in one way.
std::vector<Walk> gpu_walks_near(Walk best, int rank);

struct Pencils {
  std::uint64_t count = 0;
  /// The pencils' numbers need more than 31 bits.
  bool wide = false;
  /// The digits of a pencil's number stand for the axes in another order than the box's.
  bool is_permuted = false;
  bool is_interleaved = false;
  /// Long rows are cut into strips, and a block takes a strip of 2^n rows. A block so covers a
  /// brick, in which a stencil finds most neighbours in the multiprocessor's own cache. 0 for none.
  unsigned log_rows_together = 0;
  /// By axis.
  std::uint8_t digit_of[max_rank] = {};
  /// By digit, as is `radix`.
  std::int64_t lower[max_rank] = {};
  /// The extents but for the slowest. The first is the width of a strip, if there are strips.
  Radix radix[max_rank - 1];
  /// The lowest digit of all: this many pencils start side by side along the slowest dimension.
  Radix interleaved;

  Radix strips;
  std::uint64_t row_length = 0;
  std::uint64_t rows = 0;

  /// Along the slowest dimension, pencil number p starts at `p * spacing` and moves by `stride`.
  /// The first `full` pencils have `steps` points, and the others `fewer_steps`. Of the interleaved
  /// ones among those, the first `longer` have one more.
  std::uint64_t spacing = 0;
  std::uint64_t stride = 0;
  std::uint64_t full = 0;
  int steps = 0;
  int fewer_steps = 0;
  unsigned longer = 0;

  /// `threads` is how many the device runs at once.
  static Pencils over(const Axis* axes, int rank, Walk walk, bool reduces, std::uint64_t threads);

  /// Sets `at` to a pencil's first point and returns its length, which is 0 beyond a strip's edge.
  template <class Index, int N>
  COHORT_FORCEINLINE int start(std::uint64_t pencil, Index (&at)[N]) const {
    return wide ? decode(pencil, at) : decode(static_cast<std::uint32_t>(pencil), at);
  }

 private:
  template <class Unsigned, class Index, int N>
  COHORT_FORCEINLINE int decode(Unsigned rest, Index (&at)[N]) const {
    const Unsigned layer = is_interleaved ? interleaved.take(rest) : 0;
    Unsigned column = radix[0].take(rest);
    if (N > 2 && log_rows_together > 0) {
      const Unsigned row_in_group = rest & ((1U << log_rows_together) - 1);
      rest >>= log_rows_together;
      column += strips.take(rest) * static_cast<Unsigned>(radix[0].value);
      rest = (rest << log_rows_together) + row_in_group;
      if (column >= static_cast<Unsigned>(row_length) || rest >= static_cast<Unsigned>(rows))
        return 0;
    }
    at[0] = advance(static_cast<Index>(lower[0]), column);
    for (int d = 1; d < N - 1; ++d) {
      at[d] = advance(static_cast<Index>(lower[d]), radix[d].take(rest));
    }
    if (N > 2 && is_permuted) permute(at);
    at[N - 1] = advance(static_cast<Index>(lower[N - 1]), rest * spacing + layer);
    return rest < static_cast<Unsigned>(full) ? steps : fewer_steps + (layer < longer ? 1 : 0);
  }

  /// With selections, since an index that is not constant would send the array to memory.
  template <class Index, int N>
  COHORT_FORCEINLINE void permute(Index (&at)[N]) const {
    Index digits[N];
    for (int d = 0; d < N - 1; ++d) digits[d] = at[d];
    for (int d = 0; d < N - 1; ++d) {
      for (int k = 0; k < N - 1; ++k) at[d] = digit_of[d] == k ? digits[k] : at[d];
    }
  }
};

}  // namespace cohort::detail
