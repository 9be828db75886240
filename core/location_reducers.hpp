// Reducers that find the first or last index at which something holds.
#pragma once

#include <cohort/core/reducers/reducers.hpp>

namespace cohort {

template <class Index>
struct FirstLocScalar {
  Index min_loc_true;
};

template <class Index>
struct LastLocScalar {
  Index max_loc_true;
};

template <class Index>
struct StdIsPartScalar {
  Index max_loc_true, min_loc_false;
};

template <class Index>
struct StdPartPointScalar {
  Index min_loc_false;
};

namespace detail {

struct OperatorLess {
  template <class T>
  COHORT_FORCEINLINE bool operator()(const T& a, const T& b) const {
    return a < b;
  }
};

enum class Extremes : std::uint8_t { first_min, first_max, first_min_and_last_max };

template <Extremes Which, class Scalar, class Index>
using ExtremesValue = std::conditional_t<Which == Extremes::first_min_and_last_max,
                                         MinMaxValLoc<Scalar, Index>, ValLoc<Scalar, Index>>;

/// Two values tie if neither is `Less` than the other, so a Scalar needs no `==`.
template <class Self, Extremes Which, class Scalar, class Index, class Less, class Space>
class ExtremesReducer : public BuiltInReducer<Self, ExtremesValue<Which, Scalar, Index>, Space> {
  using Base = BuiltInReducer<Self, ExtremesValue<Which, Scalar, Index>, Space>;

 public:
  using value_type = ExtremesValue<Which, Scalar, Index>;

  COHORT_FORCEINLINE ExtremesReducer(value_type& result, Less less = Less())
      : Base(result), less_(less) {}
  COHORT_FORCEINLINE ExtremesReducer(const typename Base::result_view_type& result,
                                     Less less = Less())
      : Base(result), less_(less) {}

  COHORT_FORCEINLINE void init(value_type& value) const {
    if constexpr (Which == Extremes::first_min) {
      value = {Identity<Scalar>::min(), Identity<Index>::min()};
    } else if constexpr (Which == Extremes::first_max) {
      value = {Identity<Scalar>::max(), Identity<Index>::min()};
    } else {
      value = {Identity<Scalar>::min(), Identity<Scalar>::max(), Identity<Index>::min(),
               Identity<Index>::max()};
    }
  }

  COHORT_FORCEINLINE void join(value_type& into, const value_type& from) const {
    if constexpr (Which == Extremes::first_min_and_last_max) {
      keep<false>(from.min_loc < into.min_loc, into.min_val, into.min_loc, from.min_val,
                  from.min_loc);
      keep<true>(into.max_loc < from.max_loc, into.max_val, into.max_loc, from.max_val,
                 from.max_loc);
    } else {
      keep<Which == Extremes::first_max>(from.loc < into.loc, into.val, into.loc, from.val,
                                         from.loc);
    }
  }

 private:
  COHORT_ANY_CALLEE
  template <bool Greatest, class T, class I>
  COHORT_FORCEINLINE void keep(bool wins_a_tie, T& val, I& loc, const T& other_val,
                               const I& other_loc) const {
    const bool lower = less_(other_val, val);
    const bool higher = less_(val, other_val);
    const bool replace = Greatest ? higher | (!lower & wins_a_tie) : lower | (!higher & wins_a_tie);
    replace_if(replace, val, other_val);
    replace_if(replace, loc, other_loc);
  }

