// The built-in reducers. Their joins select and never branch, so that host loops vectorise.
#pragma once

#include <cohort/core/reducers/reduction_identity.hpp>
#include <cohort/core/view/view.hpp>

namespace cohort {

template <class Scalar, class Index>
struct ValLocScalar {
  Scalar val;
  Index loc;
};

template <class Scalar>
struct MinMaxScalar {
  Scalar min_val, max_val;
};

template <class Scalar, class Index>
struct MinMaxLocScalar {
  Scalar min_val, max_val;
  Index min_loc, max_loc;
};

namespace detail {

/// Everything that a reducer has besides `init` and `join`: where its result goes.
template <class Self, class Value, class Space>
class BuiltInReducer {
  static_assert(!std::is_pointer_v<Value> && !std::is_array_v<Value>,
                "cohort: a built-in reducer takes one value. For an array, give the functor "
                "`using value_type = T[];` and a `value_count` member.");

 public:
  using reducer = Self;
  using value_type = Value;
  using result_view_type = View<Value, Space>;

  /// Lets a backend keep several accumulators, each with its own share of the indices.
  static constexpr bool joins_in_any_order = true;

  COHORT_FORCEINLINE BuiltInReducer(Value& result) : result_(&result), references_scalar_(true) {}
  COHORT_FORCEINLINE BuiltInReducer(const result_view_type& result)
      : result_(result), references_scalar_(false) {}

  COHORT_FORCEINLINE Value& reference() const { return *result_.data(); }
  COHORT_FORCEINLINE result_view_type view() const { return result_; }
  COHORT_FORCEINLINE bool references_scalar() const { return references_scalar_; }

