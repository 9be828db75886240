// OffsetView: a View whose indices need not start at 0.
#pragma once

#include <cohort/backends/api.hpp>
#include <cohort/containers/arrays/index_bounds.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace cohort {

/// Takes a View's template arguments. Dimension r has the indices from `begin(r)` to below
/// `end(r)`. As a View it is the same elements with indices from 0, which is how deep_copy and the
/// algorithms see it. Wrong bounds throw, or stop a kernel.
template <class DataType, class... Properties>
class OffsetView : public View<DataType, Properties...> {
  using Base = View<DataType, Properties...>;
  using Indices = detail::BoundList<Base::traits::rank>;
  using Range = detail::ClosedRange;

  template <class Data>
  using Like = OffsetView<Data, typename Base::array_layout, typename Base::device_type,
                          typename Base::memory_traits>;

 public:
  using typename Base::array_layout;
  using typename Base::pointer_type;
  using typename Base::reference_type;
  using typename Base::traits;

  using begins_type = Array<std::int64_t, traits::rank>;
  using type = Like<DataType>;
  using array_type = type;
  using const_type = Like<typename traits::const_data_type>;
  using non_const_type = Like<typename traits::non_const_data_type>;
  using host_mirror_type = OffsetView<typename traits::non_const_data_type, array_layout,
                                      typename traits::host_mirror_space>;
  using HostMirror = host_mirror_type;

  OffsetView() = default;

  /// Allocates. Each range is `{first, last}`, and includes its last index.
  template <detail::Label Text>
  explicit OffsetView(const Text& label, Range r0 = {}, Range r1 = {}, Range r2 = {}, Range r3 = {},
                      Range r4 = {}, Range r5 = {}, Range r6 = {}, Range r7 = {})
    requires(!std::is_convertible_v<const Text&, pointer_type>)
      : OffsetView(view_alloc(label), r0, r1, r2, r3, r4, r5, r6, r7) {}

  template <class Instance, class Memory, detail::Initialize How>
  explicit OffsetView(const detail::AllocOptions<Instance, Memory, How>& options, Range r0 = {},
                      Range r1 = {}, Range r2 = {}, Range r3 = {}, Range r4 = {}, Range r5 = {},
                      Range r6 = {}, Range r7 = {})
      : OffsetView(options, detail::ShiftedShape<traits>({r0, r1, r2, r3, r4, r5, r6, r7})) {}

  /// Refers to memory that the caller owns. Each end is one past the last index.
  COHORT_FUNCTION OffsetView(pointer_type pointer, const Indices& begins, const Indices& ends)
      : OffsetView(pointer, detail::ShiftedShape<traits>(begins, ends)) {}

  // These two deduce the layout's type, so that braces are never taken for one.

  template <class Instance, class Memory, detail::Initialize How, std::same_as<array_layout> Layout>
  explicit OffsetView(const detail::AllocOptions<Instance, Memory, How>& options,
                      const Layout& layout, const Indices& begins)
      : Base(options, layout), begins_(begins.values) {}

  template <std::same_as<array_layout> Layout>
  COHORT_FUNCTION explicit OffsetView(pointer_type pointer, const Layout& layout,
                                      const Indices& begins)
      : Base(pointer, layout), begins_(begins.values) {}

  // These share the elements.

  template <class D, class... P>
    requires std::is_convertible_v<const View<D, P...>&, Base>
  COHORT_FUNCTION OffsetView(const View<D, P...>& view) : Base(view) {}

  template <class D, class... P>
  COHORT_FUNCTION OffsetView(const View<D, P...>& view, const Indices& begins)
      : Base(view), begins_(begins.values) {}

  template <class D, class... P>
    requires std::is_convertible_v<const View<D, P...>&, Base>
  COHORT_FUNCTION OffsetView(const OffsetView<D, P...>& other)
      : Base(static_cast<const View<D, P...>&>(other)), begins_(other.begins()) {}

  template <class... Index>
  COHORT_FORCEINLINE reference_type operator()(Index... indices) const {
    constexpr bool valid = sizeof...(Index) == traits::rank && (... && !detail::is_floating<Index>);
    static_assert(valid, "Index an OffsetView with one integer for each dimension.");
    return element(std::index_sequence_for<Index...>{}, static_cast<std::int64_t>(indices)...);
  }

  template <class Index>
  COHORT_FORCEINLINE reference_type operator[](Index index) const {
    return (*this)(index);
  }

  template <class... Index>
  reference_type access(Index... indices) const = delete;

  /// The largest int64_t beyond the rank.
  COHORT_FORCEINLINE std::int64_t begin(std::size_t r) const {
    return begin_among(r, std::make_index_sequence<traits::rank>{});
  }
  COHORT_FORCEINLINE std::int64_t end(std::size_t r) const {
    return detail::advance(begin(r), this->extent(r));
  }
  COHORT_FORCEINLINE begins_type begins() const { return begins_; }

