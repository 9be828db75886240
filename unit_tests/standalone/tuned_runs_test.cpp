// Whole runs with tuning on. The test starts its own program again for each.
#include "temporary_folder.hpp"
#include "values.hpp"

#include <set>
#include <sstream>

namespace cohort::test {
namespace tuned_runs_test {

using testing::HasSubstr;

constexpr int launches = 55;
constexpr int league = 6;

struct CountAndSum {
  View<int> runs{"runs"};
  View<int> team_size{"team size"};

  COHORT_FUNCTION void operator()(const Member& team, float& total) const {
    float row = 0;
    parallel_reduce(
        TeamThreadRange(team, 300), [](int i, float& sum) { sum += uneven_term(i); }, row);
    single(PerTeam(team), [&] {
      total += row;
      atomic_inc(&runs());
      atomic_store(&team_size(), team.team_size());
    });
  }
  COHORT_FUNCTION void operator()(int i, float& total) const {
    total += uneven_term(i);
    if (i == 0) atomic_inc(&runs());
  }
};

/// Prints a line for each launch: the team size, and the bits of a team's and a range's sum.
int run_launches(bool with_tuned_policy) {
  try {
    const ScopeGuard guard;
    const CountAndSum kernel;
    for (int launch = 0; launch < launches; ++launch) {
      float sums[2] = {};
      parallel_reduce("teams", with_tuned_policy ? Teams(league, TUNED) : Teams(league, AUTO),
                      kernel, sums[0]);
      parallel_reduce("range", 1500, kernel, sums[1]);
      std::printf("%d %a %a\n", value_of(kernel.team_size), sums[0], sums[1]);
    }
    return value_of(kernel.runs) == launches * (league + 1) ? 0 : 1;
  } catch (const Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}

class TunedRuns : public testing::Test {
 protected:
  struct Run {
    bool succeeded;
    std::vector<std::string> lines;
    std::string messages;

    std::size_t distinct_from(int launch) const {
      return std::set(lines.begin() + launch, lines.end()).size();
    }
  };

  void SetUp() override {
    const Run plain = run("");
    if (plain.messages.find("no usable GPU") != std::string::npos) GTEST_SKIP() << plain.messages;
    if (std::is_same_v<Space, Serial>) GTEST_SKIP() << "Serial has only one shape.";
    ASSERT_TRUE(plain.succeeded) << plain.messages;
    ASSERT_EQ(plain.distinct_from(0), 1U) << "Tuning must be off unless it is asked for.";
  }

  Run run(const std::string& settings, const std::string& policy = "auto") const {
    const std::string command = "cd " + folder / "" + " && " + settings + " '" + program + "' " +
                                policy + " >out 2>messages";
    Run result{std::system(command.c_str()) == 0, {}, folder.read("messages")};
    std::istringstream out(folder.read("out"));
    for (std::string line; std::getline(out, line);) result.lines.push_back(line);
    return result;
  }

  const TemporaryFolder folder;
  std::string program = std::filesystem::canonical("/proc/self/exe");
  const std::string with_file = "COHORT_TUNE=' On' COHORT_TUNE_FILE=Tuning.txt";
};

TEST_F(TunedRuns, TrySeveralShapesRunEachKernelOnceAndSettle) {
  for (const Run& tuned : {run("", "tuned"), run("COHORT_TUNE=1")}) {
    ASSERT_TRUE(tuned.succeeded) << tuned.messages;
    EXPECT_GT(tuned.distinct_from(0), 2U);
    EXPECT_EQ(tuned.distinct_from(49), 1U);
  }
}

TEST_F(TunedRuns, AFinishedFileReplaysTheSameBitsFromTheFirstLaunch) {
  const Run first = run(with_file);
  const std::string written = folder.read("Tuning.txt");
  EXPECT_THAT(written, HasSubstr("\"teams\" of 6"));
  const Run replay = run(with_file);
  ASSERT_TRUE(first.succeeded && replay.succeeded);
  EXPECT_THAT(replay.lines, testing::Each(first.lines.back()));
  EXPECT_EQ(first.messages + replay.messages, "");
  EXPECT_EQ(folder.read("Tuning.txt"), written);
}

TEST_F(TunedRuns, AStaleOrDamagedFileGivesOneMessageAndOnlyAStaleOneIsRenewed) {
  const auto expect_one_message = [&](const char* words) {
    const Run retuned = run(with_file);
    ASSERT_TRUE(retuned.succeeded);
    EXPECT_THAT(retuned.messages, HasSubstr(words));
    EXPECT_EQ(std::ranges::count(retuned.messages, '\n'), 1);
    EXPECT_GT(retuned.distinct_from(0), 1U);
  };
  folder.write("Tuning.txt", "cohort-tuning 1\n12 34");
  expect_one_message("damaged at line 2");
  EXPECT_EQ(folder.read("Tuning.txt"), "cohort-tuning 1\n12 34");
  folder.write("Tuning.txt", "");
  EXPECT_EQ(run(with_file).messages, "");

  // The same program with one more byte is another build.
  const std::string copy = folder / std::filesystem::path(program).filename();
  std::filesystem::copy_file(program, copy);
  std::ofstream(copy, std::ios::app) << '\n';
  program = copy;
  expect_one_message("is stale");
  EXPECT_EQ(run(with_file).messages, "");
}

TEST_F(TunedRuns, ALinkToAFileThatIsYetToBeMadeStaysALink) {
  std::filesystem::create_symlink("shared.txt", folder / "Tuning.txt");
  ASSERT_TRUE(run(with_file).succeeded);
  EXPECT_TRUE(std::filesystem::is_symlink(folder / "Tuning.txt"));
  EXPECT_THAT(folder.read("shared.txt"), HasSubstr("\"teams\" of 6"));
}

TEST_F(TunedRuns, ABadSettingIsNamedAtTheStart) {
  EXPECT_THAT(run("COHORT_TUNE=maybe").messages, HasSubstr("COHORT_TUNE is \"maybe\""));
  for (const char* const path : {"missing/file", "."}) {
    const Run refused = run(std::string("COHORT_TUNE_FILE=") + path);
    EXPECT_THAT(refused.messages, HasSubstr("COHORT_TUNE_FILE"));
    EXPECT_TRUE(refused.lines.empty());
  }
}

}  // namespace tuned_runs_test
}  // namespace cohort::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (argc > 1) return cohort::test::tuned_runs_test::run_launches(argv[1] == std::string("tuned"));
  const int status = RUN_ALL_TESTS();
  return status == 0 && testing::UnitTest::GetInstance()->successful_test_count() == 0 ? 77
                                                                                       : status;
}
