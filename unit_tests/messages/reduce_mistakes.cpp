// Mistakes in a reduce that would otherwise give a wrong result.
// backends: serial emulated
#include <cohort/cohort.hpp>

struct ThreeSums {
  using value_type = double[];
  int value_count = 3;
  COHORT_FUNCTION void operator()(int i, double* sums) const { sums[i % 3] += i; }
};

struct Highest {
  COHORT_FUNCTION void operator()(int i, int& most) const { most = i; }
  COHORT_FUNCTION void join(int& into, const int& from) { into = from > into ? from : into; }
};

void mistakes() {
  float floats[3];
  // error: reduces into one pointer, array or View of that T
  cohort::parallel_reduce(9, ThreeSums{}, floats);
  int most = 0;
  // error: join must be const
  cohort::parallel_reduce(9, Highest{}, most);
}
