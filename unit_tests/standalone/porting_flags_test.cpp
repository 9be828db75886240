// Kokkos's flags and variables, which need a process that has not initialized yet.
#include <Kokkos_Core.hpp>

#include "support.hpp"

namespace {

using namespace Kokkos;  // This must leave no name ambiguous.
using cohort::test::throws_error_with;

struct CommandLine {
  explicit CommandLine(std::vector<std::string> given) : words(std::move(given)) {
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
  }

  std::vector<std::string> words;
  std::vector<char*> argv;
  int argc = static_cast<int>(words.size());
};

TEST(PortingFlags, ABadValueIsRefusedByItsKokkosName) {
  CommandLine line({"app", "--kokkos-device-id=first"});
  EXPECT_THAT([&] { initialize(line.argc, line.argv.data()); },
              throws_error_with("--kokkos-device-id", "first"));

  CommandLine mapping({"app", "--kokkos-map-device-id-by=node"});
  EXPECT_THAT([&] { initialize(mapping.argc, mapping.argv.data()); },
              throws_error_with("--kokkos-map-device-id-by", "node", "mpi_rank"));

  setenv("KOKKOS_NUM_THREADS", "many", 1);
  EXPECT_THAT([] { initialize(); }, throws_error_with("KOKKOS_NUM_THREADS", "many"));
  unsetenv("KOKKOS_NUM_THREADS");
}

/// Exits with 0 if the start, with these flags, has printed `warning` or else nothing.
void start_with(std::vector<std::string> words, const std::string& warning) {
  CommandLine line(std::move(words));
  testing::internal::CaptureStderr();
  initialize(line.argc, line.argv.data());
  const std::string text = testing::internal::GetCapturedStderr();
  const bool as_expected = warning.empty() ? text.empty() : text.find(warning) != text.npos;
  std::exit(as_expected && show_warnings() != warning.empty() ? 0 : 1);
}

/// Hooks write their numbers to standard error.
void finalize_with_hooks() {
  push_finalize_hook([] { std::cerr << "1 " << View<int, HostSpace>("usable")() << " end"; });
  initialize();
  push_finalize_hook([] {
    std::cerr << "2 ";
    push_finalize_hook([] { std::cerr << "4 "; });
  });
  push_finalize_hook(std::function<void()>([] { std::cerr << "3 "; }));
  finalize();
  std::exit(0);
}

void finalize_with_a_hook_that_throws() {
  initialize();
  push_finalize_hook([] { throw std::runtime_error("from the hook"); });
  finalize();
}

/// Each child starts the program anew, since a GPU's runtime does not survive a fork.
class PortingFlagsDeathTest : public testing::Test {
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    if (num_devices() == 0) GTEST_SKIP() << "There is no GPU.";
  }
};

TEST_F(PortingFlagsDeathTest, AnUnknownFlagGetsAWarningUnlessWarningsAreDisabled) {
  const auto success = testing::ExitedWithCode(0);
  EXPECT_EXIT(start_with({"app", "--kokkos-threads=2"}, "--kokkos-threads=2"), success, "");
  EXPECT_EXIT(start_with({"app", "--kokkos-threads=2", "--kokkos-disable-warnings=Yes"}, ""),
              success, "");
}

TEST_F(PortingFlagsDeathTest, FinalizeRunsTheLastHookFirstWhileTheLibraryStillWorks) {
  EXPECT_EXIT(finalize_with_hooks(), testing::ExitedWithCode(0), "3 2 4 1 0 end");
  EXPECT_DEATH(finalize_with_a_hook_that_throws(), "from the hook");
}

TEST(PortingFlags, FlagsTakeEffectAndLeaveTheCommandLine) {
  CommandLine line({"app", "--kokkos-num-threads=3", "input", "--kokkos-device-id=0"});
  try {
    const ScopeGuard guard(line.argc, line.argv.data());
#ifdef KOKKOS_ENABLE_OPENMP
    EXPECT_EQ(OpenMP().concurrency(), 3);
#endif
  } catch (const NoDeviceError& error) {
    GTEST_SKIP() << error.what();
  }
  EXPECT_EQ(line.argc, 2);
  EXPECT_STREQ(line.argv[1], "input");
}

}  // namespace

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  return status == 0 && testing::UnitTest::GetInstance()->skipped_test_count() > 0 ? skipped
                                                                                   : status;
}
