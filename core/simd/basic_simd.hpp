// basic_simd and its operators.
#pragma once

#include <cohort/core/simd/mask.hpp>

#include <concepts>
#include <utility>

namespace cohort {
namespace datapar {

class simd_alignment_vector_aligned {};

/// What a load or store may assume of its address.
template <std::same_as<simd_alignment_vector_aligned>... Flags>
struct simd_flags {};

using element_aligned_tag = simd_flags<>;
using vector_aligned_tag = simd_flags<simd_alignment_vector_aligned>;
inline constexpr element_aligned_tag simd_flag_default{};
/// The address is a multiple of the simd's size in bytes.
inline constexpr vector_aligned_tag simd_flag_aligned{};

}  // namespace datapar

namespace detail {

template <class From, class To>
inline constexpr bool widens =
    // NOLINTNEXTLINE(misc-redundant-expression): the two types may be the same.
    std::is_integral_v<From> == std::is_integral_v<To> && sizeof(From) <= sizeof(To);

/// The lanes of a simd of T combined with a number, which are what C++ gives. As in Kokkos, a simd
/// of one lane keeps its type, unless that would drop the number's fraction.
template <class T, class Abi, class Number>
using MixedLane =
    std::conditional_t<Abi::lanes == 1 && (!std::is_integral_v<T> || std::is_integral_v<Number>), T,
                       decltype(std::declval<T>() + Number())>;

template <class T>
concept LaneNumber = std::is_arithmetic_v<T>;

}  // namespace detail

namespace datapar {

/// `Abi::lanes` numbers that every operator works on at once. A default-constructed one is not set,
/// and `basic_simd{}` is zeros.
template <class T, class Abi>
class basic_simd {
  static constexpr int N = Abi::lanes;
  static constexpr bool is_vector = detail::lanes_are_vector<N>;
  static_assert(N == 1 || detail::fits_a_lane<T>,
                "cohort: a simd of several lanes holds integers, floats or doubles.");
  using Lanes = detail::Lanes<T, N>;
  using Instructions = detail::MaskInstructions<sizeof(T), N>;

 public:
  using value_type = T;
  using abi_type = Abi;
  using mask_type = basic_simd_mask<T, Abi>;
  static constexpr std::integral_constant<int, N> size{};

  basic_simd() = default;

  /// Every lane is `value`.
  template <std::convertible_to<T> U>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a simd does not convert to T unasked.
  COHORT_FORCEINLINE constexpr basic_simd(U&& value) noexcept
      : basic_simd([lane = static_cast<T>(value)](int /*i*/) { return lane; }) {}

  /// Lane i is `generator(i)`, which is given a std::integral_constant.
  template <detail::LaneGenerator<T> Generator>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a simd is not a generator.
  COHORT_FORCEINLINE constexpr explicit basic_simd(Generator&& generator) noexcept
      : basic_simd(generator, std::make_integer_sequence<int, N>()) {}

  /// Converts each lane. It is implicit from a narrower integer to a wider, and from float to
  /// double.
  template <class U>
  COHORT_FORCEINLINE constexpr explicit(!detail::widens<U, T>)
      basic_simd(const basic_simd<U, Abi>& other) noexcept
      : basic_simd([&other](int i) { return other[i]; }) {}

  /// Loads `size()` neighbouring elements.
  template <class... Flags>
  COHORT_FORCEINLINE constexpr explicit basic_simd(const T* from,
                                                   simd_flags<Flags...> /*flags*/ = {}) noexcept
      : lanes_{} {
    copy_from(from);
  }

  /// Loads the lanes that `mask` selects. The others are zero, and their elements are not read.
  template <class... Flags>
  COHORT_FORCEINLINE constexpr explicit basic_simd(const T* from, const mask_type& mask,
                                                   simd_flags<Flags...> /*flags*/ = {}) noexcept
      : lanes_{} {
    if constexpr (Instructions::exist) {
      using Element = typename Instructions::Element;
      lanes_ = (Lanes)Instructions::load(reinterpret_cast<const Element*>(from), mask.lanes());
    } else {
      *this = basic_simd([&](int i) { return mask[i] ? from[i] : T(); });
    }
  }

