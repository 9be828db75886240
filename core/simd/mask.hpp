// basic_simd_mask: a truth value for each lane of a basic_simd.
#pragma once

#include <cohort/core/simd/abi.hpp>
#include <cohort/core/simd/instructions.hpp>

#include <concepts>
#include <utility>

namespace cohort::datapar {

/// What comparing two basic_simd<T, Abi> gives. A default-constructed one is not set.
template <class T, class Abi>
class basic_simd_mask {
  static constexpr int N = Abi::lanes;
  static constexpr bool is_vector = detail::lanes_are_vector<N>;
  /// A true lane has every bit set.
  using Lane = std::conditional_t<N == 1, bool, detail::LaneBits<T>>;
  using Lanes = detail::Lanes<Lane, N>;
  /// As in Kokkos, two masks of one lane are simply equal or not.
  using Equality = std::conditional_t<N == 1, bool, basic_simd_mask>;

 public:
  using value_type = bool;
  using abi_type = Abi;
  using simd_type = basic_simd<T, Abi>;
  static constexpr std::integral_constant<int, N> size{};

  basic_simd_mask() = default;

  COHORT_FORCEINLINE constexpr explicit basic_simd_mask(bool value) noexcept
      : basic_simd_mask([value](int /*lane*/) { return value; }) {}

  /// Lane i is `generator(i)`, which is given a std::integral_constant.
  template <detail::LaneGenerator<bool> Generator>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a mask is not a generator.
  COHORT_FORCEINLINE constexpr explicit basic_simd_mask(Generator&& generator) noexcept
      : basic_simd_mask(generator, std::make_integer_sequence<int, N>()) {}

  template <class U>
  COHORT_FORCEINLINE constexpr basic_simd_mask(const basic_simd_mask<U, Abi>& other) noexcept
      : lanes_{} {
    if constexpr (is_vector) {
      lanes_ = __builtin_convertvector(other.lanes(), Lanes);
    } else {
      for (int i = 0; i < N; ++i) lanes_[i] = lane(other[i]);
    }
  }

  /// A deduced type would lose the alignment of `Lanes`.
  COHORT_FORCEINLINE explicit basic_simd_mask(const Lanes& lanes) noexcept
    requires is_vector
      : lanes_(lanes) {}

  /// From and to the vector types of the processor's intrinsics.
  template <detail::BuiltInVector<sizeof(Lanes)> Vector>
  COHORT_FORCEINLINE explicit basic_simd_mask(const Vector& vector) noexcept
      : lanes_(__builtin_bit_cast(Lanes, vector)) {}
  template <detail::BuiltInVector<sizeof(Lanes)> Vector>
  COHORT_FORCEINLINE explicit operator Vector() const noexcept {
    return __builtin_bit_cast(Vector, lanes_);
  }

  COHORT_FORCEINLINE constexpr const Lanes& lanes() const { return lanes_; }

  COHORT_FORCEINLINE constexpr bool operator[](int i) const { return lanes_[i] != 0; }

  COHORT_FORCEINLINE constexpr explicit operator bool() const noexcept
    requires(N == 1)
  {
    return lanes_[0];
  }

  COHORT_FORCEINLINE constexpr basic_simd_mask operator!() const noexcept {
    if constexpr (is_vector) {
      return basic_simd_mask(~lanes_);
    } else {
      return basic_simd_mask([&](int i) { return !(*this)[i]; });
    }
  }
  COHORT_FORCEINLINE constexpr basic_simd_mask operator~() const noexcept { return !*this; }

#define COHORT_MASK_OPERATOR(Result, op, ...)                                                 \
  friend COHORT_FORCEINLINE constexpr Result operator op(const basic_simd_mask& a,            \
                                                         const basic_simd_mask& b) noexcept { \
    __VA_ARGS__;                                                                              \
  }
#define COHORT_MASK_BITWISE(op, update)                                                         \
  COHORT_MASK_OPERATOR(basic_simd_mask, op,                                                     \
                       if constexpr (is_vector) return basic_simd_mask(a.lanes_ op b.lanes_);   \
                       else return basic_simd_mask([&](int i) { return (a[i] op b[i]) != 0; })) \
  friend COHORT_FORCEINLINE constexpr basic_simd_mask& operator update(                         \
      basic_simd_mask & a, const basic_simd_mask & b) noexcept {                                \
    return a = a op b;                                                                          \
  }
  COHORT_MASK_BITWISE(&, &=)
  COHORT_MASK_BITWISE(|, |=)
  COHORT_MASK_BITWISE(^, ^=)
  COHORT_MASK_OPERATOR(basic_simd_mask, &&, return a & b)
  COHORT_MASK_OPERATOR(basic_simd_mask, ||, return a | b)
  COHORT_MASK_OPERATOR(Equality, ==, return Equality(!(a ^ b)))
  COHORT_MASK_OPERATOR(Equality, !=, return Equality(a ^ b))
  COHORT_MASK_OPERATOR(basic_simd_mask, <, return !a && b)
  COHORT_MASK_OPERATOR(basic_simd_mask, >, return a && !b)
  COHORT_MASK_OPERATOR(basic_simd_mask, <=, return !a || b)
  COHORT_MASK_OPERATOR(basic_simd_mask, >=, return a || !b)
#undef COHORT_MASK_BITWISE
#undef COHORT_MASK_OPERATOR

 private:
  COHORT_FORCEINLINE static constexpr Lane lane(bool value) {
    return static_cast<Lane>(-static_cast<int>(value));
  }

  COHORT_ANY_CALLEE
  template <class Generator, int... I>
  COHORT_FORCEINLINE constexpr basic_simd_mask(Generator& generator,
                                               std::integer_sequence<int, I...> /*lanes*/)
      : lanes_{lane(generator(std::integral_constant<int, I>()))...} {}

  alignas(detail::lanes_alignment<Lane, N>) Lanes lanes_;
};

/// Whether some lane is true.
template <class T, class Abi>
COHORT_FORCEINLINE constexpr bool any_of(const basic_simd_mask<T, Abi>& mask) noexcept {
  using Instructions = detail::MaskInstructions<sizeof(T), Abi::lanes>;
  if constexpr (Instructions::exist) {
    return Instructions::bits(mask.lanes()) != 0;
  } else {
    detail::LaneBits<T> bits = 0;
    for (int i = 0; i < Abi::lanes; ++i) bits |= mask.lanes()[i];
    return bits != 0;
  }
}

template <class T, class Abi>
COHORT_FORCEINLINE constexpr bool all_of(const basic_simd_mask<T, Abi>& mask) noexcept {
  using Instructions = detail::MaskInstructions<sizeof(T), Abi::lanes>;
  if constexpr (Instructions::exist) {
    return Instructions::bits(mask.lanes()) == (1U << Abi::lanes) - 1;
  } else {
    return !datapar::any_of(!mask);
  }
}

template <class T, class Abi>
COHORT_FORCEINLINE constexpr bool none_of(const basic_simd_mask<T, Abi>& mask) noexcept {
  return !datapar::any_of(mask);
}

// So that one template serves both a number and a simd.
COHORT_FORCEINLINE constexpr bool any_of(bool value) noexcept { return value; }
COHORT_FORCEINLINE constexpr bool all_of(bool value) noexcept { return value; }
COHORT_FORCEINLINE constexpr bool none_of(bool value) noexcept { return !value; }

}  // namespace cohort::datapar