  COHORT_FORCEINLINE auto view() const {
    return View<DataType, array_layout, typename traits::device_type,
                typename traits::memory_traits>(static_cast<const Base&>(*this));
  }

  COHORT_FORCEINLINE friend void swap(OffsetView& a, OffsetView& b) noexcept { kokkos_swap(a, b); }

 private:
  template <class Instance, class Memory, detail::Initialize How, class Traits>
  OffsetView(const detail::AllocOptions<Instance, Memory, How>& options,
             const detail::ShiftedShape<Traits>& shape)
      : OffsetView(options, shape.layout, shape.begins) {}

  template <class Traits>
  COHORT_FUNCTION OffsetView(pointer_type pointer, const detail::ShiftedShape<Traits>& shape)
      : OffsetView(pointer, shape.layout, shape.begins) {}

  template <std::size_t... R, class... Index>
  COHORT_FORCEINLINE reference_type element(std::index_sequence<R...> /*all*/,
                                            Index... indices) const {
    return Base::operator()((indices - begins_[R])...);
  }

  // Constant indices keep the begins in a GPU's registers.
  template <std::size_t... R>
  COHORT_FORCEINLINE std::int64_t begin_among([[maybe_unused]] std::size_t r,
                                              std::index_sequence<R...> /*all*/) const {
    std::int64_t found = detail::no_index;
    ((found = r == R ? begins_[R] : found), ...);
    return found;
  }

  begins_type begins_ = {};
};

template <class T>
inline constexpr bool is_offset_view_v = false;
template <class D, class... P>
inline constexpr bool is_offset_view_v<OffsetView<D, P...>> = true;
template <class D, class... P>
inline constexpr bool is_offset_view_v<const OffsetView<D, P...>> = true;
template <class T>
struct is_offset_view : std::bool_constant<is_offset_view_v<T>> {};

/// Whether both are the same View, with the same begins.
template <class D, class... P, class E, class... Others>
COHORT_FUNCTION bool operator==(const OffsetView<D, P...>& a, const OffsetView<E, Others...>& b) {
  bool same = detail::base_of(a) == detail::base_of(b);
  for (std::size_t r = 0; r != ViewTraits<D, P...>::rank; ++r) same &= a.begin(r) == b.begin(r);
  return same;
}

namespace detail {

template <class D, class... P>
struct MirrorMaker<OffsetView<D, P...>> : std::true_type {
  template <class Result, bool Copies, class Options>
  static Result make(const Options& options, const OffsetView<D, P...>& array) {
    return Result(mirror_of_view<Copies>(options, base_of(array)), array.begins());
  }
};

template <class Slice>
COHORT_FORCEINLINE auto counted_from(const Slice& slice, [[maybe_unused]] std::int64_t begin) {
  if constexpr (slice_kind<Slice> == SliceKind::all) {
    return slice;
  } else if constexpr (slice_kind<Slice> == SliceKind::index) {
    return static_cast<std::int64_t>(slice) - begin;
  } else {
    return pair<std::int64_t, std::int64_t>(static_cast<std::int64_t>(slice.first) - begin,
                                            static_cast<std::int64_t>(slice.second) - begin);
  }
}

template <class D, class... P>
COHORT_FORCEINLINE OffsetView<D, P...> with_begins(
    const View<D, P...>& view, const typename OffsetView<D, P...>::begins_type& begins) {
  return OffsetView<D, P...>(view, begins);
}

template <class Whole, std::size_t... R, class... Slices>
COHORT_FORCEINLINE auto offset_subview(const Whole& whole, std::index_sequence<R...> /*all*/,
                                       const Slices&... slices) {
  Array<std::int64_t, (0 + ... + (slice_kind<Slices> == SliceKind::index ? 0 : 1))> begins = {};
  [[maybe_unused]] std::size_t kept = 0;
  ((slice_kind<Slices> == SliceKind::all ? void(begins[kept] = whole.begin(R)) : void(),
    kept += slice_kind<Slices> == SliceKind::index ? 0 : 1),
   ...);
  return detail::with_begins(
      cohort::subview(base_of(whole), detail::counted_from(slices, whole.begin(R))...), begins);
}

}  // namespace detail

/// The slices are in the indices of `whole`. In the result, a dimension that ALL kept has its old
/// begin, and one that a pair cut starts at 0.
template <class D, class... P, class... Slices>
COHORT_FORCEINLINE auto subview(const OffsetView<D, P...>& whole, Slices... slices) {
  return detail::offset_subview(whole, std::index_sequence_for<Slices...>{}, slices...);
}

}  // namespace cohort
