// The items of a shaped team on a GPU: each is a thread, and every size is a constant.
#pragma once

#include <cohort/backends/gpu/collectives/block.hpp>
#include <cohort/core/shape/per_item.hpp>

#include <cstdint>

namespace cohort::detail {

/// core/backend/contract.hpp says what each member does. Tests of the warp's size are no
/// `if constexpr` only because the emulated GPU and HIP's host pass cannot know it.
template <class Shape>
struct GpuItems {
  static constexpr int per_thread = 1;

  /// What a team takes of a warp that it shares.
  static constexpr unsigned padded_size = [] {
    unsigned size = 1;
    while (size < Shape::size) size *= 2;
    return size;
  }();

  /// Without `given` bounds, a block is one team, or up to four warps of packed ones.
  static constexpr unsigned launch_bound(unsigned given) {
    constexpr unsigned most_in_any_block = 1024;  // The planner refuses a larger shape.
    if (Shape::size > vendor::widest_warp) {
      return smaller(larger(given, Shape::size), most_in_any_block);
    }
    return given == 0 ? 4 * vendor::widest_warp : larger(given, padded_size);
  }

  /// AMD counts the warps on each of a compute unit's SIMD units, and a portable kernel its teams.
  static constexpr unsigned residency_bound(unsigned teams) {
    constexpr int simd_units = 4;
    const unsigned warps = teams * divide_up(Shape::size, vendor::widest_warp);
    return vendor::second_bound_counts_warps ? divide_up(warps, simd_units) : teams;
  }

  COHORT_FORCEINLINE static bool fits_warp() { return Shape::size <= vendor::warp_size(); }

  template <class Team>
  COHORT_FORCEINLINE static void barrier(const Team& team) {
    fits_warp() ? lanes_of(team).sync() : vendor::block_barrier("team_barrier");
  }

  COHORT_ANY_CALLEE
  template <class Team, class Lambda>
  COHORT_FORCEINLINE static void for_each(const Team& team, const Lambda& lambda) {
    ShapeItem<Shape> item{team.team_rank(), {}};
    set_indices<Shape::rank - 1>(item, static_cast<unsigned>(item.place));
    lambda(static_cast<ShapeItem<Shape>&&>(item));
  }

  template <int N, class Team, class Values>
  COHORT_FORCEINLINE static Values broadcast(const Team& team, Values x, int from) {
    if (N <= vendor::warp_size()) return take_in_warp<N>(team, x, from);
    if constexpr (N > narrowest_warp) group<Level::threads>(team).broadcast(x, from);
    return x;
  }

  template <int N, class Team, class Values, class From>
  COHORT_FORCEINLINE static Values shuffle(const Team& team, const Values& x, const From& from) {
    if constexpr (N > narrowest_warp) {
      if (N > vendor::warp_size()) return take_in_block(group<Level::threads>(team), x, from(0));
    }
    return take_in_warp<N>(team, x, from(0));
  }

  template <int N, class Team, class Values, class Op>
  COHORT_FORCEINLINE static Values reduce(const Team& team, Values x, const Op& op) {
    auto& value = x.slots[0];
    const WarpLanes lanes = lanes_of(team);
    // Only a group that ends within a warp, and is no power of two, has lanes without a partner.
    const bool is_whole = (N & (N - 1)) == 0 || N % vendor::warp_size() == 0;
    join_into_first<N>(team, value, op, is_whole ? vendor::widest_warp : lanes.count);
    if constexpr (N > narrowest_warp) {
      if (N > vendor::warp_size()) {
        reduce_warps(team, value, op);
        return x;
      }
    }
    x = take_in_warp<N>(team, x, 0);
    return x;
  }

