// AMD's atomic instructions and fences, at agent scope, for global memory and LDS.
#pragma once

#ifdef __NVCC__
// On its NVIDIA platform, HIP's device code is CUDA's.
#include <cohort/backends/cuda/atomics.hpp>
#else

#include <cohort/backends/gpu/vendor/atomics.hpp>

namespace cohort::detail {

struct HipAtomics {
  /// The instructions for halves take two at once.
  template <class T>
  static constexpr bool adds_half = false;

  /// A floating-point add is a compare-and-swap loop on gfx90a unless the program is built with
  /// -munsafe-fp-atomics, because the instruction does nothing on fine-grained memory.
  template <AtomicOp Op, class T>
  COHORT_DEVICE static T fetch(T* address, T operand) {
    if constexpr (Op == AtomicOp::add)
      return __hip_atomic_fetch_add(address, operand, order, scope);
    else if constexpr (Op == AtomicOp::sub && std::is_integral_v<T>)
      return __hip_atomic_fetch_add(address, static_cast<T>(-static_cast<AtomicWord<T>>(operand)),
                                    order, scope);
    else if constexpr (Op == AtomicOp::sub)
      return __hip_atomic_fetch_add(address, -operand, order, scope);
    else if constexpr (Op == AtomicOp::min)
      return __hip_atomic_fetch_min(address, operand, order, scope);
    else if constexpr (Op == AtomicOp::max)
      return __hip_atomic_fetch_max(address, operand, order, scope);
    else if constexpr (Op == AtomicOp::bit_and)
      return __hip_atomic_fetch_and(address, operand, order, scope);
    else if constexpr (Op == AtomicOp::bit_or)
      return __hip_atomic_fetch_or(address, operand, order, scope);
    else if constexpr (Op == AtomicOp::bit_xor)
      return __hip_atomic_fetch_xor(address, operand, order, scope);
    else
      return __hip_atomic_exchange(address, operand, order, scope);
  }

  template <AtomicOp Op, class T>
  COHORT_DEVICE static void apply(T* address, T operand) {
    fetch<Op>(address, operand);
  }

  template <class Word>
  COHORT_DEVICE static Word load(const Word* address) {
    return __hip_atomic_load(address, order, scope);
  }

  template <class Word>
  COHORT_DEVICE static void store(Word* address, Word value) {
    __hip_atomic_store(address, value, order, scope);
  }

  template <class Word>
  COHORT_DEVICE static Word compare_exchange_word(Word* address, Word expected, Word desired) {
    __hip_atomic_compare_exchange_strong(address, &expected, desired, order, order, scope);
    return expected;
  }

  template <Fence Kind>
  COHORT_DEVICE static void fence() {
    // The builtin accepts no order that depends on a template argument.
    if constexpr (Kind == Fence::acquire) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
    if constexpr (Kind == Fence::release) __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent");
    if constexpr (Kind == Fence::full) __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
  }

  /// A wavefront's lanes move in lockstep, so they all stay in a loop until none is waiting.
  COHORT_DEVICE static bool keep_waiting(bool waiting) { return __any(waiting ? 1 : 0) != 0; }

 private:
  static constexpr int order = __ATOMIC_RELAXED;
  static constexpr int scope = __HIP_MEMORY_SCOPE_AGENT;
};

template <class Dependent>
struct DeviceAtomics : GpuAtomics<HipAtomics> {};

}  // namespace cohort::detail

#endif
