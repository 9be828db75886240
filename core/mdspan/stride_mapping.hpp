// The mapping of layout_stride.
#pragma once

#include <cohort/core/mdspan/dense_mapping.hpp>

namespace cohort {

/// Chooses the constructor of layout_stride's mapping that takes a plain array.
struct mdspan_non_standard_tag {};
inline constexpr mdspan_non_standard_tag mdspan_non_standard{};

namespace detail {

template <class Extents, class = std::make_index_sequence<Extents::rank()>>
class StrideMapping;

template <class Extents, std::size_t... R>
class StrideMapping<Extents, std::index_sequence<R...>>
    : public MappingBase<layout_stride, Extents, sizeof...(R)> {
  using Base = MappingBase<layout_stride, Extents, sizeof...(R)>;
  using Index = typename Extents::index_type;
  static constexpr std::size_t rank = sizeof...(R);

 public:
  COHORT_FORCEINLINE constexpr StrideMapping()
      : StrideMapping(from(layout_right::mapping<Extents>())) {}

  template <class List>
  COHORT_FORCEINLINE constexpr StrideMapping(KnownStrides /*tag*/, const Extents& extents,
                                             [[maybe_unused]] const List& strides)
      : Base(extents) {
    ((this->stored()[R] = static_cast<Index>(strides[R])), ...);
  }

  template <IndexLike<Index> Stride, std::size_t N>
    requires(N >= rank)
  COHORT_FORCEINLINE constexpr StrideMapping(mdspan_non_standard_tag /*tag*/,
                                             const Extents& extents, const Stride (&strides)[N])
      : StrideMapping(KnownStrides{}, extents, strides) {}

  template <IndexLike<Index>... Indices>
    requires(sizeof...(Indices) == rank)
  COHORT_FORCEINLINE constexpr Index operator()(Indices... indices) const noexcept {
    const Index index[] = {static_cast<Index>(indices)..., 0};
    return static_cast<Index>((index[rank] + ... + (index[R] * this->stored()[R])));
  }

  template <std::size_t I>
  COHORT_FORCEINLINE constexpr Index stride() const noexcept {
    return this->stored()[I];
  }

  COHORT_FORCEINLINE constexpr Index stride([[maybe_unused]] std::size_t r) const noexcept {
    return static_cast<Index>((Index{0} + ... + (r == R ? stride<R>() : Index{0})));
  }

  COHORT_FORCEINLINE constexpr std::array<Index, rank> strides() const noexcept {
    return {stride<R>()...};
  }

  COHORT_FORCEINLINE constexpr Index required_span_size() const noexcept {
    return strided_span<R...>(this->extents(), *this);
  }

  COHORT_FORCEINLINE static constexpr bool is_always_exhaustive() noexcept { return false; }
  COHORT_FORCEINLINE constexpr bool is_exhaustive() const noexcept {
    return required_span_size() == (Index{1} * ... * this->extents().template extent<R>());
  }

 protected:
  template <class Other>
  COHORT_FORCEINLINE static constexpr StrideMapping from(const Other& other) {
    const Index steps[] = {static_cast<Index>(other.stride(R))..., 0};
    return {KnownStrides{}, Extents(other.extents()), steps};
  }
};

}  // namespace detail

template <class Extents>
class layout_stride::mapping : public detail::StrideMapping<Extents> {
  using Strided = detail::StrideMapping<Extents>;

 public:
  using Strided::Strided;
  constexpr mapping() = default;

  template <detail::ConvertibleMapping<Extents> Other>
  COHORT_FORCEINLINE constexpr explicit(
      !detail::BuiltInMapping<Other> ||
      !std::is_convertible_v<typename Other::extents_type, Extents>) mapping(const Other& other)
      : Strided(Strided::from(other)) {}

  /// `strides` is a std::array, an Array or a std::span.
  template <class List>
    requires(detail::list_length<List> != dynamic_extent)
  COHORT_FORCEINLINE constexpr mapping(const Extents& extents, const List& strides)
      : Strided(detail::KnownStrides{}, extents, strides) {
    static_assert(detail::list_length<List> == Extents::rank(), "Give one stride for each extent.");
  }
};

}  // namespace cohort
