// where(mask, x): the lanes of x that a mask selects, to assign, load, store or reduce.
#pragma once

#include <cohort/core/simd/memory.hpp>
#include <cohort/core/simd/reductions.hpp>

namespace cohort::detail {

template <class V>
struct MaskOf : std::type_identity<bool> {};
template <class T, class Abi>
struct MaskOf<datapar::basic_simd<T, Abi>> : std::type_identity<datapar::basic_simd_mask<T, Abi>> {
};

}  // namespace cohort::detail

namespace cohort::datapar {

/// Refers to its simd, so it must not outlive that. `Mask` is bool where `V` is a plain number.
template <class Mask, class V>
class const_where_expression {
 public:
  using mask_type = Mask;
  using value_type = V;

  COHORT_FORCEINLINE const_where_expression(const Mask& mask, const V& value)
      : mask_(mask), value_(const_cast<V&>(value)) {}

  COHORT_FORCEINLINE const Mask& mask() const { return mask_; }
  COHORT_FORCEINLINE const V& value() const { return value_; }

  template <class T, class... Flags>
  COHORT_FORCEINLINE void copy_to(T* to, simd_flags<Flags...> /*flags*/ = {}) const {
    datapar::simd_partial_store(value_, to, mask_);
  }
  template <class T, detail::SimdOfIndices Indices>
  COHORT_FORCEINLINE void scatter_to(T* to, const Indices& at) const {
    detail::masked_scatter(value_, to, mask_, at);
  }

 protected:
  Mask mask_;
  V& value_;
};

/// Every change leaves the lanes that are masked out as they were.
template <class Mask, class V>
class where_expression : public const_where_expression<Mask, V> {
 public:
  COHORT_FORCEINLINE where_expression(const Mask& mask, V& value)
      : const_where_expression<Mask, V>(mask, value) {}

  COHORT_FORCEINLINE V& value() const { return this->value_; }

  template <std::convertible_to<V> U>
  COHORT_FORCEINLINE void operator=(const U& x) {
    if constexpr (std::is_same_v<Mask, bool>) {
      if (this->mask_) value() = x;
    } else {
      value() = datapar::condition(this->mask_, V(x), value());
    }
  }

  template <class U>
  COHORT_FORCEINLINE void operator+=(const U& x) {
    *this = V(value() + x);
  }
  template <class U>
  COHORT_FORCEINLINE void operator-=(const U& x) {
    *this = V(value() - x);
  }
  template <class U>
  COHORT_FORCEINLINE void operator*=(const U& x) {
    *this = V(value() * x);
  }
  /// A lane that is masked out may have a divisor of zero.
  template <class U>
  COHORT_FORCEINLINE void operator/=(const U& x) {
    using Divisor = decltype(value() / x);
    Divisor divisor(1);
    where_expression<typename detail::MaskOf<Divisor>::type, Divisor>(this->mask_, divisor) = x;
    *this = V(value() / divisor);
  }

  template <class T, class... Flags>
  COHORT_FORCEINLINE void copy_from(const T* from, simd_flags<Flags...> /*flags*/ = {}) {
    *this = V(from, this->mask_);
  }
  template <class T, detail::SimdOfIndices Indices>
  COHORT_FORCEINLINE void gather_from(const T* from, const Indices& at) {
    *this = detail::masked_gather<V>(from, typename Indices::mask_type(this->mask_), at);
  }
};

template <class V>
COHORT_FORCEINLINE auto where(const typename detail::MaskOf<V>::type& mask, V& value) {
  return where_expression<typename detail::MaskOf<V>::type, V>(mask, value);
}
template <class V>
COHORT_FORCEINLINE auto where(const typename detail::MaskOf<V>::type& mask, const V& value) {
  return const_where_expression<typename detail::MaskOf<V>::type, V>(mask, value);
}

template <class Mask, class V, class Operation = std::plus<>, class T = typename V::value_type>
COHORT_FORCEINLINE T
reduce(const const_where_expression<Mask, V>& x,
       std::type_identity_t<T> identity = detail::identity_of_operation<T, Operation>(),
       Operation operation = {}) {
  return datapar::reduce(x.value(), x.mask(), operation, identity);
}
template <class Mask, class V>
COHORT_FORCEINLINE auto reduce_min(const const_where_expression<Mask, V>& x) {
  return datapar::reduce_min(x.value(), x.mask());
}
template <class Mask, class V>
COHORT_FORCEINLINE auto reduce_max(const const_where_expression<Mask, V>& x) {
  return datapar::reduce_max(x.value(), x.mask());
}

}  // namespace cohort::datapar
