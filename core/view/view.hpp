// View: a shared handle to an array of up to eight dimensions in some memory space. It joins
// extents, a layout's mapping and an accessor, as std::mdspan does, and adds ownership.
#pragma once

#include <cohort/core/scratch/scratch_space.hpp>
#include <cohort/core/view/accessor.hpp>
#include <cohort/core/view/elements.hpp>

namespace cohort {

template <class T>
inline constexpr bool is_view_v = false;
template <class DataType, class... Properties>
inline constexpr bool is_view_v<View<DataType, Properties...>> = true;
template <class DataType, class... Properties>
inline constexpr bool is_view_v<const View<DataType, Properties...>> = true;
template <class T>
struct is_view : std::bool_constant<is_view_v<T>> {};

namespace detail {

/// The arguments that give a View its shape: extents, or one layout object.
template <class Layout, class... Arguments>
concept ShapeArguments =
    (... && Extent<Arguments>) || (sizeof...(Arguments) == 1 && OneOf<Layout, Arguments...>);

/// Throws if these extents ask for more than the type fixes.
template <class Traits, class... Sizes>
void check_static_extents(std::string_view label, const Sizes&... sizes) {
  const std::size_t given[] = {to_size(sizes)..., 0};
  for (std::size_t r = Traits::rank_dynamic; r < smaller(sizeof...(Sizes), Traits::rank); ++r) {
    check_static_extent(label, r, given[r], Traits::dimension::static_extent(r));
  }
}

/// The way into a View for the functions that share its allocation or need its mapping.
struct ViewAccess {
  template <class V>
  COHORT_FORCEINLINE static const auto& state(const V& view) {
    return view.state_;
  }

  /// A View of part of `whole`, which shares its allocation.
  template <class V, class Whole>
  COHORT_FORCEINLINE static V part_of(const Whole& whole, std::ptrdiff_t offset,
                                      const MappingOf<V>& map) {
    return V(ViewAccess{}, whole.data() + offset, map, whole.state_);
  }
};

/// `view` as a View, which owns nothing if `view` is of another class.
COHORT_ANY_CALLEE
template <class V>
COHORT_FORCEINLINE decltype(auto) as_view(const V& view) {
  if constexpr (is_view_v<ViewBase<V>>) {
    return static_cast<const ViewBase<V>&>(view);
  } else {
    return View<typename V::data_type, typename V::array_layout, typename V::device_type,
                typename V::memory_traits>(view.data(), view.layout());
  }
}

}  // namespace detail

/// `Properties` are a layout, a space and MemoryTraits, each optional. Copies share the elements,
/// and the last one frees them. The constructors that allocate throw Error for a negative extent or
/// a size that overflows, and OutOfMemoryError.
template <class DataType, class... Properties>
class View : public ViewTraits<DataType, Properties...> {
 public:
  using traits = ViewTraits<DataType, Properties...>;
  using typename traits::array_layout;
  using typename traits::device_type;
  using typename traits::memory_space;
  using typename traits::memory_traits;
  using typename traits::value_type;

  using element_type = value_type;
  using index_type = typename traits::size_type;
  using pointer_type = value_type*;
  using reference_type = typename detail::Accessor<value_type, memory_traits>::reference;

  using array_type = View<DataType, array_layout, device_type, memory_traits>;
  using const_type =
      View<typename traits::const_data_type, array_layout, device_type, memory_traits>;
  using non_const_type =
      View<typename traits::non_const_data_type, array_layout, device_type, memory_traits>;
  using host_mirror_type =
      View<typename traits::non_const_data_type, array_layout,
           Device<DefaultHostExecutionSpace, typename traits::host_mirror_space>>;
  using HostMirror = host_mirror_type;

  // Programs write both `rank` and `rank()`.
  static constexpr std::integral_constant<std::size_t, traits::rank> rank = {};
  static constexpr std::integral_constant<std::size_t, traits::rank_dynamic> rank_dynamic = {};

  View() = default;

  /// Allocates, and waits until the elements are value-initialized.
  template <detail::Label Text, class... Sizes>
    requires(!std::is_convertible_v<const Text&, pointer_type> &&
             detail::ShapeArguments<array_layout, Sizes...>)
  explicit View(const Text& label, Sizes... sizes) {
    allocate<detail::Initialize::in_parallel>(label, detail::NoInstance{}, sizes...);
  }

  /// Allocates as `view_alloc` says. With an execution space instance, it does not wait.
  template <class Instance, class Memory, detail::Initialize How, class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  explicit View(const detail::AllocOptions<Instance, Memory, How>& options, Sizes... sizes) {
    static_assert(detail::OneOf<Memory, void, memory_space>,
                  "The memory space in view_alloc must be the View's own.");
    allocate<How>(options.label, options.instance, sizes...);
  }

