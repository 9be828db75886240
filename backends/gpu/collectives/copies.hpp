// copy_async on a GPU: the team's threads take turns at the tile, in the widest pieces that its
// alignment allows.
#pragma once

#include <cohort/backends/gpu/collectives/block.hpp>
#include <cohort/backends/gpu/vendor/tile_instructions.hpp>
#include <cohort/core/tiles/tile_copy.hpp>

namespace cohort::detail {

/// core/backend/contract.hpp says what each member does.
template <class Space>
struct GpuCopies {
  template <bool IsFixed, class T, int Rank>
  COHORT_FORCEINLINE static void start(const BlockThreads& team, const TileCopy<T, Rank>& copy) {
    constexpr int wide = elements_in<T>(widest_access);
    constexpr int narrow = elements_in<T>(narrowest_copy);
    const bool is_async = std::is_trivially_copyable_v<T> && Async::can_copy(copy.to, copy.from);
    if (is_async && has_runs<wide>(copy) && is_whole(copy)) [[likely]] {
      copy_whole<wide, IsFixed>(team, copy);
    } else if (wide > 1 && is_async && has_runs<wide>(copy) && ends_on_runs<wide>(copy)) {
      copy_clipped<wide>(team, copy, true);
    } else if (narrow > 1 && is_async && has_runs<narrow>(copy) && ends_on_runs<narrow>(copy)) {
      copy_clipped<narrow>(team, copy, true);
    } else {
      copy_clipped<1>(team, copy, is_async);
    }
    Async::end_batch();
  }

  COHORT_FORCEINLINE static void wait(int in_flight) { Async::wait(in_flight); }

 private:
  using Async = vendor::AsyncCopies<Space>;
  static constexpr std::size_t narrowest_copy = 4;

  template <class T>
  COHORT_FORCEINLINE static constexpr int elements_in(std::size_t bytes) {
    return bytes % sizeof(T) == 0 ? static_cast<int>(bytes / sizeof(T)) : 1;
  }

  /// Whether both sides are made of aligned runs of `Run` elements.
  template <int Run, class T, int Rank>
  COHORT_FORCEINLINE static bool has_runs(const TileCopy<T, Rank>& copy) {
    if constexpr (Run == 1) {
      return true;
    } else {
      const TileDimension& fastest = copy.dimensions[Rank - 1];
      std::ptrdiff_t elements = fastest.extent;
      COHORT_UNROLL
      for (int d = 0; d + 1 < Rank; ++d) {
        elements |= copy.dimensions[d].to_stride | copy.dimensions[d].from_stride;
      }
      const std::uintptr_t addresses =
          reinterpret_cast<std::uintptr_t>(copy.to) |
          (reinterpret_cast<std::uintptr_t>(copy.from) + copy.origin * sizeof(T));
      return fastest.to_stride == 1 && fastest.from_stride == 1 &&
             (elements * sizeof(T) | addresses) % (Run * sizeof(T)) == 0;
    }
  }

  /// Whether no run is partly outside the source.
  template <int Run, class T, int Rank>
  COHORT_FORCEINLINE static bool ends_on_runs(const TileCopy<T, Rank>& copy) {
    const TileDimension& fastest = copy.dimensions[Rank - 1];
    return fastest.is_whole() || ((fastest.corner | fastest.source_extent) & (Run - 1)) == 0;
  }

  template <class T, int Rank>
  COHORT_FORCEINLINE static bool is_whole(const TileCopy<T, Rank>& copy) {
    bool whole = true;
    COHORT_UNROLL
    for (int d = 0; d < Rank; ++d) whole &= copy.dimensions[d].is_whole();
    return whole;
  }

  template <int Run, class T, int Rank>
  COHORT_FORCEINLINE static unsigned count_runs(const TileCopy<T, Rank>& copy) {
    unsigned count = 1;
    COHORT_UNROLL
    for (int d = 0; d < Rank; ++d) count *= copy.dimensions[d].extent;
    return count / Run;
  }

