// Kernels that take level 0 scratch in the places where programs do, for shared_loads.cmake.
#include <cohort/cohort.hpp>

namespace {

using Member = cohort::TeamPolicy<>::member_type;
using Row = cohort::View<double*, Member::scratch_memory_space, cohort::MemoryUnmanaged>;

COHORT_INLINE void reverse(const Member& team, const Row& row, double* values) {
  const int n = row.extent_int(0);
  cohort::parallel_for(cohort::ThreadVectorRange(team, n), [&](int i) { row(i) = values[i]; });
  cohort::parallel_for(cohort::ThreadVectorRange(team, n),
                       [&](int i) { values[i] = row(n - 1 - i); });
}

}  // namespace

void launch_with_scratch(const cohort::TeamPolicy<>& policy, const cohort::View<double**>& a,
                         int n) {
  cohort::parallel_for(
      policy,
      COHORT_LAMBDA(const Member& team) { reverse(team, Row(team.team_scratch(0), n), a.data()); });
  cohort::parallel_for(
      policy, COHORT_LAMBDA(const Member& team) {
        cohort::parallel_for(cohort::TeamThreadRange(team, n), [&](int j) {
          if (j % 3 == 0) return;
          reverse(team, Row(team.thread_scratch(0), n), &a(0, j));
          reverse(team, Row(team.thread_scratch(0), j), &a(0, j));
        });
      });
}
