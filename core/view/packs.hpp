// as_packs: neighbouring elements of a View as one aligned value, which one instruction can load.
#pragma once

#include <cohort/core/simd/abi.hpp>
#include <cohort/core/view/view.hpp>

namespace cohort {

// A namespace of its own keeps the operators out of other types' overload sets.
namespace detail::packs {

template <class T, int N>
struct ElementPack;

/// Whether a pack's arithmetic is done in one of the host's vector registers, as a simd's is.
template <class T, int N>
inline constexpr bool is_vector =
    fits_a_lane<T> && lanes_are_vector<N> && N * sizeof(T) <= larger(simd_register_bytes, 16);

template <class T, int N>
COHORT_FORCEINLINE ElementPack<T, N> pack_of(Lanes<T, N> lanes) {
  // After a bit_cast, g++ would keep each pack on the stack.
  ElementPack<T, N> pack;
  *reinterpret_cast<Lanes<T, N>*>(pack.elements) = lanes;
  return pack;
}

/// `N` elements, aligned as a simd of that size is. It is an aggregate, and its arithmetic works on
/// each element.
template <class T, int N>
struct __attribute__((may_alias, aligned(detail::lanes_alignment<T, N>))) ElementPack {
  using value_type = T;

  T elements[N];

  /// The `N` elements from `first`, which need not be aligned.
  COHORT_FORCEINLINE static ElementPack load(const T* first) {
    if constexpr (is_vector<T, N>) {
      return pack_of<T, N>(*reinterpret_cast<const typename LanesOf<T, N>::Unaligned*>(first));
    } else {
      ElementPack pack;
      COHORT_DEVICE_UNROLL(N)
      for (int i = 0; i < N; ++i) pack[i] = first[i];
      return pack;
    }
  }

  COHORT_FORCEINLINE static constexpr int size() { return N; }
  COHORT_FORCEINLINE constexpr T& operator[](int i) { return elements[i]; }
  COHORT_FORCEINLINE constexpr const T& operator[](int i) const { return elements[i]; }
  COHORT_FORCEINLINE constexpr T* data() { return elements; }
  COHORT_FORCEINLINE constexpr const T* data() const { return elements; }
};

// One side of an operator: a pack, or a number that stands for each element.
template <class T, int N>
COHORT_FORCEINLINE const T& element_of(const ElementPack<T, N>& pack, int i) {
  return pack[i];
}
template <class T>
COHORT_FORCEINLINE const T& element_of(const T& number, int /*i*/) {
  return number;
}
template <class T, int N>
COHORT_FORCEINLINE Lanes<T, N> lanes_of(const ElementPack<T, N>& pack) {
  return *reinterpret_cast<const Lanes<T, N>*>(pack.elements);
}
template <class T>
COHORT_FORCEINLINE T lanes_of(const T& number) {
  return number;
}

// clang-format off
#define COHORT_PACK_OPERATOR(op, Left, Right)                                                     \
  template <class T, int N>                                                                       \
  COHORT_FORCEINLINE ElementPack<T, N> operator op(const Left& a, const Right& b) {               \
    if constexpr (is_vector<T, N>) {                                                              \
      return pack_of<T, N>(lanes_of(a) op lanes_of(b));                                           \
    } else {                                                                                      \
      /* A copy is one wide load, where its elements would each be one. */                        \
      const Left left = a;                                                                        \
      const Right right = b;                                                                      \
      ElementPack<T, N> result;                                                                   \
      COHORT_DEVICE_UNROLL(N)                                                                     \
      for (int i = 0; i < N; ++i) result[i] = element_of(left, i) op element_of(right, i);        \
      return result;                                                                              \
    }                                                                                             \
  }
#define COHORT_PACK ElementPack<T, N>
#define COHORT_PACK_ARITHMETIC(op, update)                                                        \
  COHORT_PACK_OPERATOR(op, COHORT_PACK, COHORT_PACK)                                              \
  COHORT_PACK_OPERATOR(op, COHORT_PACK, std::type_identity_t<T>)                                  \
  COHORT_PACK_OPERATOR(op, std::type_identity_t<T>, COHORT_PACK)                                  \
  template <class T, int N, class Other>                                                          \
  COHORT_FORCEINLINE ElementPack<T, N>& operator update(ElementPack<T, N>& a, const Other& b) {   \
    return a = a op b;                                                                            \
  }
COHORT_PACK_ARITHMETIC(+, +=)
COHORT_PACK_ARITHMETIC(-, -=)
COHORT_PACK_ARITHMETIC(*, *=)
COHORT_PACK_ARITHMETIC(/, /=)
#undef COHORT_PACK_ARITHMETIC
#undef COHORT_PACK
#undef COHORT_PACK_OPERATOR
// clang-format on

template <class T, int N>
COHORT_FORCEINLINE ElementPack<T, N> operator-(const ElementPack<T, N>& pack) {
  ElementPack<T, N> a = pack;
  COHORT_DEVICE_UNROLL(N)
  for (int i = 0; i < N; ++i) a[i] = static_cast<T>(-a[i]);
  return a;
}

}  // namespace detail::packs

using detail::packs::ElementPack;

namespace detail {

template <int N, class Traits, class = std::make_index_sequence<Traits::rank>>
struct Packer;

template <int N, class Traits, std::size_t... R>
struct Packer<N, Traits, std::index_sequence<R...>> {
  using Layout = typename Traits::array_layout;
  using Plain = ElementPack<typename Traits::non_const_value_type, N>;
  using Element =
      std::conditional_t<std::is_const_v<typename Traits::value_type>, const Plain, Plain>;