  template <int N, class Team, class Values, class Op>
  COHORT_FORCEINLINE static Values scan(const Team& team, Values x, const Op& op) {
    using T = typename Values::value_type;
    T& value = x.slots[0];
    const WarpLanes lanes = lanes_of(team);
    const int rank = rank_in_group<N>(lanes);
    for_distances<N>([&](int distance) {
      const T earlier = take(team, value, lanes.rank - distance);
      if (rank >= distance) value = join(op, earlier, value);
    });
    if constexpr (N > narrowest_warp) {
      if (N > vendor::warp_size()) {
        const BlockThreads block = group<Level::threads>(team);
        const int warp = block.warp_index();
        const T before = join_warps(block, take(team, value, lanes.count - 1), op, warp);
        if (warp > 0) value = join(op, before, value);
      }
    }
    return x;
  }

  template <int N, class Team, class Flags, class Votes>
  COHORT_FORCEINLINE static void ballot(const Team& team, const Flags& flags, Votes& votes) {
    const WarpLanes lanes = lanes_of(team);
    const int rank = rank_in_group<N>(lanes);
    const bool flag = static_cast<bool>(flags.slots[0]);
    // Teams of one warp may wait for each other only in `take`, unless all are here already.
    if (waits_for_warp(team) && int{padded_size} < vendor::warp_size() &&
        !vendor::warp_is_converged()) {
      votes.slots[0] = std::uint32_t{flag} << rank;
      votes = reduce<N>(team, votes, [](std::uint32_t a, std::uint32_t b) { return a | b; });
      return;
    }
    const vendor::LaneMask all = vendor::ballot(mask_of(team), flag);
    votes.slots[0] = static_cast<std::uint32_t>(all >> (lanes.first + lanes.rank - rank)) &
                     (~std::uint32_t{0} >> (32 - N));
  }

 private:
  static constexpr int narrowest_warp = 32;

  template <int Dimension>
  COHORT_FORCEINLINE static void set_indices(ShapeItem<Shape>& item, unsigned rest) {
    if constexpr (Dimension == 0) {
      item.indices[0] = static_cast<int>(rest);
    } else {
      constexpr unsigned extent = Shape::extent(Dimension);  // So these are shifts or products.
      item.indices[Dimension] = static_cast<int>(rest % extent);
      set_indices<Dimension - 1>(item, rest / extent);
    }
  }

  /// The team's lanes in this thread's warp. Its mask is a constant for a team of whole warps.
  template <class Team>
  COHORT_FORCEINLINE static WarpLanes lanes_of(const Team& team) {
    const int width = vendor::warp_size();
    const int id = team.team_rank();
    if (Shape::size % width == 0) return {0, width, id & (width - 1), false};
    if (fits_warp()) return {group<Level::threads>(team).first_lane, Shape::size, id, false};
    return {0, smaller(width, Shape::size - (id & -width)), id & (width - 1), false};
  }

  /// Any mask but the whole warp's makes a shuffle half as slow again. So on real hardware a for
  /// uses that one: the warp's other lanes will either shuffle too, or exit.
  template <class Team>
  COHORT_FORCEINLINE static bool waits_for_warp(const Team& team) {
    return COHORT_DEVICE_PASS && !group<Level::threads>(team).workspace.threads_cannot_exit;
  }
  template <class Team>
  COHORT_FORCEINLINE static vendor::LaneMask mask_of(const Team& team) {
    return waits_for_warp(team) ? ~vendor::LaneMask{0} : lanes_of(team).own_mask();
  }

  /// The `value` of the lane that has this rank among the team's lanes in the warp. Every shuffle
  /// here is this one instruction, since teams of one warp may be in different branches. A lane
  /// then waits for the others to reach any shuffle of the same kind, and reads only its own team.
  template <class Team, class T>
  COHORT_FORCEINLINE static T take(const Team& team, const T& value, int from) {
    return lanes_of(team).take(mask_of(team), value, from);
  }

  /// Or in the warp, if the group spans several.
  template <int N>
  COHORT_FORCEINLINE static int rank_in_group(const WarpLanes& lanes) {
    return N == Shape::size ? lanes.rank : lanes.rank & (N - 1);
  }

