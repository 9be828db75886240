// The class DynRankView. It holds a View of rank 7, whose extents beyond the rank are 1.
#pragma once

#include <cohort/backends/api.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace cohort {
namespace detail {

inline constexpr std::size_t max_dynamic_rank = 7;

template <class T, std::size_t Rank>
struct DataOfRank : DataOfRank<T*, Rank - 1> {};
template <class T>
struct DataOfRank<T, 0> : std::type_identity<T> {};

/// The extents that a layout was given. Stops unless they are the first ones, and at most 7.
template <class Layout>
COHORT_FORCEINLINE unsigned rank_of_layout(const Layout& layout) {
  unsigned given = 0;
  unsigned highest = 0;
  COHORT_DEVICE_UNROLL(8)
  for (unsigned r = 0; r < max_rank; ++r) {
    given += layout.dimension[r] != unspecified ? 1 : 0;
    highest = layout.dimension[r] != unspecified ? r + 1 : highest;
  }
  if (given != highest || given > max_dynamic_rank) {
    COHORT_STOP_KERNEL(
        "cohort: a DynRankView takes at most 7 extents, none of them -1, but was given %u.\n",
        highest);
  }
  return given;
}

/// The elements of `view` as a `Result`, which has more dimensions or fewer. Those that only one of
/// the two has are of extent 1.
template <class Result, class V, std::size_t... R>
COHORT_FORCEINLINE Result with_rank_of(const V& view, std::index_sequence<R...> /*of Result*/) {
  using Strided = View<typename Result::data_type, LayoutStride, typename V::device_type,
                       typename V::memory_traits>;
  const std::size_t extents[] = {view.extent(R)..., 1};
  const std::size_t beyond =
      std::is_same_v<typename Result::array_layout, LayoutRight> ? 1 : view.span();
  const std::size_t strides[] = {(R < V::traits::rank ? view.stride(R) : beyond)..., beyond};
  return ViewAccess::part_of<Strided>(view, 0,
                                      MappingOf<Strided>(ExtentsOf<Strided>(extents), strides));
}

}  // namespace detail

/// A View whose rank, from 0 to 7, is the number of extents that it is given. `Properties` are a
/// View's. The constructors, and what they throw, are a View's too.
template <class T, class... Properties>
class DynRankView : public Kokkos::CohortAssociated<DynRankView<T, Properties...>> {
  static_assert(!std::is_array_v<T> && !std::is_pointer_v<T>,
                "Write DynRankView<double>: its type says nothing of its rank.");

  template <std::size_t Rank>
  using ViewOfRank = View<typename detail::DataOfRank<T, Rank>::type, Properties...>;

 public:
  using view_type = ViewOfRank<detail::max_dynamic_rank>;
  using traits = typename view_type::traits;
  using drvtraits = ViewTraits<T, Properties...>;

  using value_type = T;
  using const_value_type = const T;
  using non_const_value_type = std::remove_const_t<T>;
  using element_type = T;
  using data_type = T;
  using const_data_type = const_value_type;
  using non_const_data_type = non_const_value_type;
  using scalar_array_type = T;
  using const_scalar_array_type = const_value_type;
  using non_const_scalar_array_type = non_const_value_type;
  using specialize = void;

  using array_layout = typename traits::array_layout;
  using execution_space = typename traits::execution_space;
  using memory_space = typename traits::memory_space;
  using device_type = typename traits::device_type;
  using memory_traits = typename traits::memory_traits;
  using host_mirror_space = typename traits::host_mirror_space;
  using size_type = typename view_type::size_type;
  using index_type = typename view_type::index_type;
  using rank_type = std::size_t;
  using pointer_type = T*;
  using data_handle_type = T*;
  using reference_type = typename view_type::reference_type;
  using reference = reference_type;
  using accessor_type = typename view_type::accessor_type;
  using mapping_type = typename view_type::mapping_type;

  using type = DynRankView<T, array_layout, device_type, memory_traits>;
  using array_type = type;
  using const_type = DynRankView<const T, array_layout, device_type, memory_traits>;
  using non_const_type =
      DynRankView<non_const_value_type, array_layout, device_type, memory_traits>;
  using host_mirror_type = DynRankView<non_const_value_type, array_layout, host_mirror_space>;
  using HostMirror = host_mirror_type;

  static_assert(detail::BuiltInLayout<array_layout>,
                "A DynRankView's layout is LayoutLeft, LayoutRight or LayoutStride.");

  DynRankView() = default;

  template <detail::Label Text, class... Sizes>
    requires(!std::is_convertible_v<const Text&, pointer_type> &&
             detail::ShapeArguments<array_layout, Sizes...>)
  explicit DynRankView(const Text& label, Sizes... sizes)
      : DynRankView(view_alloc(label), sizes...) {}