  /// A deduced type would lose the alignment of `Lanes`.
  COHORT_FORCEINLINE explicit basic_simd(const Lanes& lanes) noexcept
    requires is_vector
      : lanes_(lanes) {}

  /// From and to the vector types of the processor's intrinsics.
  template <detail::BuiltInVector<sizeof(Lanes)> Vector>
  COHORT_FORCEINLINE explicit basic_simd(const Vector& vector) noexcept
      : lanes_(__builtin_bit_cast(Lanes, vector)) {}
  template <detail::BuiltInVector<sizeof(Lanes)> Vector>
  COHORT_FORCEINLINE explicit operator Vector() const noexcept {
    return __builtin_bit_cast(Vector, lanes_);
  }

  COHORT_FORCEINLINE constexpr const Lanes& lanes() const { return lanes_; }

  COHORT_FORCEINLINE constexpr T operator[](int i) const { return lanes_[i]; }

  COHORT_FORCEINLINE constexpr explicit operator T() const
    requires(N == 1)
  {
    return lanes_[0];
  }

  // The flags change nothing: on an aligned address, an unaligned access is as fast.
  template <class... Flags>
  COHORT_FORCEINLINE constexpr void copy_from(const T* from, simd_flags<Flags...> /*flags*/ = {}) {
    if constexpr (is_vector) {
      lanes_ = *reinterpret_cast<const typename detail::LanesOf<T, N>::Unaligned*>(from);
    } else {
      for (int i = 0; i < N; ++i) lanes_[i] = from[i];
    }
  }
  template <class... Flags>
  COHORT_FORCEINLINE constexpr void copy_to(T* to, simd_flags<Flags...> /*flags*/ = {}) const {
    if constexpr (is_vector) {
      *reinterpret_cast<typename detail::LanesOf<T, N>::Unaligned*>(to) = lanes_;
    } else {
      for (int i = 0; i < N; ++i) to[i] = lanes_[i];
    }
  }

