// Execution space instances, host threads, and when results become visible.
#include "scratch_pattern.hpp"

#include <thread>

namespace cohort::test {
namespace instance_test {

using testing::Each;

TEST(Instance, TheSuiteRunsInsideInitializeAndCannotStartAgain) {
  EXPECT_TRUE(is_initialized());
  EXPECT_FALSE(is_finalized());
  EXPECT_THAT([] { initialize(); }, throws_error_with("twice"));
  EXPECT_GE(Space().concurrency(), 1);
  EXPECT_EQ(Serial().concurrency(), 1);
}

/// Steps that do not commute, so that the result shows their order.
struct Step {
  View<unsigned*> values;
  unsigned step;

  COHORT_FUNCTION void operator()(int i) const { values(i) = mix(values(i), step); }
  COHORT_FUNCTION void operator()(int i, unsigned& sum) const { sum += values(i); }
};

void expect_work_in_order(const Space& one, const Space& other) {
  constexpr int n = 1000;
  const View<unsigned*> values("values", n);
  unsigned expected = 0;
  for (unsigned step = 0; step < 10; ++step) {
    parallel_for(RangePolicy<>(step % 2 == 0 ? one : other, 0, n), Step{values, step});
    expected = mix(expected, step);
  }
  unsigned sum = 0;
  parallel_reduce(RangePolicy<>(one, 0, n), Step{values, 0}, sum);
  EXPECT_EQ(sum, n * expected);
}

TEST(Instance, ItAndItsCopiesRunWorkInOrder) {
  const Space space = Space::create();
  expect_work_in_order(space, Space(space));
}

template <class Execution>
void expect_a_stream_to_be_usable_directly(const Execution& owner) {
  if constexpr (requires { owner.cuda_stream(); }) {
    expect_work_in_order(Execution(owner.cuda_stream()), owner);
  } else if constexpr (requires { owner.hip_stream(); }) {
    expect_work_in_order(Execution(owner.hip_stream()), owner);
  } else {
    GTEST_SKIP() << "This execution space has no streams.";
  }
  // The wrapper has gone, and must have left the stream alive.
  expect_work_in_order(owner, owner);
}

TEST(Instance, MayWrapTheUsersOwnStream) { expect_a_stream_to_be_usable_directly(Space::create()); }

struct Mark {
  View<int*, SharedHostPinnedSpace> marks;
  int mark;

  COHORT_FUNCTION void operator()(int i) const { marks(i) = mark; }
  COHORT_FUNCTION void operator()(int i, int& count) const {
    marks(i) = mark;
    ++count;
  }
  COHORT_FUNCTION void operator()(int i, int& count, bool final) const {
    if (final) marks(i) = mark;
    ++count;
  }
};

void expect_writes_to_be_visible(int n) {
  const View<int*, SharedHostPinnedSpace> marks("marks", n);
  const auto marked = [&](int mark) { return std::count(marks.data(), marks.data() + n, mark); };
  const Space space = Space::create();
  const RangePolicy<> range(space, 0, n);

  parallel_for(range, Mark{marks, -1});
  space.fence();
  EXPECT_EQ(marked(-1), n);
  parallel_for(range, Mark{marks, -2});
  fence();
  EXPECT_EQ(marked(-2), n);
  for (int mark = 1; mark <= 10; ++mark) {
    int count = 0;
    if (mark % 2 == 0) {
      parallel_reduce(range, Mark{marks, mark}, count);
    } else {
      parallel_scan(range, Mark{marks, mark}, count);
    }
    EXPECT_EQ(marks(n - 1), mark);
    EXPECT_EQ(marked(mark), n);
    EXPECT_EQ(count, n);
  }
}

TEST(Instance, FencesAndScalarResultsMakeAKernelsWritesVisibleToTheHost) {
  // On a GPU the host joins the blocks of a short reduce, and the last block those of a long one.
  expect_writes_to_be_visible(5000);
  if (!on_emulated_gpu()) expect_writes_to_be_visible(500'000);
}

/// Launches that differ in pattern and in size, so that level 1 has to grow under running kernels.
void fill_level1(const Space& space, const Checks& checks, int salt) {
  FillScratchAndCount<EightBytes> kernel{{checks, std::size_t{30'000} + 9'001 * salt, 1, salt}};
  const int size = teams_of(1, 16, kernel, ParallelReduceTag()).team_size();
  const FillScratch<>& as_for = kernel;
  launch(Teams(space, 4, size), as_for);
  if (salt % 3 == 0) launch(Teams(space, 4, size), kernel);
}

TEST(ScratchAcrossInstances, EachStreamSeesOnlyItsOwnLevel1) {
  const Checks checks;
  const Space spaces[] = {Space::create(), Space::create()};
  for (int salt = 0; salt < 8; ++salt) fill_level1(spaces[salt % 2], checks, salt);
  fence();
  EXPECT_TRUE(checks.passed());
}

TEST(ScratchAcrossInstances, EachHostThreadSeesOnlyItsOwnLevel1) {
  for (const bool same_instance : {true, false}) {
    const Checks checks;
    const auto work = [&](int first) {
      const Space space = same_instance ? Space() : Space::create();
      for (int salt = first; salt < 8; salt += 2) fill_level1(space, checks, salt);
      space.fence();
    };
    std::thread other(work, 1);
    work(0);
    other.join();
    EXPECT_TRUE(checks.passed()) << same_instance;
  }
}

TEST(Instance, HostThreadsThatShareOneGetTheirOwnResults) {
  const View<unsigned*> ones("ones", 600);
  deep_copy(ones, 1U);
  const auto work = [&](unsigned first) {
    for (unsigned n = first; n < 600; n += 20) {
      unsigned sum = 0;
      parallel_reduce(n, Step{ones, 0}, sum);
      EXPECT_EQ(sum, n);
    }
  };
  std::thread other(work, 1);
  work(2);
  other.join();
}

KERNEL_TEST(Instance, TheHostSpaceRunsBesideTheDefaultOne) {
  const View<int*, HostSpace> values("values", 100);
  parallel_for(
      RangePolicy<DefaultHostExecutionSpace>(0, 100), COHORT_LAMBDA(int i) { values(i) += 1; });
  parallel_for(RangePolicy<Serial>(0, 100), COHORT_LAMBDA(int i) { values(i) += 2; });
  fence();
  EXPECT_THAT(to_vector(values), Each(3));
}

}  // namespace instance_test
}  // namespace cohort::test
