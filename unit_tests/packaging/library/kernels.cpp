#include "kernels.hpp"

#include <cohort/cohort.hpp>

#include <cstdio>

void print_sum() try {
  const cohort::ScopeGuard guard;
  int sum = 0;
  cohort::parallel_reduce("sum", 100, COHORT_LAMBDA(int i, int& part) { part += i + 1; }, sum);
  std::printf("sum: %d\n", sum);
} catch (const cohort::NoDeviceError&) {
  std::puts("sum: no device");
}
