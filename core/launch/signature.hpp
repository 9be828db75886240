// What can be read off a functor's call operator: its index type and its values.
#pragma once

#include <cohort/core/launch/body.hpp>

#include <concepts>
#include <type_traits>

namespace cohort::detail {

template <class Tag, class Functor, class... Args>
concept CallableWith =
    (std::is_void_v<Tag> && requires(const Functor& functor, Args&... args) {
      functor(args...);
    }) || requires(const Functor& functor, Args&... args) { functor(Tag{}, args...); };

template <class R, class C, class... Args>
std::integral_constant<std::size_t, (0 + ... +
                                     (std::is_reference_v<Args> &&
                                      !std::is_const_v<std::remove_reference_t<Args>>))>
writable_parameters(R (C::*)(Args...) const);

/// Detects a functor that takes a reduction's value by copy. It would compile, and add to nothing.
template <class Functor, std::size_t Values>
concept CopiesAValue = Values > 0 && requires {
  requires decltype(writable_parameters(&Functor::operator()))::value < Values;
};

/// Whether the body can be called at `Position...`, with its values and then `After...`.
template <class Body, class Position, class After = TypeList<>, class Parts = typename Body::Parts>
inline constexpr bool body_accepts = false;
template <class Body, class... Position, class... After, class... Parts>
inline constexpr bool
    body_accepts<Body, TypeList<Position...>, TypeList<After...>, TypeList<Parts...>> =
        CallableWith<typename Body::tag_type, typename Body::functor_type,
                     std::remove_reference_t<Argument<Position>>..., Parts..., const After...> &&
        (Body::is_array || !CopiesAValue<typename Body::functor_type, sizeof...(Parts)>);

/// Converts to `T` and to nothing else, and so finds out a parameter's exact type.
template <class T>
struct Exactly {
  template <std::same_as<T> U>
  COHORT_FUNCTION operator U() const;
};

// The braces keep a generic lambda from deducing the probe's type and compiling its body for it.
template <class Tag, class Functor, class Index, class... Rest>
concept TakesIndex =
    (std::is_void_v<Tag> && requires(const Functor& functor, Exactly<Index> index, Rest&... rest) {
      functor({index}, rest...);
    }) || requires(const Functor& functor, Exactly<Index> index, Rest&... rest) {
      functor(Tag{}, {index}, rest...);
    };

/// As `Exactly<AnyIntegerType>`, converts to each integer type.
struct AnyIntegerType {};
template <>
struct Exactly<AnyIntegerType> {
  template <std::integral U>
  COHORT_FUNCTION operator U() const;
};

template <class Body, class PolicyIndex, class Generic, class After,
          class Parts = typename Body::Parts>
struct LoopIndexOf;
template <class Body, class PolicyIndex, class Generic, class... After, class... Parts>
struct LoopIndexOf<Body, PolicyIndex, Generic, TypeList<After...>, TypeList<Parts...>> {
  template <class Index>
  static constexpr bool takes =
      TakesIndex<typename Body::tag_type, typename Body::functor_type, Index, Parts..., After...>;
  static constexpr bool may_narrow = sizeof(PolicyIndex) > sizeof(int) && !takes<PolicyIndex>;
  using Named =
      std::conditional_t<may_narrow && takes<int>, int,
                         std::conditional_t<may_narrow && takes<unsigned>, unsigned, PolicyIndex>>;
  using type = std::conditional_t<takes<PolicyIndex> || takes<AnyIntegerType>, Named, Generic>;
};

/// The type to count in. A 64-bit counter that is narrowed to an `int` in each iteration keeps a
/// loop from vectorising, so a functor that takes 32 bits gets a 32-bit loop.
template <class Body, class PolicyIndex, class... After>
using LoopIndex = typename LoopIndexOf<Body, PolicyIndex, PolicyIndex, TypeList<After...>>::type;

/// The same, but `Generic` for a functor whose index parameter is `auto`.
template <class Body, class PolicyIndex, class Generic, class... After>
using LoopIndexOr = typename LoopIndexOf<Body, PolicyIndex, Generic, TypeList<After...>>::type;

/// Picks the call operator that starts with `Lead...` out of an overload set, and names its values.
template <class... Lead>
struct OperatorValues {
  template <class R, class C, class Position, class Value>
  static TypeList<Value> one(R (C::*)(Lead..., Position, Value&) const);
  template <class R, class C, class Position, class Value, class... More>
  static TypeList<Value, More...> several(R (C::*)(Lead..., Position, Value&, More&...) const);
  template <class R, class C, class Position, class Value, class Flag>
  static TypeList<Value> scan(R (C::*)(Lead..., Position, Value&, Flag) const);
};

template <class Functor, bool Scan, class Pick>
COHORT_FUNCTION constexpr auto operator_values() {
  if constexpr (Scan) {
    if constexpr (requires { Pick::scan(&Functor::operator()); }) {
      return decltype(Pick::scan(&Functor::operator())){};
    }
  } else if constexpr (requires { Pick::one(&Functor::operator()); }) {
    return decltype(Pick::one(&Functor::operator())){};
  } else if constexpr (requires { Pick::several(&Functor::operator()); }) {
    return decltype(Pick::several(&Functor::operator())){};
  }
}

template <class Tag, class Functor, bool Scan>
COHORT_FUNCTION constexpr auto functor_values() {
  if constexpr (requires { typename Functor::value_type; }) {
    return TypeList<typename Functor::value_type>{};
  } else if constexpr (std::is_void_v<Tag>) {
    return operator_values<Functor, Scan, OperatorValues<>>();
  } else if constexpr (std::is_void_v<
                           decltype(operator_values<Functor, Scan, OperatorValues<Tag>>())>) {
    return operator_values<Functor, Scan, OperatorValues<const Tag&>>();
  } else {
    return operator_values<Functor, Scan, OperatorValues<Tag>>();
  }
}

/// A TypeList of the values that a functor reduces or scans, or void where they cannot be read.
template <class Tag, class Functor, bool Scan>
using FunctorValues = decltype(functor_values<Tag, Functor, Scan>());

}  // namespace cohort::detail
