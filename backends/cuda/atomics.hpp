// CUDA's atomic instructions and fences, at device scope, for global and shared memory.
#pragma once

#include <cohort/backends/gpu/vendor/atomics.hpp>
#include <cohort/core/numerics/half.hpp>

namespace cohort::detail {

struct CudaAtomics {
  template <class T>
  static constexpr bool adds_half =
      std::is_same_v<T, half_t> || (std::is_same_v<T, bhalf_t> && __CUDA_ARCH__ >= 900);

  template <AtomicOp Op, int E>
  COHORT_DEVICE static BasicHalf<E> fetch(BasicHalf<E>* address, BasicHalf<E> operand) {
    const std::uint16_t value = (Op == AtomicOp::add ? operand : -operand).bits();
    std::uint16_t old;
    if constexpr (E == 5) {
      asm volatile("atom.add.noftz.f16 %0, [%1], %2;"
                   : "=h"(old)
                   : "l"(address), "h"(value)
                   : "memory");
    } else {
      asm volatile("atom.add.noftz.bf16 %0, [%1], %2;"
                   : "=h"(old)
                   : "l"(address), "h"(value)
                   : "memory");
    }
    return BasicHalf<E>::from_bits(old);
  }

  template <AtomicOp Op, class T>
  COHORT_DEVICE static T fetch(T* address, T operand) {
    using Native = NativeType<Op, T>;
    auto* const target = reinterpret_cast<Native*>(address);
    const auto value = static_cast<Native>(operand);
    if constexpr (Op == AtomicOp::add)
      return static_cast<T>(::atomicAdd(target, value));
    else if constexpr (Op == AtomicOp::sub)
      return static_cast<T>(::atomicAdd(target, -value));
    else if constexpr (Op == AtomicOp::min)
      return static_cast<T>(::atomicMin(target, value));
    else if constexpr (Op == AtomicOp::max)
      return static_cast<T>(::atomicMax(target, value));
    else if constexpr (Op == AtomicOp::bit_and)
      return static_cast<T>(::atomicAnd(target, value));
    else if constexpr (Op == AtomicOp::bit_or)
      return static_cast<T>(::atomicOr(target, value));
    else if constexpr (Op == AtomicOp::bit_xor)
      return static_cast<T>(::atomicXor(target, value));
    else
      return static_cast<T>(::atomicExch(target, value));
  }

  /// Asks for `red`, which waits for no answer. The compiler does not choose it for an unused
  /// atomicAdd once the kernel has a fence, or the pointer's kind is unknown.
  template <AtomicOp Op, class T>
  COHORT_DEVICE static void apply(T* address, T operand) {
    if constexpr ((Op == AtomicOp::add || Op == AtomicOp::sub) && !is_half<T>) {
      if (__isGlobal(address)) {
        const auto value = static_cast<NativeType<Op, T>>(operand);
        red_add(__cvta_generic_to_global(address), Op == AtomicOp::add ? value : -value);
        return;
      }
    }
    fetch<Op>(address, operand);
  }

  // PTX gives volatile accesses the meaning of relaxed atomic ones.
  template <class Word>
  COHORT_DEVICE static Word load(const volatile Word* address) {
    return *address;
  }

  template <class Word>
  COHORT_DEVICE static void store(volatile Word* address, Word value) {
    *address = value;
  }

  template <class Word>
  COHORT_DEVICE static Word compare_exchange_word(Word* address, Word expected, Word desired) {
    return ::atomicCAS(address, expected, desired);
  }

  template <Fence Kind>
  COHORT_DEVICE static void fence() {
    if constexpr (Kind == Fence::full) {
      __threadfence();
    } else {
      asm volatile("fence.acq_rel.gpu;" ::: "memory");
    }
  }

  /// Since Volta each lane makes progress by itself, so it need not wait for the others.
  COHORT_DEVICE static bool keep_waiting(bool waiting) { return waiting; }

 private:
  // CUDA has no overloads for `long`, and only min and max depend on the sign.
  template <AtomicOp Op, class T>
  using NativeType = std::conditional_t<
      is_floating<T>, T,
      std::conditional_t<std::is_signed_v<T> && (Op == AtomicOp::min || Op == AtomicOp::max),
                         std::make_signed_t<AtomicWord<T>>, AtomicWord<T>>>;

  COHORT_DEVICE static void red_add(std::size_t address, unsigned value) {
    asm volatile("red.relaxed.gpu.global.add.u32 [%0], %1;" ::"l"(address), "r"(value) : "memory");
  }
  COHORT_DEVICE static void red_add(std::size_t address, unsigned long long value) {
    asm volatile("red.relaxed.gpu.global.add.u64 [%0], %1;" ::"l"(address), "l"(value) : "memory");
  }
  COHORT_DEVICE static void red_add(std::size_t address, float value) {
    asm volatile("red.relaxed.gpu.global.add.f32 [%0], %1;" ::"l"(address), "f"(value) : "memory");
  }
  COHORT_DEVICE static void red_add(std::size_t address, double value) {
    asm volatile("red.relaxed.gpu.global.add.f64 [%0], %1;" ::"l"(address), "d"(value) : "memory");
  }
};

template <class Dependent>
struct DeviceAtomics : GpuAtomics<CudaAtomics> {};

}  // namespace cohort::detail
