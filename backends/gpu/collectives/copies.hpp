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
    if (!std::is_trivially_copyable_v<T> || !Async::can_copy(copy.to, copy.from)) {
      assign_elements(team, copy);
    } else if (has_runs<wide>(copy)) [[likely]] {
      start_runs<wide, IsFixed>(team, copy);
    } else if (narrow > 1 && has_runs<narrow>(copy)) {
      start_runs<narrow, IsFixed>(team, copy);
    } else {
      // Smaller elements pass through registers, of which an unrolled loop would take many.
      start_runs<1, IsFixed && alignof(T) >= narrowest_copy>(team, copy);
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

  /// Whether both sides are made of aligned runs of `Run` elements, and the source ends between
  /// two. In a loop over tiles, the compiler can usually find the answer once.
  template <int Run, class T, int Rank>
  COHORT_FORCEINLINE static bool has_runs(const TileCopy<T, Rank>& copy) {
    if constexpr (Run == 1) {
      return true;
    } else {
      const TileDimension& fastest = copy.dimensions[Rank - 1];
      std::ptrdiff_t elements = fastest.extent | copy.offset_bits;
      COHORT_UNROLL
      for (int d = 0; d + 1 < Rank; ++d) {
        elements |= copy.dimensions[d].to_stride | copy.dimensions[d].from_stride;
      }
      return fastest.to_stride == 1 && fastest.from_stride == 1 && (elements & (Run - 1)) == 0 &&
             is_multiple_of(copy.to, Run * sizeof(T)) &&
             is_multiple_of(copy.from, Run * sizeof(T)) &&
             (fastest.limit % Run == 0 || fastest.has(fastest.extent - 1));
    }
  }

  template <int Run, class T, int Rank>
  COHORT_FORCEINLINE static unsigned count_runs(const TileCopy<T, Rank>& copy) {
    unsigned count = 1;
    COHORT_UNROLL
    for (int d = 0; d < Rank; ++d) count *= copy.dimensions[d].extent;
    return count / Run;
  }

  /// Of a run: its offsets in the tile and from the source's origin, and its slowest index.
  struct Place {
    std::ptrdiff_t to = 0;
    std::ptrdiff_t from = 0;
    unsigned row = 0;
    /// Whether the source has its other indices.
    bool has_others = true;
  };

  template <int Run, class T, int Rank>
  COHORT_FORCEINLINE static Place place_of(const TileCopy<T, Rank>& copy, unsigned run) {
    Place place;
    place.has_others = copy.exists;
    COHORT_UNROLL
    for (int d = Rank - 1; d >= 0; --d) {
      const TileDimension& along = copy.dimensions[d];
      const unsigned step = d == Rank - 1 ? Run : 1;
      const unsigned count = along.extent / step;
      const unsigned i = (d == 0 ? run : run % count) * step;
      place.to += i * along.to_stride;
      place.from += i * along.from_stride;
      place.row = i;
      if (d > 0) {
        place.has_others &= along.has(i);
        run /= count;
      }
    }
    return place;
  }

  /// With constant sizes, this is one instruction for each run and a few for its address and test.
  template <int Run, bool IsFixed, class T, int Rank>
  COHORT_FORCEINLINE static void start_runs(const BlockThreads& team,
                                            const TileCopy<T, Rank>& copy) {
    constexpr int size = sizeof(T);
    constexpr int bytes = Run * size;
    constexpr int piece = smaller(Run > 1 ? bytes : alignof(T), widest_access);
    const unsigned count = count_runs<Run>(copy);
    const auto id = static_cast<unsigned>(team.id);
    const auto threads = static_cast<unsigned>(team.threads);
    // If each turn of the team covers whole rows, a thread's runs are evenly spaced.
    const bool is_even =
        IsFixed && Rank == 2 && threads * Run % copy.dimensions[Rank - 1].extent == 0;
    const Place step = is_even ? place_of<Run>(copy, threads) : Place();
    auto to = Async::destination(copy.to);
    std::uintptr_t from = 0;  // No pointer, since it may lie outside the source.
    unsigned row = 0;
    unsigned limit = 0;
    COHORT_DEVICE_UNROLL(IsFixed ? 32 : 1)
    for (unsigned first = 0; first < count; first += threads) {
      if (first + threads > count && first + id >= count) break;
      if (is_even && first > 0) {
        to += step.to * size;
        from += step.from * size;
        row += step.row;
      } else {
        const Place place = place_of<Run>(copy, first + id);
        to = Async::destination(copy.to) + place.to * size;
        from = reinterpret_cast<std::uintptr_t>(copy.from) + (copy.origin + place.from) * size;
        row = copy.dimensions[0].source_index(place.row);
        limit = place.has_others ? copy.dimensions[0].limit : 0;
      }
      COHORT_DEVICE_UNROLL(8)
      for (int byte = 0; byte < bytes; byte += piece) {
        Async::template start<piece>(to + byte, from + byte, row < limit);
      }
    }
  }

  COHORT_ANY_CALLEE
  template <class T, int Rank>
  COHORT_FORCEINLINE static void assign_elements(const BlockThreads& team,
                                                 const TileCopy<T, Rank>& copy) {
    const unsigned count = count_runs<1>(copy);
    COHORT_DEVICE_UNROLL(1)
    for (auto n = static_cast<unsigned>(team.id); n < count; n += team.threads) {
      const Place place = place_of<1>(copy, n);
      if (place.has_others && copy.dimensions[0].has(place.row)) {
        copy.to[place.to] = copy.from[copy.origin + place.from];
      } else {
        set_to_zero(copy.to[place.to]);
      }
    }
  }
};

}  // namespace cohort::detail
