// The built-in profiler's estimates, text and findings, from records that are made up here.
#include <cohort/core/profile/functor_name.hpp>
#include <cohort/core/profile/report.hpp>
#include <cohort/core/profile/text.hpp>

#include <gmock/gmock.h>

#include <random>

namespace cohort::detail::profile {
namespace profile_report_test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(ProfileText, ALabelStaysOneLineOfText) {
  EXPECT_EQ(printable("100% \"ρ\" %s 😀"), "100% \"ρ\" %s 😀");
  EXPECT_EQ(printable(std::string("a\n\x1b[2J\0b", 8)), "a\\x0a\\x1b[2J\\x00b");
  // A control of Latin-1, an overlong slash, a surrogate, and a sequence that is cut short.
  EXPECT_EQ(printable("\xc2\x9b|\xc0\xaf|\xed\xa0\x80|\xe2\x82"),
            "\\xc2\\x9b|\\xc0\\xaf|\\xed\\xa0\\x80|\\xe2\\x82");
  EXPECT_EQ(printable("<" + std::string(500, 'x') + ">"),
            "<" + std::string(59, 'x') + "..." + std::string(59, 'x') + ">");
}

TEST(ProfileText, ALabelIsOneJsonString) {
  EXPECT_EQ(json_string("\"},\\ρ\n\x7f\xff"), R"("\"},\\ρ\u000a\u007f\\xff")");
}

TEST(ProfileText, ALambdaIsNamedAfterItsFunction) {
  const std::string wrapped =
      "__nv_hdl_wrapper_t<false, true, false, __nv_dl_tag<void (S::*)(int, A<B, 2>), "
      "&_GLOBAL__N__fc3d_4_a_cu::S::operator(), 3>, void(int), const S>";
  EXPECT_EQ(functor_name(wrapped, nullptr), "S::operator(), lambda 3");
  EXPECT_EQ(functor_name("Each<" + wrapped + ", int>", nullptr),
            "Each<S::operator(), lambda 3, int>");
  EXPECT_EQ(
      functor_name("__nv_dl_wrapper_t<__nv_dl_trailing_return_tag<void (*)(), f<int>, int, 1> >",
                   nullptr),
      "f<int>, lambda 1");
  EXPECT_EQ(functor_name("{anonymous}::solve(int, char**)::<lambda(int)>", "Z4mainEUliE0_"),
            "solve, lambda 2");
  EXPECT_EQ(functor_name("Pair<Cuda, 1>", nullptr), "Pair<Cuda, 1>");
  EXPECT_EQ(functor_name("__nv_odd<(", nullptr), "__nv_odd<(");
}

TEST(ProfileText, QuantitiesHaveThreeDigits) {
  EXPECT_EQ(time_text(0.0009996), "1.00 ms");
  EXPECT_EQ(time_text(12.34e-6), "12.3 us");
  EXPECT_EQ(time_text(86400), "86400 s");
  EXPECT_EQ(bytes_text(8), "8 B");
  EXPECT_EQ(bytes_text(123'456'789), "123 MB");
  EXPECT_EQ(share_text(1, 0), "0.0%");
}

TEST(ProfileSampling, FewShortOperationsAreTimedAndTheirSumIsClose) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> unit;
  Series series;
  double sum = 0;
  int timed = 0;
  for (int i = 0; i < 100'000; ++i) {
    // They slow down as the run goes on, so later ones are sampled more often.
    const double seconds = (5e-6 + i * 4e-10) * (0.5 + unit(random));
    sum += seconds;
    ++series.operations;
    if (const double chance = series.chance(4); unit(random) < chance) {
      series.add(seconds, chance);
      ++timed;
    }
  }
  EXPECT_LT(timed, 2000);
  EXPECT_NEAR(series.seconds(), sum, 0.05 * sum);
}

TEST(ProfileSampling, AKernelThatStartsOutShortIsNotTakenToStaySo) {
  std::mt19937 random(4);
  std::uniform_real_distribution<double> unit;
  for (int trial = 0; trial < 20; ++trial) {
    Series series;
    for (int i = 0; i < 1000; ++i) {
      ++series.operations;
      const double chance = series.chance(4);
      if (unit(random) < chance) series.add(i < 10 ? 2e-6 : 500e-6, chance);
    }
    EXPECT_NEAR(series.seconds(), 990 * 500e-6, 0.025) << trial;
  }
}

TEST(ProfileRecords, LabelsBeyondTheLimitShareARow) {
  Records records;
  for (std::uint64_t key = 1; key <= 3 * most_labels; ++key) {
    Row& row = records.row(Activity::wait, key, [](Row& added) { added.name.assign(5000, 'x'); });
    ++row.calls;
    row.host_seconds += 1;
  }
  const auto rows = records.rows_of({Activity::wait});
  ASSERT_EQ(rows.size(), most_labels + 1);
  EXPECT_EQ(rows[0]->name, "(further labels)");
  EXPECT_EQ(rows[0]->calls, 2 * most_labels);
  EXPECT_EQ(rows[1]->name.size(), most_label_bytes);
}

