// mdspan: the standard's reference to a multidimensional array, for C++20 and for kernels.
#pragma once

#include <cohort/core/base/swap.hpp>
#include <cohort/core/mdspan/stride_mapping.hpp>
#include <cohort/core/view/accessor.hpp>

namespace cohort {

/// Reaches elements through a plain pointer.
template <class T>
struct default_accessor {
  using offset_policy = default_accessor;
  using element_type = T;
  using reference = T&;
  using data_handle_type = T*;

  constexpr default_accessor() = default;
  template <detail::SameElements<T> U>
  COHORT_FORCEINLINE constexpr default_accessor(default_accessor<U> /*other*/) noexcept {}
  /// Explicit for an Atomic View's, since accesses then stop being atomic.
  template <detail::SameElements<T> U, class Memory, unsigned Flags>
  COHORT_FORCEINLINE constexpr explicit((Flags & Atomic) != 0)
      default_accessor(detail::SpaceAccessor<U, Memory, Flags> /*other*/) noexcept {}

  COHORT_FORCEINLINE constexpr T& access(T* data, std::size_t i) const noexcept { return data[i]; }
  COHORT_FORCEINLINE constexpr T* offset(T* data, std::size_t i) const noexcept { return data + i; }
};

namespace detail {

/// The accessor is a base, so that an empty one takes no room.
template <class Mapping, class Accessor>
struct MdspanState : Accessor {
  typename Accessor::data_handle_type handle{};
  Mapping map{};

  constexpr MdspanState() = default;
  template <class Handle, class OtherMapping, class OtherAccessor>
  COHORT_FORCEINLINE constexpr MdspanState(Handle&& data, const OtherMapping& mapping,
                                           const OtherAccessor& accessor)
      : Accessor(accessor), handle(static_cast<Handle&&>(data)), map(mapping) {}
};

}  // namespace detail

/// As std::mdspan, but indexed with `()`. It tests no index. A conversion to a type that cannot
/// hold the extents or strides throws, or stops a kernel.
template <class T, class Extents, class Layout, class Accessor>
class mdspan {
  static_assert(std::is_same_v<T, typename Accessor::element_type>,
                "Give an mdspan an accessor of its own element type.");
  using Dimensions = std::make_index_sequence<Extents::rank()>;

 public:
  using extents_type = Extents;
  using layout_type = Layout;
  using accessor_type = Accessor;
  using mapping_type = typename Layout::template mapping<Extents>;
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using index_type = typename Extents::index_type;
  using size_type = typename Extents::size_type;
  using rank_type = std::size_t;
  using data_handle_type = typename Accessor::data_handle_type;
  using reference = typename Accessor::reference;

  constexpr mdspan() = default;

  /// Takes every extent, or only the run-time ones.
  template <detail::IndexLike<index_type>... Sizes>
    requires(std::is_constructible_v<Extents, Sizes...> &&
             std::is_constructible_v<mapping_type, Extents>)
  COHORT_FORCEINLINE explicit constexpr mdspan(data_handle_type data, Sizes... sizes)
      : state_(std::move(data), Extents(sizes...), Accessor()) {}

  template <detail::FixedList<index_type, Extents::rank(), Extents::rank_dynamic()> List>
    requires std::is_constructible_v<mapping_type, Extents>
  COHORT_FORCEINLINE constexpr explicit(!std::is_convertible_v<List, Extents>)
      mdspan(data_handle_type data, const List& sizes)
      : state_(std::move(data), Extents(sizes), Accessor()) {}

  COHORT_FORCEINLINE constexpr mdspan(data_handle_type data, const Extents& sizes)
    requires std::is_constructible_v<mapping_type, Extents>
      : state_(std::move(data), sizes, Accessor()) {}

  COHORT_FORCEINLINE constexpr mdspan(data_handle_type data, const mapping_type& mapping,
                                      const Accessor& accessor = Accessor())
      : state_(std::move(data), mapping, accessor) {}

  template <class U, class E, class L, class A>
    requires(std::is_constructible_v<mapping_type, const typename L::template mapping<E>&> &&
             std::is_constructible_v<Accessor, const A&>)
  COHORT_FORCEINLINE constexpr explicit(
      !std::is_convertible_v<const typename L::template mapping<E>&, mapping_type> ||
      !std::is_convertible_v<const A&, Accessor>) mdspan(const mdspan<U, E, L, A>& other)
      : state_(other.data_handle(), other.mapping(), other.accessor()) {}

  template <detail::IndexLike<index_type>... Indices>
    requires(sizeof...(Indices) == Extents::rank())
  COHORT_FORCEINLINE constexpr reference operator()(Indices... indices) const {
    return accessor().access(state_.handle, state_.map(static_cast<index_type>(indices)...));
  }

