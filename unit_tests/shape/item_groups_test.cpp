// Group operations on seeded values, against plain loops.
#include "values.hpp"

namespace cohort::test::item_groups {

/// Its join is exact and does not commute, so any wrong order or member shows.
struct Product {
  COHORT_FUNCTION Matrix operator()(const Matrix& a, const Matrix& b) const { return a * b; }
  COHORT_FUNCTION std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const {
    // Composes the maps x -> (high half) * x + (low half), modulo 2^16.
    return (a >> 16) * (b >> 16) << 16 | ((a & 0xffff) * (b >> 16) + b) % 0x10000;
  }
  template <class T>
  COHORT_FUNCTION T operator()(const T& a, const T& b) const {
    T sum = a;
    sum += b;
    return sum;
  }
};

template <class T>
COHORT_FUNCTION T value_for(std::uint32_t key) {
  if constexpr (std::is_integral_v<T>) {
    return key | 0x10000;  // An odd factor loses nothing.
  } else {
    return T::of(key % 1000);
  }
}

/// Every operation in runs of `N` items, where 0 is the whole team.
template <class Items, int N, class T>
struct EveryOperation {
  using Policy = TeamPolicy<Items>;
  static constexpr int n = N == 0 ? Items::size : N;
  Checks checks;
  int seed;

  COHORT_FUNCTION void operator()(const typename Policy::member_type& team) const {
    // Teams that share a warp make different numbers of calls.
    const int rounds = 1 + static_cast<int>(mix(seed, team.league_rank()) % 2);
    for (int round = 0; round < rounds; ++round) {
      const std::uint32_t key = mix(mix(seed, round), team.league_rank());
      if constexpr (N == 0) {
        check(team, team, key);
      } else {
        check(team, groups<N>(team), key);
      }
    }
  }

  template <class Team, class Scope>
  COHORT_FUNCTION void check(const Team& team, const Scope& scope, std::uint32_t key) const {
    const auto value = [&](int rank) { return value_for<T>(mix(key, rank)); };
    const auto flag = [&](int rank) { return mix(key + 1, rank) % 2 == 0; };
    auto x = per_item<T>(team);
    auto pair = per_item<std::int16_t[3]>(team);
    auto from = per_item<int>(team);
    auto flags = per_item<bool>(team);
    for_items(team, [&](auto item) {
      x(item) = value(item.rank());
      pair(item)[2] = static_cast<std::int16_t>(item.rank());
      from(item) = static_cast<int>(mix(key + 2, item.rank()) % n);
      flags(item) = flag(item.rank());
    });
    const int common = static_cast<int>(key % n);
    const auto totals = item_reduce(scope, x, Product{});
    const auto prefixes = item_scan(scope, x, Product{});
    const auto chosen = item_shuffle(scope, x, from);
    const auto shared = item_shuffle(scope, pair, common);
    auto votes = per_item<std::uint32_t>(team);
    if constexpr (n <= 32) votes = item_ballot(scope, flags);

    for_items(team, [&](auto item) {
      const int first = item.rank() / n * n;
      T total = value(first);
      std::uint32_t bits = 0;
      for (int i = 0; i < n; ++i) {
        if (i > 0) total = Product{}(total, value(first + i));
        if (first + i == item.rank()) checks.that(prefixes(item) == total);
        if (n <= 32 && flag(first + i)) bits |= 1U << i;
      }
      checks.that(totals(item) == total);
      if (N == 0) checks.that(totals.uniform() == total);
      checks.that(chosen(item) == value(first + from(item)));
      checks.equal(shared(item)[2], first + common);
      checks.equal(votes(item), bits);
    });
  }
};

template <class Items, int N, class T>
void expect_plain_loops() {
  const int seed = count_from("COHORT_TEST_SEED", 1);
  const EveryOperation<Items, N, T> kernel{{}, seed};
  const int league = Items::size < 32 ? 11 + static_cast<int>(mix(seed) % 8) : 2;
  parallel_for("groups", TeamPolicy<Items>(league), kernel);
  EXPECT_TRUE(kernel.checks.passed()) << Items::size << " items in runs of " << kernel.n;
}

TEST(CollectiveItems, WithinAWarpMatchPlainLoops) {
  expect_plain_loops<TeamShape<16>, 0, std::uint32_t>();
  expect_plain_loops<TeamShape<7>, 0, Matrix>();
  expect_plain_loops<TeamShape<3, 4>, 4, SevenBytes>();
  expect_plain_loops<TeamShape<3, 32>, 32, std::uint32_t>();
}

using Eights = TeamPolicy<TeamShape<8>>;

/// Teams of one warp are in different operations at once. Each adds 28 to `sum`.
struct DifferentBranches {
  Checks checks;

  COHORT_FUNCTION void operator()(const Eights::member_type& team) const {
    int unused = 0;
    (*this)(team, unused);
  }

  COHORT_FUNCTION void operator()(const Eights::member_type& team, int& sum) const {
    const auto plus = [](int a, int b) { return a + b; };
    auto x = per_item<int>(team);
    for_items(team, [&](auto item) { sum += x(item) = item.rank(); });
    for (std::uint32_t choices = mix(team.league_rank()) >> 20; choices != 0; choices /= 5) {
      if (choices % 5 == 0) checks.equal(item_reduce(team, x, plus).uniform(), 28);
      if (choices % 5 == 1) checks.equal(item_ballot(team, x).uniform(), 0xfe);
      if (choices % 5 == 2)
        checks.equal(item_shuffle(team, item_scan(team, x, plus), 3).uniform(), 6);
      if (choices % 5 == 3) team.team_barrier();
      if (choices % 5 == 4) checks.equal(team.team_scan(1), team.team_rank());
    }
  }
};

TEST(CollectiveItems, TeamsThatShareAWarpMayTakeDifferentBranches) {
  const DifferentBranches kernel;
  int sum = 0;
  parallel_for("branches", Eights(101), kernel);
  parallel_reduce("branches", Eights(101), kernel, sum);
  EXPECT_TRUE(kernel.checks.passed());
  EXPECT_EQ(sum, 101 * 28);
}

// At wave 64, 48 items share a block, and 64 are a whole wave.
TEST(CollectiveItems, AcrossWarpsMatchPlainLoops) {
  expect_plain_loops<TeamShape<48>, 0, HandCopied>();
  expect_plain_loops<TeamShape<8, 8>, 0, std::uint32_t>();
  expect_plain_loops<TeamShape<150>, 0, Matrix>();
}

TEST(CollectiveItems, TakeAValueLargerThanTheWorkspace) {
  expect_plain_loops<TeamShape<66>, 0, Pack<std::int32_t, 130>>();
}

}  // namespace cohort::test::item_groups
