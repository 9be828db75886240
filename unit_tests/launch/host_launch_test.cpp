// What a program can observe of a host launch: its threads, its functor and its order.
#include <cohort/algorithms/random.hpp>
#include <cohort/algorithms/std_algorithms.hpp>
#include <cohort/containers/partition_space.hpp>
#include <cohort/containers/scatter_view.hpp>
#include <cohort/containers/unique_token.hpp>

#include "values.hpp"

#include <atomic>
#include <bit>
#include <latch>
#include <memory>
#include <thread>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace cohort::test {
namespace host_launch_test {

using Host = DefaultHostExecutionSpace;
using Range = RangePolicy<Host>;
using Ints = View<int*, Host>;

/// Runs `work(0)` and `work(1)` on two threads.
template <class Work>
void side_by_side(const Work& work) {
  const std::jthread other(work, 1);
  work(0);
}

/// Notices another kernel that runs while it does.
struct Exclusive {
  std::atomic<int>* running;
  std::atomic<int>* overlaps;

  template <class... Arguments>
  void operator()(Arguments&&... /*arguments*/) const {
    if (++*running > 1) ++*overlaps;
    std::this_thread::yield();
    --*running;
  }
};

template <class Execution>
void expect_no_overlap(const Execution& space) {
  std::atomic<int> running = 0;
  std::atomic<int> overlaps = 0;
  const Exclusive kernel{&running, &overlaps};
  side_by_side([&](int /*thread*/) {
    for (int round = 0; round < 100; ++round) {
      int total = 0;
      parallel_for(RangePolicy<Execution>(space, 0, 1), kernel);
      parallel_reduce(TeamPolicy<Execution>(space, 1, 1), kernel, total);
      parallel_scan(RangePolicy<Execution>(space, 0, 1), kernel, total);
      parallel_for(MDRangePolicy<Execution, Rank<2>>(space, {0, 0}, {1, 1}), kernel);
    }
  });
  EXPECT_EQ(overlaps, 0);
}

TEST(HostInstance, RunsOneLaunchAtATime) {
  expect_no_overlap(Host());
  expect_no_overlap(Host::create());
  expect_no_overlap(Serial());
}

TEST(HostInstance, ThoseOfAPartitionAreUnequal) {
  const auto [first, second] = partition_space(Host(), 1, 1);
  EXPECT_TRUE(first != second && first != Host() && first == Host(first) && Host() == Host());
  EXPECT_TRUE(Range(first, 0, 1).space() == first);
}

TEST(HostInstance, AFenceWaitsForAnotherThreadsLaunch) {
  const Host instance = Host::create();
  for (const bool global : {false, true}) {
    std::latch started(1);
    std::atomic<bool> done = false;
    const std::jthread other([&] {
      parallel_for(Range(instance, 0, 1), [&](int /*i*/) {
        started.count_down();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        done = true;
      });
    });
    started.wait();
    global ? fence() : instance.fence();
    EXPECT_TRUE(done);
  }
}

template <class Execution>
void expect_kernels_to_meet() {
  const Random_XorShift64_Pool<Execution> shared_pool(1);
  std::latch ready(2);
  std::latch met(2);
  side_by_side([&](int thread) {
    const Execution instance = Execution::create();
    const Random_XorShift64_Pool<Execution> pool(thread);
    const View<int*, Execution> counts("counts", 1);
    const auto scatter = create_scatter_view(counts);
    const UniqueToken<Execution, UniqueTokenScope::Global> tokens;
    ready.arrive_and_wait();
    parallel_for(RangePolicy<Execution>(instance, 0, 1), [&](int /*i*/) {
      pool.free_state(pool.get_state());
      shared_pool.free_state(shared_pool.get_state());
      scatter.access()(0) += 1;
      tokens.release(tokens.acquire());
      met.arrive_and_wait();
    });
    contribute(counts, scatter);
    EXPECT_EQ(counts(0), 1);
  });
}

TEST(HostInstance, KernelsOnTwoRunSideBySideWithPoolsScatterViewsAndTokens) {
  expect_kernels_to_meet<Host>();
  expect_kernels_to_meet<Serial>();
}

TEST(HostInstance, TwoThatShareAScatterViewAndTokensLoseNoUpdate) {
  const Ints counts("counts", 1);
  const auto scatter = create_scatter_view(counts);
  const UniqueToken<Host> tokens;
  const Ints uses("uses", tokens.size());
  side_by_side([&](int /*thread*/) {
    const Host instance = Host::create();
    for (int round = 0; round < 20; ++round) {
      parallel_for(Range(instance, 0, 5000), [&](int /*i*/) { scatter.access()(0) += 1; });
      parallel_for(Range(instance, 0, 500), [&](int /*i*/) {
        const AcquireUniqueToken<Host> token(tokens);
        ++uses(token.value());
      });
    }
  });
  contribute(counts, scatter);
  EXPECT_EQ(counts(0), 200'000);
  EXPECT_EQ(cohort::reduce(Host(), uses), 20'000);
}

TEST(HostLaunch, ATokenThatWasNeverReleasedHoldsUpNoKernel) {
  const UniqueToken<Host> tokens;
  const Ints uses("uses", tokens.size());
  ++uses(tokens.acquire());
  for (int round = 0; round < 2; ++round) {
    parallel_for(Range(0, 100), [&](int /*i*/) { ++uses(tokens.acquire()); });
  }
  EXPECT_EQ(cohort::reduce(Host(), uses), 201);
}

TEST(HostInstance, TwoThatEachHoldTheOthersScatterViewGetAnErrorAndNoDeadlock) {
  const ScatterView<int*, LayoutRight, Host> scatters[] = {{"first", 1}, {"second", 1}};
  std::latch holding(2);
  std::atomic<int> errors = 0;
  side_by_side([&](int thread) {
    try {
      parallel_for(Range(Host::create(), 0, 1), [&](int /*i*/) {
        scatters[thread].access()(0) += 1;
        holding.arrive_and_wait();
        scatters[1 - thread].access()(0) += 1;
      });
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("its own ScatterViews"));
      ++errors;
    }
  });
  EXPECT_EQ(errors, 1);
}

TEST(HostInstance, KernelsMayLaunchAndFenceOnTheirOwnAndOnEachOthers) {
  const Host instances[] = {Host::create(), Host::create()};
  std::latch inside(2);
  std::atomic<int> calls = 0;
  side_by_side([&](int thread) {
    parallel_for(Range(instances[thread], 0, 1), [&](int /*i*/) {
      inside.arrive_and_wait();
      for (const Host& instance : instances) {
        parallel_for(Range(instance, 0, 10), [&](int /*j*/) { ++calls; });
        instance.fence();
      }
      fence();
    });
  });
  EXPECT_EQ(calls, 40);
}

TEST(HostInstance, LaunchesThatAKernelsThreadsMakeOnAnotherTakeTurns) {
  std::atomic<int> running = 0;
  std::atomic<int> overlaps = 0;
  const Serial inner = Serial::create();
  parallel_for(Range(0, 200), [&](int /*i*/) {
    parallel_for(RangePolicy<Serial>(inner, 0, 1), Exclusive{&running, &overlaps});
  });
  EXPECT_EQ(overlaps, 0);
}

/// Hands out slots from a counter of its own, and counts its copies.
template <std::size_t Bytes>
struct Dealer {
  Ints slots;
  int* copies;
  mutable int next = 0;
  char padding[Bytes] = {};

  Dealer(const Ints& view, int* count) : slots(view), copies(count) {}
  Dealer(const Dealer& other) noexcept : slots(other.slots), copies(other.copies) { ++*copies; }

  template <class... Arguments>
  void operator()(Arguments&&... /*arguments*/) const {
    ++slots(atomic_fetch_inc(&next));
  }
};

template <std::size_t Bytes, class Policy>
void expect_one_shared_copy(const Policy& policy) {
  int copies = 0;
  const auto dealer = std::make_unique<Dealer<Bytes>>(Ints("slots", 600), &copies);
  parallel_for(policy, *dealer);
  EXPECT_EQ(cohort::count(Host(), dealer->slots, 1), 600);
  EXPECT_EQ(copies, 1);
  EXPECT_EQ(dealer->next, 0);
}

TEST(HostLaunch, ItsThreadsShareOneCopyOfTheFunctor) {
  expect_one_shared_copy<1>(Range(0, 600));
  expect_one_shared_copy<1000>(RangePolicy<Host, Schedule<Dynamic>>(0, 600));
  expect_one_shared_copy<(16 << 20)>(Range(0, 600));
  expect_one_shared_copy<1>(TeamPolicy<Host>(600, 1));
  expect_one_shared_copy<1>(MDRangePolicy<Host, Rank<2>>({0, 0}, {20, 30}));
}

void add_index(int i, int& sum) { sum += i; }

TEST(HostLaunch, AFunctorNeedNotBeCopyable) {
  int sum = 0;
  parallel_reduce(Range(0, 100), add_index, sum);
  EXPECT_EQ(sum, sum_below(100));
  parallel_reduce(
      Range(0, 100), [one = std::make_unique<int>(1)](int /*i*/, int& part) { part += *one; }, sum);
  EXPECT_EQ(sum, 100);
}

struct Numberer {
  mutable int next = 0;
  COHORT_FUNCTION int operator()() const { return atomic_fetch_inc(&next); }
};

TEST(HostLaunch, AnAlgorithmsThreadsShareOneCopyOfItsFunction) {
  const Ints numbers("numbers", 600);
  cohort::generate(Host(), numbers, Numberer());
  EXPECT_EQ(cohort::reduce(Host(), numbers), sum_below(600));
}

TEST(HostLaunch, AnItemGoesToTheThreadThatOpenMPsStaticScheduleNames) {
#if defined(_OPENMP) && defined(COHORT_ENABLE_OPENMP)
  for (const int n : {1, 3, 500}) {
    std::vector<int> owners(n);
#pragma omp parallel for schedule(static)
    for (int i = 0; i < n; ++i) owners[i] = omp_get_thread_num();
    const int threads = Host::concurrency();
    std::atomic<int> wrong = 0;
    const auto check = [&](int i, auto&&... /*values*/) {
      if (omp_get_thread_num() != owners[i] || omp_get_num_threads() != threads) ++wrong;
      if (Host::concurrency() != threads) ++wrong;
    };
    for (int round = 0; round < 100; ++round) {
      int total = 0;
      parallel_for(Range(0, n), check);
      parallel_reduce(Range(0, n), check, total);
      parallel_scan(Range(0, n), check, total);
    }
    EXPECT_EQ(wrong, 0) << n;
  }
#else
  GTEST_SKIP() << "This build has no OpenMP.";
#endif
}

/// Leaves a term in the first pass for the final one.
struct CachingScan {
  Ints terms;
  COHORT_FUNCTION void operator()(int i, int& sum, bool final) const {
    if (!final) terms(i) += i;
    sum += terms(i);
  }
};

TEST(HostLaunch, AScanOnThreadsCallsEachIndexOnceBeforeItsFinalCall) {
  int total = 0;
  for (const int size : {1, Host::concurrency()}) {
    const CachingScan scan{Ints("terms", 100)};
    parallel_for(TeamPolicy<Host>(1, size), [&](const TeamPolicy<Host>::member_type& team) {
      int sum = 0;
      parallel_scan(TeamThreadRange(team, 100), scan, sum);
      if (team.team_rank() == 0) total = sum;
    });
    EXPECT_EQ(total, sum_below(100));
  }
  if (std::is_same_v<Host, Serial>) return;  // It makes the final pass alone.
  parallel_scan(Range(0, 100), CachingScan{Ints("terms", 100)}, total);
  EXPECT_EQ(total, sum_below(100));
}

TEST(HostLaunch, ATeamsThreadsAllFinishItBeforeTheNextStarts) {
  const int size = Host::concurrency();
  std::atomic<int> finished = 0;
  std::atomic<int> early = 0;
  parallel_for(TeamPolicy<Host>(50, size), [&](const TeamPolicy<Host>::member_type& team) {
    if (finished < team.league_rank() * size) ++early;
    ++finished;
  });
  EXPECT_EQ(early, 0);
}

TEST(HostLaunch, AnUnrelatedStoreLeavesTheBitsOfASum) {
  const View<float*, Host> x("x", 10'007);
  const View<float*, Host> copy("copy", x.size());
  for (int i = 0; i < x.extent_int(0); ++i) x(i) = uneven_term(i);
  const auto add = [=](int i, float& sum) {
    sum += x(i);
    sum += x(i) / 4096;
  };
  const auto add_and_store = [=](int i, float& sum) {
    add(i, sum);
    copy(i) = x(i);
  };
  float plain = 0;
  float storing = 0;
  parallel_reduce(Range(0, x.size()), add, plain);
  parallel_reduce(Range(0, x.size()), add_and_store, storing);
  EXPECT_EQ(std::bit_cast<std::uint32_t>(plain), std::bit_cast<std::uint32_t>(storing));
}

/// More than a thread's stack holds.
struct Histogram {
  static constexpr int bins = 1 << 20;
  double counts[bins];

  COHORT_FUNCTION Histogram& operator+=(const Histogram& other) {
    for (int bin = 0; bin < bins; ++bin) counts[bin] += other.counts[bin];
    return *this;
  }
};

}  // namespace host_launch_test
}  // namespace cohort::test

template <>
struct cohort::reduction_identity<cohort::test::host_launch_test::Histogram> {
  COHORT_FUNCTION static test::host_launch_test::Histogram sum() { return {}; }
};

namespace cohort::test {
namespace host_launch_test {

struct CountCalls {
  template <class Where>
  void operator()(const Where& /*where*/, Histogram& value) const {
    ++value.counts[Histogram::bins - 1];
  }
  void operator()(int i, int /*j*/, Histogram& value) const { (*this)(i, value); }
  void operator()(int i, Histogram& value, bool /*final*/) const { (*this)(i, value); }
};

TEST(HostLaunch, AValueMayBeLargerThanAStack) {
  const auto total = std::make_unique<Histogram>();
  const auto calls = [&] { return std::exchange(total->counts[Histogram::bins - 1], -1); };
  parallel_reduce(Range(0, 100), CountCalls(), *total);
  EXPECT_EQ(calls(), 100);
  parallel_reduce(Range(0, 100), CountCalls(), Sum<Histogram>(*total));
  EXPECT_EQ(calls(), 100);
  parallel_reduce(TeamPolicy<Host, Schedule<Dynamic>>(100, 1), CountCalls(), *total);
  EXPECT_EQ(calls(), 100);
  parallel_reduce(MDRangePolicy<Host, Rank<2>>({0, 0}, {10, 10}), CountCalls(), *total);
  EXPECT_EQ(calls(), 100);
  parallel_scan(Range(0, 100), CountCalls(), *total);
  EXPECT_EQ(calls(), 100);
}

struct CountsItsArrays {
  using value_type = double[];
  int value_count;
  std::atomic<int>* arrays;

  void init(double* sums) const {
    ++*arrays;
    std::fill_n(sums, value_count, 0);
  }
  void operator()(int i, double* sums) const { sums[i] += i; }
};

TEST(HostLaunch, ADynamicScheduleKeepsOneLargeArrayForEachThread) {
  std::atomic<int> arrays = 0;
  std::vector<double> sums(100'000);
  parallel_reduce(RangePolicy<Host, Schedule<Dynamic>>(0, 100'000),
                  CountsItsArrays{100'000, &arrays}, sums.data());
  EXPECT_EQ(sums.back(), 99'999);
  EXPECT_EQ(arrays, Host::concurrency());
}

}  // namespace host_launch_test
}  // namespace cohort::test
