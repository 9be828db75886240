// Where a reduce's result goes, and so who joins the blocks' values, does not change its bits.
#include "values.hpp"

#include <bit>
#include <cfenv>

namespace cohort::test {
namespace join_order_test {

struct UnevenSum {
  using value_type = float;
  COHORT_FUNCTION void operator()(int i, float& sum) const { sum += uneven_term(i); }
  COHORT_FUNCTION void operator()(const Member& team, float& sum) const {
    sum += uneven_term(1024 * team.league_rank() + team.team_rank());
  }
};

template <class Policy>
std::uint32_t bits_in_a_variable(const Policy& policy) {
  float sum = 0;
  parallel_reduce(policy, UnevenSum(), sum);
  return std::bit_cast<std::uint32_t>(sum);
}

template <class Policy>
void expect_the_same_bits_in_a_view(const Policy& policy) {
  const View<float> sum("sum");
  parallel_reduce(policy, UnevenSum(), sum);
  EXPECT_NE(value_of(sum), 0);
  EXPECT_EQ(std::bit_cast<std::uint32_t>(value_of(sum)), bits_in_a_variable(policy));
}

TEST(JoinOrder, AVariableAndAViewGetTheSameBits) {
  for (const int length : {100, 700, 9000, 30'000, 81'000, 90'000}) {
    SCOPED_TRACE(length);
    expect_the_same_bits_in_a_view(RangePolicy<>(0, length));
  }
  for (const int league : {1, 7, 100, 320, 321}) {
    for (const int size : {1, 5, 32, 48}) {
      SCOPED_TRACE(testing::Message() << league << " teams of " << size);
      expect_the_same_bits_in_a_view(teams_of(league, size, UnevenSum(), ParallelReduceTag()));
    }
  }
}

TEST(JoinOrder, AGpusSumDoesNotFollowTheHostsRoundingMode) {
  if (!on_gpu || on_emulated_gpu()) GTEST_SKIP() << "The kernel itself runs on the host.";
  const RangePolicy<> policy(0, 60'000);
  const std::uint32_t usual = bits_in_a_variable(policy);
  for (const int mode : {FE_UPWARD, FE_DOWNWARD}) {
    std::fesetround(mode);
    const std::uint32_t bits = bits_in_a_variable(policy);
    EXPECT_EQ(std::fegetround(), mode);
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(bits, usual);
  }
}

}  // namespace join_order_test
}  // namespace cohort::test
