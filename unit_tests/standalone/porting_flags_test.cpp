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
