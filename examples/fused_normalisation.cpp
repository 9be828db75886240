// Reads each row once, and writes it with a mean of 0 and a variance of 1, leaving out its gaps.
// The row's buffers are of three types, and go on chip where the device has room for them.
#include "run_example.hpp"

#include <cmath>
#include <cstdint>
#include <iostream>

namespace {

using Policy = cohort::TeamPolicy<>;
using Member = Policy::member_type;

struct Moments {
  double mean;
  double scale;
};

bool run() {
  constexpr int rows = 12;
  constexpr int columns = 20'001;
  constexpr std::int16_t gap = -1;
  const cohort::View<std::int16_t**, cohort::LayoutRight> counts("counts", rows, columns);
  const cohort::View<float**, cohort::LayoutRight> result("result", rows, columns);
  // Of every three columns, the first is a gap and the others lie equally far from their mean.
  cohort::parallel_for(
      "fill", rows * columns, COHORT_LAMBDA(int entry) {
        const int i = entry / columns;
        const int j = entry % columns;
        counts(i, j) = static_cast<std::int16_t>(j % 3 == 0 ? gap : 50 + (j % 3) * (i + 1));
      });

  cohort::ScratchLayout layout;
  const auto moments = layout.named("moments").per_team<Moments>(0);
  const auto present = layout.named("present").per_team<bool*>(cohort::prefer_level0, columns);
  const auto values = layout.named("values").per_team<float*>(cohort::prefer_level0, columns);

  const auto normalise = COHORT_LAMBDA(const Member& team) {
    const int i = team.league_rank();
    const auto row = values(team);
    const auto has = present(team);
    const auto all = cohort::TeamThreadRange(team, columns);

    int count = 0;
    double sum = 0;
    double squares = 0;
    cohort::parallel_reduce(
        all,
        [&](int j, int& n, double& first, double& second) {
          has(j) = counts(i, j) != gap;
          row(j) = has(j) ? static_cast<float>(counts(i, j)) : 0;
          n += has(j) ? 1 : 0;
          first += row(j);
          second += row(j) * row(j);
        },
        count, sum, squares);
    cohort::single(cohort::PerTeam(team), [&] {
      const double mean = sum / count;
      moments(team)() = {mean, 1 / std::sqrt(squares / count - mean * mean)};
    });
    team.team_barrier();  // The moments are written.

    const Moments found = moments(team)();
    cohort::parallel_for(all, [&](int j) {
      result(i, j) = has(j) ? static_cast<float>((row(j) - found.mean) * found.scale) : 0;
    });
  };
  const Policy policy = Policy(rows, cohort::AUTO).set_scratch(layout);
  std::cout << cohort::plan(policy, normalise, cohort::ParallelForTag{});
  cohort::parallel_for("normalise", policy, normalise);

  const auto found = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, result);
  constexpr float expected[] = {0, -1, 1};
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      if (!(std::abs(found(i, j) - expected[j % 3]) < 1e-5F)) return false;
    }
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, run); }
