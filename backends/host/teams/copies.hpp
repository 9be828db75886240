// copy_async on a host, where each thread of the team copies its part at once.
#pragma once

#include <cohort/backends/host/member.hpp>
#include <cohort/core/tiles/tile_copy.hpp>

namespace cohort::detail {

/// core/backend/contract.hpp says what each member does.
struct HostCopies {
  template <bool IsFixed, class T, int Rank>
  COHORT_FORCEINLINE static void start(const HostThreads& threads, const TileCopy<T, Rank>& copy) {
    int begin = 0;
    int end = copy.dimensions[0].extent;
    threads.narrow(begin, end);
    copy_range<0>(copy, begin, end, copy.to, copy.origin, copy.exists);
  }

  COHORT_FORCEINLINE static void wait(int /*in_flight*/) {}

 private:
  static constexpr std::size_t cache_line = 64;

  /// `exists` says whether the source has the indices of the dimensions before `D`.
  COHORT_ANY_CALLEE
  template <int D, class T, int Rank>
  COHORT_FORCEINLINE static void copy_range(const TileCopy<T, Rank>& copy, int begin, int end,
                                            T* to, std::ptrdiff_t origin, bool exists) {
    const TileDimension along = copy.dimensions[D];
    if constexpr (D + 1 < Rank) {
      for (int i = begin; i < end; ++i) {
        copy_range<D + 1>(copy, 0, copy.dimensions[D + 1].extent, to + i * along.to_stride,
                          origin + i * along.from_stride, exists && along.has(i));
      }
    } else {
      const std::ptrdiff_t corner = along.corner;
      const std::ptrdiff_t first = smaller(-corner, end);
      const std::ptrdiff_t stop = exists ? smaller(along.limit - corner, end) : 0;
      std::ptrdiff_t i = begin;
      for (; i < first; ++i) set_to_zero(to[i * along.to_stride]);
      if constexpr (std::is_trivially_copyable_v<T> && cache_line % sizeof(T) == 0) {
        // A tile's rows are too short to repay the start of a whole memcpy.
        constexpr int step = cache_line / sizeof(T);
        if (along.to_stride == 1 && along.from_stride == 1) {
          for (; i + step <= stop; i += step) {
            __builtin_memcpy(to + i, copy.from + (origin + i), cache_line);
          }
        }
      }
      for (; i < stop; ++i) to[i * along.to_stride] = copy.from[origin + i * along.from_stride];
      for (; i < end; ++i) set_to_zero(to[i * along.to_stride]);
    }
  }
};

}  // namespace cohort::detail
