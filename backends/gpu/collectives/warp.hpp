// Collectives among neighbouring lanes of one warp, made of shuffles.
#pragma once

#include <cohort/backends/gpu/collectives/words.hpp>
#include <cohort/core/team/team_handle.hpp>

#include COHORT_VENDOR_DEVICE_HEADER

#include <type_traits>

namespace cohort::detail {

/// `count` lanes from lane `first`. Either `first` is 0, or `count` is a power of two that divides
/// it. Each member of a collective has `stride` lanes, and its first lane's value counts.
struct WarpLanes {
  int first;
  int count;
  /// This lane's position among them.
  int rank;
  /// Every lane of the warp makes the next call together with this one, in groups of this size.
  bool is_converged;

  COHORT_FORCEINLINE void sync() const {
    with_mask<int>([&](vendor::LaneMask mask, auto /*fast*/) { vendor::lanes_barrier(mask); });
  }

  /// A barrier that the lanes may reach at different calls. Returns whether any passed true.
  COHORT_FORCEINLINE bool sync_any(bool vote) const {
    vendor::LaneMask votes = 0;
    with_mask<int>([&](vendor::LaneMask mask, auto /*fast*/) {
      votes = vendor::ballot(mask, vote);
      vendor::lanes_barrier(mask);
    });
    return (votes & own_mask()) != 0;
  }

  template <class T>
  COHORT_FORCEINLINE void broadcast(T& value, int from) const {
    with_mask<T>([&](vendor::LaneMask mask, auto /*fast*/) {
      const T taken = take(mask, value, from);
      vendor::lanes_barrier(
          mask);  // The lanes may share `value`, and shuffles do not order memory.
      value = taken;
    });
  }

  template <class Reducer, class T>
  COHORT_FORCEINLINE void reduce(const Reducer& reducer, T& value, int stride) const {
    with_mask<T>([&](vendor::LaneMask mask, auto fast) {
      join_pairs(mask, fast, reducer, value, stride);
      // a + b and b + a have the same bits, so after a plain sum the lanes agree already.
      if (!(IsPlainSum<Reducer> && fast && stride == 1)) value = take(mask, value, 0);
    });
  }

  /// Only the first lane gets the total.
  template <class Reducer, class T>
  COHORT_FORCEINLINE void reduce_to_first(const Reducer& reducer, T& value, int stride) const {
    with_mask<T>(
        [&](vendor::LaneMask mask, auto fast) { join_pairs(mask, fast, reducer, value, stride); });
  }

  template <class Reducer, class T>
  COHORT_FORCEINLINE ScanResult<T> scan(const Reducer& reducer, const T& mine, int stride) const {
    T value = mine;
    ScanResult<T> result{identity_of(reducer), value};
    with_mask<T>([&](vendor::LaneMask mask, auto fast) {
      if (stride > 1) value = take(mask, value, rank & -stride);
      join_earlier(mask, fast, reducer, value, stride, rank);
      const T before = from_below(mask, value, stride);
      if (rank >= stride) result.before = before;
      result.total = take(mask, value, count - 1);
    });
    return result;
  }

  /// An inclusive scan of runs of lanes. `reach` lanes of this lane's run come before it.
  template <class Reducer, class T>
  COHORT_FORCEINLINE void scan_runs(const Reducer& reducer, T& value, int reach) const {
    with_mask<T>([&](vendor::LaneMask mask, auto fast) {
      join_earlier(mask, fast, reducer, value, 1, reach);
    });
  }

  /// A bit for each of these lanes that passes true, by its rank.
  COHORT_FORCEINLINE vendor::LaneMask ballot(bool vote) const {
    vendor::LaneMask votes = 0;
    with_mask<int>(
        [&](vendor::LaneMask mask, auto /*fast*/) { votes = vendor::ballot(mask, vote); });
    return (votes & own_mask()) >> first;
  }

  COHORT_FORCEINLINE vendor::LaneMask own_mask() const {
    return ~vendor::LaneMask{0} >> (8 * static_cast<int>(sizeof(vendor::LaneMask)) - count)
                                       << first;
  }

  template <class T>
  COHORT_FORCEINLINE static T from_below(vendor::LaneMask mask, const T& value, int distance) {
    return exchange_words(value,
                          [&](auto word) { return vendor::shuffle_up(mask, word, distance); });
  }

  template <class T>
  COHORT_FORCEINLINE T take(vendor::LaneMask mask, const T& value, int from) const {
    return exchange_words(value,
                          [&](auto word) { return vendor::shuffle(mask, word, first + from); });
  }

 private:
  template <class Fast, class Reducer, class T>
  COHORT_FORCEINLINE void join_earlier(vendor::LaneMask mask, Fast fast, const Reducer& reducer,
                                       T& value, int stride, int reach) const {
    for_distances(fast, stride, [&](int distance) {
      T earlier = from_below(mask, value, distance);
      if (reach >= distance) {
        reducer.join(earlier, value);
        value = earlier;
      }
    });
  }

  /// The first lane always holds the lower half of a pair, so it joins in rank order.
  template <class Fast, class Reducer, class T>
  COHORT_FORCEINLINE void join_pairs(vendor::LaneMask mask, Fast fast, const Reducer& reducer,
                                     T& value, int stride) const {
    for_distances(fast, stride, [&](int distance) {
      const T other = exchange_words(
          value, [&](auto word) { return vendor::shuffle_xor(mask, word, distance); });
      if (fast || (rank ^ distance) < count) reducer.join(value, other);
    });
  }

  /// Shuffles under a constant mask are much cheaper, so a converged warp gets its own copy of
  /// `run`.
  template <class T, class Run>
  COHORT_FORCEINLINE void with_mask(const Run& run) const {
    if constexpr (fits_registers<T>) {
      if (is_converged) return run(~vendor::LaneMask{0}, std::true_type{});
    }
    run(own_mask(), std::false_type{});
  }

  /// The powers of two from `stride` to below `count`. The commonest case needs no branches.
  template <bool Fast, class Step>
  COHORT_FORCEINLINE void for_distances(std::bool_constant<Fast> /*fast*/, int stride,
                                        const Step& step) const {
    if (Fast && stride == 1 && count == vendor::warp_size()) {
      COHORT_DEVICE_UNROLL(6)
      for (int distance = 1; distance < vendor::widest_warp; distance *= 2) {
        if (distance < vendor::warp_size()) step(distance);
      }
    } else {
      COHORT_DEVICE_UNROLL(1)
      for (int distance = stride; distance < count; distance *= 2) step(distance);
    }
  }
};

}  // namespace cohort::detail
