// Tuning's search on made-up times, and its file.
#include "support.hpp"

#include <cohort/core/tuning/shape_search.hpp>
#include <cohort/core/tuning/tuning_file.hpp>
#include <cohort/core/tuning/tuning_key.hpp>

#include "temporary_folder.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <thread>

namespace cohort::test {
namespace tuning_test {

using detail::LaunchShape;
using detail::ShapeSearch;
using namespace std::string_literals;

std::vector<LaunchShape> widths(int count) {
  std::vector<LaunchShape> shapes;
  for (int threads = 1; threads <= count; ++threads) shapes.push_back({threads, 1});
  return shapes;
}

TEST(ShapeSearch, FindsTheFastestInUnder50TrialsThoughSomeAreDisturbed) {
  for (int count = 2; count <= 19; ++count) {
    const int fastest = 1 + static_cast<int>(mix(count) % count);
    ShapeSearch search(widths(count));
    int trials = 0;
    while (const auto shape = search.begin_trial()) {
      const double cost = 1 + 0.05 * std::abs(shape->threads - fastest);
      const bool is_first_round = trials++ < count;
      search.end_trial(*shape, cost * (trials == 1      ? 100
                                       : is_first_round ? 1 + trials % 3 * 0.3
                                                        : 1));
    }
    EXPECT_LT(trials, 50);
    EXPECT_EQ(search.best().threads, fastest) << count;
  }
}

// Saved tuning files would silently stop matching if these changed.
TEST(TuningKey, DigestsAreFnv1aAndSizeClassesAreFixed) {
  EXPECT_EQ(detail::Digest().add('a').value(), 0xaf63dc4c8601ec8cU);  // FNV-1a's own test vector.
  EXPECT_EQ(detail::Digest().add("ab").value(), detail::Digest().add('a').add('b').add(2).value());
  const std::uint64_t classes[][2] = {{0, 0},     {1, 1},     {2, 4},    {3, 5},
                                      {1024, 22}, {1535, 22}, {1536, 23}};
  for (const auto& [size, expected] : classes)
    EXPECT_EQ(detail::size_class(size), expected) << size;
}

TEST(ShapeSearch, TimesMayComeInAfterAllTrialsHaveBegun) {
  ShapeSearch search(widths(5));
  std::vector<LaunchShape> begun;
  while (const auto shape = search.begin_trial()) begun.push_back(*shape);
  EXPECT_EQ(search.best().threads, 1);
  for (const LaunchShape shape : begun) search.end_trial(shape, shape.threads == 4 ? 1 : 2);
  EXPECT_EQ(search.best().threads, 4);
}

TEST(ShapeSearch, KeepsTheFirstShapeInATieAndTriesASlowOneOnce) {
  ShapeSearch search(widths(3));
  int slow_trials = 0;
  while (const auto shape = search.begin_trial()) {
    slow_trials += shape->threads == 3 ? 1 : 0;
    search.end_trial(*shape, shape->threads == 3 ? 10 : shape->threads == 2 ? 0.999 : 1);
  }
  EXPECT_EQ(search.best().threads, 1);
  EXPECT_EQ(slow_trials, 1);
}

/// As version 1 wrote it. Every later release must read this.
constexpr const char* version1 =
    "cohort-tuning 1\n"
    "00000000000000ab 00000000000000cd ffffffffffffffff 128 1 \"sum\" of 4096\n"
    "0000000000000100 00000000000000cd 0000000000000001 4 8 (unlabelled) of 7\n"
    "end\n";

void expect_version1_entries(const detail::TuningFile& file) {
  EXPECT_EQ(file.fault, "");
  ASSERT_EQ(file.entries.size(), 2U);
  const detail::TuningEntry& sum = file.entries.at({0xab, 0xcd});
  EXPECT_EQ(sum.build, UINT64_MAX);
  EXPECT_EQ(sum.shape, (LaunchShape{128, 1}));
  EXPECT_EQ(sum.note, "\"sum\" of 4096");
  EXPECT_EQ(file.entries.at({0x100, 0xcd}).shape, (LaunchShape{4, 8}));
}

TEST(TuningFile, Version1IsReadAndWrittenToTheLetter) {
  const TemporaryFolder folder;
  const detail::TuningFile file = detail::read_tuning_file(folder.write("old", version1));
  expect_version1_entries(file);
  detail::add_to_tuning_file(folder / "new", file.entries);
  EXPECT_EQ(folder.read("new"), version1);
}

TEST(TuningFile, IsReadAsEditorsSaveIt) {
  const TemporaryFolder folder;
  expect_version1_entries(detail::read_tuning_file(
      folder.write("edited",
                   "\xEF\xBB\xBF"
                   "Cohort-Tuning  1 \r\n\r\n  AB\tCD FFFFFFFFFFFFFFFF 128 1 \"sum\" of "
                   "4096 \r\n100 cd 1 4 8\r\nEND")));
  std::string with_returns = version1;
  std::ranges::replace(with_returns, '\n', '\r');
  expect_version1_entries(detail::read_tuning_file(folder.write("returns", with_returns)));
}

TEST(TuningFile, CommentsAreKeptBesideTheResults) {
  const TemporaryFolder folder;
  std::string text = "# before\n"s + version1 + "  # after";
  text.insert(text.find("0000000000000100"), "#1 2 3 4 5\n");
  expect_version1_entries(detail::read_tuning_file(folder.write("file", text)));
  detail::add_to_tuning_file(folder / "file", {{{1, 2}, {3, {64, 1}, "new"}}});
  const detail::TuningFile file = detail::read_tuning_file(folder / "file");
  EXPECT_EQ(file.entries.size(), 3U);
  EXPECT_THAT(file.comments, testing::ElementsAre("# before", "#1 2 3 4 5", "# after"));
}

TEST(TuningFile, JoinedOnesAreMergedAsIfWrittenInTurn) {
  const TemporaryFolder folder;
  const std::string first = "cohort-tuning 1\n100 cd 1 4 8\nab cd 5 32 1\nend";
  for (const char* const between : {"\n", "", "\r\n\xEF\xBB\xBF", "\xEF\xBB\xBF"}) {
    std::string text = first + between + version1;
    text.replace(text.rfind(" 4 8 "), 5, " 2 2 ");
    expect_version1_entries(detail::read_tuning_file(folder.write("joined", text)));
  }
}

TEST(TuningFile, ADamagedOneGivesNoEntriesAndIsLeftAsItIs) {
  const TemporaryFolder folder;
  const std::string whole = version1;
  for (const std::string& text : {whole.substr(0, 100), whole.substr(0, whole.size() - 4),
                                  whole + whole.substr(0, whole.size() - 4), whole + "endless",
                                  "cohort-tuning 1\n1 2 3 0 1\nend"s}) {
    const detail::TuningFile file = detail::read_tuning_file(folder.write("damaged", text));
    EXPECT_THAT(file.fault, testing::ContainsRegex("damaged at line|cut short"));
    EXPECT_TRUE(file.entries.empty());
    detail::add_to_tuning_file(folder / "damaged", {{{1, 2}, {3, {64, 1}, "new"}}});
    EXPECT_EQ(folder.read("damaged"), text);
  }
}

TEST(TuningFile, AnotherKindOfFileOrALaterFormatIsNeverOverwritten) {
  const TemporaryFolder folder;
  for (const char* const text : {"an input deck\n", "cohort-tuning 2\nwho knows\n"}) {
    EXPECT_NE(detail::read_tuning_file(folder.write("other", text)).fault, "");
    detail::add_to_tuning_file(folder / "other", {{{1, 2}, {3, {64, 1}, ""}}});
    EXPECT_EQ(folder.read("other"), text);
  }
}

TEST(TuningFile, AResultStaysUntilANewBuildReplacesItAndALabelStaysText) {
  const TemporaryFolder folder;
  const auto add = [&](std::uint64_t build, int threads) {
    detail::add_to_tuning_file(folder / "file", {{{1, 2}, {build, {threads, 1}, "%n\nend\n"}}});
    return detail::read_tuning_file(folder / "file").entries.at({1, 2});
  };
  EXPECT_EQ(add(7, 32).note, "%n end");
  EXPECT_EQ(add(7, 64).shape.threads, 32);
  EXPECT_EQ(add(8, 64).shape.threads, 64);
}

TEST(TuningFile, KeepsItsPermissions) {
  namespace fs = std::filesystem;
  const TemporaryFolder folder;
  const fs::path path = folder.write("file", version1);
  fs::permissions(path, fs::perms{0660});
  detail::add_to_tuning_file(path, {{{1, 2}, {}}});
  EXPECT_EQ(fs::status(path).permissions(), fs::perms{0660});
}

TEST(TuningFile, AReadOnlyOneIsNotReplaced) {
  namespace fs = std::filesystem;
  const TemporaryFolder folder;
  const fs::path path = folder.write("file", version1);
  fs::permissions(path, fs::perms{0444});
  fs::permissions(path.parent_path(), fs::perms::all);

  // Root may write to anything, so a child process tries as an ordinary user.
  enum Outcome : std::uint8_t { refused, written, no_user };
  const pid_t child = fork();
  if (child == 0) {
    constexpr uid_t nobody = 65534;
    if ((geteuid() == 0 && setuid(nobody) != 0) || access(path.c_str(), R_OK) != 0) _exit(no_user);
    try {
      detail::add_to_tuning_file(path, {{{3, 4}, {}}});
    } catch (const Error&) {
      _exit(refused);
    }
    _exit(written);
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  ASSERT_TRUE(WIFEXITED(status));
  if (WEXITSTATUS(status) == no_user) GTEST_SKIP() << "No user but root can read the folder.";
  EXPECT_EQ(WEXITSTATUS(status), refused);
  EXPECT_EQ(folder.read("file"), version1);
}

TEST(TuningFile, ManyWritersLoseNothingAndAReaderNeverSeesHalfAFile) {
  const TemporaryFolder folder;
  constexpr std::uint64_t writers = 12;
  {
    std::vector<std::jthread> ranks(writers);
    for (std::uint64_t rank = 0; rank < writers; ++rank) {
      ranks[rank] = std::jthread([&, rank] {
        detail::add_to_tuning_file(folder / "shared", {{{rank, 0}, {}}, {{writers, 0}, {}}});
        EXPECT_EQ(detail::read_tuning_file(folder / "shared").fault, "");
      });
    }
  }
  EXPECT_EQ(detail::read_tuning_file(folder / "shared").entries.size(), writers + 1);
}

}  // namespace tuning_test
}  // namespace cohort::test
