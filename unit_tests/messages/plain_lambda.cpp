// A plain lambda on a GPU gets one error, at its own line, and one on a host none.
// backends: cuda
// error: a GPU kernel is a plain lambda. Begin it with COHORT_LAMBDA
// error: a GPU kernel is a plain lambda. Begin it with COHORT_LAMBDA
#include <cohort/cohort.hpp>

void launch(const cohort::View<double*>& x, double& total) {
  using Member = cohort::TeamPolicy<>::member_type;
  cohort::parallel_for("plain", 8, [=](int i) { x(i) = 1; });
  cohort::parallel_reduce(
      cohort::TeamPolicy<>(8, cohort::AUTO),
      [&](const Member& team, double& sum) { sum += x(team.league_rank()); }, total);
  cohort::parallel_for(cohort::RangePolicy<cohort::Serial>(0, 1), [&](int) { total = 0; });
}
