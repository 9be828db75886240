// A RangePolicy on a team handle, so that one function can loop on an execution space or in a team.
#pragma once

#include <cohort/core/launch/range_policy.hpp>
#include <cohort/core/team/nested.hpp>

namespace cohort {
namespace detail {

template <class... Traits>
using TeamOf = typename FindTrait<Trait::team, void, Traits...>::type;

template <class... Traits>
using TeamRange =
    NestedRange<Level::all, TeamOf<Traits...>, typename PolicyTraits<Traits...>::index_type>;

}  // namespace detail

/// With a team handle among its `Traits`, it is that team's TeamVectorRange, for a nested
/// parallel_for, parallel_reduce or parallel_scan. It refers to the handle.
template <class... Traits>
  requires(TeamMember<Traits> || ...)
class RangePolicy<Traits...> : public detail::TeamRange<Traits...> {
  using Base = detail::TeamRange<Traits...>;

 public:
  using execution_type = detail::TeamOf<Traits...>;
  using execution_space = typename execution_type::execution_space;
  using typename Base::index_type;
  using member_type = index_type;

  COHORT_FORCEINLINE RangePolicy(const execution_type& team, index_type first, index_type last)
      : Base{team, first, detail::larger(first, last)} {}
  COHORT_FORCEINLINE RangePolicy(const execution_type& team, index_type count)
      : RangePolicy(team, 0, count) {}

  COHORT_FORCEINLINE const execution_type& space() const { return Base::member; }
  COHORT_FORCEINLINE index_type begin() const { return Base::start; }
  COHORT_FORCEINLINE index_type end() const { return Base::end; }

  // A team has no chunks, but code for both kinds of policy may set one.
  COHORT_FORCEINLINE int chunk_size() const { return 1; }
  COHORT_FORCEINLINE RangePolicy& set_chunk_size(int /*size*/) { return *this; }
};

template <TeamMember Member, class Begin, class End>
COHORT_DEDUCTION_GUIDE RangePolicy(Member, Begin, End) -> RangePolicy<Member>;

}  // namespace cohort
