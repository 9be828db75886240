// View: a shared handle to an array of up to eight dimensions in some memory space. It joins
// extents, a layout's mapping and an accessor, as std::mdspan does, and adds ownership.
#pragma once

#include <cohort/core/array.hpp>
#include <cohort/core/base/swap.hpp>
#include <cohort/core/scratch/scratch_space.hpp>
#include <cohort/core/view/elements.hpp>
#include <cohort/core/view/view_access.hpp>

namespace cohort {

/// `Properties` are a layout, a space and MemoryTraits, each optional; or the arguments are all
/// four of an mdspan's. Copies share the elements, and the last one frees them. The constructors
/// that allocate throw OutOfMemoryError, also for a negative extent or a size that overflows.
template <class DataType, class... Properties>
class View : public ViewTraits<DataType, Properties...> {
  using Traits = ViewTraits<DataType, Properties...>;
  using Anywhere = Device<typename Traits::execution_space, AnonymousSpace>;
  template <class Data, class Space>
  using Uniform = View<Data, detail::UniformLayout<Traits>, Space, MemoryTraits<>>;
  template <class T>
  using Dynamic = typename detail::MakeDataType<T, typename Traits::dimension::all_dynamic>::type;

 public:
  using traits = Traits;
  using typename traits::accessor_type;
  using typename traits::array_layout;
  using typename traits::device_type;
  using typename traits::extents_type;
  using typename traits::index_type;
  using typename traits::layout_type;
  using typename traits::memory_space;
  using typename traits::memory_traits;
  using typename traits::value_type;

  using element_type = value_type;
  using pointer_type = value_type*;
  using reference =
      std::conditional_t<detail::reads_by_value<traits>(), typename traits::non_const_value_type,
                         typename accessor_type::reference>;
  using reference_type = reference;
  using rank_type = std::size_t;
  using data_handle_type = typename accessor_type::data_handle_type;
  using mapping_type = typename layout_type::template mapping<extents_type>;
  using mdspan_type = mdspan<value_type, extents_type, layout_type, accessor_type>;

  using array_type = typename traits::type;
  using HostMirror = typename traits::host_mirror_type;

  // One spelling for the Views that are alike, so that a function is compiled once for them all.
  using uniform_type = Uniform<typename traits::data_type, device_type>;
  using uniform_const_type = Uniform<typename traits::const_data_type, device_type>;
  using uniform_runtime_type = Uniform<Dynamic<value_type>, device_type>;
  using uniform_runtime_const_type = Uniform<Dynamic<const value_type>, device_type>;
  using uniform_nomemspace_type = Uniform<typename traits::data_type, Anywhere>;
  using uniform_const_nomemspace_type = Uniform<typename traits::const_data_type, Anywhere>;
  using uniform_runtime_nomemspace_type = Uniform<Dynamic<value_type>, Anywhere>;
  using uniform_runtime_const_nomemspace_type = Uniform<Dynamic<const value_type>, Anywhere>;

  static constexpr bool reference_type_is_lvalue_reference = std::is_lvalue_reference_v<reference>;

  // Programs write both `rank` and `rank()`.
  static constexpr std::integral_constant<std::size_t, traits::rank> rank = {};
  static constexpr std::integral_constant<std::size_t, traits::rank_dynamic> rank_dynamic = {};

  View() = default;

  /// Allocates, and waits until the elements are value-initialized.
  template <detail::Label Text, class... Sizes>
    requires(!std::is_convertible_v<const Text&, pointer_type> &&
             detail::ShapeArguments<array_layout, Sizes...>)
  explicit View(const Text& label, Sizes... sizes) {
    allocate<detail::Initialize::in_parallel>(label, detail::NoInstance{}, {}, sizes...);
  }

  /// Allocates as `view_alloc` says. With an execution space instance, it does not wait.
  template <class Instance, class Memory, detail::Initialize How, class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  explicit View(const detail::AllocOptions<Instance, Memory, How>& options, Sizes... sizes) {
    static_assert(detail::OneOf<Memory, void, memory_space>,
                  "The memory space in view_alloc must be the View's own.");
    allocate<How>(options.label, options.instance,
                  detail::placement_of(options.instance, options.device), sizes...);
  }

