// A View's extents: those that its type fixes, and the storage for the others.
#pragma once

#include <cohort/core/base/arithmetic.hpp>
#include <cohort/core/base/error.hpp>
#include <cohort/core/numerics/number_traits.hpp>
#include <cohort/core/view/mdspan_names.hpp>

#include <utility>

namespace cohort::detail {

/// The extents in a View's type. Those given at run time are 0 here, and come first.
template <std::size_t... N>
struct Dimensions {
  static constexpr unsigned rank = sizeof...(N);
  static constexpr unsigned rank_dynamic = (0U + ... + (N == 0 ? 1U : 0U));
  using extents_type = extents<std::size_t, (N == 0 ? dynamic_extent : N)...>;
  using all_dynamic = Dimensions<(N * 0)...>;

  COHORT_FUNCTION static constexpr std::size_t static_extent(std::size_t r) {
    const std::size_t all[] = {N..., 1};
    return all[smaller(r, rank)];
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

/// A base class that takes no room when `Count` is 0. The tag lets a class have two of them.
template <class Tag, std::size_t Count, class T = std::size_t>
struct Stored {
  T stored[Count] = {};
};
template <class Tag, class T>
struct Stored<Tag, 0, T> {};

/// Stops a conversion between View or mdspan types that would change an extent or a stride.
COHORT_FORCEINLINE constexpr void expect_same(const char* what, int dimension,
                                              unsigned long long ours, unsigned long long theirs) {
  if (ours != theirs) [[unlikely]] {
    COHORT_STOP_KERNEL(
        "cohort: cannot assign an array whose %s %d is %llu to a type that needs %llu there. "
        "Use a type with run-time extents and a strided layout, or deep_copy.",
        what, dimension, theirs, ours);
  }
}

// Arrays are indexed by constants only, here, in the mappings and in subview: on a GPU, one index
// known only at run time would move the whole View from registers to memory.
template <class Fixed, class = std::make_index_sequence<Fixed::rank>>
class Extents;

/// The base class of every layout's mapping. `Fixed` is a Dimensions.
template <class Fixed, std::size_t... R>
class Extents<Fixed, std::index_sequence<R...>> : public Fixed, Stored<Fixed, Fixed::rank_dynamic> {
 public:
  Extents() = default;

  /// Takes a value for each dimension, and ignores those that the type fixes.
  COHORT_FORCEINLINE explicit constexpr Extents([[maybe_unused]] const std::size_t* values) {
    (set<R>(values[R]), ...);
  }

  template <ArrayLayout Layout>
  COHORT_FORCEINLINE explicit constexpr Extents([[maybe_unused]] const Layout& layout) {
    (set<R>(layout.dimension[R] == unspecified ? 1 : layout.dimension[R]), ...);
  }

  /// Stops if `other` differs in an extent that this type fixes.
  template <class Other, class Indices>
  COHORT_FORCEINLINE explicit constexpr Extents(
      [[maybe_unused]] const Extents<Other, Indices>& other) {
    (set<R>(other.template extent<R>()), ...);
    (expect_same("extent", R, extent<R>(), other.template extent<R>()), ...);
  }

  template <std::size_t I>
  COHORT_FORCEINLINE constexpr std::size_t extent() const {
    if constexpr (I < Fixed::rank_dynamic) {
      return this->stored[I];
    } else {
      return std::integral_constant<std::size_t, Fixed::static_extent(I)>::value;
    }
  }

  /// 1 beyond the rank.
  COHORT_FORCEINLINE constexpr std::size_t extent([[maybe_unused]] std::size_t r) const {
    std::size_t n = 1;
    ((n = r == R ? extent<R>() : n), ...);
    return n;
  }

  COHORT_FORCEINLINE constexpr std::size_t size() const {
    return (std::size_t{1} * ... * extent<R>());
  }

 private:
  template <std::size_t I>
  COHORT_FORCEINLINE constexpr void set([[maybe_unused]] std::size_t n) {
    if constexpr (I < Fixed::rank_dynamic) this->stored[I] = n;
  }
};

}  // namespace cohort::detail
