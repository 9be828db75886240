// The one atomic update behind every public atomic: an instruction, a compare-and-swap or a lock.
#pragma once

#include <cohort/core/base/access_hooks.hpp>
#include <cohort/core/macros.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace cohort::detail {

enum class AtomicOp : std::uint8_t {
  add,
  sub,
  mul,
  div,
  mod,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  nand,
  lshift,
  rshift,
  exchange
};

enum class Fence : std::uint8_t { acquire, release, full };

/// Whether a T is one word that the hardware can compare and swap.
template <class T>
inline constexpr bool is_atomic_word = sizeof(T) <= 8 && sizeof(T) == alignof(T);

template <class T>
inline constexpr bool is_atomic_integer =
    std::is_integral_v<T> && !std::is_same_v<T, bool> && is_atomic_word<T>;

template <class T>
using AtomicWord =
    std::conditional_t<sizeof(T) <= 2,
                       std::conditional_t<sizeof(T) == 1, unsigned char, unsigned short>,
                       std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>>;

void lock_address(const void* address);
void unlock_address(const void* address);

/// The host's atomic instructions, all in relaxed order.
struct HostAtomics {
  /// Whether `fetch` and `apply` exist for this operation and type.
  template <AtomicOp Op, class T>
  static constexpr bool has_instruction =
      is_atomic_integer<T> &&
      (Op == AtomicOp::add || Op == AtomicOp::sub || Op == AtomicOp::bit_and ||
       Op == AtomicOp::bit_or || Op == AtomicOp::bit_xor || Op == AtomicOp::exchange);

  template <AtomicOp Op, class T>
  static T fetch(T* address, T operand) {
    COHORT_IF_EMULATED((emulated::note_atomic(address, sizeof(T), true);))
    if constexpr (Op == AtomicOp::add)
      return __atomic_fetch_add(address, operand, __ATOMIC_RELAXED);
    else if constexpr (Op == AtomicOp::sub)
      return __atomic_fetch_sub(address, operand, __ATOMIC_RELAXED);
    else if constexpr (Op == AtomicOp::bit_and)
      return __atomic_fetch_and(address, operand, __ATOMIC_RELAXED);
    else if constexpr (Op == AtomicOp::bit_or)
      return __atomic_fetch_or(address, operand, __ATOMIC_RELAXED);
    else if constexpr (Op == AtomicOp::bit_xor)
      return __atomic_fetch_xor(address, operand, __ATOMIC_RELAXED);
    else
      return __atomic_exchange_n(address, operand, __ATOMIC_RELAXED);
  }

  /// `fetch` for a caller that does not want the old value.
  template <AtomicOp Op, class T>
  static void apply(T* address, T operand) {
    fetch<Op>(address, operand);
  }

  template <class Word>
  static Word load(const Word* address) {
    COHORT_IF_EMULATED((emulated::note_atomic(address, sizeof(Word), false);))
    return __atomic_load_n(address, __ATOMIC_RELAXED);
  }

  template <class Word>
  static void store(Word* address, Word value) {
    COHORT_IF_EMULATED((emulated::note_atomic(address, sizeof(Word), true);))
    __atomic_store_n(address, value, __ATOMIC_RELAXED);
  }

