// A kernel's body: the user's functor, its work tag and its reducer, in the one shape that every
// backend and every nested range runs.
#pragma once

#include <cohort/core/macros.hpp>
#include <cohort/core/numerics/number_traits.hpp>

#include <concepts>
#include <cstddef>
#include <new>
#include <type_traits>

namespace cohort::detail {

template <class... Ts>
struct TypeList {};

/// A larger value or functor is kept off a host thread's stack.
inline constexpr std::size_t most_stack_bytes = std::size_t{16} << 10;

/// `value = T()`. A large one is made in place, since the temporary could overflow the stack.
COHORT_ANY_CALLEE
template <class T>
COHORT_FORCEINLINE void reset_value(T& value) {
  if constexpr (sizeof(T) > most_stack_bytes) {
    value.~T();
    ::new (static_cast<void*>(__builtin_addressof(value))) T();
  } else {
    value = T();
  }
}

/// Cohort's own kernels say so with this member. No program can tell how they are dealt to threads.
template <class Functor>
concept LibraryKernel = requires { typename Functor::is_cohort_kernel; };

/// The reducer of a parallel_for.
struct NoReducer {
  struct value_type {};
};

/// The reducer of a result that came without one. A functor's init, join and final override it.
template <class T>
struct PlainSum {
  using value_type = T;
  // A class's += may be any operation at all.
  static constexpr bool joins_in_any_order = is_number<T>;

  COHORT_ANY_CALLEE COHORT_FORCEINLINE void init(T& value) const { reset_value(value); }
  COHORT_ANY_CALLEE COHORT_FORCEINLINE void join(T& into, const T& from) const { into += from; }
};

/// A sum of halves, which is kept in a float: ones that are added to a half_t stop counting at
/// 2048. The functor still gets a half, for one iteration's share.
template <class Half>
struct WideSum : PlainSum<float> {
  using half_type = Half;
};

template <class Reducer>
inline constexpr bool is_wide_sum = false;
template <class Half>
inline constexpr bool is_wide_sum<WideSum<Half>> = true;

/// PlainSum for an array of run-time length, whose storage the backend provides.
template <class T>
struct ArraySum {
  using value_type = T*;
  using element_type = T;
  std::size_t count;

  /// Arrays an odd number of elements apart start in different banks of a GPU's on-chip memory.
  COHORT_FORCEINLINE std::size_t spacing() const { return count | 1; }
  std::size_t spacing_bytes() const { return spacing() * sizeof(T); }
  COHORT_FORCEINLINE void init(T* values) const {
    for (std::size_t i = 0; i < count; ++i) PlainSum<T>{}.init(values[i]);
  }
  COHORT_FORCEINLINE void join(T* into, const T* from) const {
    for (std::size_t i = 0; i < count; ++i) PlainSum<T>{}.join(into[i], from[i]);
  }
};

template <class Reducer>
concept JoinsInAnyOrder = Reducer::joins_in_any_order;

/// The built-in `+` of a number.
template <class Reducer>
concept IsPlainSum =
    Reducer::joins_in_any_order &&
    std::same_as<typename Reducer::reducer_type, PlainSum<typename Reducer::value_type>>;

// A user's reducer may leave out init and final.

COHORT_ANY_CALLEE
template <class Reducer, class Value>
COHORT_FORCEINLINE void init_value(const Reducer& reducer, Value& value) {
  if constexpr (requires { &Reducer::init; } || requires { reducer.init(value); }) {
    reducer.init(value);
  } else {
    reset_value(value);
  }
}

COHORT_ANY_CALLEE
template <class Reducer, class Value>
COHORT_FORCEINLINE void finalize_value(const Reducer& reducer, Value& value) {
  if constexpr (requires { reducer.final(value); }) reducer.final(value);
}

/// Several results as one value. `Rest` may be a ReducerPair itself.
template <class First, class Rest>
struct ReducerPair {
  struct value_type {
    typename First::value_type first;
    typename Rest::value_type rest;
  };
  static constexpr bool joins_in_any_order = JoinsInAnyOrder<First> && JoinsInAnyOrder<Rest>;
  First first;
  Rest rest;

  COHORT_ANY_CALLEE COHORT_FORCEINLINE void init(value_type& value) const {
    init_value(first, value.first);
    init_value(rest, value.rest);
  }
  COHORT_ANY_CALLEE COHORT_FORCEINLINE void join(value_type& into, const value_type& from) const {
    first.join(into.first, from.first);
    rest.join(into.rest, from.rest);
  }
  COHORT_FORCEINLINE void final(value_type& value) const {
    finalize_value(first, value.first);
    finalize_value(rest, value.rest);
  }
};

template <class Reducer>
inline constexpr bool is_reducer_pair = false;
template <class First, class Rest>
inline constexpr bool is_reducer_pair<ReducerPair<First, Rest>> = true;

template <class Reducer>
inline constexpr bool is_array_sum = false;
template <class T>
inline constexpr bool is_array_sum<ArraySum<T>> = true;

/// Calls `use(before..., parts...)` with the value's parts, one for each result. `Adds` says that
/// `use` adds to them, and does not want their totals.
COHORT_ANY_CALLEE
template <class Reducer, bool Adds = false, class Use, class... Before>
COHORT_FORCEINLINE void unpack_value(typename Reducer::value_type& value, const Use& use,
                                     Before&&... before) {
  if constexpr (is_reducer_pair<Reducer>) {
    using First = decltype(Reducer::first);
    using Rest = decltype(Reducer::rest);
    if constexpr (is_wide_sum<First>) {
      unpack_value<First, Adds>(value.first, [&](typename First::half_type& part) {
        unpack_value<Rest, Adds>(value.rest, use, before..., part);
      });
    } else {
      unpack_value<Rest, Adds>(value.rest, use, before..., value.first);
    }
  } else if constexpr (std::is_same_v<Reducer, NoReducer>) {
    use(before...);
  } else if constexpr (is_wide_sum<Reducer>) {
    typename Reducer::half_type part;
    if constexpr (!Adds) part = value;
    use(before..., part);
    if constexpr (Adds) value += part;
  } else {
    use(before..., value);
  }
}

template <class Reducer>
struct PartOf : std::type_identity<typename Reducer::value_type> {};
template <class Half>
struct PartOf<WideSum<Half>> : std::type_identity<Half> {};

/// The types of the parts that `unpack_value` gives.
template <class Reducer, class... Before>
struct PartsOf : std::type_identity<TypeList<Before..., typename PartOf<Reducer>::type>> {};
template <>
struct PartsOf<NoReducer> : std::type_identity<TypeList<>> {};
template <class First, class Rest, class... Before>
struct PartsOf<ReducerPair<First, Rest>, Before...>
    : PartsOf<Rest, Before..., typename PartOf<First>::type> {};

COHORT_ANY_CALLEE
template <class Reducer>
COHORT_FORCEINLINE typename Reducer::value_type identity_of(const Reducer& reducer) {
  auto value = typename Reducer::value_type();
  init_value(reducer, value);
  return value;
}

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

/// Borrows its functor and reducer. It is itself a reducer, with the functor's hooks applied.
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

  /// The functor itself, with the work tag in front.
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

  /// One iteration of a scan of halves. Its share would be lost in a large prefix, so a call of its
  /// own finds that, before the final one can overwrite the input.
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
    unpack_value<Reducer, true>(value, *this, static_cast<Argument<Position>>(position)...);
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
