// Asks how much on-chip scratch a kernel can have, takes all of it, and checks the answer.
//
// Each team counts, for each of its queries, the keys that are smaller. The keys pass through
// scratch one tile at a time, so a larger tile means fewer barriers.
#include "run_example.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <numeric>
#include <random>

namespace {

using Policy = cohort::TeamPolicy<>;
using Member = Policy::member_type;
using Tile = cohort::View<int*, cohort::DefaultExecutionSpace::scratch_memory_space>;

constexpr int key_count = 200'000;
constexpr int team_count = 32;
constexpr int queries_per_team = 4;

struct CountSmaller {
  cohort::View<const int*> keys;
  cohort::View<int*> counts;
  int tile_length = 0;

  COHORT_FUNCTION void operator()(const Member& team) const {
    const Tile tile(team.team_scratch(0), tile_length);
    for (int first = 0; first < key_count; first += tile_length) {
      const int length = first + tile_length < key_count ? tile_length : key_count - first;
      cohort::parallel_for(cohort::TeamThreadRange(team, length),
                           [&](int i) { tile(i) = keys(first + i); });
      team.team_barrier();  // The tile is full.

      for (int q = 0; q < queries_per_team; ++q) {
        const int query = team.league_rank() * queries_per_team + q;
        const int key = keys(query);
        int smaller = 0;
        cohort::parallel_reduce(
            cohort::TeamThreadRange(team, length),
            [&](int i, int& sum) { sum += tile(i) < key ? 1 : 0; }, smaller);
        cohort::single(cohort::PerTeam(team), [&] { counts(query) += smaller; });
      }
      team.team_barrier();  // The tile can be overwritten.
    }
  }
};

bool run() {
  // The keys are a shuffle of 0, 1, 2..., so each is its own count of smaller keys.
  const cohort::View<int*> keys("keys", key_count);
  const auto host_keys = cohort::create_mirror_view(keys);
  std::iota(host_keys.data(), host_keys.data() + key_count, 0);
  std::shuffle(host_keys.data(), host_keys.data() + key_count, std::mt19937(1));
  cohort::deep_copy(keys, host_keys);

  CountSmaller kernel{keys, cohort::View<int*>("counts", team_count * queries_per_team)};
  Policy policy(team_count, cohort::AUTO);
  const std::size_t bytes = policy.team_scratch_max(0, kernel, cohort::ParallelForTag{});
  kernel.tile_length = static_cast<int>(bytes / sizeof(int));
  policy.set_scratch_size(0, cohort::PerTeam(bytes));

  cohort::print_configuration(std::cout);
  std::cout << "\nThis kernel can have " << bytes << " bytes at level 0.\n\n"
            << cohort::plan(policy, kernel, cohort::ParallelForTag{});

  const auto start = std::chrono::steady_clock::now();
  cohort::parallel_for("count smaller keys", policy, kernel);
  cohort::fence();
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  const auto counts = cohort::create_mirror_view_and_copy(cohort::HostSpace{}, kernel.counts);
  std::cout << "\nIt took " << time.count() << " ms.\n";
  return std::equal(counts.data(), counts.data() + counts.size(), host_keys.data());
}

}  // namespace

int main(int argc, char** argv) { return run_example(argc, argv, run); }