  // Each operator is one expression, for all the lanes as a vector or else for each in turn.
  // clang-format off
#define COHORT_SIMD_UNARY(op)                                                                     \
  COHORT_FORCEINLINE constexpr basic_simd operator op() const noexcept {                          \
    if constexpr (is_vector) return basic_simd(op lanes_);                                        \
    else return basic_simd([&](int i) { return op lanes_[i]; });                                  \
  }
#define COHORT_SIMD_BINARY(Result, op)                                                            \
  friend COHORT_FORCEINLINE constexpr Result operator op(const basic_simd& a,                     \
                                                         const basic_simd& b) noexcept {          \
    if constexpr (is_vector) return Result(a.lanes_ op b.lanes_);                                 \
    else return Result([&](int i) { return a[i] op b[i]; });                                      \
  }
#define COHORT_SIMD_UPDATE(op, update)                                                            \
  COHORT_SIMD_BINARY(basic_simd, op)                                                              \
  template <class Other> requires std::convertible_to<const Other&, basic_simd>                   \
  friend COHORT_FORCEINLINE constexpr basic_simd& operator update(basic_simd& a,                  \
                                                                  const Other& b) noexcept {      \
    return a = basic_simd(a op b);                                                                \
  }
#define COHORT_SIMD_ARITHMETIC(op, update)                                                        \
  COHORT_SIMD_UPDATE(op, update)                                                                  \
  template <detail::LaneNumber Number>                                                            \
  friend COHORT_FORCEINLINE constexpr auto operator op(const basic_simd& a, Number b) noexcept {  \
    using Mixed = basic_simd<detail::MixedLane<T, Abi, Number>, Abi>;                             \
    return Mixed(a) op Mixed(b);                                                                  \
  }                                                                                               \
  template <detail::LaneNumber Number>                                                            \
  friend COHORT_FORCEINLINE constexpr auto operator op(Number a, const basic_simd& b) noexcept {  \
    using Mixed = basic_simd<detail::MixedLane<T, Abi, Number>, Abi>;                             \
    return Mixed(a) op Mixed(b);                                                                  \
  }
#define COHORT_SIMD_SHIFT(op, update)                                                             \
  COHORT_SIMD_UPDATE(op, update)                                                                  \
  friend COHORT_FORCEINLINE constexpr basic_simd operator op(const basic_simd& a,                 \
                                                             int bits) noexcept {                 \
    if constexpr (is_vector) return basic_simd(a.lanes_ op bits);                                 \
    else return basic_simd([&](int i) { return a[i] op bits; });                                  \
  }
  COHORT_SIMD_UNARY(+)
  COHORT_SIMD_UNARY(-)
  COHORT_SIMD_UNARY(~)
  COHORT_SIMD_ARITHMETIC(+, +=)
  COHORT_SIMD_ARITHMETIC(-, -=)
  COHORT_SIMD_ARITHMETIC(*, *=)
  COHORT_SIMD_ARITHMETIC(/, /=)
  COHORT_SIMD_UPDATE(%, %=)
  COHORT_SIMD_UPDATE(&, &=)
  COHORT_SIMD_UPDATE(|, |=)
  COHORT_SIMD_UPDATE(^, ^=)
  COHORT_SIMD_SHIFT(<<, <<=)
  COHORT_SIMD_SHIFT(>>, >>=)
  COHORT_SIMD_BINARY(mask_type, ==)
  COHORT_SIMD_BINARY(mask_type, !=)
  COHORT_SIMD_BINARY(mask_type, <)
  COHORT_SIMD_BINARY(mask_type, >)
  COHORT_SIMD_BINARY(mask_type, <=)
  COHORT_SIMD_BINARY(mask_type, >=)
#undef COHORT_SIMD_SHIFT
#undef COHORT_SIMD_ARITHMETIC
#undef COHORT_SIMD_UPDATE
#undef COHORT_SIMD_BINARY
#undef COHORT_SIMD_UNARY
  // clang-format on

 private:
  COHORT_ANY_CALLEE
  template <class Generator, int... I>
  COHORT_FORCEINLINE constexpr basic_simd(Generator& generator,
                                          std::integer_sequence<int, I...> /*lanes*/)
      : lanes_{static_cast<T>(generator(std::integral_constant<int, I>()))...} {}

  alignas(detail::lanes_alignment<T, N>) Lanes lanes_;
};

/// Each lane of `a` where `mask` is true, and of `b` elsewhere.
template <class T, class Abi>
COHORT_FORCEINLINE constexpr basic_simd<T, Abi> condition(
    const typename basic_simd<T, Abi>::mask_type& mask, const basic_simd<T, Abi>& a,
    const basic_simd<T, Abi>& b) noexcept {
  if constexpr (detail::lanes_are_vector<Abi::lanes>) {
    return basic_simd<T, Abi>(mask.lanes() < 0 ? a.lanes() : b.lanes());
  } else {
    return basic_simd<T, Abi>([&](int i) { return mask[i] ? a[i] : b[i]; });
  }
}

/// `N` lanes, or without N as many as fill a register. It has one lane if the default execution
/// space is a GPU, or if the code is compiled for none of AVX2, AVX-512 and NEON.
template <class T, int N = 0>
using simd = basic_simd<T, detail::NativeAbi<T, N, detail::runs_on_gpu<DefaultExecutionSpace>>>;
template <class T, int N = 0>
using simd_mask =
    basic_simd_mask<T, detail::NativeAbi<T, N, detail::runs_on_gpu<DefaultExecutionSpace>>>;

}  // namespace datapar

namespace detail {

template <class V>
concept AnySimd =
    std::same_as<V, datapar::basic_simd<typename V::value_type, typename V::abi_type>>;

}  // namespace detail
}  // namespace cohort
