// The policy of a team kernel, and its queries.
#pragma once

#include <cohort/core/launch/launch.hpp>
#include <cohort/core/plan/team_planner.hpp>
#include <cohort/core/shape/shaped_member.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace cohort {

class ScratchLayout;

/// As the last argument of a scratch query: keep this many teams on each multiprocessor.
struct ResidentTeams {
  int count = 0;
};

namespace detail {

struct PerTeamBytes {
  std::size_t value;
};
struct PerThreadBytes {
  std::size_t value;
};

/// A team size or vector length, or AUTO or TUNED. -1 is how a policy reports AUTO.
struct SizeOrAuto {
  SizeOrAuto(AUTO_t /*tag*/) {}
  SizeOrAuto(TUNED_t /*tag*/) : is_tuned(true) {}
  template <std::convertible_to<std::int64_t> Size>
  SizeOrAuto(Size size) {
    const auto given = static_cast<std::int64_t>(size);
    is_auto = given == -1;
    if (!is_auto) value = given;
  }
  std::int64_t value = 1;
  bool is_auto = true;
  bool is_tuned = false;
};

template <class Policy>
struct TeamQuery;

}  // namespace detail

// For set_scratch_size: bytes for the whole team, or for each of its threads.
inline detail::PerTeamBytes PerTeam(std::size_t bytes) { return {bytes}; }
inline detail::PerThreadBytes PerThread(std::size_t bytes) { return {bytes}; }

/// A league of teams. A team has `team_size` threads, which share scratch and can synchronise, and
/// each thread has `vector_length` lanes. Either size may be AUTO or TUNED. `Traits` are as for
/// RangePolicy, OneTeamPerBlock and a TeamShape. With a TeamShape, the constructor takes no sizes
/// but the league's.
///
/// A launch throws Error for sizes or scratch that do not fit; a query returns 0 instead. Both ask
/// the same planner, so they agree. A scratch level other than 0 or 1 throws at once.
template <class... Traits>
class TeamPolicy : public detail::PolicyTraits<Traits...> {
 public:
  using traits = detail::PolicyTraits<Traits...>;
  using execution_policy = TeamPolicy;
  using typename traits::execution_space;
  using typename traits::team_shape;

 private:
  using Types = detail::TeamTypes<execution_space, team_shape, typename traits::launch_bounds>;
  static constexpr bool has_shape = !std::is_void_v<team_shape>;

 public:
  using member_type = typename Types::member;
  using launch_bounds = typename Types::bounds;

  TeamPolicy() = default;

  /// Bad sizes are refused by the launch, which can name the kernel.
  TeamPolicy(const execution_space& space, std::int64_t league_size, detail::SizeOrAuto team_size,
             detail::SizeOrAuto vector_length = 1)
      : space_(space) {
    static_assert(!has_shape,
                  "cohort: a TeamShape gives the team's size, so write `Policy(league)`, or "
                  "`Policy({rows, columns})` for a league of several dimensions");
    request_.league_size = league_size;
    request_.team_size = team_size.value;
    request_.auto_team_size = team_size.is_auto;
    // Programs compute this from a row length, and may get 0. Kokkos takes that as 1.
    const int lanes = detail::checked_bound<int>(vector_length.value);
    request_.vector_length = lanes == 0 ? 1 : lanes;
    request_.auto_vector_length = vector_length.is_auto;
    request_.tunes_team_size = team_size.is_tuned;
    request_.tunes_vector_length = vector_length.is_tuned;
  }

  TeamPolicy(std::int64_t league_size, detail::SizeOrAuto team_size,
             detail::SizeOrAuto vector_length = 1)
      : TeamPolicy(execution_space(), league_size, team_size, vector_length) {}

  /// With a TeamShape: a league of one to three dimensions, of which the last runs fastest. Throws
  /// Error for any other number.
  TeamPolicy(const execution_space& space, std::initializer_list<detail::LeagueExtent> league)
    requires has_shape
      : space_(space) {
    detail::set_league(request_, league);
  }
  explicit TeamPolicy(std::initializer_list<detail::LeagueExtent> league)
    requires has_shape
      : TeamPolicy(execution_space(), league) {}
  TeamPolicy(const execution_space& space, std::int64_t league_size)
    requires has_shape
      : space_(space) {
    detail::set_league(request_, {league_size});
  }
  explicit TeamPolicy(std::int64_t league_size)
    requires has_shape
      : TeamPolicy(execution_space(), league_size) {}

  template <class... Others>
  TeamPolicy(const TeamPolicy<Others...>& other)
      : traits(other),
        space_(other.space_),
        request_(other.request_),
        chunk_size_(other.chunk_size_) {
    static_assert(has_shape == TeamPolicy<Others...>::has_shape,
                  "cohort: a TeamPolicy with a TeamShape and one without do not convert");
  }

  const execution_space& space() const { return space_; }
  int league_size() const { return static_cast<int>(request_.league_size); }
  /// -1 if the launch chooses it; plan() shows the choice. On a host, AUTO without a hint is 1.
  /// With a TeamShape it is the number of items on a GPU, and 1 on a host.
  int team_size() const {
    if constexpr (has_shape) return team_shape::size / member_type::items_per_thread;
    const bool is_open =
        detail::runs_on_gpu<execution_space> || request_.work_hint > 0 || request_.tunes_team_size;
    return request_.auto_team_size && is_open ? -1 : static_cast<int>(request_.team_size);
  }
  int vector_length() const { return request_.auto_vector_length ? -1 : request_.vector_length; }

  /// A host thread takes a multiple of this many teams at a time.
  int chunk_size() const { return detail::larger(chunk_size_, 1); }
  /// 0 if the program left it to the library.
  friend int given_chunk_size(const TeamPolicy& policy) { return policy.chunk_size_; }
  TeamPolicy& set_chunk_size(int size) {
    chunk_size_ = size;
    return *this;
  }