  /// Returns the word that was found.
  template <class Word>
  static Word compare_exchange(Word* address, Word expected, Word desired) {
    COHORT_IF_EMULATED((emulated::note_atomic(address, sizeof(Word), true);))
    __atomic_compare_exchange_n(address, &expected, desired, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    return expected;
  }

  template <class Body>
  static void with_lock(const void* address, const Body& body) {
    lock_address(address);
    body();
    unlock_address(address);
  }

  template <Fence Kind>
  static void fence() {
    COHORT_IF_EMULATED((emulated::note_fence();))
    __atomic_thread_fence(Kind == Fence::acquire   ? __ATOMIC_ACQUIRE
                          : Kind == Fence::release ? __ATOMIC_RELEASE
                                                   : __ATOMIC_SEQ_CST);
  }
};

/// The vendor layer defines this with the members of HostAtomics. The parameter makes uses of it
/// dependent, so that they are looked up after that definition.
template <class Dependent>
struct DeviceAtomics;

template <class Dependent>
using Atomics = std::conditional_t<COHORT_DEVICE_PASS != 0, DeviceAtomics<Dependent>, HostAtomics>;

/// Room for a T that is filled with another's bytes, so that T needs no default constructor.
template <class T>
union AtomicCopy {
  COHORT_FORCEINLINE AtomicCopy() {}
  COHORT_FORCEINLINE ~AtomicCopy() {}
  COHORT_FORCEINLINE void fill(const void* source) {
    __builtin_memcpy(static_cast<void*>(&value), source, sizeof(T));
  }
  T value;
};

template <class To, class From>
COHORT_FORCEINLINE To copy_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  AtomicCopy<To> copy;
  copy.fill(&from);
  return copy.value;
}

COHORT_ANY_CALLEE
template <AtomicOp Op, class T>
COHORT_FORCEINLINE T combine(const T& old, const T& operand) {
  if constexpr (Op == AtomicOp::add)
    return static_cast<T>(old + operand);
  else if constexpr (Op == AtomicOp::sub)
    return static_cast<T>(old - operand);
  else if constexpr (Op == AtomicOp::mul)
    return static_cast<T>(old * operand);
  else if constexpr (Op == AtomicOp::div)
    return static_cast<T>(old / operand);
  else if constexpr (Op == AtomicOp::mod)
    return static_cast<T>(old % operand);
  else if constexpr (Op == AtomicOp::min)
    return operand < old ? operand : old;
  else if constexpr (Op == AtomicOp::max)
    return operand > old ? operand : old;
  else if constexpr (Op == AtomicOp::bit_and)
    return static_cast<T>(old & operand);
  else if constexpr (Op == AtomicOp::bit_or)
    return static_cast<T>(old | operand);
  else if constexpr (Op == AtomicOp::bit_xor)
    return static_cast<T>(old ^ operand);
  else if constexpr (Op == AtomicOp::nand)
    return static_cast<T>(~(old & operand));
  else if constexpr (Op == AtomicOp::lshift)
    return static_cast<T>(old << operand);
  else if constexpr (Op == AtomicOp::rshift)
    return static_cast<T>(old >> operand);
  else
    return operand;
}

/// Replaces the value with `next(value)`, and returns the value that it replaced.
template <class T, class Next>
COHORT_FORCEINLINE T atomic_update(T* address, const Next& next) {
  if constexpr (is_atomic_word<T>) {
    using Word = AtomicWord<T>;
    Word* const word = reinterpret_cast<Word*>(address);
    Word seen = Atomics<T>::load(word);
    while (true) {
      const Word desired = copy_bits<Word>(next(copy_bits<T>(seen)));
      // Most calls of min and max change nothing, and need not take the cache line.
      if (desired == seen) break;
      const Word found = Atomics<T>::compare_exchange(word, seen, desired);
      if (found == seen) break;
      seen = found;
    }
    return copy_bits<T>(seen);
  } else {
    AtomicCopy<T> old;
    COHORT_IF_EMULATED((emulated::note_atomic(address, sizeof(T), true);))
    Atomics<T>::with_lock(address, [&] {
      old.fill(address);
      *address = next(old.value);
    });
    return old.value;
  }
}

template <AtomicOp Op, class T>
COHORT_FORCEINLINE T atomic_fetch(T* address, const T& operand) {
  if constexpr (Atomics<T>::template has_instruction<Op, T>) {
    return Atomics<T>::template fetch<Op>(address, operand);
  } else {
    return atomic_update(address, [&](const T& old) { return combine<Op>(old, operand); });
  }
}

template <AtomicOp Op, class T>
COHORT_FORCEINLINE void atomic_apply(T* address, const T& operand) {
  if constexpr (Atomics<T>::template has_instruction<Op, T>) {
    Atomics<T>::template apply<Op>(address, operand);
  } else {
    atomic_fetch<Op>(address, operand);
  }
}

}  // namespace cohort::detail