/// A run of one second on an H100, in which the host only waits.
class ProfileFindings : public testing::Test {
 protected:
  ProfileFindings() {
    h100.is_gpu = true;
    h100.warp_size = 32;
    h100.multiprocessors = 132;
    h100.threads_per_multiprocessor = 2048;
    h100.blocks_per_multiprocessor = 32;
    h100.registers_per_multiprocessor = 65536;
    h100.shared_per_multiprocessor = std::size_t{228} << 10;
    h100.reserved_shared_per_block = 1024;
    records.run_seconds = 1;
    records.main_seconds[static_cast<int>(Activity::wait)] = 1;
  }

  Row& add(Activity activity, const std::string& name, std::uint64_t calls, double seconds) {
    Row& row = records.row(activity, name.size(), [&](Row& added) { added.name = name; });
    row.calls = row.series_for(1).operations = calls;
    row.series_for(1).add(seconds / static_cast<double>(calls), 1);
    return row;
  }

  void add_kernel(std::int64_t blocks, int threads, int registers, std::size_t scratch) {
    Series& series = add(Activity::launch, "force", 1000, 0.95).series_for(1);
    series.teams = {blocks, threads, 1, 1, {scratch, 0}};
    series.grid = {&h100, blocks, threads, registers, scratch};
  }

  DeviceLimits h100;
  Records records;
};

TEST_F(ProfileFindings, ABusyGpuHasNone) {
  add_kernel(10'000, 256, 32, 0);
  EXPECT_THAT(findings(records, true), IsEmpty());
  EXPECT_THAT(report(records, true), testing::EndsWith("Findings\n  None.\n"));
}

TEST_F(ProfileFindings, SharesStayWithinTheRunWhenTimesOverlapOrAreOverestimated) {
  add(Activity::launch, "left", 1000, 1.2);
  add(Activity::launch, "right", 1000, 0.4);
  records.main_seconds[static_cast<int>(Activity::wait)] = 0.9;
  records.main_seconds[static_cast<int>(Activity::launch)] = 1.5;
  records.end_run(1);
  EXPECT_THAT(report(records, true),
              AllOf(HasSubstr("10.0%  launching"), HasSubstr("1.60 s  100.0%  kernels"),
                    HasSubstr("longer than the run"), HasSubstr("1.20 s  75.0%")));
}

TEST_F(ProfileFindings, BriefKernelsAreListedToo) {
  for (std::size_t k = 1; k <= 203; ++k) add(Activity::launch, std::string(k, 'k'), 1, 1e-6);
  EXPECT_THAT(report(records, true), HasSubstr("(3 more)"));
}

TEST_F(ProfileFindings, NestedRegionsAreNotSummed) {
  for (std::size_t k = 1; k <= 22; ++k) add(Activity::region, std::string(k, 'r'), 1, 0.9);
  EXPECT_THAT(report(records, true), testing::ContainsRegex(" - +- +2 +-  \\(2 more"));
}

TEST_F(ProfileFindings, AFewRegistersFromTwiceTheOccupancy) {
  add_kernel(10'000, 512, 66, 0);
  EXPECT_THAT(findings(records, true),
              ElementsAre(AllOf(HasSubstr("\"force\" would have 2 resident teams in place of 1"),
                                HasSubstr("64 registers in place of 66. LaunchBounds<512, 2>"))));
}

TEST_F(ProfileFindings, AFewBytesFromTwiceTheOccupancy) {
  add_kernel(10'000, 256, 32, 113 * 1024 + 40);
  EXPECT_THAT(findings(records, true),
              ElementsAre(HasSubstr("2 resident teams in place of 1 with 40 bytes less")));
}

TEST_F(ProfileFindings, ASmallLeague) {
  add_kernel(8, 512, 66, 0);
  EXPECT_THAT(findings(records, true), ElementsAre(HasSubstr("only 8 of the GPU's 132")));
}

TEST_F(ProfileFindings, LaunchesAndTransfersComeInOrderOfTheirCost) {
  add(Activity::launch, "tiny", 100'000, 0.3);
  Row& copy = add(Activity::copy, "to \"mirror\"", 10, 0.6);
  copy.is_transfer = true;
  copy.bytes = 6'000'000'000;
  EXPECT_THAT(findings(records, true),
              ElementsAre(AllOf(HasSubstr("bound by transfers: 10 copies of 6.00 GB"),
                                HasSubstr("60.0%"), HasSubstr("mirror")),
                          AllOf(HasSubstr("bound by launches: 100000"), HasSubstr("tiny"))));
}

}  // namespace profile_report_test
}  // namespace cohort::detail::profile