  struct Place {
    std::ptrdiff_t to;
    std::ptrdiff_t from;
    bool exists;
  };

  template <int Run, class T, int Rank>
  COHORT_FORCEINLINE static Place place_of(const TileCopy<T, Rank>& copy, unsigned run) {
    Place place{0, 0, true};
    COHORT_UNROLL
    for (int d = Rank - 1; d >= 0; --d) {
      const TileDimension& along = copy.dimensions[d];
      const unsigned step = d == Rank - 1 ? Run : 1;
      const unsigned count = along.extent / step;
      const unsigned i = (d == 0 ? run : run % count) * step;
      if (d > 0) run /= count;
      place = {place.to + i * along.to_stride, place.from + i * along.from_stride,
               place.exists && along.has(static_cast<int>(i))};
    }
    return place;
  }

  template <int Run, class T>
  COHORT_FORCEINLINE static void start_run(T* tile, std::ptrdiff_t offset, const T* from) {
    constexpr int piece = smaller(Run > 1 ? Run * sizeof(T) : alignof(T), widest_access);
    const auto to = Async::destination(tile) + offset * static_cast<std::ptrdiff_t>(sizeof(T));
    COHORT_DEVICE_UNROLL(8)
    for (int byte = 0; byte < static_cast<int>(Run * sizeof(T)); byte += piece) {
      Async::template start<piece>(to + byte, reinterpret_cast<const char*>(from) + byte);
    }
  }

  /// With constant sizes, this is one instruction for each run and a few for its addresses.
  template <int Run, bool IsFixed, class T, int Rank>
  COHORT_FORCEINLINE static void copy_whole(const BlockThreads& team,
                                            const TileCopy<T, Rank>& copy) {
    const unsigned count = count_runs<Run>(copy);
    const auto id = static_cast<unsigned>(team.id);
    const auto threads = static_cast<unsigned>(team.threads);
    // If each turn of the team covers whole rows, a thread's runs are evenly spaced.
    const bool is_even =
        IsFixed && Rank == 2 && threads * Run % copy.dimensions[Rank - 1].extent == 0;
    const Place step = is_even ? place_of<Run>(copy, threads) : Place{};
    Place place = is_even ? place_of<Run>(copy, id) : Place{};
    std::uintptr_t from = 0;  // It ends beyond the source, where a pointer may not.
    if (is_even)
      from = reinterpret_cast<std::uintptr_t>(copy.from) + (copy.origin + place.from) * sizeof(T);
    COHORT_DEVICE_UNROLL(IsFixed ? 16 : 1)
    for (unsigned first = 0; first < count; first += threads) {
      if (first + threads > count && first + id >= count) break;
      if (is_even) {
        start_run<Run>(copy.to, place.to, reinterpret_cast<const T*>(from));
        place.to += step.to;
        from += step.from * sizeof(T);
      } else {
        place = place_of<Run>(copy, first + id);
        start_run<Run>(copy.to, place.to, copy.from + (copy.origin + place.from));
      }
    }
  }

  COHORT_ANY_CALLEE
  template <int Run, class T, int Rank>
  COHORT_FORCEINLINE static void copy_clipped(const BlockThreads& team,
                                              const TileCopy<T, Rank>& copy, bool is_async) {
    const unsigned count = count_runs<Run>(copy);
    COHORT_DEVICE_UNROLL(1)
    for (auto run = static_cast<unsigned>(team.id); run < count; run += team.threads) {
      const Place place = place_of<Run>(copy, run);
      T* const to = copy.to + place.to;
      if (!place.exists) {
        COHORT_UNROLL
        for (int i = 0; i < Run; ++i) to[i] = T();
      } else if (is_async) {
        start_run<Run>(copy.to, place.to, copy.from + (copy.origin + place.from));
      } else {
        *to = copy.from[copy.origin + place.from];
      }
    }
  }
};

}  // namespace cohort::detail
