// How much host memory is resident or kept, and what happens when it runs out.
#include <cohort/algorithms/sort.hpp>

#include "support.hpp"

#include <sys/resource.h>

#include <fstream>
#include <latch>
#include <thread>

namespace cohort::test {
namespace host_memory_test {

using Host = DefaultHostExecutionSpace;
constexpr std::size_t mib = std::size_t{1} << 20;

struct ProcessBytes {
  std::size_t mapped = 0;
  std::size_t resident = 0;

  ProcessBytes() {
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    mapped *= sysconf(_SC_PAGESIZE);
    resident *= sysconf(_SC_PAGESIZE);
  }
};

View<char*, Host> take(std::size_t bytes) {
  return View<char*, Host>(view_alloc("hoard", WithoutInitializing), bytes);
}

/// Writes `mark` into level 1, and returns what was there.
int swap_in_level1(std::size_t bytes, int mark) {
  const auto kernel = [&](const TeamPolicy<Host>::member_type& team) {
    std::swap(mark, static_cast<int*>(team.team_scratch(1).get_shmem(bytes))[bytes / 8]);
  };
  parallel_for(TeamPolicy<Host>(1, 1).set_scratch_size(1, PerTeam(bytes)), kernel);
  return mark;
}

TEST(HostMemory, OnlyTheTouchedPagesOfAnUninitializedViewAreResident) {
  std::string huge_pages;
  std::getline(std::ifstream("/sys/kernel/mm/transparent_hugepage/enabled"), huge_pages);
  if (huge_pages.starts_with("[always]")) GTEST_SKIP() << "This system always uses huge pages.";
  if (has_sanitizer) GTEST_SKIP() << "The sanitizer has memory of its own for each block.";
  const ProcessBytes before;
  const auto sparse = take(400 * mib);
  for (std::size_t at = 0; at < sparse.size(); at += 2 * mib) sparse(at) = 1;
  EXPECT_LT(ProcessBytes().resident, before.resident + 40 * mib);
}

TEST(HostMemory, ALargeLevel1IsKeptForTheNextLaunch) {
  swap_in_level1(300 * mib, 77);
  EXPECT_EQ(swap_in_level1(300 * mib, 0), 77);
}

void leave_room_for(std::size_t bytes) {
  const rlimit limit{ProcessBytes().mapped + bytes, RLIM_INFINITY};
  if (setrlimit(RLIMIT_AS, &limit) != 0) _exit(1);
}

/// `run` has a new process, whose address space it limits.
void expect_to_end_well(void (*run)()) {
  if (on_gpu) GTEST_SKIP() << "A GPU's runtime maps memory as it likes.";
  if (has_sanitizer) GTEST_SKIP() << "The sanitizer holds on to freed memory.";
  EXPECT_EXIT((run(), _exit(0)), testing::ExitedWithCode(0), "");
}

TEST(HostMemoryDeathTest, TheFirstLaunchNeedsNoNewThreads) {
  expect_to_end_well([] {
    leave_room_for(mib);
    int sum = 0;
    parallel_reduce(RangePolicy<Host>(0, 100), [](int i, int& part) { part += i; }, sum);
    if (sum != sum_below(100)) _exit(2);
  });
}

TEST(HostMemoryDeathTest, AnotherThreadsIdleScratchIsGivenBack) {
  expect_to_end_well([] {
    std::latch launched(1);
    std::latch allocated(1);
    const std::jthread other([&] {
      swap_in_level1(200 * mib, 0);
      launched.count_down();
      allocated.wait();
    });
    launched.wait();
    leave_room_for(20 * mib);
    take(150 * mib);
    allocated.count_down();
  });
}

TEST(HostMemoryDeathTest, ASortWithNoRoomSaysSoAndLeavesItsKeys) {
  expect_to_end_well([] {
    const View<int*, Host> keys("keys", 10 * mib);
    const View<int*, Host> values("values", keys.size());
    keys(0) = 5;
    leave_room_for(20 * mib);
    try {
      sort_by_key(keys, values);
    } catch (const OutOfMemoryError&) {
      if (keys(0) == 5) return;
    }
    _exit(2);
  });
}

}  // namespace host_memory_test
}  // namespace cohort::test
