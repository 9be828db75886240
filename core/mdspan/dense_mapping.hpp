// The mappings of layout_left, layout_right and their padded forms.
#pragma once

#include <cohort/core/mdspan/mapping_base.hpp>

namespace cohort {
namespace detail {

/// The least multiple of `padding` that holds `extent`.
template <class Index>
COHORT_FORCEINLINE constexpr Index padded_extent(Index extent, Index padding) {
  return padding == 0 ? extent : static_cast<Index>(divide_up(extent, padding) * padding);
}

/// The leading dimension, if the types fix it.
template <class Layout, class Extents>
constexpr std::size_t static_leading() {
  using Facts = LayoutFacts<Layout>;
  const std::size_t extent = Extents::static_extent(Facts::left ? 0 : Extents::rank() - 1);
  if (extent == dynamic_extent || Facts::padding == dynamic_extent) return dynamic_extent;
  return padded_extent(extent, Facts::padding);
}

template <class Other, class Layout, class Extents>
concept DenseSource = ConvertibleMapping<Other, Extents> && BuiltInMapping<Other> &&
                      (Extents::rank() <= 1 || !LayoutFacts<typename Other::layout_type>::dense ||
                       LayoutFacts<typename Other::layout_type>::left == LayoutFacts<Layout>::left);

/// Whether the standard lets that conversion be implicit.
template <class Other, class Layout, class Extents>
concept ImplicitDenseSource =
    std::is_convertible_v<typename Other::extents_type, Extents> &&
    (Extents::rank() == 0 || LayoutFacts<typename Other::layout_type>::dense) &&
    (Extents::rank() <= 1 || !LayoutFacts<Layout>::padded ||
     !LayoutFacts<typename Other::layout_type>::padded ||
     LayoutFacts<Layout>::padding == dynamic_extent ||
     std::is_same_v<Layout, typename Other::layout_type>);

template <class Layout, class Extents>
inline constexpr bool stores_leading = LayoutFacts<Layout>::padded && Extents::rank() > 1 &&
                                       static_leading<Layout, Extents>() == dynamic_extent;

template <class Layout, class Extents, class = std::make_index_sequence<Extents::rank()>>
class DenseMapping;

template <class Layout, class Extents, std::size_t... R>
class DenseMapping<Layout, Extents, std::index_sequence<R...>>
    : public MappingBase<Layout, Extents, stores_leading<Layout, Extents>> {
  using Base = MappingBase<Layout, Extents, stores_leading<Layout, Extents>>;
  using Facts = LayoutFacts<Layout>;
  using Index = typename Extents::index_type;
  static constexpr std::size_t rank = sizeof...(R);
  static constexpr std::size_t fastest = Facts::left ? 0 : rank - 1;
  static constexpr std::size_t leading = Facts::left ? 1 : rank - 2;
  static constexpr std::size_t fixed_leading = static_leading<Layout, Extents>();
  static constexpr bool gapless =
      !Facts::padded || rank <= 1 ||
      (fixed_leading != dynamic_extent && fixed_leading == Extents::static_extent(fastest));

 public:
  COHORT_FORCEINLINE constexpr DenseMapping() : DenseMapping(Extents()) {}

  COHORT_FORCEINLINE constexpr DenseMapping(const Extents& extents) : Base(extents) {
    pad_to(Facts::padding == dynamic_extent ? 0 : Facts::padding);
  }

  template <IndexLike<Index> Padding>
    requires(Facts::padded)
  COHORT_FORCEINLINE constexpr DenseMapping(const Extents& extents, Padding padding)
      : Base(extents) {
    pad_to(static_cast<Index>(padding));
  }

  COHORT_FORCEINLINE constexpr DenseMapping(KnownStrides /*tag*/, const Extents& extents,
                                            [[maybe_unused]] const Index* strides)
      : Base(extents) {
    if constexpr (stores_leading<Layout, Extents>) this->stored()[0] = strides[leading];
  }

  // These stop if `other` has extents or strides that this type cannot hold. They are two since
  // g++ 12 forgets the condition of an `explicit` in a constructor that is inherited.

  template <DenseSource<Layout, Extents> Other>
    requires ImplicitDenseSource<Other, Layout, Extents>
  COHORT_FORCEINLINE constexpr DenseMapping(const Other& other)
      : DenseMapping(Extents(other.extents())) {
    take_strides(other);
  }

  template <DenseSource<Layout, Extents> Other>
    requires(!ImplicitDenseSource<Other, Layout, Extents>)
  COHORT_FORCEINLINE explicit constexpr DenseMapping(const Other& other)
      : DenseMapping(Extents(other.extents())) {
    take_strides(other);
  }

  template <IndexLike<Index>... Indices>
    requires(sizeof...(Indices) == rank)
  COHORT_FORCEINLINE constexpr Index operator()(Indices... indices) const noexcept {
    const Index rooms[] = {room<R>()..., 0};
    const Index index[] = {static_cast<Index>(indices)..., 0};
    return dense_offset<Facts::left, R...>(rooms, index);
  }

  template <std::size_t I>
  COHORT_FORCEINLINE constexpr Index stride() const noexcept {
    if constexpr (I == fastest) {
      return 1;
    } else {
      constexpr std::size_t faster = Facts::left ? I - 1 : I + 1;
      return static_cast<Index>(stride<faster>() * room<faster>());
    }
  }

  COHORT_FORCEINLINE constexpr Index stride([[maybe_unused]] std::size_t r) const noexcept {
    return static_cast<Index>((Index{0} + ... + (r == R ? stride<R>() : Index{0})));
  }

  COHORT_FORCEINLINE constexpr std::array<Index, rank> strides() const noexcept {
    return {stride<R>()...};
  }

  COHORT_FORCEINLINE constexpr Index required_span_size() const noexcept {
    if constexpr (gapless) {
      return static_cast<Index>((Index{1} * ... * room<R>()));
    } else {
      return strided_span<R...>(this->extents(), *this);
    }
  }

  COHORT_FORCEINLINE static constexpr bool is_always_exhaustive() noexcept { return gapless; }
  COHORT_FORCEINLINE constexpr bool is_exhaustive() const noexcept {
    return (... && (room<R>() == this->extents().template extent<R>()));
  }

 private:
  /// The extent, with its padding.
  template <std::size_t I>
  COHORT_FORCEINLINE constexpr Index room() const {
    if constexpr (gapless || I != fastest) {
      return this->extents().template extent<I>();
    } else if constexpr (stores_leading<Layout, Extents>) {
      return this->stored()[0];
    } else {
      return static_cast<Index>(fixed_leading);
    }
  }

  template <class Other>
  COHORT_FORCEINLINE constexpr void take_strides([[maybe_unused]] const Other& other) {
    constexpr bool takes_leading = rank > 1 && Facts::padding == dynamic_extent;
    if constexpr (takes_leading && LayoutFacts<typename Other::layout_type>::dense) {
      this->stored()[0] = static_cast<Index>(other.template stride<leading>());
    } else {
      if constexpr (takes_leading) {
        this->stored()[0] =
            static_cast<Index>(leading_of<Facts::left, R...>(this->extents(), other));
      }
      expect_same_strides<R...>(this->extents(), *this, other);
    }
  }

  COHORT_FORCEINLINE constexpr void pad_to([[maybe_unused]] std::size_t padding) {
    if constexpr (stores_leading<Layout, Extents>) {
      this->stored()[0] =
          padded_extent(this->extents().template extent<fastest>(), static_cast<Index>(padding));
    }
  }
};

}  // namespace detail

// Each repeats the constructor from extents, since inherited ones deduce no template arguments.

template <class Extents>
class layout_left::mapping : public detail::DenseMapping<layout_left, Extents> {
  using Dense = detail::DenseMapping<layout_left, Extents>;

