// What a build with COHORT_CHECKS catches.
#include "support.hpp"

namespace cohort::test {
namespace checked_build_test {

class CheckedDeathTest : public testing::Test {
  void SetUp() override {
    if (COHORT_CHECKS == 0) GTEST_SKIP() << "This build has no checks.";
  }
};

template <class V>
struct ReadAt {
  V view;
  int i;
  int j;
  COHORT_FUNCTION void operator()(int /*unused*/, int& sum) const { sum += view(i, j); }
};

template <class V>
int read_in_a_kernel(const V& view, int i, int j) {
  int value = -1;
  parallel_reduce(1, ReadAt<V>{view, i, j}, value);
  return value;
}

TEST_F(CheckedDeathTest, ABadIndexGivesTheLabelTheIndexAndTheExtent) {
  const View<int**> pressure("100% pressure", 3, 4);
  EXPECT_EQ(read_in_a_kernel(pressure, 2, 3), 0);
  expect_to_stop([&] { read_in_a_kernel(pressure, 2, 4); },
                 "index 4 is out of bounds in dimension 1 of the View \"100% pressure\", whose "
                 "extent is 4");
  const View<int**> part = subview(pressure, make_pair(0, 2), ALL);
  expect_to_stop([&] { read_in_a_kernel(part, -1, 0); },
                 "index -1 is out of bounds in dimension 0 of the View \"100% pressure\", whose "
                 "extent is 2");
}

TEST_F(CheckedDeathTest, HostCodeIsCheckedToo) {
  const View<int*, HostSpace> named(std::string(100, 'n'), 3);
  EXPECT_THAT([&] { named[3] = 1; }, throws_error_with("index 3", "nnn...\", whose extent is 3"));
  EXPECT_THAT([&] { named.access(0, 2) = 1; }, throws_error_with("index 2", "dimension 1"));
  const View<int, HostSpace> never_made;
  EXPECT_THAT([&] { never_made() = 1; }, throws_error_with("(unlabelled) has no memory"));
}

TEST_F(CheckedDeathTest, AViewInTheWrongMemorySpaceIsNamed) {
  if (!on_gpu) GTEST_SKIP() << "There is only one memory space.";
  const View<int**> device("on device", 1, 1);
  const View<int**, HostSpace> host("on host", 1, 1);
  EXPECT_THAT([&] { device(0, 0) = 1; }, throws_error_with("\"on device\" is in device memory"));
  expect_to_stop([&] { read_in_a_kernel(host, 0, 0); }, "\"on host\" is in host memory");
}

/// Makes mistake number `which`, or none for -1.
struct Mistakes {
  View<int**> a;
  int which;

  COHORT_FUNCTION void operator()(const Member& team) const {
    const Member copy = team;
    int sum = 0;
    const auto count = [](int, int& part) { ++part; };
    parallel_for(TeamThreadRange(team, team.team_size()), [&](int) {
      if (which == 0) copy.team_barrier();
      if (which == 1) team.team_reduce(Sum<int>(sum));
      if (which == 2) parallel_for(TeamThreadRange(team, 2), [](int) {});
      parallel_reduce(ThreadVectorRange(team, 4), count, sum);
      parallel_for(ThreadVectorRange(team, 4), [&](int) {
        if (which == 3) parallel_reduce(ThreadVectorRange(team, 4), count, sum);
      });
    });
    single(PerTeam(team), [&] {
      if (which == 4) team.team_scan(1);
    });
    team.team_barrier();
    if (which == 5) subview(a, 1, make_pair(2, 9));
    if (which == 6) ScratchView<int*>(team.team_scratch(0), 2)(2) = 0;
  }
};

TEST_F(CheckedDeathTest, MistakesInsideATeamAreNamed) {
  const View<int**> a("a", 2, 5);
  const auto launch = [&](int which) {
    parallel_for(Teams(2, 1, 4).set_scratch_size(0, PerTeam(64)), Mistakes{a, which});
    fence();
  };
  launch(-1);
  int which = 0;
  for (const char* const message :
       {"team_barrier needs the whole team", "team_reduce needs the whole team",
        "a nested parallel_for needs the whole team",
        "a nested parallel_reduce needs all the lanes of its thread",
        "team_scan needs the whole team",
        "index 8 is out of bounds in dimension 1 of the View \"a\"", "index 2 is out of bounds"}) {
    expect_to_stop([&] { launch(which); }, message);
    ++which;
  }
}

}  // namespace checked_build_test
}  // namespace cohort::test
