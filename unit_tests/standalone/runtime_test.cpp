// Settings, and starting and stopping the library, which a process can do only once.
#include <cohort/cohort.hpp>

// After the core, which must be the same in every file.
#undef NDEBUG
#include <cohort/core/abort.hpp>
#include <cohort/core/runtime/device_choice.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct CommandLine {
  explicit CommandLine(std::vector<std::string> given) : words(std::move(given)) {
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
  }
  cohort::InitializationSettings take() {
    cohort::InitializationSettings settings;
    cohort::detail::take_flags(argc, argv.data(), "--cohort-", settings);
    return settings;
  }

  std::vector<std::string> words;
  std::vector<char*> argv;
  int argc = static_cast<int>(words.size());
};

void launch() { cohort::parallel_for("early", 1, COHORT_LAMBDA(int /*i*/){}); }

TEST(Settings, FlagsAreTakenOutAndTheRestKept) {
  CommandLine line({"app", "--cohort-num-threads=3", "input", "--Cohort-Device-Id", " 1 ", "-v"});
  const cohort::InitializationSettings settings = line.take();
  EXPECT_EQ(settings.get_num_threads(), 3);
  EXPECT_EQ(settings.get_device_id(), 1);
  ASSERT_EQ(line.argc, 3);
  EXPECT_STREQ(line.argv[1], "input");
  EXPECT_STREQ(line.argv[2], "-v");
  EXPECT_EQ(line.argv[3], nullptr);
}

TEST(Settings, ABadFlagIsNamed) {
  for (const char* const flag : {"--cohort-num-threads=2x", "--cohort-num-threads=",
                                 "--cohort-num-threads", "--cohort-num-threads=99999999999"}) {
    EXPECT_THAT([&] { CommandLine({"app", flag}).take(); },
                ThrowsMessage<cohort::Error>(HasSubstr("--cohort-num-threads")));
  }
  EXPECT_THAT([] { CommandLine({"app", "--cohort-threads=2"}).take(); },
              ThrowsMessage<cohort::Error>(HasSubstr("no flag --cohort-threads")));
}

TEST(Settings, TheNextFlagIsNotTakenForAValue) {
  for (const char* const next : {"--verbose", "-v", "--cohort-tune=1"}) {
    EXPECT_THAT([&] { CommandLine({"app", "--cohort-tune-file", next}).take(); },
                ThrowsMessage<cohort::Error>(HasSubstr("--cohort-tune-file needs a value")));
  }
  EXPECT_EQ(CommandLine({"app", "--cohort-tune-file=-odd"}).take().get_tune_file(), "-odd");
  EXPECT_EQ(CommandLine({"app", "--cohort-device-id", "-1"}).take().get_device_id(), -1);
}

TEST(Settings, EveryFlagOfKokkosIsTakenOutAndASwitchNeedsNoValue) {
  CommandLine line({"app", "--kokkos-disable-warnings", "input", "--kokkos-print-configuration=no",
                    "--kokkos-tune-internals", "--kokkos-tools-help", "--help",
                    "--kokkos-tools-library=a.so", "--kokkos-tools-args=\"-o x\"", "--kokkos-own"});
  cohort::InitializationSettings settings;
  cohort::detail::take_flags(line.argc, line.argv.data(), "--kokkos-", settings);
  EXPECT_THAT(std::vector<std::string>(line.argv.begin(), line.argv.begin() + line.argc),
              testing::ElementsAre("app", "input", "--help", "--kokkos-own"));
  EXPECT_TRUE(settings.get_disable_warnings());
  EXPECT_TRUE(settings.has_print_configuration() && !settings.get_print_configuration());
  EXPECT_TRUE(settings.get_tune_internals() && !settings.has_tune());
  EXPECT_TRUE(settings.get_tools_help());
  EXPECT_EQ(settings.get_tools_libs(), "a.so");
  EXPECT_EQ(settings.get_tools_args(), "app -o x");
}

