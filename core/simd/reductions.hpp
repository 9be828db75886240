// Reductions over the lanes of one basic_simd. They go from the first lane to the last, so a sum
// has the bits that Kokkos gives.
#pragma once

#include <cohort/core/reducers/reduction_identity.hpp>
#include <cohort/core/simd/basic_simd.hpp>

#include <functional>

namespace cohort {
namespace detail {

/// The identity of one of the standard's transparent operations, and T() for any other.
template <class T, class Operation>
COHORT_FORCEINLINE constexpr T identity_of_operation() {
  if constexpr (std::is_same_v<Operation, std::multiplies<>>) {
    return T(1);
  } else if constexpr (std::is_same_v<Operation, std::bit_and<>>) {
    return static_cast<T>(~T());
  } else {
    return T();
  }
}

template <class Operation, class T>
concept LaneOperation = std::is_invocable_v<Operation&, T, T>;

}  // namespace detail

namespace datapar {

COHORT_ANY_CALLEE
template <class T, class Abi, detail::LaneOperation<T> Operation = std::plus<>>
COHORT_FORCEINLINE constexpr T reduce(const basic_simd<T, Abi>& x, Operation operation = {}) {
  T result = x[0];
  COHORT_HOST_UNROLL(16)
  for (int i = 1; i < Abi::lanes; ++i) result = static_cast<T>(operation(result, x[i]));
  return result;
}

/// Over the lanes that `mask` selects. With none, the result is `identity`.
COHORT_ANY_CALLEE
template <class T, class Abi, detail::LaneOperation<T> Operation = std::plus<>>
COHORT_FORCEINLINE constexpr T reduce(
    const basic_simd<T, Abi>& x, const typename basic_simd<T, Abi>::mask_type& mask,
    Operation operation = {},
    std::type_identity_t<T> identity = detail::identity_of_operation<T, Operation>()) {
  if constexpr (Abi::lanes == 1) {
    return mask[0] ? x[0] : identity;
  } else if constexpr (std::is_same_v<Operation, std::plus<>>) {
    // Adding zeros costs less than a branch for each lane.
    return identity + datapar::reduce(datapar::condition(mask, x, basic_simd<T, Abi>(0)));
  } else {
    T result = identity;
    COHORT_HOST_UNROLL(16)
    for (int i = 0; i < Abi::lanes; ++i) {
      if (mask[i]) result = static_cast<T>(operation(result, x[i]));
    }
    return result;
  }
}

/// The order of arguments of Kokkos 4.
template <class T, class Abi, detail::LaneOperation<T> Operation = std::plus<>>
COHORT_FORCEINLINE constexpr T reduce(const basic_simd<T, Abi>& x,
                                      const typename basic_simd<T, Abi>::mask_type& mask,
                                      std::type_identity_t<T> identity, Operation operation = {}) {
  return datapar::reduce(x, mask, operation, identity);
}

// With a mask that selects nothing, these give the identity of the Min or Max reducer.
#define COHORT_EXTREME(name, which, op)                                                     \
  template <class T, class Abi>                                                             \
  COHORT_FORCEINLINE constexpr T name(const basic_simd<T, Abi>& x) {                        \
    return datapar::reduce(x, [](T a, T b) { return b op a ? b : a; });                     \
  }                                                                                         \
  template <class T, class Abi>                                                             \
  COHORT_FORCEINLINE constexpr T name(const basic_simd<T, Abi>& x,                          \
                                      const typename basic_simd<T, Abi>::mask_type& mask) { \
    const basic_simd<T, Abi> identity = reduction_identity<T>::which();                     \
    return datapar::name(datapar::condition(mask, x, identity));                            \
  }
COHORT_EXTREME(reduce_min, min, <)
COHORT_EXTREME(reduce_max, max, >)
#undef COHORT_EXTREME

}  // namespace datapar
}  // namespace cohort
