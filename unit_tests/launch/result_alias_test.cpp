// Results that lie in scratch or global memory, where the kernel also reads and writes.
#include "support.hpp"

namespace cohort::test {
namespace result_alias_test {

constexpr int n = 70;

/// Each result overwrites an input, and one thread changes it at once, with no barrier between.
struct ReuseResults {
  Checks checks;
  View<int**, LayoutRight> global;

  COHORT_FUNCTION void operator()(const Member& team) const {
    run(team, &global(team.league_rank(), 0));
    for (const int level : {0, 1}) run(team, ScratchView<int*>(team.team_scratch(level), n).data());
  }

  COHORT_FUNCTION void run(const Member& team, int* x) const {
    const auto step = [&](int expected, const auto& collective) {
      parallel_for(TeamVectorRange(team, n), [&](int i) { x[i] = i + 1; });
      team.team_barrier();
      collective();
      single(PerTeam(team), [&] { x[0] *= 2; });
      team.team_barrier();
      checks.equal(x[0], 2 * expected);
      team.team_barrier();
    };
    const auto add = [&](int i, int& sum) { sum += x[i]; };
    const int total = n * (n + 1) / 2;
    step(total, [&] { parallel_reduce(TeamThreadRange(team, n), add, x[0]); });
    step(total, [&] { parallel_reduce(TeamVectorRange(team, n), add, Sum<int>(x[0])); });
    step(total, [&] {
      parallel_scan(TeamThreadRange(team, n), [&](int i, int& sum, bool) { add(i, sum); }, x[0]);
    });
    step(total, [&] {
      if (team.team_rank() == 0) parallel_reduce(ThreadVectorRange(team, n), add, x[0]);
    });
    step(team.team_size(), [&] { team.team_reduce(Sum<int>(x[0])); });
    step(1, [&] { team.team_broadcast(x[0], team.team_size() - 1); });
    step(7, [&] { single(PerTeam(team), [](int& value) { value = 7; }, x[0]); });
  }
};

TEST(TeamResult, MayOverwriteItsInputAndBeChangedAtOnce) {
  const ReuseResults kernel{{}, View<int**, LayoutRight>("global", 2, n)};
  const auto bytes = PerTeam(ScratchView<int*>::shmem_size(n));
  for (const Shape& shape : shapes_for(kernel, ParallelForTag())) {
    parallel_for(shape.policy(2).set_scratch_size(0, bytes).set_scratch_size(1, bytes), kernel);
    EXPECT_TRUE(kernel.checks.passed()) << shape;
  }
}

KERNEL_TEST(TeamResult, AScansTotalMayReplaceAnInputOfItsSlowestThread) {
  const Checks checks;
  const View<int*> x("x", n);
  const View<int> delay("delay");
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    const auto add = [&](int i, int& sum, bool final) {
      for (int k = 0; final && i == n - 1 && k < 100'000; ++k) atomic_inc(&delay());
      sum += x(i);
      if (final) checks.equal(sum, i + 1);
    };
    parallel_scan(TeamThreadRange(team, n), add, x(n - 1));
  };
  for (const int size : {2, 100}) {
    deep_copy(x, 1);
    parallel_for(teams_of(1, size, kernel, ParallelForTag()), kernel);
    EXPECT_TRUE(checks.passed()) << size;
    EXPECT_EQ(to_vector(x).back(), n);
  }
}

struct AddUp {
  View<int*> x;
  View<int*> prefixes;

  COHORT_FUNCTION void operator()(int i, int& sum) const { sum += x(i); }
  COHORT_FUNCTION void operator()(int i, int& sum, bool final) const {
    sum += x(i);
    if (final) prefixes(i) = sum;
  }
};

TEST(Result, MayBeAnElementThatTheKernelReads) {
  for (const int length : {5, 3000}) {
    for (const int place : {0, length - 1}) {
      const AddUp kernel{View<int*>("x", length), View<int*>("prefixes", length)};
      const auto element = subview(kernel.x, place);
      deep_copy(kernel.x, 1);
      parallel_reduce(length, kernel, element);
      EXPECT_EQ(value_of(element), length);

      deep_copy(kernel.x, 1);
      parallel_scan(length, kernel, element);
      EXPECT_EQ(value_of(element), length);
      EXPECT_EQ(to_vector(kernel.prefixes).back(), length);
    }
  }
}

KERNEL_TEST(TeamDeathTest, ABroadcastFromARankThatIsNotThereStopsTheKernel) {
  for (const int beyond : {0, -3}) {
    const auto kernel = COHORT_LAMBDA(const Member& team) {
      int value = 0;
      team.team_broadcast(value, team.team_size() + beyond);
    };
    const Teams policy = teams_of(1, 2, kernel, ParallelForTag());
    if (policy.team_size() == 1) GTEST_SKIP() << "A team of one keeps its value, from any rank.";
    expect_to_stop([&] { parallel_for(policy, kernel); }, "rank that its team does not have");
  }
}

}  // namespace result_alias_test
}  // namespace cohort::test