  /// Refers to memory that the caller owns.
  template <class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  COHORT_FORCEINLINE explicit View(pointer_type pointer, Sizes... sizes)
      : state_(pointer, detail::make_mapping<traits>(sizes...)) {}

  /// Takes the next free scratch memory. The kernel stops if there is too little.
  template <class Execution, class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  COHORT_FORCEINLINE explicit View(const ScratchMemorySpace<Execution>& scratch, Sizes... sizes)
      : state_(nullptr, detail::make_mapping<traits>(sizes...)) {
    constexpr bool dense = detail::BuiltInLayout<array_layout> && (... && detail::Extent<Sizes>);
    const std::size_t elements = dense ? size() : span();
    state_.data = static_cast<pointer_type>(
        carve_or_stop(scratch, elements * sizeof(value_type),
                      detail::scratch_view_alignment<value_type>, alignof(value_type)));
  }

  /// Shares the elements. An extent or stride that this type cannot have throws, or stops a kernel.
  template <class D, class... P>
    requires detail::Assignable<traits, ViewTraits<D, P...>>
  COHORT_FORCEINLINE View(const View<D, P...>& other)
      : state_(other.data(), converted(other.state_.mapping()), other.state_) {}

  /// The same as `subview(whole, slices...)`.
  template <class D, class... P, class Slice, class... Slices>
  COHORT_FORCEINLINE View(const View<D, P...>& whole, Slice slice, Slices... slices)
      : View(subview(whole, slice, slices...)) {}

  /// All indexing ends here.
  template <class... Indices>
  COHORT_FORCEINLINE reference_type operator()(Indices... indices) const {
    constexpr bool valid =
        sizeof...(Indices) == traits::rank && (... && !detail::is_floating<Indices>);
    static_assert(valid, "Index a View with one integer for each dimension.");
    std::ptrdiff_t offset = 0;
    if constexpr (valid) {
#if COHORT_CHECKS
      detail::check_element<memory_space::kind>(state_, static_cast<std::ptrdiff_t>(indices)...);
#endif
      offset = state_.offset(static_cast<std::ptrdiff_t>(indices)...);
    }
    return detail::Accessor<value_type, memory_traits>::access(state_.data, offset);
  }

  template <class Index>
  COHORT_FORCEINLINE reference_type operator[](Index index) const {
    return (*this)(index);
  }

  /// Takes up to eight indices whatever the rank. Those beyond it must be 0.
  template <class... Indices>
  COHORT_FORCEINLINE reference_type access(Indices... indices) const {
    const std::ptrdiff_t all[detail::max_rank] = {static_cast<std::ptrdiff_t>(indices)...};
#if COHORT_CHECKS
    for (int r = traits::rank; r < static_cast<int>(detail::max_rank); ++r) {
      detail::check_index(state_.label, r, all[r], 1);
    }
#endif
    return element(all, std::make_index_sequence<traits::rank>{});
  }

  /// 1 beyond the rank.
  COHORT_FORCEINLINE std::size_t extent(std::size_t r) const { return state_.extent(r); }
  COHORT_FORCEINLINE int extent_int(std::size_t r) const { return static_cast<int>(extent(r)); }
  /// 0 for an extent that is given at run time.
  COHORT_FORCEINLINE static constexpr std::size_t static_extent(std::size_t r) {
    return traits::dimension::static_extent(r);
  }

  /// The span beyond the rank. Only for layouts that have strides.
  template <detail::Extent Index>
    requires detail::HasStrides<detail::MappingOf<traits>>
  COHORT_FORCEINLINE std::size_t stride(Index r) const {
    const std::size_t at = detail::smaller(detail::to_size(r), traits::rank);
    return at == traits::rank ? span() : state_.stride(at);
  }
  /// Writes `rank` strides, and then the span.
  template <class Integer>
  COHORT_FUNCTION void stride(Integer* strides) const {
    for (std::size_t r = 0; r != traits::rank + 1; ++r)
      strides[r] = static_cast<Integer>(stride(r));
  }
  COHORT_FORCEINLINE std::size_t stride_0() const { return stride(0); }
  COHORT_FORCEINLINE std::size_t stride_1() const { return stride(1); }
  COHORT_FORCEINLINE std::size_t stride_2() const { return stride(2); }
  COHORT_FORCEINLINE std::size_t stride_3() const { return stride(3); }
  COHORT_FORCEINLINE std::size_t stride_4() const { return stride(4); }
  COHORT_FORCEINLINE std::size_t stride_5() const { return stride(5); }
  COHORT_FORCEINLINE std::size_t stride_6() const { return stride(6); }
  COHORT_FORCEINLINE std::size_t stride_7() const { return stride(7); }

  COHORT_FORCEINLINE array_layout layout() const { return state_.layout(); }
  COHORT_FORCEINLINE std::size_t size() const { return state_.size(); }
  COHORT_FORCEINLINE std::size_t span() const { return state_.span(); }
  COHORT_FORCEINLINE bool span_is_contiguous() const { return span() == size(); }
  COHORT_FORCEINLINE pointer_type data() const { return state_.data; }

