// The spelling of a View's type that Python's bindings use.
#pragma once

#include <Kokkos_Core.hpp>

namespace cohort::detail {

template <class Array>
struct PythonType;

/// For View and DynRankView alike.
template <template <class, class...> class Array, class Data, class... Properties>
struct PythonType<Array<Data, Properties...>> {
  using Given = Array<Data, Properties...>;
  template <class... Access>
  using With = Array<Data, typename Given::array_layout, typename Given::memory_space, Access...>;
  using type = std::conditional_t<Given::memory_traits::flags == 0, With<>,
                                  With<typename Given::memory_traits>>;
};

}  // namespace cohort::detail

namespace Kokkos::Experimental {

/// Names the layout and the memory space, and the memory traits unless they are the default.
template <class Array>
struct python_view_type : cohort::detail::PythonType<std::remove_cvref_t<Array>> {};

template <class Array>
using python_view_type_t = typename python_view_type<Array>::type;

template <class Array>
python_view_type_t<Array> as_python_type(const Array& array) {
  return array;
}

}  // namespace Kokkos::Experimental