  /// The dimension along which elements are packed.
  static constexpr std::size_t along = std::is_same_v<Layout, LayoutLeft> ? 0 : Traits::rank - 1;
  static constexpr std::size_t fixed_length = Traits::dimension::static_extent(along);
  using Fixed = Dimensions<(Traits::dimension::static_extent(R) / (R == along ? N : 1))...>;
  /// Nothing writes a Restrict View of const, and its packs need not be references.
  static constexpr unsigned flags =
      Traits::memory_traits::flags |
      (Traits::memory_traits::is_restrict ? unsigned{RandomAccess} : 0U);
  using type = View<typename MakeDataType<Element, Fixed>::type, Layout,
                    typename Traits::device_type, MemoryTraits<flags>>;

  template <class Whole>
  COHORT_FORCEINLINE static type pack(const Whole& whole) {
    const auto& map = ViewAccess::state(whole);
    if (!is_multiple_of(whole.data(), alignof(Plain))) [[unlikely]] {
      COHORT_STOP_KERNEL(
          "cohort: as_packs<%d> needs a View that starts on a multiple of %d bytes. Start a "
          "subview on a whole pack, and declare a scratch buffer with aligned(%d).\n",
          N, static_cast<int>(alignof(Plain)), static_cast<int>(alignof(Plain)));
    }
    if (map.template stride<along>() != 1 || map.template extent<along>() % N != 0 ||
        (... || (R != along && map.template stride<R>() % N != 0 && map.template extent<R>() > 1)))
        [[unlikely]] {
      COHORT_STOP_KERNEL(
          "cohort: as_packs<%d> needs dimension %d to be contiguous, and its extent and the other "
          "strides to be multiples of %d. Its extent is %llu. Pad the View, or take a subview.\n",
          N, static_cast<int>(along), N,
          static_cast<unsigned long long>(map.template extent<along>()));
    }
    const std::size_t extents[] = {(map.template extent<R>() / (R == along ? N : 1))...};
    const std::size_t strides[] = {(map.template stride<R>() / (R == along ? 1 : N))...};
    return ViewAccess::reinterpreted<type>(whole,
                                           MappingOf<type>(ExtentsOf<type>(extents), strides));
  }
};

}  // namespace detail

/// A View of the same memory whose elements are `ElementPack<T, N>`. They run along the first
/// dimension of a LayoutLeft View and the last of any other, whose extent is divided by `N`.
/// It throws, or stops a kernel, unless every pack is whole, contiguous and aligned.
template <int N, class DataType, class... Properties>
COHORT_FORCEINLINE auto as_packs(const View<DataType, Properties...>& view) {
  using Traits = ViewTraits<DataType, Properties...>;
  constexpr std::size_t bytes = N * sizeof(typename Traits::value_type);
  if constexpr (N < 1 || (bytes & (bytes - 1)) != 0) {
    static_assert(N * 0 != 0,
                  "cohort: as_packs<N> needs N elements to fill a power of two of bytes");
  } else if constexpr (Traits::rank == 0 || Traits::memory_traits::is_atomic ||
                       detail::MdspanStyle<Traits> ||
                       !detail::BuiltInLayout<typename Traits::array_layout>) {
    static_assert(N * 0 != 0,
                  "cohort: as_packs needs a LayoutLeft, LayoutRight or LayoutStride View that has "
                  "a dimension and is not Atomic");
  } else if constexpr (detail::Packer<N, Traits>::fixed_length % N != 0) {
    static_assert(N * 0 != 0, "cohort: as_packs<N> needs a contiguous extent that N divides");
  } else {
    return detail::Packer<N, Traits>::pack(view);
  }
}

}  // namespace cohort