  template <int N, class Step>
  COHORT_FORCEINLINE static void for_distances(const Step& step) {
    COHORT_DEVICE_UNROLL(6)
    for (int distance = 1; distance < smaller(N, vendor::widest_warp); distance *= 2) {
      if (distance < vendor::warp_size()) step(distance);
    }
  }

  COHORT_ANY_CALLEE
  template <class Op, class T>
  COHORT_FORCEINLINE static T join(const Op& op, const T& a, const T& b) {
    return static_cast<T>(op(a, b));
  }

  /// Joins each run of `N` lanes, without those from `count` on. The first lane of a run always
  /// holds the lower half of a pair, so it joins in rank order.
  template <int N, class Team, class T, class Op>
  COHORT_FORCEINLINE static void join_into_first(const Team& team, T& value, const Op& op,
                                                 int count) {
    const int rank = lanes_of(team).rank;
    for_distances<N>([&](int distance) {
      const T other = take(team, value, rank ^ distance);
      if (count == vendor::widest_warp || (rank ^ distance) < count) {
        value = join(op, value, other);
      }
    });
  }

  /// Gives every thread the join of the values in the first lanes of the team's warps.
  template <class Team, class T, class Op>
  COHORT_FORCEINLINE static void reduce_warps(const Team& team, T& value, const Op& op) {
    const BlockThreads block = group<Level::threads>(team);
    const WarpLanes lanes = lanes_of(team);
    const int warps = divide_up(Shape::size, vendor::warp_size());
    if constexpr (is_small_value<T>) {
      const WordArray<T> half(block.workspace.next_half());
      if (lanes.rank == 0) half.store(block.warp_index(), value);
      vendor::block_barrier("item_reduce");  // Between writing the half and reading it.
      if (warps > BlockThreads::few_warps && Shape::size % vendor::warp_size() == 0) {
        half.load(smaller(lanes.rank, warps - 1), value);
        join_into_first<divide_up(Shape::size, narrowest_warp)>(team, value, op, warps);
        value = take(team, value, 0);
        return;
      }
      half.load(0, value);
      COHORT_DEVICE_UNROLL(8)
      for (int warp = 1; warp < warps; ++warp) {
        T part = value;
        half.load(warp, part);
        value = join(op, value, part);
      }
    } else {
      value = join_warps(block, take(team, value, 0), op, warps);
    }
  }

  /// The join of `mine` over the warps below `stop`, or the first warp's if there are none.
  template <class T, class Op>
  COHORT_FORCEINLINE static T join_warps(const BlockThreads& block, const T& mine, const Op& op,
                                         int stop) {
    T total = mine;
    block.for_each_warp(mine, true, [&](int warp, const T& part) {
      if (warp == 0) {
        total = part;
      } else if (warp < stop) {
        total = join(op, total, part);
      }
    });
    return total;
  }

  template <int N, class Team, class Values>
  COHORT_FORCEINLINE static Values take_in_warp(const Team& team, const Values& x, int from) {
    const WarpLanes lanes = lanes_of(team);
    return take(team, x, lanes.rank - rank_in_group<N>(lanes) + from);
  }

  /// The workspace holds a word from only so many threads, so a large team takes several rounds.
  template <class Values>
  COHORT_FORCEINLINE static Values take_in_block(const BlockThreads& block, const Values& x,
                                                 int from) {
    constexpr unsigned per_round = Workspace::least_half_bytes / 4;
    return exchange_words(x, [&](std::uint32_t word) {
      std::uint32_t taken = 0;
      for (unsigned first = 0; first < Shape::size; first += per_round) {
        auto* const half = reinterpret_cast<std::uint32_t*>(block.workspace.next_half());
        if (const unsigned own = block.id - first; own < per_round) half[own] = word;
        vendor::block_barrier("item_shuffle");  // Between writing the half and reading it.
        if (const unsigned source = from - first; source < per_round) taken = half[source];
      }
      return taken;
    });
  }
};

}  // namespace cohort::detail
