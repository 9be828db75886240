// Loads, stores, gathers and scatters. None touches the element of a lane that is masked out.
#pragma once

#include <cohort/core/math.hpp>
#include <cohort/core/simd/basic_simd.hpp>

#include <iterator>
#include <limits>

namespace cohort {
namespace detail {

template <class V>
concept SimdOfIndices = AnySimd<V> && std::integral<typename V::value_type>;

/// An array, a std::vector, a std::span or the like. A View is not one, since it may have strides.
template <class Range>
concept ContiguousRange = requires(Range& range) {
  std::begin(range);
  std::data(range);
  std::size(range);
};

/// `V`, or for void a simd of the range's elements with as many lanes as the indices.
template <class V, class Range, class Indices>
using Gathered = std::conditional_t<
    std::is_void_v<V>,
    datapar::basic_simd<std::remove_cvref_t<decltype(*std::data(std::declval<Range&>()))>,
                        typename Indices::abi_type>,
    V>;

template <class V, class Indices>
COHORT_FORCEINLINE constexpr void check_index_lanes() {
  static_assert(V::abi_type::lanes <= Indices::abi_type::lanes,
                "cohort: a gather or scatter needs an index for each lane.");
}

template <class V, class T, class Indices>
COHORT_FORCEINLINE constexpr V masked_gather(const T* from, const typename Indices::mask_type& mask,
                                             const Indices& at) {
  check_index_lanes<V, Indices>();
  using Instructions = MaskInstructions<sizeof(T), V::abi_type::lanes>;
  if constexpr (Instructions::exist && std::is_same_v<typename V::value_type, T> &&
                std::is_same_v<Indices, datapar::basic_simd<std::int32_t, typename V::abi_type>>) {
    return V(Instructions::gather(reinterpret_cast<const typename Instructions::Element*>(from),
                                  typename V::mask_type(mask).lanes(), at.lanes()));
  } else {
    return V([&](int i) { return mask[i] ? from[at[i]] : T(); });
  }
}

template <class V, class T, class Mask, class Indices>
COHORT_FORCEINLINE constexpr void masked_scatter(const V& values, T* to, const Mask& mask,
                                                 const Indices& at) {
  check_index_lanes<V, Indices>();
  COHORT_HOST_UNROLL(16)
  for (int i = 0; i < V::abi_type::lanes; ++i) {
    if (mask[i]) to[at[i]] = values[i];
  }
}

/// The lanes whose index is in a range of `count` elements.
template <class Index, class Abi>
COHORT_FORCEINLINE constexpr auto within(const datapar::basic_simd<Index, Abi>& at,
                                         std::size_t count) {
  constexpr auto most = static_cast<std::size_t>(std::numeric_limits<Index>::max());
  using Mask = datapar::basic_simd_mask<Index, Abi>;
  return at >= Index(0) && (count > most ? Mask(true) : at < static_cast<Index>(count));
}

}  // namespace detail

namespace datapar {

/// Loads `V::size()` neighbouring elements.
template <detail::AnySimd V, class... Flags>
COHORT_FORCEINLINE constexpr V simd_unchecked_load(const typename V::value_type* from,
                                                   simd_flags<Flags...> /*flags*/ = {}) {
  return V(from);
}

/// With no type named, it loads as many elements as a register of the host has doubles.
template <detail::Arithmetic T, class... Flags>
COHORT_FORCEINLINE constexpr auto simd_unchecked_load(const T* from,
                                                      simd_flags<Flags...> /*flags*/ = {}) {
  return basic_simd<T, detail::AbiOfDoubles<T>>(from);
}

template <class T, class Abi, class... Flags>
COHORT_FORCEINLINE constexpr void simd_unchecked_store(const basic_simd<T, Abi>& values, T* to,
                                                       simd_flags<Flags...> /*flags*/ = {}) {
  values.copy_to(to);
}

/// Stores the lanes that `mask` selects.
template <class T, class Abi, class... Flags>
COHORT_FORCEINLINE constexpr void simd_partial_store(
    const basic_simd<T, Abi>& values, T* to, const typename basic_simd<T, Abi>::mask_type& mask,
    simd_flags<Flags...> /*flags*/ = {}) {
  using Instructions = detail::MaskInstructions<sizeof(T), Abi::lanes>;
  if constexpr (Instructions::exist) {
    Instructions::store(reinterpret_cast<typename Instructions::Element*>(to), mask.lanes(),
                        static_cast<typename Instructions::V>(values));
  } else {
    for (int i = 0; i < Abi::lanes; ++i) {
      if (mask[i]) to[i] = values[i];
    }
  }
}

template <class T, class Abi, class... Flags>
COHORT_FORCEINLINE constexpr void simd_unchecked_store(
    const basic_simd<T, Abi>& values, T* to, const typename basic_simd<T, Abi>::mask_type& mask,
    simd_flags<Flags...> /*flags*/ = {}) {
  datapar::simd_partial_store(values, to, mask);
}

/// Loads the lanes that `mask` selects, and makes the others zero.
#define COHORT_MASKED_LOAD(name)                                                                 \
  template <detail::AnySimd V, class... Flags>                                                   \
  COHORT_FORCEINLINE constexpr V name(const typename V::value_type* from,                        \
                                      const typename V::mask_type& mask,                         \
                                      simd_flags<Flags...> /*flags*/ = {}) {                     \
    return V(from, mask);                                                                        \
  }                                                                                              \
  template <detail::Arithmetic T, class Abi, class... Flags>                                     \
  COHORT_FORCEINLINE constexpr basic_simd<T, Abi> name(                                          \
      const T* from, const basic_simd_mask<T, Abi>& mask, simd_flags<Flags...> /*flags*/ = {}) { \
    return basic_simd<T, Abi>(from, mask);                                                       \
  }
COHORT_MASKED_LOAD(simd_unchecked_load)
COHORT_MASKED_LOAD(simd_partial_load)
#undef COHORT_MASKED_LOAD

/// Lane i is `from[at[i]]`. Every index must be in the range.
template <class V = void, detail::ContiguousRange Range, detail::SimdOfIndices Indices,
          class... Flags>
COHORT_FORCEINLINE constexpr auto unchecked_gather_from(Range&& from, const Indices& at,
                                                        simd_flags<Flags...> /*flags*/ = {}) {
  using Result = detail::Gathered<V, Range, Indices>;
  detail::check_index_lanes<Result, Indices>();
  const auto* const data = std::data(from);
  return Result([&](int i) { return data[at[i]]; });
}

/// The lanes that are masked out are zero.
template <class V = void, detail::ContiguousRange Range, detail::SimdOfIndices Indices,
          class... Flags>
COHORT_FORCEINLINE constexpr auto unchecked_gather_from(Range&& from,
                                                        const typename Indices::mask_type& mask,
                                                        const Indices& at,
                                                        simd_flags<Flags...> /*flags*/ = {}) {
  return detail::masked_gather<detail::Gathered<V, Range, Indices>>(std::data(from), mask, at);
}

/// An index outside the range gives zero.
template <class V = void, detail::ContiguousRange Range, detail::SimdOfIndices Indices,
          class... Flags>
COHORT_FORCEINLINE constexpr auto partial_gather_from(Range&& from, const Indices& at,
                                                      simd_flags<Flags...> /*flags*/ = {}) {
  return datapar::unchecked_gather_from<V>(from, detail::within(at, std::size(from)), at);
}
template <class V = void, detail::ContiguousRange Range, detail::SimdOfIndices Indices,
          class... Flags>
COHORT_FORCEINLINE constexpr auto partial_gather_from(Range&& from,
                                                      const typename Indices::mask_type& mask,
                                                      const Indices& at,
                                                      simd_flags<Flags...> /*flags*/ = {}) {
  return datapar::unchecked_gather_from<V>(from, mask && detail::within(at, std::size(from)), at);
}

/// Sets `to[at[i]]` to lane i, in the order of the lanes. Every index must be in the range.
template <detail::AnySimd V, detail::ContiguousRange Range, detail::SimdOfIndices Indices,
          class... Flags>
COHORT_FORCEINLINE constexpr void unchecked_scatter_to(const V& values, Range&& to,
                                                       const Indices& at,
                                                       simd_flags<Flags...> /*flags*/ = {}) {
  detail::masked_scatter(values, std::data(to), typename Indices::mask_type(true), at);
}
template <detail::AnySimd V, detail::ContiguousRange Range, detail::SimdOfIndices Indices,
          class... Flags>
COHORT_FORCEINLINE constexpr void unchecked_scatter_to(const V& values, Range&& to,
                                                       const typename Indices::mask_type& mask,
                                                       const Indices& at,
                                                       simd_flags<Flags...> /*flags*/ = {}) {
  detail::masked_scatter(values, std::data(to), mask, at);
}

/// A lane whose index is outside the range is not stored.
template <detail::AnySimd V, detail::ContiguousRange Range, detail::SimdOfIndices Indices,
          class... Flags>
COHORT_FORCEINLINE constexpr void partial_scatter_to(const V& values, Range&& to, const Indices& at,
                                                     simd_flags<Flags...> /*flags*/ = {}) {
  datapar::unchecked_scatter_to(values, to, detail::within(at, std::size(to)), at);
}
template <detail::AnySimd V, detail::ContiguousRange Range, detail::SimdOfIndices Indices,
          class... Flags>
COHORT_FORCEINLINE constexpr void partial_scatter_to(const V& values, Range&& to,
                                                     const typename Indices::mask_type& mask,
                                                     const Indices& at,
                                                     simd_flags<Flags...> /*flags*/ = {}) {
  datapar::unchecked_scatter_to(values, to, mask && detail::within(at, std::size(to)), at);
}

}  // namespace datapar
}  // namespace cohort
