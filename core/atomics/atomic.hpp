// Atomic operations, for host and device code, on a value of any size.
//
// Each takes the value's address. Memory order is relaxed, so use a fence to publish other data. A
// value of up to 8 bytes that is aligned to its size is updated by an instruction or a
// compare-and-swap; any other takes a lock. A GPU's atomics do not exclude the host's.
#pragma once

#include <cohort/core/atomics/atomic_update.hpp>
#include <cohort/core/numerics/number_traits.hpp>

namespace cohort {
namespace detail {

/// The value behind an address. Never deduced, so an operand converts to it.
template <class T>
using AtomicValue = std::remove_volatile_t<T>;

template <class T>
COHORT_FORCEINLINE AtomicValue<T>* atomic_target(T* address) {
  static_assert(!std::is_const_v<T>,
                "cohort: only atomic_load takes a const value. Use a View of a non-const type.");
  return const_cast<AtomicValue<T>*>(address);
}

/// True if the bytes are equal, as a NaN's can be. For a type that may have padding, also true if
/// operator== says so.
template <class T>
COHORT_FORCEINLINE bool same_value(const T& a, const T& b) {
  constexpr bool is_plain_word = sizeof(T) <= 8 && std::has_unique_object_representations_v<T>;
  if constexpr (!is_plain_word && requires { a == b; }) {
    if (a == b) return true;
  }
  const auto* const a_bytes = reinterpret_cast<const unsigned char*>(&a);
  const auto* const b_bytes = reinterpret_cast<const unsigned char*>(&b);
  for (std::size_t i = 0; i < sizeof(T); ++i) {
    if (a_bytes[i] != b_bytes[i]) return false;
  }
  return true;
}

}  // namespace detail

// The fences are templates only so that DeviceAtomics is looked up once it is defined.

/// Orders the caller's earlier reads and writes before its later ones.
template <class Dependent = void>
COHORT_FORCEINLINE void memory_fence() {
  detail::Atomics<Dependent>::template fence<detail::Fence::full>();
}

/// An acquire fence: put it after reading a flag, and before reading the data that it guards.
template <class Dependent = void>
COHORT_FORCEINLINE void load_fence() {
  detail::Atomics<Dependent>::template fence<detail::Fence::acquire>();
}

/// A release fence: put it after writing data, and before setting the flag that guards it.
template <class Dependent = void>
COHORT_FORCEINLINE void store_fence() {
  detail::Atomics<Dependent>::template fence<detail::Fence::release>();
}

/// Reads the value whole, never half of another thread's atomic write.
template <class T>
COHORT_FORCEINLINE detail::AtomicValue<T> atomic_load(const T* address) {
  using Value = detail::AtomicValue<T>;
  const Value* const source = const_cast<const Value*>(address);
  if constexpr (detail::is_atomic_word<Value>) {
    return detail::copy_bits<Value>(
        detail::Atomics<T>::load(reinterpret_cast<const detail::AtomicWord<T>*>(source)));
  } else {
    detail::AtomicCopy<Value> copy;
    COHORT_IF_EMULATED((detail::emulated::note_atomic(source, sizeof(Value), false);))
    detail::Atomics<T>::with_lock(source, [&] { copy.fill(source); });
    return copy.value;
  }
}

/// Stores `value`, and returns the value that it replaced.
template <class T>
COHORT_FORCEINLINE detail::AtomicValue<T> atomic_exchange(T* address,
                                                          detail::AtomicValue<T> value) {
  return detail::atomic_fetch<detail::AtomicOp::exchange>(detail::atomic_target(address), value);
}

/// Writes the value whole.
template <class T>
COHORT_FORCEINLINE void atomic_store(T* address, detail::AtomicValue<T> value) {
  if constexpr (detail::is_atomic_word<T>) {
    using Word = detail::AtomicWord<T>;
    detail::Atomics<T>::store(reinterpret_cast<Word*>(detail::atomic_target(address)),
                              detail::copy_bits<Word>(value));
  } else {
    cohort::atomic_exchange(address, value);
  }
}

/// Stores `desired` if the value is `expected`, and returns the value found. Numbers of up to
/// 8 bytes are compared bit by bit.
template <class T>
COHORT_FORCEINLINE detail::AtomicValue<T> atomic_compare_exchange(T* address,
                                                                  detail::AtomicValue<T> expected,
                                                                  detail::AtomicValue<T> desired) {
  using Value = detail::AtomicValue<T>;
  Value* const target = detail::atomic_target(address);
  if constexpr ((std::is_scalar_v<Value> || detail::is_number<Value>) &&
                detail::is_atomic_word<Value>) {
    using Word = detail::AtomicWord<Value>;
    return detail::copy_bits<Value>(detail::Atomics<T>::compare_exchange(
        reinterpret_cast<Word*>(target), detail::copy_bits<Word>(expected),
        detail::copy_bits<Word>(desired)));
  } else {
    return detail::atomic_update(target, [&](const Value& old) {
      return detail::same_value(old, expected) ? desired : old;
    });
  }
}

// Each operation replaces `*address` with `*address OP operand`. atomic_OP returns nothing,
// atomic_fetch_OP the old value, and atomic_OP_fetch the new one.
#define COHORT_ATOMIC_FORMS(op, plain, fetch_old, fetch_new)                                    \
  template <class T>                                                                            \
  COHORT_FORCEINLINE void plain(T* address, detail::AtomicValue<T> operand) {                   \
    detail::atomic_apply<detail::AtomicOp::op>(detail::atomic_target(address), operand);        \
  }                                                                                             \
  template <class T>                                                                            \
  COHORT_FORCEINLINE detail::AtomicValue<T> fetch_old(T* address,                               \
                                                      detail::AtomicValue<T> operand) {         \
    return detail::atomic_fetch<detail::AtomicOp::op>(detail::atomic_target(address), operand); \
  }                                                                                             \
  template <class T>                                                                            \
  COHORT_FORCEINLINE detail::AtomicValue<T> fetch_new(T* address,                               \
                                                      detail::AtomicValue<T> operand) {         \
    return detail::combine<detail::AtomicOp::op>(cohort::fetch_old(address, operand), operand); \
  }

COHORT_ATOMIC_FORMS(add, atomic_add, atomic_fetch_add, atomic_add_fetch)
COHORT_ATOMIC_FORMS(sub, atomic_sub, atomic_fetch_sub, atomic_sub_fetch)
COHORT_ATOMIC_FORMS(mul, atomic_mul, atomic_fetch_mul, atomic_mul_fetch)
COHORT_ATOMIC_FORMS(div, atomic_div, atomic_fetch_div, atomic_div_fetch)
COHORT_ATOMIC_FORMS(mod, atomic_mod, atomic_fetch_mod, atomic_mod_fetch)
COHORT_ATOMIC_FORMS(min, atomic_min, atomic_fetch_min, atomic_min_fetch)
COHORT_ATOMIC_FORMS(max, atomic_max, atomic_fetch_max, atomic_max_fetch)
COHORT_ATOMIC_FORMS(bit_and, atomic_and, atomic_fetch_and, atomic_and_fetch)
COHORT_ATOMIC_FORMS(bit_or, atomic_or, atomic_fetch_or, atomic_or_fetch)
COHORT_ATOMIC_FORMS(bit_xor, atomic_xor, atomic_fetch_xor, atomic_xor_fetch)
COHORT_ATOMIC_FORMS(nand, atomic_nand, atomic_fetch_nand, atomic_nand_fetch)
COHORT_ATOMIC_FORMS(lshift, atomic_lshift, atomic_fetch_lshift, atomic_lshift_fetch)
COHORT_ATOMIC_FORMS(rshift, atomic_rshift, atomic_fetch_rshift, atomic_rshift_fetch)

#undef COHORT_ATOMIC_FORMS

// inc and dec have the same three forms, with an operand of 1.
#define COHORT_ATOMIC_BY_ONE(name, operation)                              \
  template <class T>                                                       \
  COHORT_FORCEINLINE auto name(T* address)                                 \
      -> decltype(cohort::operation(address, detail::AtomicValue<T>(1))) { \
    return cohort::operation(address, detail::AtomicValue<T>(1));          \
  }

COHORT_ATOMIC_BY_ONE(atomic_inc, atomic_add)
COHORT_ATOMIC_BY_ONE(atomic_fetch_inc, atomic_fetch_add)
COHORT_ATOMIC_BY_ONE(atomic_inc_fetch, atomic_add_fetch)
COHORT_ATOMIC_BY_ONE(atomic_dec, atomic_sub)
COHORT_ATOMIC_BY_ONE(atomic_fetch_dec, atomic_fetch_sub)
COHORT_ATOMIC_BY_ONE(atomic_dec_fetch, atomic_sub_fetch)

#undef COHORT_ATOMIC_BY_ONE

}  // namespace cohort
