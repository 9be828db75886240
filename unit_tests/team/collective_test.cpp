// Reductions, scans and broadcasts within a team. Every thread and lane checks what it was given.
#include "values.hpp"

namespace cohort::test {
namespace collective_test {

KERNEL_TEST(Collective, ReducesAndBroadcastsNeedNoBarrierBetweenThem) {
  const Checks checks;
  expect_in_every_shape(
      checks, COHORT_LAMBDA(const Member& team) {
        const int size = team.team_size();
        const int rank = team.team_rank();
        for (int round = 0; round < 3; ++round) {
          int sum = rank + round;
          team.team_reduce(Sum<int>(sum));
          double unused = 0;
          double most = -1.0 - rank - round;
          team.team_reduce(Max<double>(unused), most);
          const int source = (size - 1) * round / 2;
          int sent = 7 * rank + round;
          team.team_broadcast(sent, source);
          int made = rank;
          team.team_broadcast([](int& value) { value += 1000; }, made, size - 1 - source);

          checks.equal(sum, sum_below(size) + round * size);
          checks.that(most == -1.0 - round);
          checks.equal(sent, 7 * source + round);
          checks.equal(made, 1000 + size - 1 - source);
        }
      });
}

KERNEL_TEST(Collective, TeamScanIsAnExclusiveSumThatCanClaimAShareOfACounter) {
  const Checks checks;
  const View<int> counter("counter");
  const View<int[3]> starts("starts");
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    const int rank = team.team_rank();
    checks.equal(team.team_scan(rank), sum_below(rank));
    // Each team claims 5000 in all, whatever its size.
    const int share = rank == team.team_size() - 1 ? 5000 - 2 * rank : 2;
    const int mine = team.team_scan(share, &counter());
    int start = mine;
    team.team_broadcast(start, 0);
    checks.equal(mine, start + 2 * rank);
    single(PerTeam(team), [&] { starts(team.league_rank()) = start; });
  };
  for (const Shape& shape : shapes_for(kernel, ParallelForTag())) {
    deep_copy(counter, 1);
    parallel_for(shape.policy(3), kernel);
    EXPECT_TRUE(checks.passed()) << shape;
    EXPECT_EQ(value_of(counter), 15001) << shape;
    EXPECT_THAT(to_vector(starts), testing::UnorderedElementsAre(1, 5001, 10001)) << shape;
  }
}

KERNEL_TEST(Collective, SingleRunsOnceAndHandsItsValueToAll) {
  const Checks checks;
  const View<int[2]> team_calls("team calls");
  const View<int[2][1024]> thread_calls("thread calls");
  expect_in_every_shape(
      checks, COHORT_LAMBDA(const Member& team) {
        // The value is the number of calls so far, so a second caller would see another.
        int* const by_team = &team_calls(team.league_rank());
        int* const by_thread = &thread_calls(team.league_rank(), team.team_rank());
        int got = -1;
        single(PerTeam(team), [&](int& value) { value = atomic_inc_fetch(by_team); }, got);
        checks.equal(got, 1);
        single(
            PerThread(team),
            [&](int& value) { value = atomic_inc_fetch(by_thread) + team.team_rank(); }, got);
        checks.equal(got, 1 + team.team_rank());
        team.team_barrier();
        single(PerTeam(team), [&] { checks.equal(atomic_exchange(by_team, 0), 1); });
        single(PerThread(team), [&] { checks.equal(atomic_exchange(by_thread, 0), 1); });
      });
}

KERNEL_TEST(Collective, SmallSumsComeOutExactly) {
  const Checks checks;
  expect_in_every_shape(
      checks, COHORT_LAMBDA(const Member& team) {
        std::int8_t narrow = -1;
        parallel_reduce(TeamThreadRange(team, 100), [](int, std::int8_t& sum) { ++sum; }, narrow);
        checks.equal(narrow, 100);
        narrow = -1;
        parallel_scan(
            TeamThreadRange(team, 100), [](int, std::int8_t& sum, bool) { ++sum; }, narrow);
        checks.equal(narrow, 100);

        int total = -1;
        parallel_scan(TeamThreadRange(team, 32), [](int i, int& sum, bool) { sum += i; }, total);
        checks.equal(total, 496);

        parallel_reduce(
            TeamThreadRange(team, 4),
            [&](int, int& rows) {
              int row = -1;
              parallel_reduce(ThreadVectorRange(team, 8), [](int, int& sum) { ++sum; }, row);
              rows += row;
            },
            total);
        checks.equal(total, 32);
      });
}

KERNEL_TEST(Collective, NestedReducesTakeReducersAndSeveralResults) {
  const Checks checks;
  expect_in_every_shape(
      checks, COHORT_LAMBDA(const Member& team) {
        const auto check_over = [&](const auto& range) {
          using Located = ValLocScalar<int, int>;
          Located peak{};
          int count = -1;
          parallel_reduce(
              range,
              [](int i, Located& most, int& n) {
                if (i % 10 - 20 > most.val) most = {i % 10 - 20, i};
                ++n;
              },
              MaxLoc<int, int>(peak), count);
          checks.equal(peak.val, -11);
          checks.equal(peak.loc, 19);
          checks.equal(count, 88);
        };
        check_over(TeamThreadRange(team, 12, 100));
        check_over(ThreadVectorRange(team, 12, 100));
        check_over(TeamVectorRange(team, 12, 100));

        int least = 0;
        parallel_reduce(TeamVectorRange(team, 0), [](int, int& low) { low = 0; }, Min<int>(least));
        checks.equal(least, 0x7FFF'FFFF);
      });
}

KERNEL_TEST(Collective, NestedScansKeepIndexOrder) {
  const Checks checks;
  const View<Matrix*> prefixes = to_view(matrix_prefixes(1100));
  expect_in_every_shape(
      checks, COHORT_LAMBDA(const Member& team) {
        const auto check_over = [&](const auto& range, int n) {
          Matrix total{};
          parallel_scan(
              range,
              [&](int i, Matrix& product, bool final) {
                if (final) checks.that(product == prefixes(i - 3));
                product = product * Matrix::of(i - 3);
              },
              MatrixProduct(total));
          checks.that(total == prefixes(n));
        };
        // The first team has more indices than threads; the second has few, or none.
        const int n = team.league_rank() == 0 ? team.team_size() + 70 : team.team_size() % 3;
        check_over(TeamThreadRange(team, 3, 3 + n), n);
        check_over(TeamVectorRange(team, 3, 3 + n), n);
        const int own = team.team_rank() < 4 ? 70 : 1;
        check_over(ThreadVectorRange(team, 3, 3 + own), own);
      });
}

KERNEL_TEST(Collective, AScanWithNoTotalMakesOneFinalCallForEachIndex) {
  constexpr int n = 75;
  const View<int[n]> sums("sums");
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    const auto add = [&](int i, int& sum, bool final) {
      if (final) atomic_add(&sums(i), sum + 1);
      sum += 1;
    };
    parallel_scan(TeamVectorRange(team, n), add);
    parallel_scan(TeamThreadRange(team, n), [&](int i, int& sum, bool final) {
      if (final) single(PerThread(team), [&] { atomic_add(&sums(i), sum + 1); });
      sum += 1;
    });
    if (team.team_rank() == team.team_size() - 1) parallel_scan(ThreadVectorRange(team, n), add);
  };
  std::vector<int> expected(n);
  for (int i = 0; i < n; ++i) expected[i] = 3 * (i + 1);
  for (const Shape& shape : shapes_for(kernel, ParallelForTag())) {
    deep_copy(sums, 0);
    parallel_for(shape.policy(1), kernel);
    EXPECT_EQ(to_vector(sums), expected) << shape;
  }
}

KERNEL_TEST(Collective, VectorOperationsInvolveOnlyTheirOwnThread) {
  const Checks checks;
  expect_in_every_shape(
      checks, COHORT_LAMBDA(const Member& team) {
        // Threads of one warp make different numbers of calls, and some make none.
        for (int call = 0; call < team.team_rank() % 3; ++call) {
          const int n = (5 * team.team_rank() + call) % 41;
          int total = -1;
          parallel_reduce(ThreadVectorRange(team, n), [](int i, int& sum) { sum += i; }, total);
          checks.equal(total, sum_below(n));
          parallel_scan(ThreadVectorRange(team, n), [](int, int& sum, bool) { sum += 2; }, total);
          checks.equal(total, 2 * n);
          single(PerThread(team), [&](int& value) { value = team.team_rank(); }, total);
          checks.equal(total, team.team_rank());
        }
        int one = 1;
        team.team_reduce(Sum<int>(one));
        checks.equal(one, team.team_size());
      });
}

/// Leaves out init, so that its values start as `int()`.
struct CountOnly {
  using reducer = CountOnly;
  using value_type = int;
  int* result;
  COHORT_FUNCTION void join(int& into, const int& from) const { into += from; }
  COHORT_FUNCTION int& reference() const { return *result; }
};

KERNEL_TEST(Collective, AnIndexMayBeAPlainReferenceAndABackwardRangeStaysEmpty) {
  const Checks checks;
  expect_in_every_shape(
      checks, COHORT_LAMBDA(const Member& team) {
        int count = -1;
        parallel_reduce(
            TeamThreadRange(team, 9), [](int& i, int& sum) { sum += ++i; }, CountOnly{&count});
        checks.equal(count, 45);
        parallel_reduce(
            TeamVectorRange(team, std::int64_t{-1}), [](unsigned, int& sum) { ++sum; }, count);
        checks.equal(count, 0);
      });
}

/// A for-kernel has the smallest workspace, and its scratch lies right behind that.
template <class Value>
void expect_collectives_on(std::initializer_list<Shape> shapes) {
  const Checks checks;
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    const ScratchView<int[64]> guard(team.team_scratch(0));
    parallel_for(TeamVectorRange(team, 64), [&](int i) { guard(i) = i; });
    team.team_barrier();

    const auto add = [](int i, Value& sum) { sum += Value::of(i); };
    Value total;
    parallel_reduce(TeamVectorRange(team, 90), add, total);
    checks.that(total == Value::of(sum_below(90)));
    parallel_reduce(ThreadVectorRange(team, 9), add, total);
    checks.that(total == Value::of(sum_below(9)));
    parallel_scan(
        TeamThreadRange(team, 70),
        [&](int i, Value& sum, bool final) {
          checks.equal(reinterpret_cast<std::uintptr_t>(&sum) % alignof(Value), 0);
          if (final) checks.that(sum == Value::of(sum_below(i)));
          add(i, sum);
        },
        total);
    checks.that(total == Value::of(sum_below(70)));
    total = Value::of(team.team_rank() + 1);
    team.team_broadcast(total, team.team_size() - 1);
    checks.that(total == Value::of(team.team_size()));

    parallel_for(TeamVectorRange(team, 64), [&](int i) { checks.equal(guard(i), i); });
  };
  for (const Shape& shape : shapes) {
    Teams policy = shape.clamped(kernel, ParallelForTag()).policy(2);
    parallel_for(policy.set_scratch_size(0, PerTeam(ScratchView<int[64]>::shmem_size())), kernel);
    EXPECT_TRUE(checks.passed()) << shape;
  }
}

constexpr std::initializer_list<Shape> few_shapes = {{1, 1}, {3, 8}, {33, 2}, {Shape::widest, 1}};

TEST(Collective, AValueMayHaveAnOddSize) { expect_collectives_on<SevenBytes>(few_shapes); }
TEST(Collective, AValueMayBeOverAligned) { expect_collectives_on<OverAligned>(few_shapes); }
TEST(Collective, AValueMayHaveItsOwnCopyConstructor) {
  expect_collectives_on<HandCopied>(few_shapes);
}

TEST(Collective, AValueMayBeLargerThanTheWorkspace) {
  expect_collectives_on<Pack<std::int64_t, 130>>({{3, 2}, {67, 1}});
}

}  // namespace collective_test
}  // namespace cohort::test
