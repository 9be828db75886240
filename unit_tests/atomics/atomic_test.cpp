// Atomics: what each one computes, and that none loses an update.
#include <cohort/core/complex.hpp>

#include "values.hpp"

namespace cohort::test {
namespace atomic_test {

using testing::Each;

/// Each step starts from what the one before left.
template <class T>
void expect_arithmetic_on() {
  const Checks checks;
  const View<T[4]> cells("cells");
  parallel_for(
      1, COHORT_LAMBDA(int) {
        T* const x = &cells(1);
        const auto is = [&](T actual, int expected) {
          checks.equal(static_cast<int>(actual), expected);
        };
        atomic_store(x, 10);
        is(atomic_load(x), 10);
        is(atomic_exchange(x, 12), 10);
        is(atomic_compare_exchange(x, 11, 50), 12);
        is(atomic_compare_exchange(x, 12, 20), 12);
        is(atomic_fetch_add(x, 5), 20);
        is(atomic_sub_fetch(x, 31), -6);
        is(atomic_fetch_mul(x, -4), -6);
        is(atomic_div_fetch(x, 3), 8);
        is(atomic_min_fetch(x, 9), 8);
        is(atomic_fetch_min(x, -2), 8);
        is(atomic_max_fetch(x, -3), -2);
        is(atomic_fetch_max(x, 7), -2);
        is(atomic_fetch_inc(x), 7);
        is(atomic_dec_fetch(x), 7);
        atomic_sub(x, 2);
        atomic_dec(x);
        is(atomic_add_fetch(static_cast<volatile T*>(x), 41), 45);
        if constexpr (std::is_integral_v<T>) {
          is(atomic_mod_fetch(x, 16), 0b1101);
          is(atomic_fetch_and(x, 0b0110), 0b1101);
          is(atomic_or_fetch(x, 0b0101), 0b0101);
          is(atomic_xor_fetch(x, 0b0011), 0b0110);
          is(atomic_lshift_fetch(x, 3), 0b110000);
          is(atomic_rshift_fetch(x, 4), 0b11);
          is(atomic_nand_fetch(x, 1), -2);
        }
        checks.that(cells(0) == 0 && cells(2) == 0);
      });
  EXPECT_TRUE(checks.passed());
}

TEST(Atomic, EachOperationWorksOnOneByte) { expect_arithmetic_on<std::int8_t>(); }
TEST(Atomic, EachOperationWorksOnInt) { expect_arithmetic_on<int>(); }
TEST(Atomic, EachOperationWorksOnLong) { expect_arithmetic_on<long>(); }
TEST(Atomic, EachOperationWorksOnDouble) { expect_arithmetic_on<double>(); }

KERNEL_TEST(Atomic, MinAndMaxOfUnsignedValuesIgnoreTheTopBit) {
  const View<unsigned*> ends = to_view<unsigned>({5, 5});
  parallel_for(
      1, COHORT_LAMBDA(int) {
        atomic_min(&ends(0), 0xF000'0000U);
        atomic_max(&ends(1), 0xF000'0000U);
      });
  EXPECT_THAT(to_vector(ends), testing::ElementsAre(5U, 0xF000'0000U));
}

/// Neighbouring threads hit neighbouring cells, so narrow values share words and lanes share locks.
template <class T>
void expect_no_lost_adds(const T& one, const T& thousand) {
  const View<T*> cells("cells", 4);
  parallel_for(4000, COHORT_LAMBDA(int i) { atomic_add(&cells(i % 4), one); });
  for (const T& cell : to_vector(cells)) EXPECT_TRUE(cell == thousand);
}

template <class Value>
void expect_no_lost_adds() {
  expect_no_lost_adds(Value::of(1), Value::of(1000));
}

TEST(Atomic, NoAddIsLostOnOneByte) { expect_no_lost_adds<std::uint8_t>(1, 1000 % 256); }
TEST(Atomic, NoAddIsLostOnTwoBytes) { expect_no_lost_adds<std::int16_t>(-3, -3000); }
TEST(Atomic, NoAddIsLostOnFloat) { expect_no_lost_adds(0.5F, 500.0F); }
TEST(Atomic, NoAddIsLostOnDouble) { expect_no_lost_adds(0.25, 250.0); }
TEST(Atomic, NoAddIsLostOnAStructOfOneWord) { expect_no_lost_adds<Pack<float, 2, 8>>(); }
TEST(Atomic, NoAddIsLostOnAnUnderAlignedStruct) { expect_no_lost_adds<Pack<std::int16_t, 4>>(); }
TEST(Atomic, NoAddIsLostOnAWideStruct) { expect_no_lost_adds<Pack<double, 3>>(); }

KERNEL_TEST(Atomic, FetchAddHandsOutEachTicketOnce) {
  const View<std::size_t> next("next");
  const View<int*> takers("takers", 5000);
  parallel_for(5000, COHORT_LAMBDA(int) { atomic_inc(&takers(atomic_fetch_add(&next(), 1))); });
  EXPECT_THAT(to_vector(takers), Each(1));
}

KERNEL_TEST(Atomic, AWideValueIsNeverSeenTornAndHasOneWinner) {
  const Checks checks;
  const View<HandCopied> swapped("swapped");
  const View<HandCopied> claimed("claimed");
  const View<int> winners("winners");
  std::int64_t taken_out = 0;
  parallel_reduce(
      1000,
      COHORT_LAMBDA(int i, std::int64_t& sum) {
        const HandCopied mine = HandCopied::of(i + 1);
        const HandCopied old = atomic_exchange(&swapped(), mine);
        const HandCopied now = atomic_load(&swapped());
        checks.that(old == HandCopied::of(old.parts[0]) && now == HandCopied::of(now.parts[0]));
        sum += old.parts[0];
        if (atomic_compare_exchange(&claimed(), HandCopied(), mine) == HandCopied())
          atomic_inc(&winners());
      },
      taken_out);
  EXPECT_TRUE(checks.passed());
  EXPECT_EQ(taken_out + value_of(swapped).parts[0], sum_below(1001));
  EXPECT_EQ(value_of(winners), 1);
}

struct alignas(8) Keyed {
  int key, payload;
  COHORT_FUNCTION bool operator==(const Keyed& other) const { return key == other.key; }
};

KERNEL_TEST(Atomic, CompareExchangeOfOneWordGoesByItsBits) {
  const View<Keyed> keyed("keyed");
  const View<complex<float>> number("number");
  deep_copy(number, complex<float>(NAN, 1));
  parallel_for(
      1, COHORT_LAMBDA(int) {
        atomic_compare_exchange(&keyed(), Keyed{0, 5}, Keyed{1, 1});
        atomic_compare_exchange(&number(), atomic_load(&number()), complex<float>(2, 3));
      });
  EXPECT_EQ(value_of(keyed).key, 0);
  EXPECT_EQ(value_of(number), complex<float>(2, 3));
}

KERNEL_TEST(Atomic, FencesPublishDataToTheLastArrival) {
  constexpr int n = 2000;
  const View<int*> data("data", n);
  const View<int> arrived("arrived");
  const View<std::int64_t> seen("seen");
  parallel_for(
      n, COHORT_LAMBDA(int i) {
        atomic_store(&data(i), i);
        store_fence();
        if (atomic_fetch_inc(&arrived()) != n - 1) return;
        load_fence();
        for (int k = 0; k < n; ++k) seen() += atomic_load(&data(k));
        memory_fence();
      });
  EXPECT_EQ(value_of(seen), sum_below(n));
}

KERNEL_TEST(Atomic, WorksOnScratch) {
  const Checks checks;
  const auto kernel = COHORT_LAMBDA(const Member& team) {
    const ScratchView<double> total(team.team_scratch(0));
    const ScratchView<int> most(team.team_scratch(0));
    const ScratchView<std::uint8_t[4]> counts(team.team_scratch(0));
    single(PerTeam(team), [&] {
      total() = 0;
      most() = 0;
      for (int k = 0; k < 4; ++k) counts(k) = 0;
    });
    team.team_barrier();
    parallel_for(TeamVectorRange(team, 400), [&](int i) {
      atomic_add(&total(), 0.5);
      atomic_max(&most(), i);
      atomic_inc(&counts(i % 4));
    });
    team.team_barrier();
    checks.that(total() == 200.0);
    checks.equal(most(), 399);
    checks.equal(counts(team.team_rank() % 4), 100);
  };
  parallel_for(teams_of(3, 96, kernel, ParallelForTag()).set_scratch_size(0, PerTeam(64)), kernel);
  EXPECT_TRUE(checks.passed());
}

KERNEL_TEST(Atomic, KernelsOfTwoFilesOnTwoInstancesExcludeEachOther) {
  const View<WideValue> sum("sum");
  const Space spaces[] = {Space::create(), Space::create()};
  constexpr int count = 3000;
  add_in_another_file(spaces[0], sum, count);
  parallel_for(
      RangePolicy<>(spaces[1], 0, count),
      COHORT_LAMBDA(int) { atomic_add(&sum(), WideValue::of(1)); });
  fence();
  EXPECT_TRUE(value_of(sum) == WideValue::of(2 * count));
}

}  // namespace atomic_test
}  // namespace cohort::test
