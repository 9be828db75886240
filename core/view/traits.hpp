// What a View's template arguments mean.
#pragma once

#include <cohort/core/base/associated.hpp>
#include <cohort/core/view/accessor.hpp>
#include <cohort/core/view/mapping.hpp>

namespace cohort {

namespace detail {

/// Takes `double**[3]` apart into `double` and `Dimensions<0, 0, 3>`.
template <class T, std::size_t... N>
struct ParseDataType {
  using value_type = T;
  using dimension = Dimensions<N...>;
};
template <class T, std::size_t Next, std::size_t... N>
struct ParseDataType<T[Next], N...> : ParseDataType<T, N..., Next> {};
template <class T, std::size_t... N>
struct ParseDataType<T[], N...> : ParseDataType<T, N..., 0> {};
template <class T, std::size_t... N>
struct ParseDataType<T*, N...> : ParseDataType<T, 0, N...> {};

/// Puts them together again.
template <class T, class Fixed>
struct MakeDataType {
  using type = T;
};
template <class T, std::size_t... N>
struct MakeDataType<T, Dimensions<0, N...>> : MakeDataType<T*, Dimensions<N...>> {};
template <class T, std::size_t First, std::size_t... N>
struct MakeDataType<T, Dimensions<First, N...>> {
  using type = typename MakeDataType<T, Dimensions<N...>>::type[First];
};

/// An execution space, a memory space or a Device.
template <class T>
concept AnySpace =
    AnyExecutionSpace<T> || AnyMemorySpace<T> || std::same_as<T, typename T::device_type>;

template <class T>
concept HooksPolicy = std::same_as<T, typename T::hooks_policy>;

/// Sorts the optional arguments. A layout of `void` stands for the space's own.
template <class Layout, class Space, class Hooks, class Access, class... Arguments>
struct ViewArguments {
  using layout = Layout;
  using space = Space;
  using hooks = Hooks;
  using access = Access;
};
template <class Layout, class Space, class Hooks, class Access, class Next, class... Rest>
struct ViewArguments<Layout, Space, Hooks, Access, Next, Rest...>
    : ViewArguments<std::conditional_t<ArrayLayout<Next>, Next, Layout>,
                    std::conditional_t<AnySpace<Next>, Next, Space>,
                    std::conditional_t<HooksPolicy<Next>, Next, Hooks>,
                    std::conditional_t<is_memory_traits_v<Next>, Next, Access>, Rest...> {
  static_assert(
      ArrayLayout<Next> || AnySpace<Next> || is_memory_traits_v<Next> || HooksPolicy<Next> ||
          std::is_void_v<Next>,
      "Write View<DataType, Layout, Space, MemoryTraits<...>>; the last three are optional.");
};

/// Spells the relatives of a View, which name its hooks only if it has some.
template <class Hooks>
struct Relatives {
  template <class Data, class Layout, class Space, class... Access>
  using type = View<Data, Layout, Space, Hooks, Access...>;
};
template <>
struct Relatives<void> {
  template <class Data, class Layout, class Space, class... Access>
  using type = View<Data, Layout, Space, Access...>;
};

template <class Memory>
inline constexpr bool host_can_access = can_access<DefaultHostExecutionSpace, Memory>();

}  // namespace detail

/// The member types and constants of `View<DataType, Properties...>`.
template <class DataType, class... Properties>
struct ViewTraits : Kokkos::CohortAssociated<ViewTraits<DataType, Properties...>> {
 private:
  using Parsed = detail::ParseDataType<DataType>;
  using Given =
      detail::ViewArguments<void, DefaultExecutionSpace, void, MemoryTraits<>, Properties...>;
  using Relatives = detail::Relatives<typename Given::hooks>;

 public:
  using value_type = typename Parsed::value_type;
  using const_value_type = const value_type;
  using non_const_value_type = std::remove_const_t<value_type>;
  using dimension = typename Parsed::dimension;

  using data_type = DataType;
  using const_data_type = typename detail::MakeDataType<const_value_type, dimension>::type;
  using non_const_data_type = typename detail::MakeDataType<non_const_value_type, dimension>::type;
  using scalar_array_type = data_type;
  using const_scalar_array_type = const_data_type;
  using non_const_scalar_array_type = non_const_data_type;

  using execution_space = typename Given::space::execution_space;
  using memory_space = typename Given::space::memory_space;
  using device_type = Device<execution_space, memory_space>;
  using host_mirror_space =
      std::conditional_t<detail::host_can_access<memory_space>, memory_space, HostSpace>;
  using array_layout =
      std::conditional_t<std::is_void_v<typename Given::layout>,
                         typename execution_space::array_layout, typename Given::layout>;
  using memory_traits = typename Given::access;
  using size_type = typename memory_space::size_type;
  using hooks_policy = typename Given::hooks;
  using specialize = void;

  using extents_type = typename dimension::extents_type;
  using layout_type = detail::MdspanLayoutOf<array_layout>;
  using accessor_type = ViewAccessor<value_type, memory_space, memory_traits>;
  using index_type = std::size_t;

  using type =
      typename Relatives::template type<DataType, array_layout, device_type, memory_traits>;
  using const_type =
      typename Relatives::template type<const_data_type, array_layout, device_type, memory_traits>;
  using non_const_type = typename Relatives::template type<non_const_data_type, array_layout,
                                                           device_type, memory_traits>;
  using host_mirror_type =
      typename Relatives::template type<non_const_data_type, array_layout,
                                        Device<DefaultHostExecutionSpace, host_mirror_space>>;

  static constexpr unsigned rank = dimension::rank;
  static constexpr unsigned rank_dynamic = dimension::rank_dynamic;
  static constexpr bool is_hostspace = std::is_same_v<memory_space, HostSpace>;
  static constexpr bool is_managed = !memory_traits::is_unmanaged;
  static constexpr bool is_random_access = memory_traits::is_random_access;

  static_assert(rank <= detail::max_rank, "A View has at most 8 dimensions.");
};

namespace detail {

template <std::size_t... To, std::size_t... From>
constexpr bool extents_can_agree(Dimensions<To...> /*to*/, Dimensions<From...> /*from*/) {
  if constexpr (sizeof...(To) == sizeof...(From)) {
    return (... && (To == 0 || From == 0 || To == From));
  } else {
    return false;
  }
}

/// Whether a View with traits `To` can refer to the elements of one with traits `From`. Extents
/// and strides that only one of them fixes are checked at run time.
template <class To, class From>
concept Assignable =
    OneOf<typename To::value_type, typename From::value_type, typename From::const_value_type> &&
    extents_can_agree(typename To::dimension{}, typename From::dimension{}) &&
    (std::is_same_v<typename To::array_layout, typename From::array_layout> ||
     (std::is_same_v<typename To::array_layout, LayoutStride> && HasStrides<MappingOf<From>>) ||
     (BuiltInLayout<typename To::array_layout> && BuiltInLayout<typename From::array_layout> &&
      (To::rank <= 1 ||
       OneOf<LayoutStride, typename To::array_layout, typename From::array_layout>))) &&
    AssignableTo<typename From::memory_space, typename To::memory_space>;

}  // namespace detail
}  // namespace cohort