  template <class Instance, class Memory, detail::Initialize How, class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  explicit DynRankView(const detail::AllocOptions<Instance, Memory, How>& options, Sizes... sizes)
      : rank_(detail::rank_of_layout(layout_of(sizes...))), view_(options, layout_of(sizes...)) {}

  template <class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  COHORT_FORCEINLINE explicit DynRankView(pointer_type pointer, Sizes... sizes)
      : rank_(detail::rank_of_layout(layout_of(sizes...))), view_(pointer, layout_of(sizes...)) {
    check_leading(layout_of(sizes...));
  }

  template <class Execution, class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  COHORT_FORCEINLINE explicit DynRankView(const ScratchMemorySpace<Execution>& scratch,
                                          Sizes... sizes)
      : rank_(detail::rank_of_layout(layout_of(sizes...))), view_(scratch, layout_of(sizes...)) {}

  // These share the elements.

  template <class U, class... P>
    requires std::is_convertible_v<const typename DynRankView<U, P...>::view_type&, view_type>
  COHORT_FORCEINLINE DynRankView(const DynRankView<U, P...>& other)
      : rank_(other.rank()), view_(other.ConstDownCast()) {
    check_shape();
  }

  /// A `rank` below the View's drops its last dimensions, whose extents must be 1.
  template <class D, class... P>
    requires(ViewTraits<D, P...>::rank <= detail::max_dynamic_rank &&
             std::is_convertible_v<const View<D, P...>&, ViewOfRank<ViewTraits<D, P...>::rank>>)
  COHORT_FORCEINLINE DynRankView(const View<D, P...>& view,
                                 std::size_t rank = ViewTraits<D, P...>::rank)
      : rank_(static_cast<unsigned>(rank)),
        view_(detail::with_rank_of<view_type>(view, AllDimensions{})) {
    if (rank > ViewTraits<D, P...>::rank) stop_for_rank(ViewTraits<D, P...>::rank);
    check_extents(AllDimensions{});
    check_shape();
  }

  /// The same elements as a View. Throws, or stops a kernel, unless `Rank` is `rank()`.
  template <std::size_t Rank>
  COHORT_FORCEINLINE ViewOfRank<Rank> as_view() const {
    if (Rank != rank_) stop_for_rank(Rank);
    return detail::with_rank_of<ViewOfRank<Rank>>(view_, std::make_index_sequence<Rank>{});
  }

  /// Takes `rank()` indices, and may take zeros after them.
  template <class... Indices>
  COHORT_FORCEINLINE reference_type operator()(Indices... indices) const {
    // With the last of few indices known to be contiguous, a host loop over it vectorises. Kokkos
    // counts missing indices as 0 everywhere else, so programs may leave them out there.
    constexpr bool is_whole =
        is_right && sizeof...(Indices) <= 3 && !detail::runs_on_gpu<DefaultExecutionSpace>;
    if constexpr (is_whole && COHORT_CHECKS) {
      if (rank_ > sizeof...(Indices)) stop_for_rank(sizeof...(Indices));
    } else if constexpr (is_whole) {
      return accessor().access(data(), right_offset(static_cast<std::ptrdiff_t>(indices)...));
    }
    return view_.access(indices...);
  }

  /// Missing indices are 0.
  template <class... Indices>
  COHORT_FORCEINLINE reference_type access(Indices... indices) const {
    return view_.access(indices...);
  }

  /// Whatever the rank, counts the elements in the order of memory. Beyond rank 1 that needs an
  /// array without gaps.
  template <class Index>
  COHORT_FORCEINLINE reference_type operator[](Index index) const {
    const bool strided = std::is_same_v<array_layout, LayoutStride> && rank_ == 1;
    const auto step = static_cast<std::ptrdiff_t>(strided ? stride(0) : 1);
    return accessor().access(data(), static_cast<std::ptrdiff_t>(index) * step);
  }

  COHORT_FORCEINLINE unsigned rank() const { return rank_; }
  /// 1 beyond the rank.
  COHORT_FORCEINLINE std::size_t extent(std::size_t r) const { return view_.extent(r); }
  COHORT_FORCEINLINE int extent_int(std::size_t r) const { return view_.extent_int(r); }
  /// Of one dimension, or of all eight into an array.
  template <class Argument>
  COHORT_FORCEINLINE auto stride(Argument which) const {
    return view_.stride(which);
  }
  COHORT_FORCEINLINE std::size_t stride_0() const { return stride(0); }
  COHORT_FORCEINLINE std::size_t stride_1() const { return stride(1); }
  COHORT_FORCEINLINE std::size_t stride_2() const { return stride(2); }
  COHORT_FORCEINLINE std::size_t stride_3() const { return stride(3); }
  COHORT_FORCEINLINE std::size_t stride_4() const { return stride(4); }
  COHORT_FORCEINLINE std::size_t stride_5() const { return stride(5); }
  COHORT_FORCEINLINE std::size_t stride_6() const { return stride(6); }
  COHORT_FORCEINLINE std::size_t stride_7() const { return stride(7); }