  template <detail::FixedList<index_type, Extents::rank()> List>
  COHORT_FORCEINLINE constexpr reference operator()(const List& indices) const {
    return element(indices, Dimensions{});
  }

#ifdef __cpp_multidimensional_subscript
  template <class... Indices>
  COHORT_FORCEINLINE constexpr reference operator[](const Indices&... indices) const {
    return (*this)(indices...);
  }
#else
  /// One index, or a list of them.
  template <class Indices>
  COHORT_FORCEINLINE constexpr reference operator[](const Indices& indices) const {
    return (*this)(indices);
  }
#endif

  COHORT_FORCEINLINE static constexpr rank_type rank() noexcept { return Extents::rank(); }
  COHORT_FORCEINLINE static constexpr rank_type rank_dynamic() noexcept {
    return Extents::rank_dynamic();
  }
  COHORT_FORCEINLINE static constexpr std::size_t static_extent(rank_type r) noexcept {
    return Extents::static_extent(r);
  }
  COHORT_FORCEINLINE constexpr index_type extent(rank_type r) const noexcept {
    return extents().extent(r);
  }
  COHORT_FORCEINLINE constexpr index_type stride(rank_type r) const { return mapping().stride(r); }
  COHORT_FORCEINLINE constexpr size_type size() const noexcept { return product(Dimensions{}); }
  [[nodiscard]] COHORT_FORCEINLINE constexpr bool empty() const noexcept { return size() == 0; }

  COHORT_FORCEINLINE constexpr const Extents& extents() const noexcept {
    return state_.map.extents();
  }
  COHORT_FORCEINLINE constexpr const data_handle_type& data_handle() const noexcept {
    return state_.handle;
  }
  COHORT_FORCEINLINE constexpr const mapping_type& mapping() const noexcept { return state_.map; }
  COHORT_FORCEINLINE constexpr const Accessor& accessor() const noexcept { return state_; }

  COHORT_FORCEINLINE static constexpr bool is_always_unique() {
    return mapping_type::is_always_unique();
  }
  COHORT_FORCEINLINE static constexpr bool is_always_exhaustive() {
    return mapping_type::is_always_exhaustive();
  }
  COHORT_FORCEINLINE static constexpr bool is_always_strided() {
    return mapping_type::is_always_strided();
  }
  COHORT_FORCEINLINE constexpr bool is_unique() const { return mapping().is_unique(); }
  COHORT_FORCEINLINE constexpr bool is_exhaustive() const { return mapping().is_exhaustive(); }
  COHORT_FORCEINLINE constexpr bool is_strided() const { return mapping().is_strided(); }

  COHORT_FORCEINLINE friend constexpr void swap(mdspan& a, mdspan& b) noexcept {
    kokkos_swap(a.state_, b.state_);
  }

 private:
  template <class List, std::size_t... R>
  COHORT_FORCEINLINE constexpr reference element([[maybe_unused]] const List& indices,
                                                 std::index_sequence<R...> /*all*/) const {
    return (*this)(indices[R]...);
  }

  template <std::size_t... R>
  COHORT_FORCEINLINE constexpr size_type product(std::index_sequence<R...> /*all*/) const {
    return static_cast<size_type>((size_type{1} * ... * static_cast<size_type>(extent(R))));
  }

  detail::MdspanState<mapping_type, Accessor> state_;
};

template <class Pointer>
  requires std::is_pointer_v<std::remove_reference_t<Pointer>>
COHORT_DEDUCTION_GUIDE mdspan(Pointer&&)
    -> mdspan<std::remove_pointer_t<std::remove_reference_t<Pointer>>, extents<std::size_t>>;

template <class T, std::size_t N>
COHORT_DEDUCTION_GUIDE mdspan(T (&)[N]) -> mdspan<T, extents<std::size_t, N>>;

template <class T, detail::IndexLike<std::size_t>... Sizes>
  requires(sizeof...(Sizes) > 0)
COHORT_DEDUCTION_GUIDE mdspan(T*, Sizes...) -> mdspan<T, dextents<std::size_t, sizeof...(Sizes)>>;

// Some compilers form the result before they test a constraint, so it must be small for any `List`.
template <class T, class List, bool IsList = detail::list_length<List> != dynamic_extent>
  requires IsList
COHORT_DEDUCTION_GUIDE mdspan(T*, const List&)
    -> mdspan<T, dextents<std::size_t, IsList ? detail::list_length<List> : 0>>;

template <class T, class Index, std::size_t... N>
COHORT_DEDUCTION_GUIDE mdspan(T*, const extents<Index, N...>&) -> mdspan<T, extents<Index, N...>>;

template <class T, class Mapping>
COHORT_DEDUCTION_GUIDE mdspan(T*, const Mapping&)
    -> mdspan<T, typename Mapping::extents_type, typename Mapping::layout_type>;

template <class Mapping, class Accessor>
COHORT_DEDUCTION_GUIDE mdspan(const typename Accessor::data_handle_type&, const Mapping&,
                              const Accessor&)
    -> mdspan<typename Accessor::element_type, typename Mapping::extents_type,
              typename Mapping::layout_type, Accessor>;

}  // namespace cohort
