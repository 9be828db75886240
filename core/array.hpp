// An array of fixed length that kernels can use.
#pragma once

#include <cohort/core/base/associated.hpp>
#include <cohort/core/base/swap.hpp>
#include <cohort/core/macros.hpp>
#include <cohort/core/numerics/number_traits.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace cohort {
namespace detail {

/// Stands for T[0], which C++ forbids.
template <class T>
struct NoElements {
  COHORT_FORCEINLINE constexpr operator T*() const { return nullptr; }
};

}  // namespace detail

/// An aggregate, as std::array is. A base would take its first initializer, so the last argument
/// stands in for one.
template <class T, std::size_t N, class = Kokkos::CohortAssociated<void>>
struct Array {
  using value_type = T;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = T&;
  using const_reference = const T&;
  using pointer = T*;
  using const_pointer = const T*;

  std::conditional_t<N == 0, detail::NoElements<T>, T[N == 0 ? 1 : N]> elements;

  COHORT_FORCEINLINE static constexpr size_type size() noexcept { return N; }
  COHORT_FORCEINLINE static constexpr size_type max_size() noexcept { return N; }
  COHORT_FORCEINLINE static constexpr bool empty() noexcept { return N == 0; }

  COHORT_FORCEINLINE constexpr T* data() noexcept { return elements; }
  COHORT_FORCEINLINE constexpr const T* data() const noexcept { return elements; }
  COHORT_FORCEINLINE constexpr T* begin() noexcept { return data(); }
  COHORT_FORCEINLINE constexpr const T* begin() const noexcept { return data(); }
  COHORT_FORCEINLINE constexpr T* end() noexcept { return data() + N; }
  COHORT_FORCEINLINE constexpr const T* end() const noexcept { return data() + N; }
  COHORT_FORCEINLINE constexpr const T* cbegin() const noexcept { return begin(); }
  COHORT_FORCEINLINE constexpr const T* cend() const noexcept { return end(); }

  template <class Index>
  COHORT_FORCEINLINE constexpr T& operator[](Index i) {
    return data()[position(i)];
  }
  template <class Index>
  COHORT_FORCEINLINE constexpr const T& operator[](Index i) const {
    return data()[position(i)];
  }

  COHORT_FUNCTION friend constexpr bool operator==(const Array& a, const Array& b) {
    for (std::size_t i = 0; i != N; ++i) {
      if (a[i] != b[i]) return false;
    }
    return true;
  }

 private:
  template <class Index>
  COHORT_FORCEINLINE static constexpr std::size_t position(Index i) {
    static_assert(!detail::is_floating<Index>,
                  "cohort: index an Array with an integer or an enumerator.");
    return static_cast<std::size_t>(i);
  }
};

template <class First, class... Rest>
COHORT_DEDUCTION_GUIDE Array(First, Rest...) -> Array<First, 1 + sizeof...(Rest)>;

namespace detail {

template <class T, class Values, std::size_t... I>
COHORT_FORCEINLINE constexpr Array<T, sizeof...(I)> array_of(Values&& values,
                                                             std::index_sequence<I...> /*all*/) {
  using Element = std::conditional_t<std::is_reference_v<Values>, const T&, T&&>;
  return {{static_cast<Element>(values[I])...}};
}

}  // namespace detail

/// Copies the elements of a C array, or moves those of a temporary one.
template <class T, std::size_t N>
COHORT_INLINE constexpr Array<T, N> to_array(const T (&values)[N]) {
  return detail::array_of<T>(values, std::make_index_sequence<N>());
}
template <class T, std::size_t N>
COHORT_INLINE constexpr Array<T, N> to_array(T (&&values)[N]) {
  return detail::array_of<T>(static_cast<T(&&)[N]>(values), std::make_index_sequence<N>());
}

template <class T, std::size_t N>
COHORT_FORCEINLINE constexpr T* begin(Array<T, N>& array) noexcept {
  return array.begin();
}
template <class T, std::size_t N>
COHORT_FORCEINLINE constexpr const T* begin(const Array<T, N>& array) noexcept {
  return array.begin();
}
template <class T, std::size_t N>
COHORT_FORCEINLINE constexpr T* end(Array<T, N>& array) noexcept {
  return array.end();
}
template <class T, std::size_t N>
COHORT_FORCEINLINE constexpr const T* end(const Array<T, N>& array) noexcept {
  return array.end();
}

COHORT_ANY_CALLEE
template <class T, std::size_t N>
  requires(N == 0 || detail::Swappable<T>)
COHORT_INLINE constexpr void kokkos_swap(
    [[maybe_unused]] Array<T, N>& a,
    [[maybe_unused]] Array<T, N>& b) noexcept(N == 0 || detail::NothrowSwappable<T>) {
  if constexpr (N != 0) kokkos_swap(a.elements, b.elements);
}

/// For structured bindings.
template <std::size_t I, class T, std::size_t N>
COHORT_FORCEINLINE constexpr const T& get(const Array<T, N>& array) noexcept {
  static_assert(I < N, "cohort: get<I> needs an I below the Array's size.");
  return array[I];
}
template <std::size_t I, class T, std::size_t N>
COHORT_FORCEINLINE constexpr T& get(Array<T, N>& array) noexcept {
  return const_cast<T&>(cohort::get<I>(static_cast<const Array<T, N>&>(array)));
}
template <std::size_t I, class T, std::size_t N>
COHORT_FORCEINLINE constexpr T&& get(Array<T, N>&& array) noexcept {
  return static_cast<T&&>(cohort::get<I>(array));
}
template <std::size_t I, class T, std::size_t N>
COHORT_FORCEINLINE constexpr const T&& get(const Array<T, N>&& array) noexcept {
  return static_cast<const T&&>(cohort::get<I>(array));
}

}  // namespace cohort

template <class T, std::size_t N>
struct std::tuple_size<cohort::Array<T, N>> : std::integral_constant<std::size_t, N> {};
template <std::size_t I, class T, std::size_t N>
struct std::tuple_element<I, cohort::Array<T, N>> : std::type_identity<T> {};