  COHORT_FORCEINLINE std::size_t size() const { return view_.size(); }
  COHORT_FORCEINLINE std::size_t span() const { return view_.span(); }
  COHORT_FORCEINLINE bool span_is_contiguous() const { return view_.span_is_contiguous(); }
  COHORT_FORCEINLINE pointer_type data() const { return view_.data(); }
  COHORT_FORCEINLINE bool is_allocated() const { return view_.is_allocated(); }
  COHORT_FUNCTION int use_count() const { return view_.use_count(); }
  std::string label() const { return view_.label(); }

  /// It has `rank()` extents.
  COHORT_FUNCTION array_layout layout() const {
    array_layout result = view_.layout();
    COHORT_DEVICE_UNROLL(7)
    for (unsigned r = 0; r < detail::max_dynamic_rank; ++r) {
      if (r >= rank_) result.dimension[r] = detail::unspecified;
    }
    if constexpr (array_layout::is_extent_constructible) {
      result.stride = rank_ < 2 ? detail::unspecified : stride(is_right ? rank_ - 2 : 1);
    }
    return result;
  }

  // The View of rank 7, and its mdspan members.
  COHORT_FORCEINLINE auto extents() const { return view_.extents(); }
  COHORT_FORCEINLINE mapping_type mapping() const { return view_.mapping(); }
  COHORT_FORCEINLINE accessor_type accessor() const { return {}; }
  COHORT_FORCEINLINE view_type& DownCast() const { return const_cast<view_type&>(view_); }
  COHORT_FORCEINLINE const view_type& ConstDownCast() const { return view_; }

  template <class... Sizes>
  COHORT_FUNCTION static constexpr std::size_t required_allocation_size(Sizes... sizes) {
    return view_type::required_allocation_size(layout_of(sizes...));
  }
  template <class... Sizes>
  COHORT_FUNCTION static constexpr std::size_t shmem_size(Sizes... sizes) {
    return view_type::shmem_size(layout_of(sizes...));
  }

 private:
  static constexpr bool is_right = std::is_same_v<array_layout, LayoutRight>;
  using AllDimensions = std::make_index_sequence<detail::max_dynamic_rank>;

  template <class... Sizes>
  COHORT_FORCEINLINE static constexpr array_layout layout_of(const Sizes&... sizes) {
    if constexpr ((... && detail::Extent<Sizes>)) {
      return array_layout(detail::to_size(sizes)...);
    } else {
      return array_layout(sizes...);
    }
  }

  COHORT_FUNCTION void stop_for_rank(unsigned other) const {
    COHORT_STOP_KERNEL("cohort: a DynRankView of rank %u cannot stand for an array of rank %u.\n",
                       rank_, other);
  }

  template <std::size_t... R>
  COHORT_FORCEINLINE void check_extents(std::index_sequence<R...> /*all*/) const {
    // One that was never given memory has extents of 0.
    if (rank_ == 0 && data() == nullptr) return;
    (detail::expect_same("extent", R, R < rank_ ? extent(R) : 1, extent(R)), ...);
  }

  /// LayoutRight can pad only the last of the seven extents, so a lower rank has no gaps.
  COHORT_FORCEINLINE void check_shape() const {
    if constexpr (is_right) {
      if (rank_ == 0 || rank_ == detail::max_dynamic_rank || size() <= 1) return;
      detail::expect_same("stride", rank_ - 1, 1, stride(detail::max_dynamic_rank - 2));
    }
  }

  COHORT_FORCEINLINE void check_leading([[maybe_unused]] const array_layout& given) const {
    if constexpr (is_right) {
      if (rank_ < 2 || given.stride == detail::unspecified || size() == 0) return;
      const std::size_t leading = stride(rank_ - 2);
      detail::expect_same("stride", rank_ - 2, leading, detail::larger(leading, given.stride));
    }
  }

  COHORT_FORCEINLINE std::ptrdiff_t right_offset(std::ptrdiff_t i = 0) const { return i; }
  COHORT_FORCEINLINE std::ptrdiff_t right_offset(std::ptrdiff_t i, std::ptrdiff_t j) const {
    return i * static_cast<std::ptrdiff_t>(stride(0)) + j;
  }
  COHORT_FORCEINLINE std::ptrdiff_t right_offset(std::ptrdiff_t i, std::ptrdiff_t j,
                                                 std::ptrdiff_t k) const {
    return right_offset(i, j * static_cast<std::ptrdiff_t>(extent(2)) + k);
  }

  unsigned rank_ = 0;
  view_type view_;
};

}  // namespace cohort
