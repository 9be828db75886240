// A kernel's body: the user's functor, its work tag and its reducer, in the one shape that every
// backend and every nested range runs.
#pragma once

#include <cohort/core/launch/reducer_adapters.hpp>
#include <cohort/core/launch/reducer_checks.hpp>

namespace cohort::detail {

/// Cohort's own functors have this member. A backend may schedule them as it likes, since no
/// program can observe which thread runs them.
template <class Functor>
concept LibraryKernel = requires { typename Functor::is_cohort_kernel; };

/// A functor gets an index as a copy of its own, which it may take by plain reference.
template <class Position>
using Argument = std::conditional_t<std::is_integral_v<Position>, Position, const Position&>;

// Whether a functor has a hook, given `Args` of (tag, values...) or (values...).
template <class Functor, class... Args>
concept HasInit = requires(const Functor& functor, Args&&... args) {
  functor.init(static_cast<Args&&>(args)...);
};
template <class Functor, class... Args>
concept HasJoin =
    requires(Functor& functor, Args&&... args) { functor.join(static_cast<Args&&>(args)...); };
template <class Functor, class... Args>
concept HasFinal = requires(const Functor& functor, Args&&... args) {
  functor.final(static_cast<Args&&>(args)...);
};

/// What a backend runs: `accumulate` is one iteration. A Body is also a reducer, whose init, join
/// and final are the functor's own (its hooks) where it has them. It refers to its functor and
/// reducer, and does not own them.
template <class Tag, class Functor, class Reducer>
struct Body {
  using tag_type = Tag;
  using functor_type = Functor;
  using reducer_type = Reducer;
  using value_type = typename Reducer::value_type;
  using Parts = typename PartsOf<Reducer>::type;
  static constexpr bool reduces = !std::is_same_v<Reducer, NoReducer>;
  static constexpr bool is_array = is_array_sum<Reducer>;

 private:
  struct NoTag {};
  using HookTag = std::conditional_t<std::is_void_v<Tag>, NoTag, Tag>;
  using Ref = value_type&;
  static constexpr bool hooks_apply = is_array || std::is_same_v<Reducer, PlainSum<value_type>>;

  // A class that serves as functor may have an unrelated init(double); a hook takes a reference.
  template <class... Lead>
  static constexpr bool has_init = hooks_apply && HasInit<Functor, Lead..., Ref> &&
                                   (is_array || !HasInit<Functor, Lead..., value_type>);
  template <class... Lead>
  static constexpr bool has_join =
      hooks_apply && HasJoin<const Functor, Lead..., Ref, const value_type&>;
  template <class... Lead>
  static constexpr bool has_final = hooks_apply && HasFinal<Functor, Lead..., Ref>;

  static_assert(has_join<> || has_join<HookTag> || !hooks_apply ||
                    !(HasJoin<Functor, Ref, const value_type&> ||
                      HasJoin<Functor, HookTag, Ref, const value_type&>),
                "cohort: a functor's join must be const, or the values would be summed instead");

 public:
  static constexpr bool joins_in_any_order = JoinsInAnyOrder<Reducer> && !has_join<> &&
                                             !has_join<HookTag> && !has_init<> &&
                                             !has_init<HookTag>;

  static constexpr bool has_own_final = has_final<> || has_final<HookTag>;
  static constexpr bool has_own_hooks =
      has_own_final || has_join<> || has_join<HookTag> || has_init<> || has_init<HookTag>;

  const Functor& functor;
  const Reducer& reducer;

  /// Calls the functor, with the work tag in front.
  COHORT_ANY_CALLEE
  template <class... Args>
    requires(!is_wide_sum<Reducer> || !(std::is_same_v<Args, float&> || ...))
  COHORT_FORCEINLINE void operator()(Args&&... args) const {
    if constexpr (std::is_void_v<Tag>) {
      functor(args...);
    } else {
      functor(Tag{}, args...);
    }
  }

  /// One iteration of a scan of halves. Added to a large prefix, its contribution would round away,
  /// so a separate call finds it. That call comes first, since the final one may overwrite the
  /// input.
  template <class Index>
    requires is_wide_sum<Reducer>
  COHORT_FORCEINLINE void operator()(Index i, float& sum, bool is_final) const {
    typename Reducer::half_type prefix = sum;
    typename Reducer::half_type share;
    (*this)(Index{i}, share, false);
    if (is_final) (*this)(Index{i}, prefix, true);
    sum += share;
  }

  /// One iteration, at an index, several indices or a team.
  template <class... Position>
  COHORT_FORCEINLINE void accumulate(value_type& value, const Position&... position) const {
#if COHORT_CHECKS
    run_one_way(reducer, value, [&] {
      unpack_value<Reducer, true>(value, *this, static_cast<Argument<Position>>(position)...);
    });
#else
    unpack_value<Reducer, true>(value, *this, static_cast<Argument<Position>>(position)...);
#endif
  }

  COHORT_ANY_CALLEE COHORT_FORCEINLINE void init(value_type& value) const {
    if constexpr (has_init<HookTag>) {
      functor.init(Tag{}, value);
    } else if constexpr (has_init<>) {
      functor.init(value);
    } else if constexpr (reduces) {
      init_value(reducer, value);
    }
  }

  COHORT_ANY_CALLEE COHORT_FORCEINLINE void join(value_type& into, const value_type& from) const {
    if constexpr (has_join<HookTag>) {
      functor.join(Tag{}, into, from);
    } else if constexpr (has_join<>) {
      functor.join(into, from);
    } else {
      reducer.join(into, from);
    }
  }

  COHORT_ANY_CALLEE COHORT_FORCEINLINE void final(value_type& value) const {
    if constexpr (has_final<HookTag>) {
      functor.final(Tag{}, value);
    } else if constexpr (has_final<>) {
      functor.final(value);
    } else {
      finalize_value(reducer, value);
    }
  }

  /// The bytes of one accumulator.
  COHORT_FORCEINLINE std::size_t value_bytes() const {
    if constexpr (is_array) {
      return reducer.count * sizeof(typename Reducer::element_type);
    } else {
      return reduces ? sizeof(value_type) : 0;
    }
  }
};

}  // namespace cohort::detail
