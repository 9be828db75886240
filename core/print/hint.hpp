// Makes `std::cout << view` one short error, if neither print.hpp nor the program defines it.
#pragma once

#include <cohort/core/view/concepts.hpp>

#include <iosfwd>

namespace cohort {
namespace detail {

struct AnyStream {
  AnyStream(std::ostream& out);
};

/// The compiler's error shows this name.
struct To_print_a_View_include_cohort_core_print_hpp {
  template <class DataType, class... Properties>
  To_print_a_View_include_cohort_core_print_hpp(const View<DataType, Properties...>& view);
};

}  // namespace detail

// Both arguments need a conversion, so any other overload is chosen first. It is deleted, and has
// no static_assert, so that code which asks whether a type can be printed still hears "no".
// clang-format off
void operator<<(detail::AnyStream, detail::To_print_a_View_include_cohort_core_print_hpp) = delete;  // #include <cohort/core/print.hpp>
// clang-format on

}  // namespace cohort