  /// The typical length of the loop that AUTO is to fit: the vector loop if the vector length is
  /// AUTO, and otherwise the team's. Any length still runs. 0 takes the hint away.
  TeamPolicy& set_work_hint(std::int64_t length) {
    if (length < 0) {
      detail::fail("cohort: the work hint is %lld, but must be a loop's length, or 0 for none.",
                   static_cast<long long>(length));
    }
    request_.work_hint = detail::smaller(length, INT32_MAX);
    return *this;
  }
  std::int64_t work_hint() const { return request_.work_hint; }

  /// Reserves scratch at a level, for the kernel to carve. Takes PerTeam(bytes), PerThread(bytes)
  /// or both, and leaves the other requests as they are.
  template <class... Bytes>
    requires(sizeof...(Bytes) == 1 || sizeof...(Bytes) == 2)
  TeamPolicy& set_scratch_size(int level, Bytes... bytes) {
    (set(request_.scratch[detail::checked_level(level)], bytes), ...);
    return *this;
  }

  /// Takes a copy of a ScratchLayout, in place of any earlier one and beside set_scratch_size.
  template <std::same_as<ScratchLayout> Layout>
  TeamPolicy& set_scratch(const Layout& layout) {
    request_.buffers = buffers_of(layout);
    return *this;
  }

  std::size_t team_scratch_size(int level) const {
    return request_.scratch[detail::checked_level(level)].per_team;
  }
  std::size_t thread_scratch_size(int level) const {
    return request_.scratch[detail::checked_level(level)].per_thread;
  }
  /// What one team can carve. Under AUTO, give the team size to count per-thread bytes for.
  std::size_t scratch_size(int level, int for_team_size = -1) const {
    const int threads = detail::larger(for_team_size < 0 ? team_size() : for_team_size, 1);
    return detail::add_sizes(team_scratch_size(level),
                             detail::multiply_sizes(thread_scratch_size(level), threads));
  }

  // A kernel is named by `functor, [results or reducers...,] ParallelForTag or ParallelReduceTag`.

  /// The most PerTeam bytes that launch beside the policy's other requests. Given the kernel it is
  /// exact; without, it is safe for any value type. ResidentTeams may come last.
  template <class... Kernel>
  std::size_t team_scratch_max(int level, const Kernel&... kernel) const {
    return scratch_max(level, &ScratchRequest::per_team, kernel...);
  }

  /// As team_scratch_max, for PerThread bytes.
  template <class... Kernel>
  std::size_t thread_scratch_max(int level, const Kernel&... kernel) const {
    return scratch_max(level, &ScratchRequest::per_thread, kernel...);
  }

  /// The widest team that launches this kernel with the policy's scratch and vector length. With
  /// a TeamShape it is team_size(), or 0.
  template <class Functor, class... Rest>
  int team_size_max(const Functor& functor, const Rest&... rest) const {
    return Query::ask(*this, detail::most_team_size, functor, rest...);
  }

  /// A good team size for any league. From then on it is also what AUTO gives this functor.
  template <class Functor, class... Rest>
  int team_size_recommended(const Functor& functor, const Rest&... rest) const {
    const int size = Query::ask(*this, detail::recommended_team_size, functor, rest...);
    if (!has_shape) detail::add_recommendation(detail::mangled_name<Functor>(), size);
    return size;
  }

  /// A size that suits tiles. At level 0 any kernel can have it without a GPU's opt-in to more
  /// shared memory. It is not a limit: team_scratch_max is.
  static int scratch_size_max(int level) { return detail::portable_scratch(limits(), level); }

  /// A GPU's warp width. A longer vector length is rounded down.
  static int vector_length_max() {
    constexpr int widest_warp = 64;
    return detail::runs_on_gpu<execution_space> ? limits().warp_size : widest_warp;
  }

 private:
  using Query = detail::TeamQuery<TeamPolicy>;
  friend Query;
  template <class...>
  friend class TeamPolicy;

  static void set(ScratchRequest& request, detail::PerTeamBytes bytes) {
    request.per_team = bytes.value;
  }
  static void set(ScratchRequest& request, detail::PerThreadBytes bytes) {
    request.per_thread = bytes.value;
  }

  static detail::DeviceLimits limits() {
    return detail::Backend<execution_space>::limits(execution_space());
  }

  template <class... Kernel>
  std::size_t scratch_max(int level, std::size_t ScratchRequest::* which,
                          const Kernel&... kernel) const {
    int resident = 0;
    const auto note = [&]<class Argument>(const Argument& argument) {
      if constexpr (std::is_same_v<Argument, ResidentTeams>) resident = argument.count;
    };
    (note(kernel), ..., note(0));
    const auto most = [&](const auto&... inputs) {
      return detail::most_scratch(inputs..., level, which, resident);
    };
    if constexpr ((std::is_same_v<Kernel, ResidentTeams> && ...)) {
      return Query::ask_any_kernel(*this, most);
    } else {
      return Query::ask(*this, most, kernel...);
    }
  }

  execution_space space_;
  detail::TeamRequest request_;
  int chunk_size_ = 0;
};

template <class League, class... Sizes>
TeamPolicy(League, Sizes...) -> TeamPolicy<>;
template <class... Traits>
TeamPolicy(TeamPolicy<Traits...>) -> TeamPolicy<Traits...>;
template <AnyExecutionSpace Space, class... Sizes>
  requires(!std::same_as<Space, DefaultExecutionSpace>)
TeamPolicy(Space, Sizes...) -> TeamPolicy<Space>;

}  // namespace cohort