  Less less_;
};

}  // namespace detail

// MinFirstLoc and MaxFirstLoc give the lowest index among equal values. MinMaxFirstLastLoc gives
// the lowest for the minimum and the highest for the maximum. Each has a form whose constructor
// also takes a comparator. That must agree with `<` on reduction_identity's min() and max().

#define COHORT_EXTREMES_REDUCER(Name, which, Value)                                               \
  template <class Scalar, class Index, class Space = HostSpace>                                   \
  struct Name : detail::ExtremesReducer<Name<Scalar, Index, Space>, detail::Extremes::which,      \
                                        Scalar, Index, detail::OperatorLess, Space> {             \
    using detail::ExtremesReducer<Name, detail::Extremes::which, Scalar, Index,                   \
                                  detail::OperatorLess, Space>::ExtremesReducer;                  \
  };                                                                                              \
  template <class Scalar, class Index, class Less, class Space = HostSpace>                       \
  struct Name##CustomComparator                                                                   \
      : detail::ExtremesReducer<Name##CustomComparator<Scalar, Index, Less, Space>,               \
                                detail::Extremes::which, Scalar, Index, Less, Space> {            \
    using detail::ExtremesReducer<Name##CustomComparator, detail::Extremes::which, Scalar, Index, \
                                  Less, Space>::ExtremesReducer;                                  \
  };                                                                                              \
  template <class T, class I, class Less>                                                         \
  COHORT_FUNCTION Name##CustomComparator(Value<T, I>&, Less)->Name##CustomComparator<T, I, Less>; \
  template <class T, class I, class Less, class... Properties>                                    \
  COHORT_FUNCTION Name##CustomComparator(View<Value<T, I>, Properties...>, Less)                  \
      ->Name##CustomComparator<T, I, Less,                                                        \
                               typename View<Value<T, I>, Properties...>::memory_space>;          \
  COHORT_DEDUCE(Name, (class T, class I), (Value<T, I>), T, I)
COHORT_EXTREMES_REDUCER(MinFirstLoc, first_min, ValLocScalar);
COHORT_EXTREMES_REDUCER(MaxFirstLoc, first_max, ValLocScalar);
COHORT_EXTREMES_REDUCER(MinMaxFirstLastLoc, first_min_and_last_max, MinMaxLocScalar);
#undef COHORT_EXTREMES_REDUCER

// Each of these keeps the lowest index in a `min_` member, and the highest in a `max_` one. A
// member that no iteration set is the Index's greatest or least value.

// `identities` initialise a Value, and `joining` is the body of join.
#define COHORT_INDEX_REDUCER(Name, Value, identities, joining)                                \
  template <class Index, class Space = HostSpace>                                             \
  struct Name                                                                                 \
      : detail::BuiltInReducer<Name<Index, Space>, Value<std::remove_cv_t<Index>>, Space> {   \
    using value_type = Value<std::remove_cv_t<Index>>;                                        \
    using detail::BuiltInReducer<Name, value_type, Space>::BuiltInReducer;                    \
    COHORT_FORCEINLINE void init(value_type& value) const {                                   \
      using Identity = detail::Identity<Index>;                                               \
      value = {COHORT_UNWRAP identities};                                                     \
    }                                                                                         \
    COHORT_FORCEINLINE void join(value_type& into, const value_type& from) const { joining; } \
  };                                                                                          \
  COHORT_DEDUCE(Name, (class I), (Value<I>), I)
#define COHORT_KEEP(pick, member) into.member = detail::pick(into.member, from.member)
COHORT_INDEX_REDUCER(FirstLoc, FirstLocScalar, (Identity::min()),
                     COHORT_KEEP(smaller, min_loc_true));
COHORT_INDEX_REDUCER(LastLoc, LastLocScalar, (Identity::max()), COHORT_KEEP(larger, max_loc_true));
COHORT_INDEX_REDUCER(StdPartitionPoint, StdPartPointScalar, (Identity::min()),
                     COHORT_KEEP(smaller, min_loc_false));
COHORT_INDEX_REDUCER(StdIsPartitioned, StdIsPartScalar, (Identity::max(), Identity::min()),
                     COHORT_KEEP(larger, max_loc_true);
                     COHORT_KEEP(smaller, min_loc_false));
#undef COHORT_KEEP
#undef COHORT_INDEX_REDUCER

}  // namespace cohort
