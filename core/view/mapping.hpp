// From a View's indices to an offset. Only what the type leaves open is stored.
#pragma once

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/base/error.hpp>
#include <cohort/core/numerics/number_traits.hpp>
#include <cohort/core/view/layout.hpp>
#include <cohort/core/view/shape.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace cohort::detail {

/// The extents in a View's type. Those given at run time are 0 here, and come first.
template <std::size_t... N>
struct Extents {
  static constexpr unsigned rank = sizeof...(N);
  static constexpr unsigned rank_dynamic = (0U + ... + (N == 0 ? 1U : 0U));

  COHORT_FUNCTION static constexpr std::size_t static_extent(std::size_t r) {
    const std::size_t all[] = {N..., 1};
    return all[r < rank ? r : rank];
  }
};

/// Programs also give extents as enumerators and doubles.
template <class T>
concept Extent = std::is_convertible_v<T, std::size_t> || std::is_enum_v<T>;

/// Negative values, and those out of range, come out with the top bit set.
template <Extent T>
COHORT_FORCEINLINE constexpr std::size_t to_size(const T& n) {
  if constexpr (is_floating<T>) {
    constexpr float limit = 0x1p63F;
    return n > -limit && n < limit ? static_cast<std::size_t>(static_cast<std::ptrdiff_t>(n))
                                   : std::size_t{1} << 63;
  } else {
    return static_cast<std::size_t>(n);
  }
}

template <std::size_t Count>
struct Words {
  std::size_t word[Count] = {};
};
template <>
struct Words<0> {};

/// LayoutLeft and LayoutRight keep a leading dimension, so that blocks of an array keep their
/// layout, unless the type fixes it: `double*[3]` in LayoutRight is indexed as `3 * i + j`.
template <class Layout, class Dimensions>
inline constexpr std::size_t stored_strides =
    std::is_same_v<Layout, LayoutStride>
        ? Dimensions::rank
        : Dimensions::rank > 1 &&
              Dimensions::rank_dynamic > (std::is_same_v<Layout, LayoutLeft> ? 0 : 1);

// Arrays are indexed by constants only, here and in subview: on a GPU, one index known only at run
// time would move the whole View from registers to memory.
template <class Layout, class Dimensions, class = std::make_index_sequence<Dimensions::rank>>
class Mapping;