TEST(SettingsDeathTest, HelpListsTheFlagsAndEndsTheProgram) {
  const auto ask = [] {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    CommandLine({"app", "--cohort-help"}).take();
  };
  EXPECT_EXIT(ask(), testing::ExitedWithCode(0), "--cohort-num-threads=4");
}

TEST(Settings, SwitchesAreReadAsPeopleTypeThem) {
  for (const char* const off : {"0", "OFF", " false\r", "No"}) {
    setenv("COHORT_A_SWITCH", off, 1);
    EXPECT_FALSE(cohort::detail::environment_switch("COHORT_A_SWITCH", true)) << off;
  }
  setenv("COHORT_A_SWITCH", "maybe", 1);
  EXPECT_THAT([] { cohort::detail::environment_switch("COHORT_A_SWITCH", true); },
              ThrowsMessage<cohort::Error>(HasSubstr("COHORT_A_SWITCH is \"maybe\"")));
}

TEST(Settings, AToolsPathKeepsItsCaseAndAMappingDoesNot) {
  CommandLine line({"app", "--cohort-tools-libs=/A/b=C.so", "--cohort-map-device-id-by", "Random"});
  const cohort::InitializationSettings settings = line.take();
  EXPECT_EQ(settings.get_tools_libs(), "/A/b=C.so");
  EXPECT_EQ(settings.get_map_device_id_by(), "random");
  EXPECT_EQ(line.argc, 1);
}

TEST(Settings, ABadMappingIsNamed) {
  EXPECT_THAT([] { CommandLine({"app", "--cohort-map-device-id-by=node"}).take(); },
              ThrowsMessage<cohort::Error>(HasSubstr("--cohort-map-device-id-by is \"node\"")));
  EXPECT_THAT(
      [] { cohort::initialize(cohort::InitializationSettings().set_map_device_id_by("node")); },
      ThrowsMessage<cohort::Error>(HasSubstr("set_map_device_id_by's argument is \"node\"")));
}

/// The choice among four GPUs.
int device_for(std::map<std::string, std::string> variables,
               const cohort::InitializationSettings& settings = {}, unsigned random = 1) {
  return cohort::detail::choose_device(
      settings, 4, [&](const char* name) { return variables[name]; }, random);
}

TEST(DeviceChoice, LocalRanksTakeTheGpusInTurnUnderEachLauncher) {
  for (const char* const name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
        "PMI_LOCAL_RANK", "PALS_LOCAL_RANKID", "JSM_NAMESPACE_LOCAL_RANK", "FLUX_TASK_LOCAL_ID",
        "SLURM_LOCALID"}) {
    EXPECT_EQ(device_for({{name, "0"}}), 0) << name;
    EXPECT_EQ(device_for({{name, "3"}}), 3) << name;
    EXPECT_EQ(device_for({{name, "6"}}), 2) << name;
  }
  EXPECT_EQ(device_for({{"OMPI_COMM_WORLD_RANK", "2"}, {"SLURM_PROCID", "2"}}), 0);
}

TEST(DeviceChoice, MpirunWinsOverTheBatchJobAroundIt) {
  EXPECT_EQ(device_for({{"SLURM_LOCALID", "0"}, {"OMPI_COMM_WORLD_LOCAL_RANK", "2"}}), 2);
  EXPECT_EQ(device_for({{"SLURM_LOCALID", "0"}, {"MPI_LOCALRANKID", "3"}}), 3);
  EXPECT_EQ(device_for({{"SLURM_LOCALID", "0"}, {"FLUX_TASK_LOCAL_ID", "1"}}), 1);
}

TEST(DeviceChoice, IdsAndRanksCountWithinTheVisibleDevices) {
  constexpr const char* list = "KOKKOS_VISIBLE_DEVICES";
  EXPECT_EQ(device_for({{list, "3,1"}}), 3);
  EXPECT_EQ(device_for({{list, "3, 1,"}, {"SLURM_LOCALID", "3"}}), 1);
  EXPECT_EQ(device_for({{list, "2,7"}}), 2);
  EXPECT_EQ(device_for({{list, "3,2"}}, cohort::InitializationSettings().set_device_id(1)), 2);
  for (const char* const bad : {"4", "-1", "gpu0"}) {
    EXPECT_THAT([&] { device_for({{list, bad}}); }, ThrowsMessage<cohort::Error>(HasSubstr(list)));
  }
}

