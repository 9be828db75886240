#include "kernels.hpp"
#include "report.hpp"

static_assert(__cplusplus >= 202002L, "Linking Cohort raises the standard to C++20.");

int main() {
  report();
  print_sum();
}
