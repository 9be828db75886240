// Kernels that fail on a real GPU while the host polls for their result, and streams that cannot
// serve.
#include "support.hpp"

#include <cohort/core/abort.hpp>

#include COHORT_VENDOR_API_HEADER

#include <thread>

namespace cohort::test {
namespace native_fault_test {

/// Index `at` aborts, or else writes to an address that no memory has.
struct Fails {
  int at;
  bool aborts;
  int* nowhere = nullptr;

  COHORT_FUNCTION void operator()(int i) const {
    if (i != at) return;
    if (aborts) cohort::abort("the planted fault");
    nowhere[i] = 1;
  }
  COHORT_FUNCTION void operator()(int i, int& count) const {
    (*this)(i);
    ++count;
  }
  COHORT_FUNCTION void operator()(int i, int& count, bool final) const {
    if (final) (*this)(i);
    ++count;
  }
};

TEST(FaultDeathTest, AKernelThatFailsUnderAPollingHostGivesAnErrorAndNoResult) {
  // The host joins the blocks of a short reduce, and the last block those of a long one.
  for (const int n : {1000, 3'000'000}) {
    for (const bool aborts : {true, false}) {
      const Fails kernel{n - 1, aborts};
      const char* const message = aborts ? "the planted fault" : "failed to";
      int count = 0;
      // These leave a right result in every buffer, for a faulty wait to take.
      parallel_reduce(n, Fails{-1, aborts}, count);
      parallel_scan(n, Fails{-1, aborts}, count);
      expect_error_in_a_child([&] { parallel_reduce(n, kernel, count); }, message);
      expect_error_in_a_child([&] { parallel_scan(n, kernel, count); }, message);
    }
  }
}

TEST(FaultDeathTest, AnEarlierKernelsFaultFailsTheNextReduce) {
  const auto launch_both = [] {
    int count = 0;
    parallel_for(1000, Fails{5, false});
    parallel_reduce(1000, Fails{-1, false}, count);
  };
  expect_error_in_a_child(launch_both, "may be an earlier kernel");
}

struct Increment {
  View<int*> x;
  COHORT_FUNCTION void operator()(int i) const { ++x(i); }
};

struct SumOf {
  View<int*> x;
  COHORT_FUNCTION void operator()(int i, int& sum) const { sum += x(i % 100); }
  COHORT_FUNCTION void operator()(int i, int& sum, bool /*final*/) const { (*this)(i, sum); }
};

TEST(Stream, TheProgramsOwnCaptureTakesAScanIntoAViewButNotAVariable) {
  const View<int*> x("x", 100);
  const Space space = Space::create();
  const auto stream =
      static_cast<COHORT_API(Stream_t)>(detail::stream_of(instance_of(space)).handle);
  const RangePolicy<> range(space, 0, 100);
  const View<int> total("total");
  const View<int> sum("sum");
  int variable = 0;
  parallel_for(range, Increment{x});

  COHORT_API(Graph_t) graph = nullptr;
  ASSERT_EQ(COHORT_API(StreamBeginCapture)(stream, COHORT_API(StreamCaptureModeGlobal)), 0);
  for (int twice = 0; twice < 2; ++twice) parallel_for(range, Increment{x});
  parallel_scan(RangePolicy<>(space, 0, 100'000), SumOf{x}, total);
  parallel_reduce(RangePolicy<>(space, 0, 100'000), SumOf{x}, sum);
  EXPECT_THAT([&] { parallel_scan("prefixes", range, SumOf{x}, variable); },
              throws_error_with("\"prefixes\"", "Give it a View"));
  ASSERT_EQ(COHORT_API(StreamEndCapture)(stream, &graph), 0);

  COHORT_API(GraphExec_t) runnable = nullptr;
  ASSERT_EQ(COHORT_API(GraphInstantiateWithFlags)(&runnable, graph, 0), 0);
  for (int replay = 0; replay < 3; ++replay)
    ASSERT_EQ(COHORT_API(GraphLaunch)(runnable, stream), 0);
  EXPECT_THAT(to_vector(x), testing::Each(7));
  EXPECT_EQ(value_of(total), 700'000);
  EXPECT_EQ(value_of(sum), 700'000);
  EXPECT_EQ(COHORT_API(GraphExecDestroy)(runnable), 0);
  EXPECT_EQ(COHORT_API(GraphDestroy)(graph), 0);
}

TEST(Stream, ThePerThreadOneServesOnlyTheThreadThatWrappedIt) {
  const View<int*> x("x", 100);
  const RangePolicy<> range(Space(COHORT_API(StreamPerThread)), 0, 100);
  parallel_for(range, Increment{x});
  std::thread([&] {
    EXPECT_THAT([&] { parallel_for(range, Increment{x}); }, throws_error_with("per-thread stream"));
  }).join();
  EXPECT_THAT(to_vector(x), testing::Each(1));
}

}  // namespace native_fault_test
}  // namespace cohort::test