TEST(DeviceChoice, EachRankTakesTheGpuOfItsCTestResourceGroup) {
  std::map<std::string, std::string> variables{
      {"CTEST_KOKKOS_DEVICE_TYPE", "gpus"},
      {"CTEST_RESOURCE_GROUP_COUNT", "2"},
      {"CTEST_RESOURCE_GROUP_0_GPUS", "id:3,slots:1"},
      {"CTEST_RESOURCE_GROUP_1_GPUS", "id:2,slots:1;id:0,slots:1"}};
  EXPECT_EQ(device_for(variables), 3);
  variables["MPI_LOCALRANKID"] = "1";
  EXPECT_EQ(device_for(variables), 2);
  EXPECT_EQ(device_for(variables, cohort::InitializationSettings().set_device_id(0)), 0);
  variables["MPI_LOCALRANKID"] = "2";
  EXPECT_THAT([&] { device_for(variables); },
              ThrowsMessage<cohort::Error>(HasSubstr("CTEST_RESOURCE_GROUP_2_GPUS")));
}

TEST(DeviceChoice, AnIdWinsOverRandomAndRandomOverTheRank) {
  auto settings = cohort::InitializationSettings().set_map_device_id_by("random");
  EXPECT_EQ(device_for({{"SLURM_LOCALID", "2"}}, settings, 0xFFFFFFFF), 3);
  EXPECT_EQ(device_for({{"SLURM_LOCALID", "2"}}, settings.set_device_id(0)), 0);
}

TEST(DeviceChoice, ABadRankOrIdIsNamed) {
  for (const char* const rank : {"-1", "two", "1.5", "99999999999"}) {
    EXPECT_THAT([&] { device_for({{"MPI_LOCALRANKID", rank}}); },
                ThrowsMessage<cohort::Error>(HasSubstr("MPI_LOCALRANKID is")));
  }
  for (const int id : {-1, 4}) {
    EXPECT_THAT([&] { device_for({}, cohort::InitializationSettings().set_device_id(id)); },
                ThrowsMessage<cohort::Error>(HasSubstr("must be from 0 to 3")));
  }
}

TEST(RuntimeDeathTest, AFailedAssertionNamesItsConditionAndEndsTheProcess) {
  const int odd = 7;
  EXPECT_DEATH(COHORT_ASSERT(odd % 2 == 0), "runtime_test.cpp:.*odd % 2 == 0");
}

/// Death tests come first, and start the library only in their child.
class RunningDeathTest : public testing::Test {
  void SetUp() override {
    static const bool has_device = [] {
      const pid_t child = fork();
      if (child == 0) {
        try {
          cohort::initialize();
        } catch (const cohort::NoDeviceError&) {
          _exit(1);
        }
        _exit(0);
      }
      int status = 0;
      waitpid(child, &status, 0);
      return !WIFEXITED(status) || WEXITSTATUS(status) != 1;
    }();
    if (!has_device) GTEST_SKIP() << "There is no GPU.";
  }
};

struct WithDestructor {
  int value = 0;
  COHORT_FUNCTION ~WithDestructor() { value = 1; }
};

using Teams = cohort::TeamPolicy<>;

void launch_with_a_layout() {
  cohort::ScratchLayout layout;
  const auto bytes = layout.per_team<char*>(0, 8);
  cohort::parallel_for(
      Teams(1, 1).set_scratch(layout),
      COHORT_LAMBDA(const Teams::member_type& team) { bytes(team)(0) = 1; });
}

void exit_with_statics(bool finalize_first) {
  static const cohort::ScopeGuard guard;
  static const cohort::View<int*> plain("plain", 3);
  static const cohort::View<WithDestructor*> with_destructors("with destructors", 3);
  static const struct LaunchesLate {
    ~LaunchesLate() {
      if (cohort::is_initialized()) launch_with_a_layout();
    }
  } late;
  launch_with_a_layout();
  if (finalize_first) cohort::finalize();
  std::exit(0);
}

