// The team's matrix product, against plain loops. The numbers are small and whole, so that every
// order of the additions gives the same sum.
#include "support.hpp"

#include <cohort/algorithms/team_matrix.hpp>

#include <random>

namespace cohort::test::team_matrix_test {

using Result = View<double**, LayoutRight>;

COHORT_INLINE int number(int seed, int i, int j) {
  return static_cast<int>(mix(seed, i * 1000 + j) % 7) - 3;
}

/// Where an operand lies in scratch. Run-time strides let one kernel try every layout.
struct Placement {
  int level;
  int offset;
  int padding;
  bool by_columns;

  static Placement draw(std::mt19937& random) {
    const auto usually_whole = [&] {
      return static_cast<int>(random() % 4 == 0 ? 3 : random() % 2 * 8);
    };
    return {random() % 6 == 0 ? 1 : 0, usually_whole(), usually_whole(), random() % 2 == 0};
  }

  /// The gaps are left unset, which on the emulated GPU means NaN.
  template <class T, int Rows, int Columns, class Team>
  COHORT_FUNCTION auto fill(const Team& team, int seed) const {
    void* const room =
        team.team_scratch(level).get_shmem_aligned(sizeof(T[Rows + 9][Columns + 9]), 16);
    const View<T[Rows][Columns], LayoutStride, Space::scratch_memory_space> tile(
        static_cast<T*>(room) + offset, by_columns
                                            ? LayoutStride(Rows, 1, Columns, Rows + padding)
                                            : LayoutStride(Rows, Columns + padding, Columns, 1));
    parallel_for(TeamThreadRange(team, Rows * Columns), [&](int n) {
      tile(n / Columns, n % Columns) = static_cast<T>(number(seed, n / Columns, n % Columns));
    });
    team.team_barrier();
    return tile;
  }
};

template <class Policy>
Policy with_room() {
  return Policy(2).set_scratch_size(0, PerTeam(40'000)).set_scratch_size(1, PerTeam(40'000));
}

/// The second team writes `2 (a b) + j + a b` somewhere on a smaller or larger matrix.
template <class Sum, class T, int M, int N, int K, int Items>
void expect_products() {
  using Policy = TeamPolicy<TeamShape<Items>>;
  std::mt19937 random(count_from("COHORT_TEST_SEED", 3));
  for (int trial = 0; trial < count_from("COHORT_TEST_TRIALS", 12); ++trial) {
    const Placement left = Placement::draw(random);
    const Placement right = Placement::draw(random);
    const int row = static_cast<int>(random() % 5) - 2;
    const int column = static_cast<int>(random() % 5) - 2;
    const Result c("c", M, N);
    parallel_for(
        with_room<Policy>(), COHORT_LAMBDA(const typename Policy::member_type& team) {
          const auto a = left.fill<T, M, K>(team, trial);
          const auto b = right.fill<T, N, K>(team, -trial - 1);
          auto sum = accumulator<Sum, M, N>(team);
          for (int pass = 0; pass < 2; ++pass) {
            multiply_add(team, sum, a, transposed(b));
            if (pass == 0) for_elements(team, sum, [](int, int j, Sum& x) { x = 2 * x + j; });
          }
          if (team.league_rank() == 1) store(team, sum, c, row, column);
        });
    std::vector<double> expected(c.size());
    for (int i = std::max(0, -row); i < std::min(M, M - row); ++i) {
      for (int j = std::max(0, -column); j < std::min(N, N - column); ++j) {
        double& x = expected[(row + i) * N + column + j] = j;
        for (int k = 0; k < K; ++k) x += 3 * number(trial, i, k) * number(-trial - 1, j, k);
      }
    }
    ASSERT_EQ(to_vector(c), expected) << "trial " << trial;
  }
}

TEST(TeamMatrix, MultipliesDoubles) { expect_products<double, double, 32, 48, 16, 128>(); }
TEST(TeamMatrix, MultipliesHalves) { expect_products<float, half_t, 64, 32, 32, 64>(); }
TEST(TeamMatrix, MultipliesBfloat16OfOddExtents) {
  expect_products<float, bhalf_t, 19, 13, 69, 96>();
}
TEST(TeamMatrix, MultipliesFloatsInATeamOfAnySize) {
  expect_products<float, float, 10, 7, 5, 12>();
}

/// With `s = a b`, it finds `(s - the largest of each row of s) c`, and keeps `s` in registers.
template <class Sum, class T, int M, int N, int Items>
void expect_chained_products() {
  using Policy = TeamPolicy<TeamShape<Items>>;
  constexpr int depth = 3;
  constexpr int width = 16;
  std::mt19937 random(count_from("COHORT_TEST_SEED", 4));
  for (int trial = 0; trial < count_from("COHORT_TEST_TRIALS", 6); ++trial) {
    const Placement place = Placement::draw(random);
    const Result found("found", M, width);
    parallel_for(
        with_room<Policy>(), COHORT_LAMBDA(const typename Policy::member_type& team) {
          auto s = accumulator<Sum, M, N, WholeRows>(team);
          const auto a = place.fill<T, M, depth>(team, trial);
          multiply_add(team, s, a, place.fill<T, depth, N>(team, 100));
          const auto largest = reduce_rows(team, s, [](Sum x, Sum y) { return x < y ? y : x; });
          auto shift = per_row(s, Sum{1});
          for_rows(team, s, [&](auto i) { shift(i) *= largest(i); });
          for_elements(team, s, [&](auto i, int, Sum& x) { x -= shift(i); });
          auto out = accumulator<Sum, M, width, WholeRows>(team);
          multiply_add(team, out, rounded_to<T>(s), place.fill<T, N, width>(team, 200));
          if (team.league_rank() == 1) store(team, out, found);
        });
    std::vector<double> expected(found.size());
    for (int i = 0; i < M; ++i) {
      int s[N] = {};
      for (int n = 0; n < N * depth; ++n) {
        s[n % N] += number(trial, i, n / N) * number(100, n / N, n % N);
      }
      const int largest = *std::max_element(s, s + N);
      for (int n = 0; n < N * width; ++n) {
        expected[i * width + n / N] += (s[n % N] - largest) * number(200, n % N, n / N);
      }
    }
    ASSERT_EQ(to_vector(found), expected) << "trial " << trial;
  }
}

TEST(TeamMatrix, AnAccumulatorOfWholeRowsIsReducedAndMultiplied) {
  expect_chained_products<float, bhalf_t, 32, 32, 64>();
}
TEST(TeamMatrix, WholeRowsMayBeShorterThanTheirLanes) {
  expect_chained_products<double, double, 21, 5, 32>();
}

KERNEL_TEST(TeamMatrix, FloatsKeepTheirPrecisionAndRoundedToDoesNot) {
  using Policy = TeamPolicy<TeamShape<32>>;
  constexpr float fine = 1 + 0x1p-20F;
  const View<float[16][16]> diagonal("diagonal");
  const Result exact("exact", 16, 16);
  const Result rounded("rounded", 16, 16);
  parallel_for(16, COHORT_LAMBDA(int i) { diagonal(i, i) = fine; });
  parallel_for(
      Policy(1), COHORT_LAMBDA(const Policy::member_type& team) {
        auto square = accumulator<float, 16, 16, WholeRows>(team);
        auto cube = square;
        multiply_add(team, square, diagonal, diagonal);
        multiply_add(team, cube, rounded_to<half_t>(square), diagonal);
        for_elements(team, square, cube, [&](int i, int j, float x, float y) {
          exact(i, j) = x;
          rounded(i, j) = y;
        });
      });
  EXPECT_EQ(to_vector(exact)[17], 1 + 0x1p-19);
  EXPECT_EQ(to_vector(rounded)[17], fine);
}

KERNEL_TEST(TeamMatrix, AnAccumulatorMayBeItsOwnLeftSide) {
  using Policy = TeamPolicy<TeamShape<32>>;
  const View<double[9][9]> ones("ones");
  const Result found("found", 2, 9);
  deep_copy(ones, 1);
  parallel_for(
      Policy(1), COHORT_LAMBDA(const Policy::member_type& team) {
        auto sum = accumulator<double, 2, 9, WholeRows>(team);
        for_elements(team, sum, [](int, int, double& x) { x = 1; });
        multiply_add(team, sum, sum, ones);
        store(team, sum, found);
      });
  EXPECT_THAT(to_vector(found), testing::Each(10));
}

KERNEL_TEST(TeamMatrix, AStoreToOtherExtentsStopsTheKernel) {
  using Policy = TeamPolicy<TeamShape<32>>;
  const Result c("c", 8, 9);
  const auto kernel = COHORT_LAMBDA(const Policy::member_type& team) {
    store(team, accumulator<double, 8, 8>(team), c);
  };
  expect_to_stop([&] { parallel_for(Policy(1), kernel); }, "extent 1 is 9 in the destination");
}

}  // namespace cohort::test::team_matrix_test
