// A team's matrix product on a GPU's matrix units, for a sum that is held in fragments.
// backends/gpu/vendor/tile_instructions.hpp says which lane holds what.
#pragma once

#include <cohort/backends/gpu/vendor/tile_instructions.hpp>
#include <cohort/core/tiles/operands.hpp>

namespace cohort::detail {

template <class Unit, class Distribution>
class FragmentProduct {
 public:
  COHORT_FORCEINLINE explicit FragmentProduct(unsigned thread) : thread_(thread) {}

  template <class Matrix, class Left, class Right>
  COHORT_FORCEINLINE void add(Matrix& sum, const Left& a, const Right& b) const {
    if constexpr (Unit::per_word == 2 && Left::depth % step == 0 && Distribution::rows_fit &&
                  Distribution::columns_fit && across % 2 == 0) {
      // The types of a layout's buffers settle this test, and leave one branch.
      if (has_blocks(a) && has_blocks(b)) return add_steps<true>(sum, a, b);
    }
    add_steps<false>(sum, a, b);
  }

 private:
  using Word = typename Unit::Word;
  /// The depth of one instruction, and the fragments of a group of lanes.
  static constexpr int step = 8 * Unit::per_word;
  static constexpr int down = Distribution::rows / 2;
  static constexpr int across = Distribution::columns / 2;

  template <bool InBlocks, class Matrix, class Left, class Right>
  COHORT_FORCEINLINE void add_steps(Matrix& sum, const Left& a, const Right& b) const {
    constexpr int steps = divide_up(Left::depth, step);
    COHORT_DEVICE_UNROLL(Left::in_registers || steps <= 8 ? steps : 4)
    for (int k = 0; k < steps * step; k += step) {
      Word left[down][4];
      COHORT_UNROLL
      for (int i = 0; i < down; ++i) load_left<InBlocks>(left[i], a, i, k);
      Word right[4];
      COHORT_UNROLL
      for (int j = 0; j < across; ++j) {
        const int column = Distribution::first_column(thread_) + 8 * j;
        Word* const words = right + j % 2 * 2;
        if constexpr (!InBlocks) {
          words[0] = gather<Distribution::columns_fit, Left::in_registers>(b, column, k, 0);
          words[1] = gather<Distribution::columns_fit, Left::in_registers>(b, column, k, 1);
        } else if (j % 2 == 0) {
          load_blocks(words, b, column + lane() / 16 * 8, k + lane() / 8 % 2 * 8);
        }
        COHORT_UNROLL
        for (int i = 0; i < down; ++i) {
          Unit::multiply_add(&sum.slots[2 * i][2 * j], &sum.slots[2 * i + 1][2 * j], left[i],
                             words);
        }
      }
    }
  }

  template <bool InBlocks, class Left>
  COHORT_FORCEINLINE void load_left(Word* words, const Left& a, int fragment, int k) const {
    const int row = Distribution::first_row(thread_) + 16 * fragment;
    if constexpr (InBlocks && !Left::in_registers) {
      load_blocks(words, a, row + lane() / 8 % 2 * 8, k + lane() / 16 * 8);
    } else {
      COHORT_UNROLL
      for (int w = 0; w < 4; ++w) {
        if constexpr (Left::in_registers) {
          words[w] = held(a, 2 * fragment + w % 2, k / 4 + w / 2 * Unit::per_word);
        } else {
          words[w] = gather<Distribution::rows_fit, false>(a, row + w % 2 * 8, k, w / 2);
        }
      }
    }
  }

  /// The word that starts at this thread's column `j` of an accumulator.
  template <class Left>
  COHORT_FORCEINLINE Word held(const Left& a, int i, int j) const {
    const auto element = [&](int at) __attribute__((always_inline)) {
      using T = std::remove_cvref_t<decltype(a.matrix.slots[0][0])>;
      if (at / 2 * 8 >= Left::depth) return T();
      const bool exists = Left::depth % 8 == 0 || Distribution::column(thread_, at) < Left::depth;
      return exists ? a.matrix.slots[i][at] : T();
    };
    if constexpr (Unit::per_word == 2) {
      return Unit::word(element(j), element(j + 1));
    } else {
      return Unit::word(static_cast<typename Left::Element>(element(j)));
    }
  }

  /// This lane's first or second word of a step, for its line of the 8 from `first`. An accumulator
  /// holds neighbours `InPairs`. The order along the depth is free if both sides have the same.
  template <bool Fit, bool InPairs, class Operand>
  COHORT_FORCEINLINE Word gather(const Operand& side, int first, int k, int second) const {
    using T = typename Operand::Element;
    const int q = lane() % 4;
    k += InPairs && Unit::per_word == 1 ? 2 * q + second : (q + 4 * second) * Unit::per_word;
    const auto element = [&](int at) __attribute__((always_inline)) {
      const bool exists = Operand::depth % step == 0 || at < Operand::depth;
      return exists ? side.template at<Fit>(first + lane() / 4, at) : T();
    };
    if constexpr (Unit::per_word == 2) {
      return Unit::word(element(k), element(k + 1));
    } else {
      return Unit::word(element(k));
    }
  }

  /// Whether the unit can load this side by itself, in 8 x 8 blocks.
  template <class Operand>
  COHORT_FORCEINLINE static bool has_blocks([[maybe_unused]] const Operand& side) {
    if constexpr (Operand::in_registers) {
      return true;
    } else {
      return Unit::can_load(side.data) && is_multiple_of(side.data, widest_access) &&
             ((side.depth_stride == 1 && side.stride % 8 == 0) ||
              (side.stride == 1 && side.depth_stride % 8 == 0));
    }
  }

  /// `line` and `k` are the corner of the block of which this lane names a row.
  template <class Operand>
  COHORT_FORCEINLINE void load_blocks(Word* words, const Operand& side, int line, int k) const {
    if (side.depth_stride == 1) {
      Unit::template load<false>(words, side.address(line + lane() % 8, k));
    } else {
      Unit::template load<true>(words, side.address(line, k + lane() % 8));
    }
  }

  COHORT_FORCEINLINE int lane() const { return static_cast<int>(thread_ % 32); }

  unsigned thread_;
};

}  // namespace cohort::detail
