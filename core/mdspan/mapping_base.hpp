// What the mappings of mdspan's five layouts share.
#pragma once

#include <cohort/core/mdspan/extents.hpp>
#include <cohort/core/view/mapping.hpp>

#include <array>

namespace cohort {
namespace detail {

template <class ViewLayout, bool Padded = false, std::size_t Padding = 0>
struct FactsOf {
  using array_layout = ViewLayout;
  static constexpr bool dense = !std::is_same_v<ViewLayout, LayoutStride>;
  static constexpr bool left = std::is_same_v<ViewLayout, LayoutLeft>;
  static constexpr bool padded = Padded;
  static constexpr std::size_t padding = Padding;
};

/// Empty for a program's own layout.
template <class Layout>
struct LayoutFacts {};
template <>
struct LayoutFacts<layout_left> : FactsOf<LayoutLeft> {};
template <>
struct LayoutFacts<layout_right> : FactsOf<LayoutRight> {};
template <>
struct LayoutFacts<layout_stride> : FactsOf<LayoutStride> {};
template <std::size_t Padding>
struct LayoutFacts<layout_left_padded<Padding>> : FactsOf<LayoutLeft, true, Padding> {};
template <std::size_t Padding>
struct LayoutFacts<layout_right_padded<Padding>> : FactsOf<LayoutRight, true, Padding> {};

template <class Mapping>
concept AlwaysStridedMapping =
    MdspanShape<Mapping> && Mapping::is_always_strided() && Mapping::is_always_unique();

template <class Mapping>
concept BuiltInMapping = MdspanShape<Mapping> && requires {
  typename LayoutFacts<typename Mapping::layout_type>::array_layout;
};

template <class Mapping, class Extents>
concept ConvertibleMapping =
    AlwaysStridedMapping<Mapping> && extents_convert<Extents, typename Mapping::extents_type>;

/// Chooses the constructor whose caller knows that the type can hold the strides.
struct KnownStrides {};

/// The member types, and the extents with `Count` strides.
template <class Layout, class Extents, std::size_t Count>
class MappingBase {
 public:
  using extents_type = Extents;
  using index_type = typename Extents::index_type;
  using size_type = typename Extents::size_type;
  using rank_type = std::size_t;
  using layout_type = Layout;

  COHORT_FORCEINLINE constexpr const Extents& extents() const& noexcept { return state_; }
  /// A View's mapping is a temporary, which a reference would outlive.
  COHORT_FORCEINLINE constexpr Extents extents() const&& noexcept { return state_; }

  COHORT_FORCEINLINE static constexpr bool is_always_unique() noexcept { return true; }
  COHORT_FORCEINLINE static constexpr bool is_always_strided() noexcept { return true; }
  COHORT_FORCEINLINE static constexpr bool is_unique() noexcept { return true; }
  COHORT_FORCEINLINE static constexpr bool is_strided() noexcept { return true; }

 protected:
  COHORT_FORCEINLINE explicit constexpr MappingBase(const Extents& extents) : state_(extents) {}

  COHORT_FORCEINLINE constexpr index_type* stored() { return static_cast<Strides&>(state_).stored; }
  COHORT_FORCEINLINE constexpr const index_type* stored() const {
    return static_cast<const Strides&>(state_).stored;
  }

 private:
  using Strides = Stored<Layout, Count, index_type>;
  /// Bases, so that what is empty takes no room.
  struct State : Extents, Strides {
    COHORT_FORCEINLINE explicit constexpr State(const Extents& sizes) : Extents(sizes) {}
  };
  State state_;
};

}  // namespace detail

/// Whether both give the same offsets to the same indices.
template <detail::AlwaysStridedMapping A, detail::AlwaysStridedMapping B>
  requires(detail::BuiltInMapping<A> && A::extents_type::rank() == B::extents_type::rank())
COHORT_INLINE constexpr bool operator==(const A& a, const B& b) {
  bool same = a.extents() == b.extents() &&
              detail::to_size(a.required_span_size()) == detail::to_size(b.required_span_size());
  if constexpr (A::extents_type::rank() > 0) {
    for (std::size_t r = 0; r != A::extents_type::rank(); ++r) {
      same = same && detail::to_size(a.stride(r)) == detail::to_size(b.stride(r));
    }
  }
  return same;
}

}  // namespace cohort
