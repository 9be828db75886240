// The extents of an mdspan. Any of them may be fixed, and the others are stored in its index type.
#pragma once

#include <cohort/core/view/extents.hpp>

#include <utility>

namespace cohort {
namespace detail {

template <class T, class Index>
concept IndexLike = std::is_convertible_v<const T&, Index>;

template <class List>
concept HasTupleSize = requires { std::tuple_size<List>::value; };
template <class List>
concept SpanLike = requires(const List& list) { list.size_bytes(); };

template <class List>
constexpr std::size_t find_list_length() {
  if constexpr (HasTupleSize<List>) {
    return std::tuple_size<List>::value;
  } else if constexpr (SpanLike<List>) {
    return List::extent;
  } else {
    return dynamic_extent;
  }
}

/// The length of a std::array, an Array or a std::span of fixed size; or else dynamic_extent.
template <class List>
inline constexpr std::size_t list_length = find_list_length<List>();

template <class List, class Index, std::size_t... Lengths>
concept FixedList = (... || (list_length<List> == Lengths)) && requires(const List& list) {
  { list[0] } -> IndexLike<Index>;
};

template <class Index, class Fixed, class Dimensions>
class ExtentValues;

template <class Index, std::size_t... N, std::size_t... R>
class ExtentValues<Index, std::index_sequence<N...>, std::index_sequence<R...>>
    : Stored<std::index_sequence<N...>, (0 + ... + (N == dynamic_extent ? 1 : 0)), Index> {
  /// How many run-time extents precede dimension `I`.
  template <std::size_t I>
  static constexpr std::size_t slot = (0 + ... + (R < I && N == dynamic_extent ? 1 : 0));

 public:
  COHORT_FORCEINLINE static constexpr std::size_t rank() noexcept { return sizeof...(N); }
  COHORT_FORCEINLINE static constexpr std::size_t rank_dynamic() noexcept {
    return slot<sizeof...(N)>;
  }

  /// dynamic_extent for one that is given at run time.
  COHORT_FORCEINLINE static constexpr std::size_t static_extent(
      [[maybe_unused]] std::size_t r) noexcept {
    std::size_t n = 1;
    ((n = r == R ? N : n), ...);
    return n;
  }

  template <std::size_t I>
  COHORT_FORCEINLINE constexpr Index extent() const noexcept {
    constexpr std::size_t fixed = static_extent(I);
    if constexpr (fixed == dynamic_extent) {
      return this->stored[slot<I>];
    } else {
      return static_cast<Index>(fixed);
    }
  }

  COHORT_FORCEINLINE constexpr Index extent([[maybe_unused]] std::size_t r) const noexcept {
    Index n = 1;
    ((n = r == R ? extent<R>() : n), ...);
    return n;
  }

 protected:
  /// `values` has every extent, or only the run-time ones.
  template <bool All, class List>
  COHORT_FORCEINLINE constexpr void assign([[maybe_unused]] const List& values) {
    (set<R, N, All>(values), ...);
  }

  template <class Other>
  COHORT_FORCEINLINE constexpr void assign_from([[maybe_unused]] const Other& other) {
    const Index values[] = {static_cast<Index>(other.template extent<R>())..., 0};
    assign<true>(values);
  }

 private:
  template <std::size_t I, std::size_t Fixed, bool All, class List>
  COHORT_FORCEINLINE constexpr void set([[maybe_unused]] const List& values) {
    if constexpr (Fixed == dynamic_extent) {
      this->stored[slot<I>] = static_cast<Index>(values[All ? I : slot<I>]);
    } else if constexpr (All) {
      expect_same("extent", I, Fixed, static_cast<Index>(values[I]));
    }
  }
};

/// How many extents `To` fixes and `From` fixes at another value, or else leaves open.
template <class To, class From>
constexpr std::size_t count_unmatched(bool open) {
  std::size_t count = 0;
  for (std::size_t r = 0; r != To::rank(); ++r) {
    const std::size_t ours = To::static_extent(r);
    const std::size_t theirs = From::static_extent(r);
    if (ours != dynamic_extent && ours != theirs && open == (theirs == dynamic_extent)) ++count;
  }
  return count;
}

template <class To, class From>
inline constexpr bool extents_convert =
    // NOLINTNEXTLINE(misc-redundant-expression): the two types may be the same
    To::rank() == From::rank() && count_unmatched<To, From>(false) == 0;
template <class To, class From>
inline constexpr bool fixes_more = count_unmatched<To, From>(true) != 0;

template <class Index>
inline constexpr int index_digits = 8 * sizeof(Index) - (std::is_signed_v<Index> ? 1 : 0);

template <class>
inline constexpr std::size_t always_dynamic = dynamic_extent;

template <class Index, class Dimensions>
struct DynamicExtents;
template <class Index, std::size_t... R>
struct DynamicExtents<Index, std::index_sequence<R...>> {
  using type = extents<Index, always_dynamic<std::index_sequence<R>>...>;
};

}  // namespace detail

/// As std::extents. The constructors take every extent, or only the run-time ones. A value that
/// differs from a fixed extent throws, or stops a kernel.
template <class Index, std::size_t... N>
class extents : public detail::ExtentValues<Index, std::index_sequence<N...>,
                                            std::make_index_sequence<sizeof...(N)>> {
  static_assert(std::is_integral_v<Index>, "Write extents<IndexType, N...>, with an integer type.");
  static constexpr std::size_t all = sizeof...(N);
  static constexpr std::size_t dynamic = (0 + ... + (N == dynamic_extent ? 1 : 0));

 public:
  using index_type = Index;
  using size_type = std::make_unsigned_t<Index>;
  using rank_type = std::size_t;

  constexpr extents() = default;

  template <detail::IndexLike<Index>... Sizes>
    requires(sizeof...(Sizes) == all || sizeof...(Sizes) == dynamic)
  COHORT_FORCEINLINE explicit constexpr extents(Sizes... sizes) {
    const Index values[] = {static_cast<Index>(sizes)..., 0};
    this->template assign<sizeof...(Sizes) == all>(values);
  }

  template <detail::FixedList<Index, all, dynamic> List>
  COHORT_FORCEINLINE constexpr explicit(detail::list_length<List> != dynamic)
      extents(const List& sizes) {
    this->template assign<detail::list_length<List> == all>(sizes);
  }

  /// Explicit if a value could be refused or narrowed.
  template <class OtherIndex, std::size_t... M>
    requires detail::extents_convert<extents, extents<OtherIndex, M...>>
  COHORT_FORCEINLINE constexpr explicit((detail::index_digits<Index> <
                                         detail::index_digits<OtherIndex>) ||
                                        detail::fixes_more<extents, extents<OtherIndex, M...>>)
      extents(const extents<OtherIndex, M...>& other) {
    this->assign_from(other);
  }
};

template <detail::IndexLike<std::size_t>... Sizes>
COHORT_DEDUCTION_GUIDE extents(Sizes...) -> extents<std::size_t, detail::always_dynamic<Sizes>...>;

template <class I, std::size_t... N, class OtherIndex, std::size_t... M>
COHORT_INLINE constexpr bool operator==(const extents<I, N...>& a,
                                        const extents<OtherIndex, M...>& b) {
  bool same = sizeof...(N) == sizeof...(M);
  for (std::size_t r = 0; r != sizeof...(N); ++r) {
    same = same && detail::to_size(a.extent(r)) == detail::to_size(b.extent(r));
  }
  return same;
}

/// `Rank` extents that are all given at run time.
template <class Index, std::size_t Rank>
using dextents = typename detail::DynamicExtents<Index, std::make_index_sequence<Rank>>::type;

}  // namespace cohort
