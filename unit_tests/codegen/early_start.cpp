// Kernels that begin with read-only loads. On Hopper a kernel may start before the one ahead of it
// has ended, so early_start.cmake checks that no load comes before the wait.
#include <cohort/cohort.hpp>

COHORT_INLINE double read_only(const double* address) {
  COHORT_IF_ON_DEVICE((return __ldg(address);))
  COHORT_IF_ON_HOST((return *address;))
}

double launch_each_kind(const double* from, double* to) {
  using Teams = cohort::TeamPolicy<>;
  cohort::parallel_for(1, COHORT_LAMBDA(int i) { to[i] = read_only(from); });
  cohort::parallel_for(
      Teams(1, 1),
      COHORT_LAMBDA(const Teams::member_type& team) { to[team.league_rank()] = read_only(from); });
  double total = 0;
  cohort::parallel_reduce(1, COHORT_LAMBDA(int, double& sum) { sum += read_only(from); }, total);
  return total;
}
