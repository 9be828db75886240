// Memory that runs out: the error, what is given back first, and that the library goes on.
#include "scratch_pattern.hpp"

#include <cohort/core/backend/runtime.hpp>

#include <sys/resource.h>

#include <fstream>

namespace cohort::test {
namespace out_of_memory_test {

template <class Memory = Space::memory_space>
View<char*, Memory> take(std::size_t bytes) {
  return View<char*, Memory>(view_alloc("hoard", WithoutInitializing), bytes);
}

void use_level1(const Space& space, std::size_t bytes) {
  const FillScratch<> kernel{{}, 64, 1};
  parallel_for("needs level 1", Teams(space, 1, 1).set_scratch_size(1, PerTeam(bytes)), kernel);
  space.fence();
  EXPECT_TRUE(kernel.checks.passed());
}

TEST(OutOfMemory, TheErrorHasTheLabelAndSizeAndTheLibraryGoesOn) {
  constexpr std::size_t bytes = std::size_t{1} << 60;
  const auto names_both = testing::ThrowsMessage<OutOfMemoryError>(
      testing::AllOf(testing::HasSubstr("\"hoard\""), testing::HasSubstr(std::to_string(bytes))));
  EXPECT_THAT([] { take(bytes); }, names_both);
  EXPECT_THAT([] { take<HostSpace>(bytes); }, names_both);
  use_level1(Space(), 1000);
}

/// Takes all of the device's memory but for less than `spare` bytes.
std::vector<View<char*>> hoard([[maybe_unused]] std::size_t spare) {
  std::vector<View<char*>> taken;
#ifdef COHORT_ENABLE_GPU
  // Asking for more than is free would make the library give back what it keeps.
  while (detail::vendor::free_bytes(detail::gpu_id()) >= spare)
    taken.push_back(take(detail::vendor::free_bytes(detail::gpu_id()) / 2));
#endif
  return taken;
}

constexpr std::size_t mib = std::size_t{1} << 20;

TEST(OutOfMemoryLarge, CachedBlocksAndOtherInstancesBuffersAreGivenBackFirst) {
  if (!on_gpu) GTEST_SKIP() << "A host's memory is not ours to use up.";
  const Space one = Space::create();
  const Space other = Space::create();
  use_level1(one, 200 * mib);
  const auto all = hoard(64 * mib);

  // Each step has room only if what the one before left behind is given back.
  use_level1(other, 190 * mib);
  EXPECT_NO_THROW(take(170 * mib));
  EXPECT_NO_THROW(take(150 * mib));
  EXPECT_THAT([&] { use_level1(one, 4000 * mib); },
              testing::ThrowsMessage<OutOfMemoryError>(testing::HasSubstr("\"needs level 1\"")));
  use_level1(one, 100 * mib);
}

/// Exits with 0 if a View gets the room that an earlier launch's scratch had.
void allocate_under_a_limit() {
  use_level1(Space(), 200 * mib);
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + 50 * mib;
  const rlimit limit{bytes, bytes};
  if (setrlimit(RLIMIT_AS, &limit) != 0) _exit(1);
  take(150 * mib);
  try {
    take(400 * mib);
  } catch (const OutOfMemoryError&) {
    _exit(0);
  }
}

TEST(OutOfMemoryDeathTest, AHostsKeptScratchIsGivenBackFirst) {
  if (on_gpu) GTEST_SKIP() << "A GPU keeps no scratch on the host.";
  if (has_sanitizer) GTEST_SKIP() << "The sanitizer holds on to freed memory.";
  EXPECT_EXIT(allocate_under_a_limit(), testing::ExitedWithCode(0), "");
}

}  // namespace out_of_memory_test
}  // namespace cohort::test
