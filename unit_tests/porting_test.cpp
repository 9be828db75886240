// What programs written for Kokkos do with its namespace and macros.
#include <Kokkos_Core.hpp>

#include "support.hpp"

namespace {

/// Its default value is not the identity of a sum, so a reduce that ignores the trait is wrong.
struct Tally {
  int count = 1000;

  KOKKOS_INLINE_FUNCTION Tally& operator+=(const Tally& other) {
    count += other.count;
    return *this;
  }
};

}  // namespace

namespace Kokkos {

template <>
struct reduction_identity<Tally> {
  KOKKOS_FORCEINLINE_FUNCTION static Tally sum() { return {0}; }
};

inline void deep_copy(Tally& tally, const View<int>& count) {
  Kokkos::deep_copy(tally.count, count);
}

}  // namespace Kokkos

namespace {

static_assert(std::is_same_v<Kokkos::View<int*>, cohort::View<int*>>);
static_assert(Kokkos::reduction_identity<int>::min() == INT_MAX);
static_assert(KOKKOS_VERSION_GREATER_EQUAL(4, 7, 0) && KOKKOS_VERSION_LESS(5, 0, 0));

KERNEL_TEST(Porting, ReducersStartFromAnIdentitySpecialisedInKokkos) {
  Tally total;
  Kokkos::parallel_reduce(
      100, KOKKOS_LAMBDA(int i, Tally& tally) { tally.count += i; }, Kokkos::Sum<Tally>(total));
  EXPECT_EQ(total.count, 4950);
}

TEST(Porting, AProgramsOverloadJoinsTheLibrarys) {
  const Kokkos::View<int> count("count");
  Kokkos::deep_copy(count, 7);
  Tally tally;
  Kokkos::deep_copy(tally, count);
  EXPECT_EQ(tally.count, 7);
}

TEST(Porting, HostCodeRunsOnlyTheHostBranch) {
  int host = 0, device = 0;
  KOKKOS_IF_ON_HOST((const int one = 1, two = 2; host = one + two;))
  KOKKOS_IF_ON_DEVICE((device = 1;))
  EXPECT_EQ(host, 3);
  EXPECT_EQ(device, 0);
}

}  // namespace
