// COHORT_PROFILE, from initialize to the report. Each run of the library is a child process.
#include <Kokkos_Core.hpp>
#include <cohort/core/graph.hpp>
#include <cohort/core/tools/callbacks.hpp>

#include "support.hpp"
#include "temporary_folder.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <chrono>
#include <cstdio>
#include <sstream>
#include <thread>

namespace cohort::test {

struct AddOne {
  View<int*> x;
  COHORT_FUNCTION void operator()(int i) const { ++x(i); }
  COHORT_FUNCTION void operator()(int i, int& sum) const { sum += x(i); }
  COHORT_FUNCTION void operator()(const Member& /*team*/) const {}
};

namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr int no_device = 77;

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

/// Matches a line of a table by its calls and its name.
auto has_row(int calls, const std::string& name) {
  return ContainsRegex("% +" + std::to_string(calls) + "  [^\n]* " + name + "\n");
}

class BuiltInProfile : public testing::Test {
 protected:
  void SetUp() override {
    static const bool has_device = run("0", [] {}) != no_device;
    if (!has_device) GTEST_SKIP() << "There is no device.";
  }

  /// Runs `work` between initialize and finalize, and keeps standard error in `errors`.
  int run(const std::string& setting, void (*work)(), void (*prepare)() = nullptr) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
      if (std::freopen((folder / "errors").c_str(), "w", stderr) == nullptr) std::_Exit(2);
      setenv("COHORT_PROFILE", setting.c_str(), 1);
      try {
        if (prepare != nullptr) prepare();
        Kokkos::initialize();
        work();
        Kokkos::finalize();
      } catch (const NoDeviceError&) {
        std::_Exit(no_device);
      } catch (const Error& error) {
        std::fputs(error.what(), stderr);
        std::exit(1);
      }
      std::exit(testing::Test::HasFailure() ? 3 : 0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    errors = folder.read("errors");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  const TemporaryFolder folder;
  std::string errors;
};

void usual_work() {
  const ScopedRegion region("solve");
  const View<int*> x("cells", 250);
  for (int step = 0; step < 100; ++step) parallel_for("step", x.size(), AddOne{x});
  int sum = 0;
  parallel_reduce("total", x.size(), AddOne{x}, sum);
  EXPECT_EQ(sum, 100 * 250);
  parallel_for("tiles", TeamPolicy<>(3, 1).set_scratch_size(0, PerTeam(4096)), AddOne{x});
  const View<int*, HostSpace> host("copy", 250);
  for (int k = 0; k < 2; ++k) deep_copy(host, x);
  for (int k = 0; k < 5; ++k) View<double*>("temporary", 1000);
}

TEST_F(BuiltInProfile, TheTableHasKernelsCopiesRegionsAndMemory) {
  ASSERT_EQ(run("1", usual_work), 0) << errors;
  EXPECT_THAT(errors, has_row(100, "step"));
  EXPECT_THAT(errors, has_row(1, "reduce .*total"));
  EXPECT_THAT(errors, has_row(1, "3 x 1 [^\n]* 4096 [^\n]*tiles"));
  EXPECT_THAT(errors, has_row(2, "kB [^\n]*/s [^\n]* to host  to \"copy\" from \"cells\""));
  EXPECT_THAT(errors, HasSubstr("2.00 kB"));
  EXPECT_THAT(errors, has_row(1, "solve"));
  EXPECT_THAT(errors, ContainsRegex("8.00 kB +5 +[a-zA-Z]+  temporary\n"));
  EXPECT_EQ(occurrences(errors, "\nFindings\n"), 1);
}

TEST_F(BuiltInProfile, TheSettingIsReadAsPeopleTypeIt) {
  for (const char* const off : {"", "Off\r"}) {
    EXPECT_EQ(run(off, [] {}, [] { setenv("KOKKOS_PROFILE", "the program's own", 1); }), 0);
    EXPECT_EQ(errors, "");
  }
  EXPECT_EQ(run(" TRUE\n", [] {}), 0);
  EXPECT_THAT(errors, HasSubstr("Cohort profile"));
  EXPECT_EQ(run(" " + folder / "My Trace.JSON\r", [] {}), 0);
  EXPECT_THAT(folder.read("My Trace.JSON"), HasSubstr("traceEvents"));

  EXPECT_EQ(run("trace.txt", [] {}), 1);
  EXPECT_THAT(errors, HasSubstr("COHORT_PROFILE is \"trace.txt\", but must be 0, 1 or"));
  EXPECT_EQ(run(folder / "missing/trace.json", [] {}), 1);
  EXPECT_THAT(errors, ContainsRegex("cannot write the trace .*missing/trace.json.*No such file"));
}

TEST_F(BuiltInProfile, TheTraceHasEachKernelOnItsInstancesTrack) {
  const auto work = [] {
    const View<int*> x("cells", 8);
    const View<int*> y("others", 8);
    const Space second = Space::create();
    for (int step = 0; step < 400; ++step) {
      parallel_for("first", x.size(), AddOne{x});
      parallel_for("a\"\n\xff", RangePolicy<>(second, 0, 8), AddOne{y});
    }
  };
  const auto as_rank_3 = [] {
    setenv("OMPI_COMM_WORLD_RANK", "3", 1);
    setenv("OMPI_COMM_WORLD_SIZE", "4", 1);
    setenv("SLURM_PROCID", "0", 1);
  };
  ASSERT_EQ(run(folder / "trace.json", work, as_rank_3), 0) << errors;
  EXPECT_THAT(errors, HasSubstr("of rank 3"));
  EXPECT_THAT(errors, HasSubstr("a\"\\x0a\\xff\n"));
  const std::string trace = folder.read("trace.3.json");
  EXPECT_THAT(trace, testing::EndsWith("}\n]}\n"));
  EXPECT_EQ(occurrences(trace, "]}"), 1);

  std::vector<int> tracks;
  for (const std::string name : {"first", R"(a\"\u000a\\xff)"}) {
    const std::string start = R"({"ph":"X","name":")" + name + "\",";
    std::istringstream lines(trace);
    int count = 0;
    double last_end = 0;
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with(start)) continue;
      const auto field = [&](const std::string& key) {
        return std::stod(line.substr(line.find('"' + key + "\":") + key.size() + 3));
      };
      if (count++ == 0) tracks.push_back(static_cast<int>(field("tid")));
      ASSERT_EQ(field("tid"), tracks.back());
      ASSERT_GE(field("ts"), last_end - 1e-4) << line;
      last_end = field("ts") + field("dur");
    }
    ASSERT_EQ(count, 400) << name;
  }
  EXPECT_NE(tracks[0], tracks[1]);
}

