// The template arguments of a policy, which may come in any order.
#pragma once

#include <cohort/core/base/error.hpp>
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

/// In a for over a range, each GPU thread runs this many iterations, unrolled. Hosts ignore it.
template <unsigned Size = 1>
struct StaticBatchSize {
  static_assert(Size > 0, "cohort: a StaticBatchSize is at least 1");
  using static_batch_size = StaticBatchSize;
  using type = StaticBatchSize;
  static constexpr unsigned batch_size = Size;
};

/// For kernels that call __syncthreads() themselves: a work hint or TUNED never packs their teams.
struct OneTeamPerBlock {};

/// As a RangePolicy's last argument: see set_chunk_size.
struct ChunkSize {
  COHORT_FUNCTION explicit ChunkSize(int size) : value(size) {}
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

/// For `prefer`: as many resident threads as fit, which is the default.
struct MaximizeOccupancy {
  explicit MaximizeOccupancy() = default;
};

/// For `prefer`: fill only this percentage of each multiprocessor's threads, to leave each more of
/// the cache. AUTO is 100. Throws Error for a number that is not from 0 to 100.
class DesiredOccupancy {
 public:
  DesiredOccupancy() = default;
  constexpr explicit DesiredOccupancy(AUTO_t /*tag*/) {}
  constexpr explicit DesiredOccupancy(MaximizeOccupancy /*tag*/) {}
  constexpr explicit DesiredOccupancy(int percent) : percent_(percent) {
    if (percent < 0 || percent > 100) {
      detail::fail("cohort: the desired occupancy is %d, but must be a percentage.", percent);
    }
  }
  constexpr int value() const { return percent_; }
  constexpr explicit operator int() const { return percent_; }

 private:
  int percent_ = 100;
};

// These tell a team query which kind of launch it is about.
struct ParallelForTag {};
struct ParallelReduceTag {};
struct ParallelScanTag {};

/// True of a team handle: any TeamPolicy's member_type.
template <class T>
concept TeamMember = requires { typename std::remove_cvref_t<T>::team_handle; };

namespace detail {

enum class Trait : std::uint8_t {
  nothing,
  space,
  team,
  schedule,
  index,
  bounds,
  batch,
  occupancy,
  one_team,
  shape,
  rank,
  tag
};

template <class T>
inline constexpr Trait trait_of = std::is_void_v<T>       ? Trait::nothing
                                  : std::is_integral_v<T> ? Trait::index
                                  : AnyExecutionSpace<T>  ? Trait::space
                                  : TeamMember<T>         ? Trait::team
                                                          : Trait::tag;
template <class Kind>
inline constexpr Trait trait_of<Schedule<Kind>> = Trait::schedule;
template <class Integer>
inline constexpr Trait trait_of<IndexType<Integer>> = Trait::index;
template <unsigned MaxThreads, unsigned MinBlocks>
inline constexpr Trait trait_of<LaunchBounds<MaxThreads, MinBlocks>> = Trait::bounds;
template <unsigned Size>
inline constexpr Trait trait_of<StaticBatchSize<Size>> = Trait::batch;
template <>
inline constexpr Trait trait_of<DesiredOccupancy> = Trait::occupancy;
template <>
inline constexpr Trait trait_of<MaximizeOccupancy> = Trait::nothing;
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
                "IndexType, LaunchBounds and TeamShape");
};

/// The occupancy is a base so that the default takes no room.
template <class... Args>
class PolicyTraits : FindTrait<Trait::occupancy, MaximizeOccupancy, Args...>::type,
                     public Kokkos::CohortAssociated<PolicyTraits<Args...>> {
  template <Trait Wanted, class Default>
  using Find = typename FindTrait<Wanted, Default, Args...>::type;
  using Index = Find<Trait::index, std::int64_t>;

 public:
  using execution_space = Find<Trait::space, DefaultExecutionSpace>;
  using schedule_type = Find<Trait::schedule, Schedule<Static>>;
  using launch_bounds = Find<Trait::bounds, LaunchBounds<>>;
  using static_batch_size = Find<Trait::batch, StaticBatchSize<>>;
  using occupancy_control = Find<Trait::occupancy, MaximizeOccupancy>;
  using team_shape = Find<Trait::shape, void>;
  using work_tag = Find<Trait::tag, void>;
  using index_type = typename std::conditional_t<std::is_integral_v<Index>,
                                                 std::type_identity<Index>, Index>::type;
  static constexpr bool one_team_per_block = ((trait_of<Args> == Trait::one_team) || ...);

  static_assert(std::is_void_v<work_tag> || std::is_empty_v<work_tag>,
                "cohort: a work tag must be an empty struct");

  static constexpr bool experimental_contains_desired_occupancy =
      std::is_same_v<occupancy_control, DesiredOccupancy>;

  PolicyTraits() = default;

  template <class... Others>
  explicit PolicyTraits([[maybe_unused]] const PolicyTraits<Others...>& other) {
    if constexpr (experimental_contains_desired_occupancy)
      set_occupancy(*this, other.desired_occupancy());
  }

  DesiredOccupancy desired_occupancy() const {
    return DesiredOccupancy(static_cast<const occupancy_control&>(*this));
  }

  friend void set_occupancy(PolicyTraits& policy, occupancy_control occupancy) {
    static_cast<occupancy_control&>(policy) = occupancy;
  }
};

template <class Policy, class Occupancy>
struct WithOccupancy;

template <template <class...> class Policy, class... Args, class Occupancy>
struct WithOccupancy<Policy<Args...>, Occupancy> {
  using type =
      Policy<std::conditional_t<trait_of<Args> == Trait::occupancy, void, Args>..., Occupancy>;
};

}  // namespace detail

/// A copy of `policy` that asks for a DesiredOccupancy, or for MaximizeOccupancy again. It affects
/// a GPU's for and reduce, and never their results.
template <class Policy, class Occupancy>
  requires std::is_same_v<Occupancy, DesiredOccupancy> ||
           std::is_same_v<Occupancy, MaximizeOccupancy>
auto prefer(const Policy& policy, Occupancy occupancy) {
  using Changed =
      typename std::conditional_t<std::is_same_v<typename Policy::occupancy_control, Occupancy>,
                                  std::type_identity<Policy>,
                                  detail::WithOccupancy<Policy, Occupancy>>::type;
  Changed changed(policy);
  set_occupancy(changed, occupancy);
  return changed;
}

}  // namespace cohort