  /// Refers to memory that the caller owns.
  template <class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  COHORT_FORCEINLINE explicit View(pointer_type pointer, Sizes... sizes)
      : state_(pointer, detail::make_mapping<traits>(sizes...)) {
    if constexpr ((trusted & Aligned) != 0) detail::require_aligned(pointer);
    if constexpr (detail::MdspanStyle<traits> && detail::OneOf<array_layout, Sizes...>) {
      state_.expect_room_for(sizes...);
    }
  }

  template <detail::Extent Size, std::size_t N>
  COHORT_FORCEINLINE explicit View(pointer_type pointer, const Array<Size, N>& sizes)
      : View(pointer, sizes, std::make_index_sequence<N>{}) {}

  /// Shares the allocation that `handle` came from, under another shape.
  template <detail::SameElements<value_type> T, class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  COHORT_FORCEINLINE explicit View(const detail::SharingPointer<T>& handle, Sizes... sizes)
      : View(handle.get(), sizes...) {
    if constexpr (owning) state_.owner = handle.owner();
  }

  /// `handle` is what the other constructors take first.
  COHORT_ANY_CALLEE
  template <class Handle, detail::MdspanShape Mapping>
  COHORT_FORCEINLINE View(const Handle& handle, const Mapping& map,
                          const accessor_type& /*accessor*/)
      : View(handle, map) {}

  /// Refers to the elements of `other`. It shares their allocation only if `other` does.
  template <class T, class E, class L, class A>
    requires std::is_constructible_v<mdspan_type, mdspan<T, E, L, A>>
  COHORT_FORCEINLINE explicit(!std::is_convertible_v<mdspan<T, E, L, A>, mdspan_type>)
      View(const mdspan<T, E, L, A>& other)
      : View(other.data_handle(), other.mapping()) {}

  /// Takes the next free scratch memory. The kernel stops if there is too little.
  template <class Execution, class... Sizes>
    requires detail::ShapeArguments<array_layout, Sizes...>
  COHORT_FORCEINLINE explicit View(const ScratchMemorySpace<Execution>& scratch, Sizes... sizes)
      : state_(nullptr, detail::make_mapping<traits>(sizes...)) {
    constexpr bool dense = detail::BuiltInLayout<array_layout> && !detail::MdspanStyle<traits> &&
                           (... && detail::Extent<Sizes>);
    const std::size_t elements = dense ? size() : span();
    state_.data = static_cast<pointer_type>(
        carve_or_stop(scratch, elements * sizeof(value_type),
                      detail::scratch_view_alignment<value_type>, alignof(value_type)));
    if constexpr ((trusted & Aligned) != 0) detail::require_aligned(state_.data);
  }

  /// Shares the elements. An extent or stride that this type cannot have throws, or stops a kernel.
  template <class D, class... P>
    requires detail::Assignable<traits, ViewTraits<D, P...>>
  COHORT_FORCEINLINE View(const View<D, P...>& other)
      : state_(other.data(), detail::ViewAccess::converted<traits>(other), other.state_) {
    if constexpr ((trusted & Aligned) != 0) detail::require_aligned(other.data());
  }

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
    if constexpr (detail::reads_by_value<traits>()) {
      return COHORT_LOAD_READ_ONLY(reference, state_.data + offset);
    } else if constexpr ((trusted & Aligned) != 0) {
      return accessor_type().access(detail::assume_widest_alignment<value_type>(state_.data),
                                    offset);
    } else {
      return accessor_type().access(state_.data, offset);
    }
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
  COHORT_FORCEINLINE index_type extent(std::size_t r) const { return state_.extent(r); }
  COHORT_FORCEINLINE int extent_int(std::size_t r) const { return static_cast<int>(extent(r)); }
  /// 0 for an extent that is given at run time.
  COHORT_FORCEINLINE static constexpr std::size_t static_extent(std::size_t r) {
    if constexpr (detail::MdspanStyle<traits>) {
      return extents_type::static_extent(r) == dynamic_extent ? 0 : extents_type::static_extent(r);
    } else {
      return traits::dimension::static_extent(r);
    }
  }

