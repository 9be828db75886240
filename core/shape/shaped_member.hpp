// The handle of a team that has a TeamShape, and its league of up to three dimensions.
#pragma once

#include <cohort/core/base/divisor.hpp>
#include <cohort/core/plan/launch_plan.hpp>
#include <cohort/core/shape/team_shape.hpp>
#include <cohort/core/team/team_handle.hpp>

namespace cohort::detail {

/// A league's extents. Those that the program did not give are 1.
class League {
 public:
  explicit League(const LaunchPlan& plan) {
    for (int d = 0; d < plan.shape.league_dimensions; ++d) {
      extents_[d] = Divisor::of(static_cast<unsigned>(
          plan.league_size > 0 ? plan.shape.league_extents[d] : 1));  // An empty league has a 0.
    }
  }

  COHORT_FORCEINLINE int extent(int dimension) const {
    require_dimension(dimension);
    return static_cast<int>(dimension == 0   ? extents_[0].value
                            : dimension == 1 ? extents_[1].value
                                             : extents_[2].value);
  }

  COHORT_FORCEINLINE int index(int dimension, int league_rank) const {
    require_dimension(dimension);
    const auto rank = static_cast<unsigned>(league_rank);
    const unsigned row = extents_[2].divide(rank);
    const unsigned plane = extents_[1].divide(row);
    unsigned index = dimension == 0   ? plane
                     : dimension == 1 ? row - plane * extents_[1].value
                                      : rank - row * extents_[2].value;
    COHORT_DEVICE_KEEP(index);
    return static_cast<int>(index);
  }

 private:
  COHORT_FORCEINLINE static void require_dimension(int dimension) {
    if (dimension < 0 || dimension > 2) [[unlikely]] {
      COHORT_STOP_KERNEL("cohort: a league has the dimensions 0, 1 and 2, and not %d.\n",
                         dimension);
    }
  }

  Divisor extents_[3] = {Divisor::of(1), Divisor::of(1), Divisor::of(1)};
};

/// It is a plain team handle too, so functions that take one of those take it.
template <class Member, class Shape>
class ShapedMember : public Member {
 public:
  using shape_type = Shape;
  using item_type = ShapeItem<Shape>;
  using items_type = typename Backend<typename Member::execution_space>::template Items<Shape>;
  /// 1 on a GPU, and all of them on a host.
  static constexpr int items_per_thread = items_type::per_thread;

  /// `arguments` are those of the plain handle.
  COHORT_ANY_CALLEE
  template <class... Arguments>
  COHORT_FORCEINLINE explicit ShapedMember(const League& league, const Arguments&... arguments)
      : Member(arguments...), league_(league) {}

  /// The team's index along one dimension of the league, of which the last runs fastest.
  COHORT_FORCEINLINE int league_index(int dimension) const {
    return league_.index(dimension, this->league_rank());
  }
  COHORT_FORCEINLINE int league_extent(int dimension) const { return league_.extent(dimension); }

  /// Waits for all the team's items, and makes their writes visible.
  COHORT_FORCEINLINE void team_barrier() const {
    nesting_of(*this).require_converged(Level::threads, "team_barrier");
    items_type::barrier(*this);
  }

  /// For a host's for_items: the kernel reduces a value with parts, such as bins, which items may
  /// pick by their data.
  bool items_share_parts = false;

 private:
  League league_;
};

/// What a TeamPolicy's TeamShape, or void for none, makes of its member_type and launch bounds.
template <class Space, class Shape, class Bounds>
struct TeamTypes {
  static_assert(Bounds::maxTperB == 0 || Bounds::maxTperB >= Shape::size,
                "cohort: the LaunchBounds allow fewer threads than the TeamShape has items. Leave "
                "them out, or write LaunchBounds<0, blocks>");
  using member = ShapedMember<typename Backend<Space>::Member, Shape>;
  using items = typename Backend<Space>::template Items<Shape>;
  using bounds = LaunchBounds<items::launch_bound(Bounds::maxTperB),
                              items::residency_bound(Bounds::minBperSM)>;
};

template <class Space, class Bounds>
struct TeamTypes<Space, void, Bounds> {
  using member = typename Backend<Space>::Member;
  using bounds = Bounds;
};

}  // namespace cohort::detail