  /// Also true for an allocation of no elements.
  COHORT_FORCEINLINE bool is_allocated() const {
    return data() != nullptr || state_.record() != detail::Record::none;
  }
  std::string label() const { return detail::label_of(state_.record()); }
  COHORT_FUNCTION int use_count() const {
#if COHORT_DEVICE_PASS
    return 0;
#else
    return detail::count_of(state_.record());
#endif
  }

  /// Lets go of the allocation and keeps the shape.
  COHORT_FUNCTION void assign_data(pointer_type pointer) {
    state_ = State(pointer, state_.mapping());
  }

  template <class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  COHORT_FUNCTION static constexpr std::size_t required_allocation_size(Sizes... sizes) {
    const Map map = detail::make_mapping<traits>(sizes...);
    if constexpr (detail::BuiltInLayout<array_layout>) {
      return detail::multiply_sizes(map.saturated_span(), sizeof(value_type));
    } else {
      return detail::multiply_sizes(map.span(), sizeof(value_type));
    }
  }

  /// The scratch to reserve for such a View, with room to align it.
  template <class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  COHORT_FUNCTION static constexpr std::size_t shmem_size(Sizes... sizes) {
    return detail::add_sizes(required_allocation_size(sizes...),
                             detail::scratch_view_alignment<value_type>);
  }

 private:
  template <class, class...>
  friend class View;
  friend struct detail::ViewAccess;

  static constexpr bool owning =
      traits::is_managed && memory_space::kind != detail::MemoryKind::scratch;
  using Map = detail::MappingOf<traits>;
  using State = detail::ViewState<value_type, Map, owning>;

  template <class Source>
  COHORT_FORCEINLINE View(detail::ViewAccess /*key*/, pointer_type pointer, const Map& map,
                          const Source& source)
      : state_(pointer, map, source) {}

  template <class Other>
  COHORT_FORCEINLINE static Map converted(const Other& other) {
    if constexpr (detail::BuiltInLayout<array_layout>) {
      return Map(other);
    } else {
      return Map(detail::ExtentsOf<traits>(other), other.layout());
    }
  }

  template <detail::Initialize How, class Instance, class... Sizes>
  void allocate(std::string_view label, const Instance& instance, const Sizes&... sizes) {
    static_assert(owning,
                  "An Unmanaged or scratch View cannot allocate: give it a pointer or a "
                  "scratch handle in place of the label.");
    if constexpr (owning) {
      using T = typename traits::non_const_value_type;
      if constexpr (sizeof...(Sizes) > traits::rank_dynamic && (... && detail::Extent<Sizes>)) {
        detail::check_static_extents<traits>(label, sizes...);
      }
      const Map map = detail::make_mapping<traits>(sizes...);
      detail::Shape shape = detail::shape_of(map);
      if constexpr (!detail::BuiltInLayout<array_layout>) {
        detail::checked_span(label, shape, sizeof(T));
        shape = {1, {map.span()}, {1}};
      }
      const detail::NewAllocation made =
          detail::allocate_record(memory_space::kind, label, shape, sizeof(T), alignof(T));
      state_ = State(static_cast<T*>(made.data), map, made.record);
#if COHORT_CHECKS
      state_.label = detail::ShortLabel(label);
#endif
      if constexpr (How != detail::Initialize::never) {
        if constexpr (memory_space::kind == detail::MemoryKind::host) {
          detail::advise_huge_pages(made.data, made.span * sizeof(T));
        }
        if (made.span != 0) detail::construct_elements<T, device_type, How>(instance, made);
      }
    }
  }

  template <std::size_t... R>
  COHORT_FORCEINLINE reference_type element([[maybe_unused]] const std::ptrdiff_t* indices,
                                            std::index_sequence<R...> /*all*/) const {
    return (*this)(indices[R]...);
  }

  State state_;
};

/// Whether both refer to the same elements in the same way.
template <class D, class... P, class E, class... Q>
COHORT_FUNCTION bool operator==(const View<D, P...>& a, const View<E, Q...>& b) {
  using A = ViewTraits<D, P...>;
  using B = ViewTraits<E, Q...>;
  if constexpr (A::rank == B::rank &&
                std::is_same_v<typename A::const_value_type, typename B::const_value_type> &&
                std::is_same_v<typename A::array_layout, typename B::array_layout> &&
                std::is_same_v<typename A::memory_space, typename B::memory_space>) {
    return a.data() == b.data() && a.span() == b.span() && a.layout() == b.layout();
  } else {
    return false;
  }
}

template <class D, class... P>
COHORT_FORCEINLINE constexpr unsigned rank(const View<D, P...>& /*view*/) {
  return ViewTraits<D, P...>::rank;
}

}  // namespace cohort
