// Comparisons as functors that kernels can call.
#pragma once

#include <cohort/containers/hash.hpp>

namespace cohort {

#define COHORT_COMPARISON(name, op)                                                     \
  template <class T>                                                                    \
  struct name {                                                                         \
    COHORT_FORCEINLINE bool operator()(const T& a, const T& b) const { return a op b; } \
  };

COHORT_COMPARISON(equal_to, ==)
COHORT_COMPARISON(not_equal_to, !=)
COHORT_COMPARISON(less, <)
COHORT_COMPARISON(less_equal, <=)
COHORT_COMPARISON(greater, >)
COHORT_COMPARISON(greater_equal, >=)

#undef COHORT_COMPARISON

template <class T>
struct pod_not_equal_to {
  COHORT_FORCEINLINE bool operator()(const T& a, const T& b) const {
    return !pod_equal_to<T>()(a, b);
  }
};

}  // namespace cohort
