// What BinSort hands to a backend. Atomics would make the order in a bin differ between runs, so
// every backend uses a stable sort.
#pragma once

#include <cohort/core/base/arithmetic.hpp>

namespace cohort::detail {

/// The keys from `first` on, and what their BinOp says of them.
template <class Keys, class BinOp>
struct BinnedKeys {
  Keys keys;
  BinOp op;
  int first;
  int bins;

  /// Clamped, since a user's BinOp may not expect every key.
  COHORT_ANY_CALLEE
  COHORT_FORCEINLINE unsigned bin(std::size_t i) const {
    const int index = first + static_cast<int>(i);
    return static_cast<unsigned>(smaller(larger<int>(op.bin(keys, index), 0), bins - 1));
  }

  COHORT_ANY_CALLEE
  COHORT_FORCEINLINE bool before(int a, int b) const { return op(keys, a, b); }
};

/// `order` has the keys' indices, bin after bin.
template <class Size>
struct BinTables {
  Size* order;
  Size* offsets;
  int* counts;
};

}  // namespace cohort::detail
