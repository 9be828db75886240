// The internal reducers that give every kind of result one interface: none, a plain sum, an array,
// or several results at once.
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

/// The reducer of a parallel_for.
struct NoReducer {
  struct value_type {};
};

/// The default reducer of a result. A functor's init, join and final override it.
template <class T>
struct PlainSum {
  using value_type = T;
  // A class's += may be any operation at all.
  static constexpr bool joins_in_any_order = is_number<T>;

  COHORT_ANY_CALLEE COHORT_FORCEINLINE void init(T& value) const { reset_value(value); }
  COHORT_ANY_CALLEE COHORT_FORCEINLINE void join(T& into, const T& from) const { into += from; }
};

/// A sum of 2-byte numbers, accumulated in a float, since 2048 + 1 is 2048 in a half_t. The functor
/// still gets a half, which holds one iteration's contribution.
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

// A user's reducer may leave out init and final, so they are called through these two.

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
/// `use` only adds to them, so a WideSum passes a zeroed half and not its rounded total.
COHORT_ANY_CALLEE
template <class Reducer, bool Adds = false, class Use, class... Before>
COHORT_FORCEINLINE void unpack_value(typename Reducer::value_type& value, const Use& use,
                                     Before&&... before) {
  if constexpr (is_reducer_pair<Reducer>) {
    // Through a class, since nvcc 12.0 garbles the members of an alias of a decltype.
    using First = typename std::type_identity<decltype(Reducer::first)>::type;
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

}  // namespace cohort::detail
