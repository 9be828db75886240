// Collectives among neighbouring lanes of one warp, made of shuffles.
#pragma once

#include <cohort/backends/gpu/words.hpp>
#include <cohort/core/team_handle.hpp>

#include COHORT_VENDOR_DEVICE_HEADER

namespace cohort::detail {

/// `count` lanes from lane `first`. Either `first` is 0, or `count` is a power of two that divides
/// it. Each member of a collective has `stride` lanes, and its first lane's value counts.
struct WarpLanes {
  int first;
  int count;
  /// This lane's position among them.
  int rank;
  /// The rest of the warp is made of groups like this one, which may be making the same call.
  bool has_peers;

  COHORT_FORCEINLINE void sync() const {
    with_mask([&](vendor::LaneMask mask, bool /*all_pair_up*/) { vendor::lanes_barrier(mask); });
  }

  template <class T>
  COHORT_FORCEINLINE void broadcast(T& value, int from) const {
    with_mask<T>(
        [&](vendor::LaneMask mask, bool /*all_pair_up*/) { value = take(mask, value, from); });
  }

  template <class Reducer, class T>
  COHORT_FORCEINLINE void reduce(const Reducer& reducer, T& value, int stride) const {
    with_mask<T>([&](vendor::LaneMask mask, bool all_pair_up) {
      // The first lane always holds the lower half of a pair, so it joins in rank order.
      for_distances<T>(stride, [&](int distance) {
        const T other = exchange_words(
            value, [&](auto word) { return vendor::shuffle_xor(mask, word, distance); });
        if (all_pair_up || (rank ^ distance) < count) reducer.join(value, other);
      });
      value = take(mask, value, 0);
    });
  }

  template <class Reducer, class T>
  COHORT_FORCEINLINE Scanned<T> scan(const Reducer& reducer, T value, int stride) const {
    Scanned<T> result{identity_of(reducer), value};
    with_mask<T>([&](vendor::LaneMask mask, bool /*all_pair_up*/) {
      const auto from_below = [&](int distance) {
        return exchange_words(value,
                              [&](auto word) { return vendor::shuffle_up(mask, word, distance); });
      };
      if (stride > 1) value = take(mask, value, rank & -stride);
      for_distances<T>(stride, [&](int distance) {
        T earlier = from_below(distance);
        if (rank >= distance) {
          reducer.join(earlier, value);
          value = earlier;
        }
      });
      const T before = from_below(stride);
      if (rank >= stride) result.before = before;
      result.total = take(mask, value, count - 1);
    });
    return result;
  }

 private:
  template <class T>
  COHORT_FORCEINLINE T take(vendor::LaneMask mask, const T& value, int from) const {
    return exchange_words(value,
                          [&](auto word) { return vendor::shuffle(mask, word, first + from); });
  }

  /// Shuffles under a constant mask are much cheaper, so small values get a copy of the code for
  /// when the whole warp is in step and every lane has a partner at each distance.
  template <class T = int, class Run>
  COHORT_FORCEINLINE void with_mask(const Run& run) const {
    constexpr auto all = ~vendor::LaneMask{0};
    if (is_small_value<T> &&
        (count == vendor::warp_size() || (has_peers && vendor::whole_warp_is_here()))) {
      run(all, true);
    } else {
      run(all >> (8 * static_cast<int>(sizeof all) - count) << first, false);
    }
  }

  /// The powers of two from `stride` to below `count`.
  template <class T, class Step>
  COHORT_FORCEINLINE void for_distances(int stride, const Step& step) const {
    COHORT_DEVICE_UNROLL((is_small_value<T> ? 6 : 1))
    for (int distance = 1; distance < vendor::widest_warp; distance *= 2) {
      if (distance >= stride && distance < count) step(distance);
    }
  }
};

}  // namespace cohort::detail
