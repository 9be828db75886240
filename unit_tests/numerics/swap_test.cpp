// A type's own kokkos_swap is the one that containers and algorithms call.
#include <cohort/algorithms/std_algorithms.hpp>
#include <cohort/core/array.hpp>

#include "support.hpp"

namespace cohort::test {
namespace swap_test {

/// Swapping exchanges the values, and counts in place.
struct Counted {
  int value;
  int swaps;

  bool operator==(const Counted&) const = default;
  COHORT_FUNCTION friend void kokkos_swap(Counted& a, Counted& b) {
    cohort::kokkos_swap(a.value, b.value);
    ++a.swaps;
    ++b.swaps;
  }
};

struct Pinned {
  Pinned(const Pinned&) = delete;
};
template <class T>
concept CanSwap = requires(T& x) { cohort::kokkos_swap(x, x); };
static_assert(CanSwap<int[2][3]> && CanSwap<Array<Pinned, 0>> && !CanSwap<Array<Pinned, 1>>);

KERNEL_TEST(Swap, ArraysAndPairsUseTheirElementsOwn) {
  const Checks checks;
  parallel_for(
      1, COHORT_LAMBDA(int) {
        using Nest = pair<int, Array<Counted[1], 2>>;
        Nest a[1] = {}, b[1] = {};
        a[0].first = 1;
        a[0].second[1][0].value = 2;
        cohort::kokkos_swap(a, b);
        checks.that(a[0].first == 0 && b[0].first == 1);
        checks.that(a[0].second[1][0].value == 0 && b[0].second[1][0].value == 2);
        checks.that(a[0].second[0][0].swaps == 1 && b[0].second[1][0].swaps == 1);
      });
  EXPECT_TRUE(checks.passed());
}

TEST(Swap, AlgorithmsUseTheElementsOwn) {
  const auto a = to_view<Counted>({{1, 0}, {2, 0}, {3, 0}});
  const auto b = to_view<Counted>({{4, 0}, {5, 0}, {6, 0}});
  cohort::reverse(Space(), a);
  cohort::swap_ranges(Space(), a, b);
  EXPECT_EQ(to_vector(a), (std::vector<Counted>{{4, 2}, {5, 1}, {6, 2}}));
  EXPECT_EQ(to_vector(b), (std::vector<Counted>{{3, 1}, {2, 1}, {1, 1}}));
}

}  // namespace swap_test
}  // namespace cohort::test
