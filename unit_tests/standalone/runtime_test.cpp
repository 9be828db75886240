// Settings, and starting and stopping the library, which a process can do only once.
#include <cohort/cohort.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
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

TEST(Settings, SwitchesAreReadAsPeopleTypeThem) {
  for (const char* const off : {"0", "OFF", " false\r", "No"}) {
    setenv("COHORT_A_SWITCH", off, 1);
    EXPECT_FALSE(cohort::detail::environment_switch("COHORT_A_SWITCH", true)) << off;
  }
  setenv("COHORT_A_SWITCH", "maybe", 1);
  EXPECT_THAT([] { cohort::detail::environment_switch("COHORT_A_SWITCH", true); },
              ThrowsMessage<cohort::Error>(HasSubstr("COHORT_A_SWITCH is \"maybe\"")));
}

TEST(Runtime, EachStageOfTheLibrarysLifeIsNamedInErrors) {
  const auto fails_with = [](const char* text) {
    return ThrowsMessage<cohort::Error>(HasSubstr(text));
  };
  EXPECT_THAT(launch, fails_with("\"early\" came before initialize"));
  EXPECT_THAT([] { cohort::View<int*>("early", 1); }, fails_with("before initialize"));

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
  EXPECT_THAT([] { cohort::initialize(); }, fails_with("after finalize"));
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  return status == 0 && testing::UnitTest::GetInstance()->skipped_test_count() > 0 ? 77 : status;
}
