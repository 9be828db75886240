// The loop in which a host thread runs its part of some teams, one after another.
#pragma once

#include <cohort/backends/host/member.hpp>
#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/shape/shaped_member.hpp>

namespace cohort::detail {

template <class Member>
struct HostTeams {
  explicit HostTeams(const LaunchPlan& /*plan*/) {}

  /// `context` is a copy, which the kernel's stores cannot change.
  template <class Body>
  [[gnu::always_inline]] void run(const Body& body, typename Body::value_type& value,
                                  const HostTeamContext context, int begin, int end) const {
    if constexpr (checks_sum<Body>) {
      check_sum(iterations_to_check(length_of(begin, end)), value, [&](int /*k*/, auto& sum) {
        body.accumulate(sum, Member(context, begin++));
        context.threads.end_team();
      });
    }
    for (int rank = begin; rank < end; ++rank) {
      body.accumulate(value, Member(context, rank));
      // The next team gets the same scratch, and any workspace that is indexed by thread.
      context.threads.end_team();
    }
  }
};

template <ShapedTeam Member>
struct HostTeams<Member> {
  explicit HostTeams(const LaunchPlan& plan) : league(plan) {}

  template <class Body>
  [[gnu::always_inline]] void run(const Body& body, typename Body::value_type& value,
                                  const HostTeamContext& context, int begin, int end) const {
    run_flattened<Body>(body.functor, body.reducer, value, context, league, begin, end);
  }

  League league;

 private:
  /// With all of a team's code in one function, the compiler sees that it is one thread, and that
  /// nothing else points to its per-item values.
  template <class Body>
  [[gnu::flatten]] COHORT_HOST_RESTRICT_FUNCTION static void run_flattened(
      const typename Body::functor_type& COHORT_HOST_RESTRICT functor,
      const typename Body::reducer_type& reducer, typename Body::value_type& value,
      HostTeamContext context, const League teams, int begin, int end) {
    inside_kernel = true;  // As in run_unaliased.
    context.threads = {};
    const Body body{functor, reducer};
    for (int rank = begin; rank < end; ++rank) {
      Member team(teams, context, rank);
      team.items_share_parts = Body::reduces && !std::is_arithmetic_v<typename Body::value_type>;
      body.accumulate(value, team);
    }
  }
};

}  // namespace cohort::detail