template <class Layout, std::size_t... N, std::size_t... R>
class Mapping<Layout, Extents<N...>, std::index_sequence<R...>>
    : Words<Extents<N...>::rank_dynamic + stored_strides<Layout, Extents<N...>>> {
  static constexpr std::size_t rank = sizeof...(N);
  static constexpr std::size_t dynamic = Extents<N...>::rank_dynamic;
  static constexpr bool left = std::is_same_v<Layout, LayoutLeft>;
  static constexpr bool strided = std::is_same_v<Layout, LayoutStride>;
  static constexpr bool padded = !strided && stored_strides<Layout, Extents<N...>> == 1;
  static constexpr std::size_t leading = left ? 1 : 0;

 public:
  /// The type alone shows that the elements have no gaps between them.
  static constexpr bool always_contiguous = stored_strides<Layout, Extents<N...>> == 0;

  Mapping() = default;

  /// Without gaps.
  COHORT_FORCEINLINE explicit constexpr Mapping([[maybe_unused]] const std::size_t* extents) {
    static_assert(!strided || rank == 0,
                  "Give a LayoutStride View its shape as LayoutStride(extent, stride, ...).");
    (set_extent<R>(extents[R]), ...);
    if constexpr (padded) this->word[dynamic] = dense_leading();
  }

  /// The caller knows that the type can hold these.
  COHORT_FORCEINLINE constexpr Mapping([[maybe_unused]] const std::size_t* extents,
                                       [[maybe_unused]] const std::size_t* strides) {
    (set_extent<R>(extents[R]), ...);
    if constexpr (strided) ((this->word[dynamic + R] = strides[R]), ...);
    if constexpr (padded) this->word[dynamic] = strides[leading];
  }

  COHORT_FORCEINLINE explicit constexpr Mapping([[maybe_unused]] const Layout& layout) {
    (set_extent<R>(layout.dimension[R] == unspecified ? 1 : layout.dimension[R]), ...);
    if constexpr (strided) ((this->word[dynamic + R] = layout.stride[R]), ...);
    if constexpr (padded) {
      this->word[dynamic] = layout.stride == unspecified ? dense_leading() : layout.stride;
    }
  }

  /// Stops if `other` has extents or strides that this type cannot hold.
  template <class OtherLayout, class Dimensions, class Indices>
  COHORT_FORCEINLINE explicit constexpr Mapping(
      const Mapping<OtherLayout, Dimensions, Indices>& other) {
    (set_extent<R>(other.template extent<R>()), ...);
    if constexpr (strided) ((this->word[dynamic + R] = other.template stride<R>()), ...);
    if constexpr (padded) this->word[dynamic] = other.template stride<leading>();
    (expect_same<R>("extent", extent<R>(), other.template extent<R>()), ...);
    if constexpr (!strided && !(padded && std::is_same_v<Layout, OtherLayout>)) {
      // A stride that no element is reached through does not matter.
      ((size() != 0 && extent<R>() > 1
            ? expect_same<R>("stride", stride<R>(), other.template stride<R>())
            : void()),
       ...);
    }
  }

  template <std::size_t I>
  COHORT_FORCEINLINE constexpr std::size_t extent() const {
    if constexpr (I < dynamic) {
      return this->word[I];
    } else {
      return std::integral_constant<std::size_t, Extents<N...>::static_extent(I)>::value;
    }
  }

  template <std::size_t I>
  COHORT_FORCEINLINE constexpr std::size_t stride() const {
    if constexpr (strided) {
      return this->word[dynamic + I];
    } else if constexpr (I == (left ? 0 : rank - 1)) {
      return 1;
    } else if constexpr (padded && I == leading) {
      return this->word[dynamic];
    } else {
      constexpr std::size_t faster = left ? I - 1 : I + 1;
      return stride<faster>() * extent<faster>();
    }
  }

  COHORT_FORCEINLINE constexpr std::size_t extent([[maybe_unused]] std::size_t r) const {
    std::size_t n = 1;
    ((n = r == R ? extent<R>() : n), ...);
    return n;
  }

  COHORT_FORCEINLINE constexpr std::size_t stride(std::size_t r) const {
    if (r >= rank) return span();
    return (std::size_t{0} + ... + (r == R ? stride<R>() : 0));
  }

  COHORT_FORCEINLINE constexpr std::size_t size() const {
    return (std::size_t{1} * ... * extent<R>());
  }

  /// From the first element to the last, with the gaps.
  COHORT_FORCEINLINE constexpr std::size_t span() const {
    if (always_contiguous || size() == 0) return size();
    return (std::size_t{1} + ... + ((extent<R>() - 1) * stride<R>()));
  }

  /// The span in bytes, or the largest size_t if that overflows.
  COHORT_FUNCTION constexpr std::size_t saturated_bytes(std::size_t element_bytes) const {
    if ((... || (extent<R>() == 0))) return 0;
    std::size_t elements = 1;
    ((elements = add_sizes(elements, multiply_sizes(extent<R>() - 1, stride<R>()))), ...);
    std::size_t product = 1;  // catches dense strides that have wrapped
    if constexpr (!strided) ((product = multiply_sizes(product, extent<R>())), ...);
    return multiply_sizes(larger(elements, product), element_bytes);
  }

  /// Signed, so that the compiler may assume no overflow and step through loops by pointer.
  COHORT_FORCEINLINE constexpr std::ptrdiff_t offset(decltype(std::ptrdiff_t{} +
                                                              int{R})... i) const {
    if constexpr (strided || rank <= 1) {
      return (std::ptrdiff_t{0} + ... + (i * static_cast<std::ptrdiff_t>(stride<R>())));
    } else if constexpr (left) {
      return left_offset<0>(i...);
    } else {
      return right_offset(i...);
    }
  }

  COHORT_FUNCTION constexpr Layout layout() const {
    Layout result(unspecified);
    ((result.dimension[R] = extent<R>()), ...);
    if constexpr (strided) ((result.stride[R] = stride<R>()), ...);
    if constexpr (padded) {
      if (span() != size()) result.stride = stride<leading>();
    }
    return result;
  }

  COHORT_FUNCTION constexpr Shape shape() const {
    return {rank, {extent<R>()...}, {stride<R>()...}};
  }

 private:
  template <std::size_t I>
  COHORT_FORCEINLINE constexpr void set_extent([[maybe_unused]] std::size_t n) {
    if constexpr (I < dynamic) this->word[I] = n;
  }

  COHORT_FORCEINLINE constexpr std::size_t dense_leading() const {
    return left ? extent<0>() : (std::size_t{1} * ... * (R == 0 ? 1 : extent<R>()));
  }

  template <std::size_t I, class... Slower>
  COHORT_FORCEINLINE constexpr std::ptrdiff_t left_offset(std::ptrdiff_t i,
                                                          Slower... slower) const {
    if constexpr (sizeof...(slower) == 0) {
      return i;
    } else {
      const auto step = static_cast<std::ptrdiff_t>(I == 0 ? stride<1>() : extent<I>());
      return i + step * left_offset<I + 1>(slower...);
    }
  }

  template <class... Faster>
  COHORT_FORCEINLINE constexpr std::ptrdiff_t right_offset(std::ptrdiff_t i,
                                                           Faster... faster) const {
    const std::ptrdiff_t index[] = {0, faster...};
    std::ptrdiff_t inner = 0;
    ((inner = inner * static_cast<std::ptrdiff_t>(extent<R>()) + index[R]), ...);
    return i * static_cast<std::ptrdiff_t>(stride<0>()) + inner;
  }

  template <std::size_t I>
  COHORT_FORCEINLINE static void expect_same(const char* what, std::size_t ours,
                                             std::size_t theirs) {
    if (ours != theirs) [[unlikely]] {
      COHORT_STOP_KERNEL(
          "cohort: cannot assign a View whose %s %d is %llu to a View type that needs %llu there. "
          "Use a type with run-time extents and LayoutStride, or deep_copy.",
          what, static_cast<int>(I), static_cast<unsigned long long>(theirs),
          static_cast<unsigned long long>(ours));
    }
  }
};

}  // namespace cohort::detail
