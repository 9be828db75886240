// Kernels that reach for the vendor's intrinsics find the grid that Kokkos would give them.
#include "support.hpp"

namespace cohort::test {
namespace intrinsics_test {

// The host pass needs the names too, so that both passes capture the same variables.
#if COHORT_DEVICE_PASS
COHORT_INLINE void raw_barrier() { __syncthreads(); }
COHORT_INLINE int raw_count(bool vote) { return __syncthreads_count(vote ? 1 : 0); }
COHORT_INLINE int raw_block() { return static_cast<int>(blockIdx.x); }
COHORT_INLINE int raw_flat_thread() {
  return static_cast<int>(blockIdx.x * blockDim.y + threadIdx.y);
}
#else
COHORT_INLINE void raw_barrier() {}
COHORT_INLINE int raw_count(bool /*vote*/) { return 0; }
COHORT_INLINE int raw_block() { return 0; }
COHORT_INLINE int raw_flat_thread() { return 0; }
#endif

constexpr int many_teams = 100'001;

KERNEL_TEST(Intrinsics, AnAutoTeamIsABlockWhoseIndexIsItsRank) {
  const Checks checks;
  parallel_for(
      Teams(many_teams, AUTO), COHORT_LAMBDA(const Member& team) {
        checks.equal(raw_block(), team.league_rank());
        const bool is_marked = team.league_rank() % 10 == 0 && team.team_rank() == 0;
        checks.equal(raw_count(is_marked), team.league_rank() % 10 == 0 ? 1 : 0);
      });
  EXPECT_TRUE(checks.passed());
}

KERNEL_TEST(Intrinsics, AReduceMayUseRawBarriersAndAWorkspaceForEachBlock) {
  const View<int*> workspace("workspace", many_teams);
  int intact = 0;
  parallel_reduce(
      Teams(many_teams, AUTO),
      COHORT_LAMBDA(const Member& team, int& count) {
        if (team.team_rank() == team.team_size() - 1) workspace(raw_block()) = team.league_rank();
        raw_barrier();  // The write before the read.
        if (team.team_rank() == 0 && workspace(raw_block()) == team.league_rank()) ++count;
      },
      intact);
  EXPECT_EQ(intact, many_teams);
}

KERNEL_TEST(Intrinsics, ThreadsThatReturnedDoNotCountAtARawBarrier) {
  const Checks checks;
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    const int staying = team.league_rank() % 2 == 0 ? team.team_size() / 2 : team.team_size();
    if (team.team_rank() >= staying) return;
    checks.equal(raw_count(true), staying);
    team.team_barrier();
    checks.equal(raw_count(team.team_rank() % 2 == 1), staying / 2);
  };
  for (const int level : {0, 1}) {
    for (Teams policy : {Teams(many_teams, 24), Teams(many_teams, 48), Teams(many_teams, AUTO)}) {
      parallel_for(policy.set_scratch_size(level, PerTeam(256)), kernel);
      EXPECT_TRUE(checks.passed()) << level << ", " << policy.team_size();
    }
  }
}

KERNEL_TEST(Intrinsics, ARangesThreadsLieAlongY) {
  const Checks checks;
  parallel_for(10'000, COHORT_LAMBDA(int i) { checks.equal(raw_flat_thread(), i); });
  EXPECT_TRUE(checks.passed());
}

KERNEL_TEST(Intrinsics, Level1IsNotOnChip) {
  const Checks checks;
  parallel_for(
      Teams(many_teams, AUTO).set_scratch_size(0, PerTeam(64)).set_scratch_size(1, PerTeam(64)),
      COHORT_LAMBDA(const Member& team) {
        // All of a block's on-chip memory lies within a window far smaller than this.
        constexpr std::int64_t window = 1 << 20;
        const std::int64_t apart =
            reinterpret_cast<std::intptr_t>(team.team_scratch(1).get_shmem(64)) -
            reinterpret_cast<std::intptr_t>(team.team_scratch(0).get_shmem(64));
        checks.that(apart > window || apart < -window);
      });
  EXPECT_TRUE(checks.passed());
}

}  // namespace intrinsics_test
}  // namespace cohort::test