  /// The span beyond the rank. Only for layouts that have strides.
  template <detail::Extent Index>
    requires detail::HasStrides<detail::MappingOf<traits>>
  COHORT_FORCEINLINE index_type stride(Index r) const {
    const std::size_t at = detail::smaller(detail::to_size(r), traits::rank);
    return at == traits::rank ? static_cast<index_type>(span()) : state_.stride(at);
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

  /// Also true without memory.
  [[nodiscard]] COHORT_FORCEINLINE bool empty() const { return data() == nullptr || size() == 0; }

  // The members of an mdspan. They need <cohort/core/mdspan.hpp>, and a layout that has strides.

  COHORT_FORCEINLINE extents_type extents() const { return mapping().extents(); }
  COHORT_FORCEINLINE mapping_type mapping() const {
    return detail::MdspanBridge<traits>::to_mdspan(state_.mapping());
  }
  COHORT_FORCEINLINE accessor_type accessor() const { return {}; }
  /// A managed View's handle converts to a pointer, and keeps the allocation alive.
  COHORT_FORCEINLINE data_handle_type data_handle() const {
    if constexpr (std::is_pointer_v<data_handle_type>) {
      return data();
    } else {
      return {data(), state_.share()};
    }
  }

  COHORT_FORCEINLINE static constexpr bool is_always_unique() { return true; }
  COHORT_FORCEINLINE static constexpr bool is_always_exhaustive() {
    return detail::AlwaysContiguous<traits>;
  }
  COHORT_FORCEINLINE static constexpr bool is_always_strided() { return detail::HasStrides<Map>; }
  COHORT_FORCEINLINE bool is_unique() const { return is_always_unique(); }
  COHORT_FORCEINLINE bool is_exhaustive() const { return span_is_contiguous(); }
  COHORT_FORCEINLINE bool is_strided() const { return is_always_strided(); }

  template <class Accessor = accessor_type>
  COHORT_FORCEINLINE mdspan<value_type, extents_type, layout_type, Accessor> to_mdspan(
      const Accessor& accessor = Accessor()) const {
    return {static_cast<typename Accessor::data_handle_type>(data_handle()), mapping(), accessor};
  }

  template <class T, class E, class L, class A>
    requires std::is_convertible_v<mdspan_type, mdspan<T, E, L, A>>
  COHORT_FORCEINLINE operator mdspan<T, E, L, A>() const {
    return to_mdspan();
  }

  COHORT_FORCEINLINE friend void swap(View& a, View& b) noexcept { kokkos_swap(a, b); }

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
    if constexpr ((trusted & Aligned) != 0) detail::require_aligned(pointer);
    static_cast<State&>(state_) = State(pointer, state_.mapping());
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
  template <class Sizes, std::size_t... R>
  COHORT_FORCEINLINE View(pointer_type pointer, const Sizes& sizes,
                          std::index_sequence<R...> /*all*/)
      : View(pointer, sizes[R]...) {}

  template <class, class...>
  friend class View;
  friend struct detail::ViewAccess;

  static constexpr bool owning =
      traits::is_managed && memory_space::kind != detail::MemoryKind::scratch;
  static constexpr unsigned trusted = detail::trusted_traits<traits>;
  using Map = detail::MappingOf<traits>;
  using State = detail::ViewState<value_type, Map, owning, (trusted & Restrict) != 0>;

  template <class Source>
  COHORT_FORCEINLINE View(detail::ViewAccess /*key*/, pointer_type pointer, const Map& map,
                          const Source& source)
      : state_(pointer, map, source) {}

  template <detail::Initialize How, class Instance, class... Sizes>
  void allocate(std::string_view label, const Instance& instance,
                [[maybe_unused]] detail::Placement place, const Sizes&... sizes) {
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
          detail::allocate_record(memory_space::kind, label, shape, sizeof(T), alignof(T), place);
      static_cast<State&>(state_) = State(static_cast<T*>(made.data), map, made.record);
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

  std::conditional_t<std::is_void_v<typename traits::hooks_policy>, State,
                     detail::HookedState<View, State>>
      state_;
};

}  // namespace cohort
