// A replay does what the direct launches would, and a graph owns what it needs.
#include "support.hpp"

#include <cohort/algorithms/sort.hpp>
#include <cohort/algorithms/std_algorithms.hpp>
#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/environment.hpp>
#include <cohort/core/graph.hpp>
#include <cohort/core/malloc.hpp>

#include <malloc.h>

#include <functional>
#include <optional>
#include <thread>

namespace cohort::test::recording {

using testing::Each;
using testing::ElementsAre;
using Vector = View<double*>;
using Range = RangePolicy<>;

struct Add {
  Vector x;
  double term;
  COHORT_FUNCTION void operator()(int i) const { x(i) += term; }
};

struct Total {
  Vector x;
  COHORT_FUNCTION void operator()(int i, double& sum) const { sum += x(i) / (i + 3); }
  COHORT_FUNCTION void operator()(int i, int j, double& sum) const { sum += x(i * 7 + j) / 3; }
};

struct Prefixes {
  Vector x;
  COHORT_FUNCTION void operator()(int i, double& sum, bool is_final) const {
    sum += x(i) / 7;
    if (is_final) x(i) = sum;
  }
};

/// Too large to be a kernel's argument.
struct AddFromTable {
  Vector x;
  double table[700];
  COHORT_FUNCTION void operator()(int i) const { x(i) += table[i % 700]; }
};

/// Reverses each run of 8, through both levels of scratch.
struct Reverse {
  Vector x;
  COHORT_FUNCTION void operator()(const Member& team) const {
    const ScratchView<double*> near(team.team_scratch(0), 8);
    const ScratchView<double*> far(team.team_scratch(1), 40'000);
    const int first = team.league_rank() * 8;
    parallel_for(TeamThreadRange(team, 8),
                 [&](int i) { near(i) = far(39'999 - i) = x(first + i); });
    team.team_barrier();
    parallel_for(TeamThreadRange(team, 8),
                 [&](int i) { x(first + i) = (near(7 - i) + far(39'992 + i)) / 2; });
  }
};

struct RowItem {
  Vector x;
  COHORT_FUNCTION void operator()(int /*row*/, int i, double& sum) const { sum += x(i); }
};

/// Counts up, and stops the loop at `limit`.
struct CountTo {
  View<int> count;
  View<int> again;
  int limit;
  COHORT_FUNCTION void operator()(int /*i*/) const { again() = ++count() < limit ? 1 : 0; }
};

inline Vector noise(int count) {
  std::vector<double> values(count);
  for (int i = 0; i < count; ++i) values[i] = mix(i) * 0x1p-32 - 0.5;
  return to_view(values);
}

inline void add(const Space& instance, const Vector& x, double term) {
  parallel_for("add", Range(instance, 0, x.size()), Add{x, term});
}

using Step = std::function<void(const Space&, const Vector& x, const Vector& results)>;

/// Each step reads what its last run wrote, so state that a replay leaves behind would show.
inline void expect_as_direct(const Step& step) {
  constexpr int count = 1400;
  const Space instance = Space::create();
  const Vector direct = noise(count);
  const Vector replayed = noise(count);
  const Vector direct_results("direct", 3);
  const Vector replayed_results("replayed", 3);
  const auto graph = record(instance, [&] { step(instance, replayed, replayed_results); });
  EXPECT_EQ(to_vector(replayed), to_vector(direct)) << "recording ran something";
  for (int run = 0; run < 3; ++run) {
    step(instance, direct, direct_results);
    graph.replay();
    instance.fence();
    EXPECT_EQ(to_vector(replayed), to_vector(direct));
    EXPECT_EQ(to_vector(replayed_results), to_vector(direct_results));
  }
  EXPECT_NE(to_vector(replayed), to_vector(noise(count)));
}

TEST(Record, ReducesAndScansGiveTheBitsOfDirectLaunches) {
  expect_as_direct([](const Space& on, const Vector& x, const Vector& results) {
    parallel_reduce(Range(on, 0, 10), Total{x}, subview(results, 0));
    parallel_scan(Range(on, 0, x.size()), Prefixes{x}, subview(results, 1));
    parallel_reduce(MDRangePolicy<Rank<2>>(on, {0, 0}, {200, 7}), Total{x}, subview(results, 2));
    parallel_reduce(Range(on, 0, x.size()), Total{x}, subview(x, 5));
  });
}

TEST(Record, TakesBothScratchLevelsAndLargeFunctors) {
  expect_as_direct([](const Space& on, const Vector& x, const Vector& /*results*/) {
    AddFromTable large{x, {}};
    for (const int seed : {1, 2}) {
      for (int i = 0; i < 700; ++i) large.table[i] = mix(i, seed) % 5;
      parallel_for(Range(on, 0, x.size()), large);
      parallel_for(Teams(on, 3 * seed, AUTO)
                       .set_scratch_size(0, PerTeam(ScratchView<double*>::shmem_size(8)))
                       .set_scratch_size(1, PerTeam(ScratchView<double*>::shmem_size(40'000))),
                   Reverse{x});
    }
  });
}

TEST(Record, TakesCopiesFillsSortsAndTemporaryViews) {
  expect_as_direct([](const Space& on, const Vector& x, const Vector& results) {
    const Vector zeroed("zeroed on each replay", 3);
    add(on, zeroed, 1);
    deep_copy(on, results, zeroed);
    const Vector spare(view_alloc(on, WithoutInitializing, "spare"), x.size());
    deep_copy(on, spare, 0.3);
    deep_copy(on, subview(spare, std::pair(0, 900)), subview(x, std::pair(500, 1400)));
    sort(on, spare);
    inclusive_scan(on, spare, x);
  });
}

TEST(Record, HostCodeMayFillTheMirrorOfANewView) {
  expect_as_direct([](const Space& on, const Vector& x, const Vector& /*results*/) {
    const Vector terms("terms", 3);
    const auto mirror = create_mirror_view(terms);  // On a host, the View itself.
    mirror(1) += 5;
    deep_copy(on, terms, mirror);
    add(on, terms, 1);
    deep_copy(on, subview(x, std::pair(0, 3)), terms);
  });
}

TEST(Record, OutlivesItsInstanceAndTheBuffersOfDirectLaunches) {
  const Vector x("x", 2000);
  const View<double> total("total");
  const auto graph = [&] {
    const Space instance = Space::create();
    return record(instance, [&] {
      deep_copy(instance, x, 7.0);
      parallel_scan(Range(instance, 0, 600), Prefixes{x}, total);
    });
  }();
  for (int run = 0; run < 2; ++run) {
    graph.replay();
    EXPECT_EQ(value_of(total), 600);
    parallel_scan(Range(graph.space(), 0, x.size()), Prefixes{x}, total);
    if (detail::gpu_runtime() != nullptr) detail::gpu_runtime()->give_back_memory();
  }
}

TEST(Record, AnEmptyGraphReplays) {
  const Space instance;
  const Vector x("x", 1);
  const auto empty = record(instance, [&] { add(instance, Vector(), 1); });
  const auto outer = record(instance, [&] {
    empty.replay();
    add(instance, x, 1);
  });
  empty.replay();
  empty.replay_while(View<int>("zero"));
  outer.replay();
  EXPECT_THAT(to_vector(x), ElementsAre(1));
}

TEST(Record, TakesARaggedPolicyThatIsDroppedAfterwards) {
  const Space instance;
  constexpr int count = 30'000;
  const Vector sums("sums", 3);
  const Vector ones("ones", count);
  RecordedGraph<> graph;
  {
    const RaggedPolicy<> rows(instance, to_view(std::vector{0, 2, 2, count}));
    graph = record(instance, [&] {
      add(instance, ones, 1);
      parallel_reduce(rows, RowItem{ones}, PerRow(sums));
    });
  }
  graph.replay();
  graph.replay();
  EXPECT_THAT(to_vector(sums), ElementsAre(4, 0, 2 * (count - 2)));
}

KERNEL_TEST(Record, KeepsItsViewsAliveUntilItsLastCopyGoes) {
  const Space instance;
  const Vector in_lambda("in lambda", 4);
  const Vector copied("copied", 4);
  const Vector sorted("sorted", 4);
  const View<double> result("result");
  const auto made_before = COHORT_LAMBDA(int i) { in_lambda(i) = 1; };
  const int before = in_lambda.use_count();
  std::optional graph = record(instance, [&] {
    parallel_for(Range(instance, 0, 4), made_before);
    deep_copy(instance, copied, 2.0);
    sort(instance, sorted);
    parallel_reduce(Range(instance, 0, 0), Total{}, result);
  });
  auto copy = graph;
  graph.reset();
  copy->replay();
  EXPECT_GT(in_lambda.use_count(), before);
  EXPECT_THAT((std::vector{copied.use_count(), sorted.use_count(), result.use_count()}),
              Each(testing::Gt(1)));
  copy.reset();
  EXPECT_EQ(in_lambda.use_count(), before);
  EXPECT_THAT((std::vector{copied.use_count(), sorted.use_count(), result.use_count()}), Each(1));
  EXPECT_THAT(to_vector(copied), Each(2));
}

TEST(Record, KeepsMemoryThatIsFreedWhileItRecords) {
  const Space instance;
  const Vector x("x", 1 << 16);
  Vector dropped("dropped", x.size());
  const auto graph = record(instance, [&] {
    const Vector raw(static_cast<double*>(kokkos_malloc(x.size() * sizeof(double))), x.size());
    const Vector unowned(dropped.data(), x.size());
    deep_copy(instance, raw, 3.0);
    deep_copy(instance, unowned, raw);
    deep_copy(instance, x, unowned);
    kokkos_free(raw.data());
    dropped = {};
  });
  const Vector next("next", x.size());
  graph.replay();
  EXPECT_THAT(to_vector(x), Each(3));
  EXPECT_THAT(to_vector(next), Each(0));
}

TEST(Record, WhatNeedsTheHostThrowsAndLeavesTheInstanceUsable) {
  const Space instance = Space::create();
  const Vector x("x", 100);
  double sum = 0;
  const auto expect_refusal = [&](const std::function<void()>& work, const char* what,
                                  const char* way_out) {
    const auto attempt = [&] {
      static_cast<void>(record(instance, [&] {
        add(instance, x, 100);
        work();
      }));
    };
    EXPECT_THAT(attempt, throws_error_with(what, way_out));
    add(instance, x, 1);
    instance.fence();
    EXPECT_THAT(to_vector(x), Each(1)) << what;
    deep_copy(x, 0);
  };
  const Range all(instance, 0, 100);
  const auto other = record(instance, [] {});
  const View<int> again("again");
  expect_refusal([&] { parallel_reduce("dot", all, Total{x}, sum); }, "\"dot\"", "Give it a View");
  expect_refusal([&] { parallel_scan("sums", all, Prefixes{x}, sum); }, "\"sums\"", "a View");
  expect_refusal([&] { deep_copy(instance, sum, subview(x, 0)); }, "deep_copy", "a View");
  expect_refusal([&] { instance.fence("halo"); }, "fence \"halo\"", "Remove it");
  expect_refusal([&] { fence(); }, "a fence cannot", "Remove it");
  expect_refusal([&] { deep_copy(x, 1.0); }, "fence", "unless it is given the instance");
  expect_refusal([&] { add(Space(), x, 1); }, "\"add\"", "Give it that instance");
  expect_refusal([&] { other.replay_while(again); }, "replay_while", "graphs of their own");
  expect_refusal([&] { static_cast<void>(record(instance, [] {})); }, "inside record", "replay()");
  expect_refusal([&] { static_cast<void>(count(instance, x, 0.0)); }, "cohort::count", "a View");
  expect_refusal([] { throw Error("the program's own"); }, "the program's own", "");
  EXPECT_THAT([] { RecordedGraph<>().replay(); }, throws_error_with("empty", "record"));
  EXPECT_THAT([&] { other.replay_while(View<int>()); }, throws_error_with("no memory"));
}

TEST(Record, GoesOnAfterARefusalThatTheWorkCatches) {
  const Space instance;
  const Vector x("x", 10);
  const auto graph = record(instance, [&] {
    add(instance, x, 1);
    EXPECT_THROW(instance.fence(), Error);
    add(instance, x, 2);
  });
  graph.replay();
  EXPECT_THAT(to_vector(x), Each(3));
}

TEST(Record, RecordingAgainTakesTheNewScalarsAndSizes) {
  const Space instance = Space::create();
  const Vector x("x", 1000);
  RecordedGraph<> graph;
  for (int round = 1; round <= 6; ++round) {
    graph = record(instance, [&] {
      for (int k = 0; k <= round / 4; ++k)
        add(instance, subview(x, std::pair(0, 150 * round)), round);
    });
    graph.replay();
  }
  instance.fence();
  const std::vector<double> values = to_vector(x);
  EXPECT_THAT((std::vector{values[0], values[450], values[899], values[900]}),
              ElementsAre(1 + 2 + 3 + 8 + 10 + 12, 8 + 10 + 12, 12, 0));
}

TEST(Record, AReplayCanBeRecordedOrRunOnAnotherInstance) {
  const Space first = Space::create();
  const Space second = Space::create();
  const Vector x("x", 10);
  std::optional inner = record(first, [&] { add(first, x, 1); });
  const auto outer = record(second, [&] {
    inner->replay(second);
    add(second, x, 10);
    inner->replay(second);
    inner.reset();
  });
  outer.replay();
  outer.replay(first);
  first.fence();
  second.fence();
  EXPECT_THAT(to_vector(x), Each(24));
}

TEST(Record, AnEventOrdersInstancesInsideARecordingAndNothingElse) {
  const Space first = Space::create();
  const Vector x("x", 10);
  const Vector y("y", 10);
  deep_copy(first, x, 5.0);
  const Space::event_type before = first.event();
  Space::event_type inside;
  const auto graph = record(first, [&] {
    first.wait(before);
    add(first, x, 1);
    const Space second = Space::create();
    second.wait(inside = first.event());
    const Vector zeros("zeros", 10);
    add(second, zeros, 2);
    deep_copy(second, subview(y, std::pair(0, 5)), subview(x, std::pair(0, 5)));
    deep_copy(second, subview(y, std::pair(5, 10)), subview(zeros, std::pair(0, 5)));
    EXPECT_THAT([&] { inside.wait(); }, throws_error_with("inside record", "after replay()"));
  });
  EXPECT_THAT([&] { first.wait(inside); }, throws_error_with("inside record"));
  graph.replay();
  graph.replay();
  first.fence();
  EXPECT_THAT(to_vector(y), ElementsAre(7, 7, 7, 7, 7, 2, 2, 2, 2, 2));
}

TEST(Record, DroppingAGraphWaitsForItsReplays) {
  const Space instance = Space::create();
  const View<double*, SharedHostPinnedSpace> result("result", 1);
  const Vector x = to_view(std::vector{6.0});
  record(instance, [&] {
    parallel_reduce(Range(instance, 0, 1), Total{x}, subview(result, 0));
  }).replay();
  EXPECT_EQ(result(0), 2);
}

TEST(Record, ReplaysAndDroppedGraphsLeaveMemoryFlat) {
  if (has_sanitizer) GTEST_SKIP() << "A sanitizer has its own heap, and finds leaks itself.";
  const bool on_hardware = on_gpu && !on_emulated_gpu();
  const int graphs = count_from("COHORT_TEST_LAUNCHES", on_hardware ? 1000 : 30);
  const Space instance = Space::create();
  const Vector x("x", 1);
  const CountTo counter{View<int>("count"), View<int>("again"), 0};
  const auto make = [&] {
    return record(instance, [&] {
      const Vector sum(view_alloc(instance, WithoutInitializing, "sum"), 1);
      parallel_reduce(Range(instance, 0, 1), Total{x}, sum);
    });
  };
  const auto kept = make();
  const auto churn = [&](int count) {
    for (int k = 0; k < count; ++k)
      k % 2 == 0 ? make().replay() : make().replay_while(counter.again);
    for (int k = 0; k < 10 * count; ++k) kept.replay();
    fence();
    const struct mallinfo2 heap = mallinfo2();
    auto bytes = static_cast<double>(heap.uordblks + heap.hblkhd);
#ifdef COHORT_ENABLE_GPU
    // Other processes may share a real card, so only a leak of whole buffers counts there.
    bytes -=
        static_cast<double>(detail::vendor::free_bytes(device_id())) / (on_hardware ? 1000 : 1);
#endif
    return bytes;
  };
  const double before = churn(graphs);
  EXPECT_LT(churn(graphs) - before, 16'000 + 100.0 * graphs);
}

TEST(Record, ReplayWhileRunsOnceAndThenUntilTheFlagIsZero) {
  const Space instance = Space::create();
  for (const int limit : {1, 2, 3, 16, 17, 41}) {
    const Vector x("x", 600);
    const View<double> total("total");
    const CountTo counter{View<int>("count"), View<int>("again"), limit};
    // The kernels after the one that clears the flag must still run.
    const auto graph = record(instance, [&] {
      parallel_for(Range(instance, 0, 1), counter);
      add(instance, x, 1);
      parallel_reduce(Range(instance, 0, 1), Total{x}, total);
    });
    graph.replay_while(counter.again);
    graph.replay_while(counter.again);
    graph.replay();
    instance.fence();
    EXPECT_EQ(value_of(counter.count), limit + 2);
    EXPECT_THAT(to_vector(x), Each(limit + 2));
    EXPECT_EQ(value_of(total), (limit + 2) / 3.0);
  }
}

TEST(Record, ReplayWhileTakesCopiesAndScans) {
  const Space instance;
  const Vector x("x", 2);
  const View<double*, HostSpace> on_host("on host", 2);
  for (const bool copies : {false, true}) {
    const CountTo counter{View<int>("count"), View<int>("again"), 5};
    deep_copy(x, 0);
    const auto graph = record(instance, [&] {
      add(instance, x, 1);
      const Vector sevens("sevens", 2);
      add(instance, sevens, 7);
      parallel_scan(Range(instance, 0, 2), Prefixes{sevens}, subview(x, 1));
      if (copies) deep_copy(instance, on_host, x);
      parallel_for(Range(instance, 0, 1), counter);
    });
    graph.replay_while(counter.again);
    EXPECT_THAT(to_vector(x), ElementsAre(5, 2));
  }
  EXPECT_THAT(to_vector(on_host), ElementsAre(5, 2));
}

#ifdef COHORT_ENABLE_GPU
TEST(StreamGraph, ReplayWhileTakesAFlagOnAnotherGpu) {
  if (num_devices() < 2) GTEST_SKIP() << "There is one GPU.";
  const Space instance;
  const Space other = Space::create((device_id() + 1) % num_devices());
  const View<int> far(view_alloc(other, "far"));
  other.fence();
  const CountTo counter{View<int>("count"), View<int>("again"), 3};
  const auto graph = record(instance, [&] {
    parallel_for(Range(instance, 0, 1), counter);
    deep_copy(instance, far, counter.again);
  });
  graph.replay_while(far);
  EXPECT_EQ(value_of(counter.count), 3);
}
#endif

TEST(Record, ThreadsRecordAndFreeViewsAtTheSameTime) {
  std::vector<std::thread> threads;
  threads.reserve(3);
  for (int t = 0; t < 3; ++t) {
    threads.emplace_back([] {
      const Space instance = Space::create();
      for (int round = 0; round < 10; ++round) {
        const Vector x("x", 8);
        record(instance, [&] { add(instance, x, round); }).replay();
        EXPECT_THAT(to_vector(x), Each(round));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(Record, ThreadsReplayOneGraphOnTheirOwnInstances) {
  constexpr int replays = 100;
  const Space instance = Space::create();
  const Vector x("x", 1);
  const auto graph = record(instance, [&] {
    for (int k = 0; k < 2; ++k) add(instance, x, 1);
  });
  const auto replay_on = [&](const Space& own) {
    for (int k = 0; k < replays; ++k) graph.replay(own);
  };
  std::thread other(replay_on, Space::create());
  replay_on(instance);
  other.join();
  EXPECT_THAT(to_vector(x), ElementsAre(4 * replays));
}

TEST(Record, AnotherThreadMayLaunchAndFreeWhileItRecords) {
  const Space instance = Space::create();
  const Vector x("x", 8);
  const Vector y("y", 8);
  const auto graph = record(instance, [&] {
    add(instance, x, 1);
    std::thread([&] {
      const Space own = Space::create();
      const Vector temporary(view_alloc(own, "temporary"), 8);
      add(own, temporary, 3);
      deep_copy(own, y, temporary);
      own.fence();
    }).join();
  });
  EXPECT_THAT(to_vector(y), Each(3));
  graph.replay();
  EXPECT_THAT(to_vector(x), Each(1));
  EXPECT_THAT(to_vector(y), Each(3));
}

struct CountTeams {
  View<int*, HostSpace> runs;
  COHORT_FUNCTION void operator()(
      const TeamPolicy<DefaultHostExecutionSpace>::member_type& team) const {
    ++runs(team.league_rank());
  }
};

struct Replay {
  const RecordedGraph<DefaultHostExecutionSpace>* graph;
  void operator()(int /*i*/) const { graph->replay(); }
};

TEST(Record, AHostReplaysTeamsWithFewerThreadsThanItRecordedThemWith) {
  const DefaultHostExecutionSpace host;
  const CountTeams count{View<int*, HostSpace>("runs", 20)};
  const auto graph = record(host, [&] {
    const View<int*, HostSpace> large("large", 100'000);
    parallel_for(TeamPolicy<DefaultHostExecutionSpace>(host, 20, 1), count);
  });
  graph.replay();
  parallel_for(RangePolicy(host, 0, 1), Replay{&graph});
  EXPECT_THAT(to_vector(count.runs), Each(2));
}

struct ThrowAt {
  int index;
  void operator()(int i) const {
    if (i == index) throw Error("from the kernel");
  }
};

TEST(Record, AHostKernelsExceptionEndsTheReplay) {
  const DefaultHostExecutionSpace host;
  const View<int*, HostSpace> before("before", 100);
  const View<int*, HostSpace> after("after", 100);
  const auto graph = record(host, [&] {
    deep_copy(host, before, 1);
    parallel_for(RangePolicy(host, 0, 100), ThrowAt{99});
    deep_copy(host, after, 1);
  });
  for (int run = 0; run < 2; ++run) {
    EXPECT_THAT([&] { graph.replay(); }, throws_error_with("from the kernel"));
  }
  EXPECT_THAT(to_vector(before), Each(1));
  EXPECT_THAT(to_vector(after), Each(0));
}

}  // namespace cohort::test::recording