TEST_F(RunningDeathTest, TheConfigurationIsPrintedOnRequest) {
  const auto start = [] {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    cohort::initialize(cohort::InitializationSettings().set_print_configuration(true));
    std::exit(0);
  };
  EXPECT_EXIT(start(), testing::ExitedWithCode(0), "Serial: 1 thread");
}

TEST_F(RunningDeathTest, AStaticViewOutlivesFinalize) {
  EXPECT_EXIT(exit_with_statics(true), testing::ExitedWithCode(0), "");
}

TEST_F(RunningDeathTest, AStaticDestructorCanLaunchUnderAStaticScopeGuard) {
  EXPECT_EXIT(exit_with_statics(false), testing::ExitedWithCode(0), "");
}

/// Exits with 3 if the reduce throws. A GPU's message comes on standard output.
void reduce_with_too_little_scratch() {
  dup2(STDERR_FILENO, STDOUT_FILENO);
  cohort::initialize();
  int count = 0;
  try {
    cohort::parallel_reduce(
        Teams(4, 1),
        COHORT_LAMBDA(const Teams::member_type& team, int& sum) {
          const cohort::View<int*, Teams::execution_space::scratch_memory_space> view(
              team.team_scratch(0), 5);
          sum += view.extent_int(0);
        },
        count);
  } catch (const cohort::Error& error) {
    std::puts(error.what());
    std::fflush(stdout);
    _exit(3);
  }
}

TEST_F(RunningDeathTest, AKernelThatStopsDuringAReduceGivesItsMessageAndAnError) {
  EXPECT_EXIT(reduce_with_too_little_scratch(), testing::ExitedWithCode(3),
              "20 bytes does not fit");
}

TEST(Runtime, EachStageOfTheLibrarysLifeIsNamedInErrors) {
  const auto fails_with = [](const char* text) {
    return ThrowsMessage<cohort::Error>(HasSubstr(text));
  };
  EXPECT_THAT(launch, fails_with("\"early\" came before initialize"));
  EXPECT_THAT([] { cohort::View<int*>("early", 1); }, fails_with("before initialize"));
  const auto expect_all_to_fail = [&](const char* stage) {
    int words[2] = {};
    const cohort::View<int, cohort::HostSpace> to(&words[0]), from(&words[1]);
    EXPECT_THAT([&] { cohort::deep_copy(to, from); }, fails_with(stage));
    EXPECT_THAT([] { cohort::DefaultHostExecutionSpace().concurrency(); }, fails_with(stage));
    EXPECT_THAT([] { Teams(1, 1).team_scratch_max(0); }, fails_with(stage));
    EXPECT_THAT(launch_with_a_layout, fails_with(stage));
    EXPECT_THAT(cohort::finalize, fails_with(stage));
  };
  expect_all_to_fail("before initialize");

  setenv("COHORT_NUM_THREADS", "0", 1);
  EXPECT_THAT([] { cohort::initialize(); }, fails_with("COHORT_NUM_THREADS"));
  EXPECT_FALSE(cohort::is_initialized());

  try {
    cohort::initialize(cohort::InitializationSettings().set_num_threads(3));
  } catch (const cohort::NoDeviceError& error) {
    GTEST_SKIP() << error.what();
  }
  const bool is_serial = std::is_same_v<cohort::DefaultHostExecutionSpace, cohort::Serial>;
  EXPECT_EQ(cohort::DefaultHostExecutionSpace().concurrency(), is_serial ? 1 : 3);
  EXPECT_THAT([] { cohort::initialize(); }, fails_with("twice"));
  EXPECT_NO_THROW(launch());

  cohort::finalize();
  EXPECT_TRUE(cohort::is_finalized());
  EXPECT_THAT(launch, fails_with("after finalize"));
  expect_all_to_fail("after finalize");
  EXPECT_THAT([] { cohort::initialize(); }, fails_with("after finalize"));
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  return status == 0 && testing::UnitTest::GetInstance()->skipped_test_count() > 0 ? 77 : status;
}
