// The operations of a ScatterView, and the references through which kernels apply them.
#pragma once

#include <cohort/core/atomics/atomic.hpp>
#include <cohort/core/reducers/reduction_identity.hpp>

#include <type_traits>

namespace cohort {

struct ScatterSum {};
struct ScatterProd {};
struct ScatterMin {};
struct ScatterMax {};

struct ScatterDuplicated {};
struct ScatterNonDuplicated {};

struct ScatterAtomic {};
struct ScatterNonAtomic {};

namespace detail {

template <class Op>
inline constexpr AtomicOp scatter_op = std::is_same_v<Op, ScatterSum>    ? AtomicOp::add
                                       : std::is_same_v<Op, ScatterProd> ? AtomicOp::mul
                                       : std::is_same_v<Op, ScatterMin>  ? AtomicOp::min
                                       : std::is_same_v<Op, ScatterMax>  ? AtomicOp::max
                                                                         : AtomicOp::exchange;

template <AtomicOp Op, class T>
T scatter_identity() {
  if constexpr (Op == AtomicOp::add)
    return reduction_identity<T>::sum();
  else if constexpr (Op == AtomicOp::mul)
    return reduction_identity<T>::prod();
  else if constexpr (Op == AtomicOp::min)
    return reduction_identity<T>::min();
  else
    return reduction_identity<T>::max();
}

/// A complex number whose parts can be updated in place.
template <class T>
concept HasParts = requires(T& value) { &value.real(); };

/// One element, which can be updated but not read.
template <AtomicOp Op, class T>
class ScatterValue {
 public:
  COHORT_FORCEINLINE ScatterValue(T& element, bool contended)
      : element_(element), contended_(contended) {}

  COHORT_FORCEINLINE void update(const T& value) const {
    if (contended_) return update_atomically(value);
    COHORT_HOST_SCALAR();
    if constexpr (Op == AtomicOp::add) {
      element_ += value;
    } else {
      element_ = combine<Op>(element_, value);
    }
  }

  COHORT_FORCEINLINE void operator+=(const T& value) const
    requires(Op == AtomicOp::add)
  {
    update(value);
  }
  COHORT_FORCEINLINE void operator-=(const T& value) const { *this += static_cast<T>(-value); }
  COHORT_FORCEINLINE void operator++() const { *this += T(1); }
  COHORT_FORCEINLINE void operator++(int) const { *this += T(1); }
  COHORT_FORCEINLINE void operator--() const { *this -= T(1); }
  COHORT_FORCEINLINE void operator--(int) const { *this -= T(1); }

  COHORT_FORCEINLINE void operator*=(const T& value) const
    requires(Op == AtomicOp::mul)
  {
    update(value);
  }
  COHORT_FORCEINLINE void operator/=(const T& value) const
    requires(Op == AtomicOp::mul)
  {
    if (contended_) {
      cohort::atomic_div(&element_, value);
    } else {
      COHORT_HOST_SCALAR();
      element_ /= value;
    }
  }

 private:
  COHORT_FORCEINLINE void update_atomically(const T& value) const {
    if constexpr (Op == AtomicOp::add && HasParts<T>) {
      // Nobody reads a sum in progress, so a complex needs no lock.
      cohort::atomic_add(&element_.real(), value.real());
      cohort::atomic_add(&element_.imag(), value.imag());
    } else {
      atomic_apply<Op>(&element_, value);
    }
  }

  T& element_;
  bool contended_;
};

/// What ScatterView::access returns. `Copy` is an unmanaged View.
template <AtomicOp Op, class Copy>
class ScatterAccess {
 public:
  using value_type = ScatterValue<Op, typename Copy::value_type>;

  COHORT_FORCEINLINE ScatterAccess(const Copy& copy, bool contended)
      : copy_(copy), contended_(contended) {}

  template <class... Indices>
  COHORT_FORCEINLINE value_type operator()(Indices... indices) const {
    return {copy_(indices...), contended_};
  }
  template <class Index>
  COHORT_FORCEINLINE value_type operator[](Index index) const {
    return (*this)(index);
  }

 private:
  Copy copy_;
  bool contended_;
};

}  // namespace detail
}  // namespace cohort
