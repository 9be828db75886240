// What indexing a View with the Atomic trait gives.
#pragma once

#include <cohort/core/atomics/atomic.hpp>

#include <type_traits>

namespace cohort::detail {

/// Every read, write and update is one atomic operation. Updates return values, as std::atomic's
/// do.
template <class T>
class AtomicReference {
 public:
  using value_type = std::remove_const_t<T>;

  COHORT_FORCEINLINE explicit AtomicReference(T& element) : at_(&element) {}
  AtomicReference(const AtomicReference&) = default;

  COHORT_FORCEINLINE operator value_type() const { return cohort::atomic_load(at_); }

  COHORT_FORCEINLINE value_type operator=(const value_type& value) const {
    cohort::atomic_store(at_, value);
    return value;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): assigns the element
  COHORT_FORCEINLINE value_type operator=(const AtomicReference& other) const {
    return *this = static_cast<value_type>(other);
  }

#define COHORT_ATOMIC_UPDATE(symbol, name)                                       \
  COHORT_FORCEINLINE value_type operator symbol(const value_type& value) const { \
    return cohort::atomic_##name##_fetch(at_, value);                            \
  }
  COHORT_ATOMIC_UPDATE(+=, add)
  COHORT_ATOMIC_UPDATE(-=, sub)
  COHORT_ATOMIC_UPDATE(*=, mul)
  COHORT_ATOMIC_UPDATE(/=, div)
  COHORT_ATOMIC_UPDATE(%=, mod)
  COHORT_ATOMIC_UPDATE(&=, and)
  COHORT_ATOMIC_UPDATE(|=, or)
  COHORT_ATOMIC_UPDATE(^=, xor)
  COHORT_ATOMIC_UPDATE(<<=, lshift)
  COHORT_ATOMIC_UPDATE(>>=, rshift)
#undef COHORT_ATOMIC_UPDATE

  COHORT_FORCEINLINE value_type operator++() const { return *this += value_type(1); }
  COHORT_FORCEINLINE value_type operator--() const { return *this -= value_type(1); }
  COHORT_FORCEINLINE value_type operator++(int) const {
    return cohort::atomic_fetch_add(at_, value_type(1));
  }
  COHORT_FORCEINLINE value_type operator--(int) const {
    return cohort::atomic_fetch_sub(at_, value_type(1));
  }

 private:
  T* at_;
};

}  // namespace cohort::detail