 public:
  using Dense::Dense;
  constexpr mapping() = default;
  COHORT_FORCEINLINE constexpr mapping(const Extents& extents) : Dense(extents) {}
};

template <class Extents>
class layout_right::mapping : public detail::DenseMapping<layout_right, Extents> {
  using Dense = detail::DenseMapping<layout_right, Extents>;

 public:
  using Dense::Dense;
  constexpr mapping() = default;
  COHORT_FORCEINLINE constexpr mapping(const Extents& extents) : Dense(extents) {}
};

template <std::size_t Padding>
template <class Extents>
class layout_left_padded<Padding>::mapping
    : public detail::DenseMapping<layout_left_padded<Padding>, Extents> {
  using Dense = detail::DenseMapping<layout_left_padded<Padding>, Extents>;

 public:
  static constexpr std::size_t padding_value = Padding;

  using Dense::Dense;
  constexpr mapping() = default;
  COHORT_FORCEINLINE constexpr mapping(const Extents& extents) : Dense(extents) {}
};

template <std::size_t Padding>
template <class Extents>
class layout_right_padded<Padding>::mapping
    : public detail::DenseMapping<layout_right_padded<Padding>, Extents> {
  using Dense = detail::DenseMapping<layout_right_padded<Padding>, Extents>;

 public:
  static constexpr std::size_t padding_value = Padding;

  using Dense::Dense;
  constexpr mapping() = default;
  COHORT_FORCEINLINE constexpr mapping(const Extents& extents) : Dense(extents) {}
};

}  // namespace cohort