 private:
  result_view_type result_;
  bool references_scalar_;
};

template <class T>
using Identity = reduction_identity<std::remove_cv_t<T>>;

template <class Scalar, class Index>
using ValLoc = ValLocScalar<std::remove_cv_t<Scalar>, std::remove_cv_t<Index>>;

template <class Scalar, class Index>
using MinMaxValLoc = MinMaxLocScalar<std::remove_cv_t<Scalar>, std::remove_cv_t<Index>>;

template <class T>
COHORT_FORCEINLINE void replace_if(bool replace, T& kept, const T& other) {
  kept = replace ? other : kept;
}

/// Keeps the other entry if it is `better`, or equal and at a lower index.
template <class Scalar, class Index>
COHORT_FORCEINLINE void keep_located(bool better, Scalar& val, Index& loc, const Scalar& other_val,
                                     const Index& other_loc) {
  bool earlier = false;
  if constexpr (requires { other_loc < loc; }) {
    earlier = other_loc < loc;
  } else {
    // An index type with no order can only prefer a location to none.
    earlier = loc == Identity<Index>::min();
  }
  const bool tied = other_val == val;
  const bool replace = better | (tied & earlier);
  replace_if(replace, val, other_val);
  replace_if(replace, loc, other_loc);
}

}  // namespace detail

// Inherited constructors bring no deduction guides. The last arguments are the reducer's own,
// and the third spells its value in terms of them.
// clang-format off
#define COHORT_DEDUCE(Reducer, parameters, Value, ...)                                   \
  template <COHORT_UNWRAP parameters>                                                    \
  COHORT_FUNCTION Reducer(COHORT_UNWRAP Value&) -> Reducer<__VA_ARGS__>;                 \
  template <COHORT_UNWRAP parameters, class... Properties>                               \
  COHORT_FUNCTION Reducer(View<COHORT_UNWRAP Value, Properties...>)                      \
      -> Reducer<__VA_ARGS__, typename View<COHORT_UNWRAP Value, Properties...>::memory_space>
// clang-format on

// A reducer is made from the variable or the View of rank 0 that receives the result. It starts
// from reduction_identity<Scalar>, which a program specialises for a type of its own.

// `identity` names a member of reduction_identity, and `joining` is the body of join. Any further
// arguments declare more members.
#define COHORT_SCALAR_REDUCER(Name, identity, joining, ...)                                    \
  template <class Scalar, class Space = HostSpace>                                             \
  struct Name : detail::BuiltInReducer<Name<Scalar, Space>, std::remove_cv_t<Scalar>, Space> { \
    __VA_ARGS__                                                                                \
    using detail::BuiltInReducer<Name, std::remove_cv_t<Scalar>, Space>::BuiltInReducer;       \
    using value_type = std::remove_cv_t<Scalar>;                                               \
    COHORT_FORCEINLINE void init(value_type& value) const {                                    \
      if constexpr (sizeof(value_type) > detail::most_stack_bytes) {                           \
        value.~value_type(); /* A temporary could overflow the stack. */                       \
        ::new (static_cast<void*>(&value)) value_type(detail::Identity<Scalar>::identity());   \
      } else {                                                                                 \
        value = detail::Identity<Scalar>::identity();                                          \
      }                                                                                        \
    }                                                                                          \
    COHORT_FORCEINLINE void join(value_type& into, const value_type& from) const { joining; }  \
  };                                                                                           \
  COHORT_DEDUCE(Name, (class T), (T), T)
COHORT_SCALAR_REDUCER(Sum, sum, into += from);
COHORT_SCALAR_REDUCER(Prod, prod, into *= from);
COHORT_SCALAR_REDUCER(Min, min, detail::replace_if(from < into, into, from),
                      static constexpr bool picks_one = true;);
COHORT_SCALAR_REDUCER(Max, max, detail::replace_if(from > into, into, from),
                      static constexpr bool picks_one = true;);
COHORT_SCALAR_REDUCER(LAnd, land, into = into && from);
COHORT_SCALAR_REDUCER(LOr, lor, into = into || from);
COHORT_SCALAR_REDUCER(BAnd, band, into = into & from);
COHORT_SCALAR_REDUCER(BOr, bor, into = into | from);
#undef COHORT_SCALAR_REDUCER

template <class Scalar, class Space = HostSpace>
struct MinMax
    : detail::BuiltInReducer<MinMax<Scalar, Space>, MinMaxScalar<std::remove_cv_t<Scalar>>, Space> {
  using detail::BuiltInReducer<MinMax, MinMaxScalar<std::remove_cv_t<Scalar>>,
                               Space>::BuiltInReducer;
  using value_type = MinMaxScalar<std::remove_cv_t<Scalar>>;
  COHORT_FORCEINLINE void init(value_type& value) const {
    value.min_val = detail::Identity<Scalar>::min();
    value.max_val = detail::Identity<Scalar>::max();
  }
  COHORT_FORCEINLINE void join(value_type& into, const value_type& from) const {
    detail::replace_if(from.min_val < into.min_val, into.min_val, from.min_val);
    detail::replace_if(from.max_val > into.max_val, into.max_val, from.max_val);
  }
};

/// Among equal values, the Loc kinds give the lowest index.
#define COHORT_LOC_REDUCER(Name, identity, beats)                                                  \
  template <class Scalar, class Index, class Space = HostSpace>                                    \
  struct Name                                                                                      \
      : detail::BuiltInReducer<Name<Scalar, Index, Space>, detail::ValLoc<Scalar, Index>, Space> { \
    using detail::BuiltInReducer<Name, detail::ValLoc<Scalar, Index>, Space>::BuiltInReducer;      \
    using value_type = detail::ValLoc<Scalar, Index>;                                              \
    COHORT_FORCEINLINE void init(value_type& value) const {                                        \
      value.val = detail::Identity<Scalar>::identity();                                            \
      value.loc = detail::Identity<Index>::min();                                                  \
    }                                                                                              \
    COHORT_FORCEINLINE void join(value_type& into, const value_type& from) const {                 \
      detail::keep_located(from.val beats into.val, into.val, into.loc, from.val, from.loc);       \
    }                                                                                              \
  };                                                                                               \
  COHORT_DEDUCE(Name, (class T, class I), (ValLocScalar<T, I>), T, I)
COHORT_LOC_REDUCER(MinLoc, min, <);
COHORT_LOC_REDUCER(MaxLoc, max, >);
#undef COHORT_LOC_REDUCER

template <class Scalar, class Index, class Space = HostSpace>
struct MinMaxLoc : detail::BuiltInReducer<MinMaxLoc<Scalar, Index, Space>,
                                          detail::MinMaxValLoc<Scalar, Index>, Space> {
  using detail::BuiltInReducer<MinMaxLoc, detail::MinMaxValLoc<Scalar, Index>,
                               Space>::BuiltInReducer;
  using value_type = detail::MinMaxValLoc<Scalar, Index>;
  COHORT_FORCEINLINE void init(value_type& value) const {
    value.min_val = detail::Identity<Scalar>::min();
    value.max_val = detail::Identity<Scalar>::max();
    value.min_loc = detail::Identity<Index>::min();
    value.max_loc = detail::Identity<Index>::min();
  }
  COHORT_FORCEINLINE void join(value_type& into, const value_type& from) const {
    detail::keep_located(from.min_val < into.min_val, into.min_val, into.min_loc, from.min_val,
                         from.min_loc);
    detail::keep_located(from.max_val > into.max_val, into.max_val, into.max_loc, from.max_val,
                         from.max_loc);
  }
};

COHORT_DEDUCE(MinMax, (class T), (MinMaxScalar<T>), T);
COHORT_DEDUCE(MinMaxLoc, (class T, class I), (MinMaxLocScalar<T, I>), T, I);

}  // namespace cohort
