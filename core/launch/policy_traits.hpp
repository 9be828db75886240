// The template arguments of a policy, which may come in any order.
#pragma once

#include <cohort/core/base/spaces.hpp>

#include <cstdint>
#include <type_traits>

namespace cohort {

struct Static {};
struct Dynamic {};

/// Dynamic lets idle host threads take more work. A GPU schedules its blocks either way.
template <class Kind>
struct Schedule {
  static_assert(std::is_same_v<Kind, Static> || std::is_same_v<Kind, Dynamic>,
                "cohort: write Schedule<Static> or Schedule<Dynamic>");
  using type = Kind;
};

/// The type of a policy's bounds. The default is std::int64_t.
template <class Integer>
struct IndexType {
  static_assert(std::is_integral_v<Integer>, "cohort: IndexType takes an integer type");
  using type = Integer;
};

/// Tells the GPU compiler the most threads in a block and the fewest blocks on a multiprocessor.
template <unsigned MaxThreads = 0, unsigned MinBlocks = 0>
struct LaunchBounds {
  static constexpr unsigned maxTperB = MaxThreads;
  static constexpr unsigned minBperSM = MinBlocks;
};

/// For kernels that call __syncthreads() themselves: a work hint or TUNED never packs their teams.
struct OneTeamPerBlock {};

/// As a RangePolicy's last argument: see set_chunk_size.
struct ChunkSize {
  explicit ChunkSize(int size) : value(size) {}
  int value;
};

struct AUTO_t {
  COHORT_FUNCTION constexpr const AUTO_t& operator()() const { return *this; }
};
/// In place of a team size or vector length: the launch chooses it, by rule and not by measurement.
inline constexpr AUTO_t AUTO{};

struct TUNED_t {};
/// In place of AUTO: the kernel's first launches try several sizes, and the fastest is kept.
inline constexpr TUNED_t TUNED{};

// These tell a team query which kind of launch it is about.
struct ParallelForTag {};
struct ParallelReduceTag {};
struct ParallelScanTag {};

namespace detail {

enum class Trait : std::uint8_t { nothing, space, schedule, index, bounds, one_team, rank, tag };

template <class T>
inline constexpr Trait trait_of = std::is_void_v<T>       ? Trait::nothing
                                  : std::is_integral_v<T> ? Trait::index
                                  : AnyExecutionSpace<T>  ? Trait::space
                                                          : Trait::tag;
template <class Kind>
inline constexpr Trait trait_of<Schedule<Kind>> = Trait::schedule;
template <class Integer>
inline constexpr Trait trait_of<IndexType<Integer>> = Trait::index;
template <unsigned MaxThreads, unsigned MinBlocks>
inline constexpr Trait trait_of<LaunchBounds<MaxThreads, MinBlocks>> = Trait::bounds;
template <>
inline constexpr Trait trait_of<OneTeamPerBlock> = Trait::one_team;

/// The one of `Args` that is of the kind `Wanted`, or else `Default`.
template <Trait Wanted, class Default, class... Args>
struct FindTrait : std::type_identity<Default> {};

template <Trait Wanted, class Default, class First, class... Rest>
struct FindTrait<Wanted, Default, First, Rest...>
    : std::conditional_t<trait_of<First> == Wanted, std::type_identity<First>,
                         FindTrait<Wanted, Default, Rest...>> {
  static_assert(trait_of<First> != Wanted || ((trait_of<Rest> != Wanted) && ...),
                "cohort: a policy takes at most one each of execution space, work tag, Schedule, "
                "IndexType and LaunchBounds");
};

template <class... Args>
class PolicyTraits {
  template <Trait Wanted, class Default>
  using Find = typename FindTrait<Wanted, Default, Args...>::type;
  using Index = Find<Trait::index, std::int64_t>;

 public:
  using execution_space = Find<Trait::space, DefaultExecutionSpace>;
  using schedule_type = Find<Trait::schedule, Schedule<Static>>;
  using launch_bounds = Find<Trait::bounds, LaunchBounds<>>;
  using work_tag = Find<Trait::tag, void>;
  using index_type = typename std::conditional_t<std::is_integral_v<Index>,
                                                 std::type_identity<Index>, Index>::type;
  static constexpr bool one_team_per_block = ((trait_of<Args> == Trait::one_team) || ...);

  static_assert(std::is_void_v<work_tag> || std::is_empty_v<work_tag>,
                "cohort: a work tag must be an empty struct");
};

}  // namespace detail
}  // namespace cohort
