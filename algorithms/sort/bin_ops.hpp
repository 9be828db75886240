// The BinOps that divide a line or a box evenly. A key outside the range goes to the nearest bin.
#pragma once

#include <cohort/algorithms/sort/checks.hpp>
#include <cohort/core/macros.hpp>

#include <type_traits>

namespace cohort {
namespace detail {

struct BinAxis {
  int bins = 0;
  double start = 0;
  double bins_per_unit = 0;

  /// Clamps before it converts, since converting a huge number or a NaN is undefined.
  COHORT_FORCEINLINE int bin(double key) const {
    const double place = bins_per_unit * (key - start);
    const double last = bins - 1;
    const double positive = place > 0 ? place : 0;
    return static_cast<int>(positive < last ? positive : last);
  }
};

}  // namespace detail

template <class KeyView>
class BinOp1D {
  using Key = typename KeyView::non_const_value_type;

 public:
  BinOp1D() = default;

  /// There is one bin more than `bins`, for the keys that equal `max`. Integers get a bin each if
  /// there are enough.
  BinOp1D(int bins, Key min, Key max) {
    const double width = static_cast<double>(max) - static_cast<double>(min);
    axis_ = {detail::checked_bin_count(bins + 1.0), static_cast<double>(min),
             std::is_integral_v<Key> && width <= bins ? 1 : bins / width};
  }

  COHORT_FUNCTION int max_bins() const { return axis_.bins; }

  template <class Keys>
  COHORT_FUNCTION int bin(const Keys& keys, int i) const {
    return axis_.bin(static_cast<double>(keys(i)));
  }

  /// The order within a bin: ascending.
  template <class Keys, class I, class OtherIndex>
  COHORT_FUNCTION bool operator()(const Keys& keys, I i, OtherIndex j) const {
    return keys(i) < keys(j);
  }

 private:
  detail::BinAxis axis_;
};

/// For keys of shape (n, 3). The last coordinate's bins are neighbours.
template <class KeyView>
class BinOp3D {
  using Key = typename KeyView::non_const_value_type;

 public:
  BinOp3D() = default;

  BinOp3D(const int bins[], const Key min[], const Key max[]) {
    double total = 1;
    for (int d = 0; d < 3; ++d) {
      total *= detail::checked_bin_count(bins[d]);
      const auto start = static_cast<double>(min[d]);
      axes_[d] = {bins[d], start, bins[d] / (static_cast<double>(max[d]) - start)};
    }
    detail::checked_bin_count(total);
  }

  COHORT_FUNCTION int max_bins() const { return axes_[0].bins * axes_[1].bins * axes_[2].bins; }

  template <class Keys>
  COHORT_FUNCTION int bin(const Keys& keys, int i) const {
    int cell = 0;
    for (int d = 0; d < 3; ++d) {
      cell = cell * axes_[d].bins + axes_[d].bin(static_cast<double>(keys(i, d)));
    }
    return cell;
  }

  /// The order within a bin: descending, as in Kokkos, with the first coordinate deciding first.
  template <class Keys, class I, class OtherIndex>
  COHORT_FUNCTION bool operator()(const Keys& keys, I i, OtherIndex j) const {
    for (int d = 0; d < 3; ++d) {
      if (keys(i, d) != keys(j, d)) return keys(i, d) > keys(j, d);
    }
    return false;
  }

 private:
  detail::BinAxis axes_[3];
};

}  // namespace cohort
