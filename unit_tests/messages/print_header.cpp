// Without print.hpp, a program's own operator<< still works, and its lack is one error.
// backends: openmp
#include <cohort/cohort.hpp>

#include <ostream>

std::ostream& operator<<(std::ostream& out, const cohort::View<const int*>& view);

template <class T>
concept Printable = requires(std::ostream& out, const T& value) { out << value; };
static_assert(Printable<cohort::View<int*>> && !Printable<cohort::View<double*>>);

void print(std::ostream& out, const cohort::View<double*>& view) {
  // error: To_print_a_View_include_cohort_core_print_hpp
  out << view;
}