TEST_F(BuiltInProfile, AProgramThatExitsWithoutFinalizeGetsOneReport) {
  const auto work = [] {
    push_region("never popped");
    static const View<int*> x("cells", 8);
    parallel_for("last", x.size(), AddOne{x});
    std::exit(5);
  };
  EXPECT_EQ(run(folder / "trace.json", work), 5);
  EXPECT_EQ(occurrences(errors, "from initialize to exit"), 1) << errors;
  EXPECT_THAT(errors, has_row(1, "last"));
  EXPECT_THAT(errors, has_row(1, "never popped"));
  EXPECT_EQ(occurrences(folder.read("trace.json"), R"("name":"last")"), 1);
}

TEST_F(BuiltInProfile, ARegionInsideItselfCountsItsTimeOnce) {
  const auto work = [] {
    for (int depth = 0; depth < 20; ++depth) push_region("level");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  };
  ASSERT_EQ(run("1", work), 0) << errors;
  EXPECT_THAT(errors, ContainsRegex(" (100|[0-9]?[0-9])\\.[0-9]% +20  [^\n]* level\n"));
}

int kernels_heard = 0;
int fences_heard = 0;

TEST_F(BuiltInProfile, AToolBesideItHearsWhatItWouldAlone) {
  const auto work = [] {
    namespace tools = kokkos_tools::experimental;
    tools::set_begin_parallel_for_callback(
        [](const char*, std::uint32_t, std::uint64_t*) { ++kernels_heard; });
    tools::set_begin_fence_callback(
        [](const char*, std::uint32_t, std::uint64_t*) { ++fences_heard; });
    usual_work();
    std::fprintf(stderr, "heard %d and %d\n", kernels_heard, fences_heard);
  };
  ASSERT_EQ(run("0", work), 0);
  const std::string alone = errors;
  EXPECT_THAT(alone, HasSubstr("heard 108 and"));
  ASSERT_EQ(run("1", work), 0);
  EXPECT_THAT(errors, testing::StartsWith(alone));
  EXPECT_THAT(errors, has_row(100, "step"));
}

TEST_F(BuiltInProfile, AReplayIsOneEntryAndARecordedLaunchIsNone) {
  const auto work = [] {
    const View<int*> x("cells", 8);
    auto graph = record(Space(), [&] {
      for (int k = 0; k < 4; ++k) parallel_for("recorded", x.size(), AddOne{x});
    });
    for (int k = 0; k < 3; ++k) graph.replay();
    EXPECT_THAT(to_vector(x), testing::Each(12));
  };
  ASSERT_EQ(run(folder / "trace.json", work), 0) << errors;
  EXPECT_THAT(errors, has_row(3, "cohort::replay"));
  EXPECT_THAT(errors, Not(HasSubstr("recorded")));
  EXPECT_EQ(occurrences(folder.read("trace.json"), R"("name":"cohort::replay")"), 3);
}

TEST_F(BuiltInProfile, OtherThreadsAndFailedLaunchesAreCountedAndNothingTraps) {
  const auto work = [] {
    const View<int*> x("cells", 8);
    std::thread other([&] { parallel_for("shared", x.size(), AddOne{x}); });
    other.join();
    EXPECT_THROW(parallel_for("refused", TeamPolicy<>(1, 1 << 20), AddOne{x}), Error);
    parallel_for("shared", x.size(), AddOne{x});
    parallel_for("empty", 0, AddOne{x});
    deep_copy(View<int*>(), View<int*>());
    fence();
    feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
  };
  ASSERT_EQ(run("1", work), 0) << errors;
  EXPECT_THAT(errors, HasSubstr("other threads"));
  EXPECT_THAT(errors, has_row(2, "shared"));
  EXPECT_THAT(errors, has_row(1, "empty"));
}

}  // namespace
}  // namespace cohort::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
