// What a View's type says, hooks, and a layout written in Kokkos's way.
#include <Kokkos_ViewOffset.hpp>
#include <cohort/core/view/hooks.hpp>

#include "support.hpp"

#include <tuple>

namespace cohort::test::view_types_test {

/// Rows of fixed length that lie 10 elements apart.
struct Banded {
  using array_layout = Banded;
  std::size_t dimension[Kokkos::ARRAY_LAYOUT_MAX_RANK];
  COHORT_FUNCTION explicit Banded(std::size_t rows = 0) : dimension{rows} {}
};

}  // namespace cohort::test::view_types_test

template <class Dimension>
struct Kokkos::Impl::ViewOffset<Dimension, cohort::test::view_types_test::Banded, void> {
  using Layout = cohort::test::view_types_test::Banded;
  using is_regular = std::true_type;
  Dimension m_dim;

  ViewOffset() = default;
  COHORT_FUNCTION ViewOffset(std::integral_constant<unsigned, 0> /*padding*/, const Layout& layout)
      : m_dim(layout.dimension[0], 0, 0, 0, 0, 0, 0, 0) {}
  COHORT_FUNCTION std::size_t operator()(std::size_t i, std::size_t j) const { return 10 * i + j; }
  COHORT_FUNCTION std::size_t size() const { return m_dim.N0 * m_dim.N1; }
  COHORT_FUNCTION std::size_t span() const { return m_dim.N0 * 10; }
  COHORT_FUNCTION Layout layout() const { return Layout(m_dim.N0); }
  COHORT_FUNCTION void stride(std::size_t* strides) const {
    strides[0] = 10;
    strides[1] = 1;
  }
};

namespace cohort::test {
namespace view_types_test {

template <class Data, class... More>
using Host = View<Data, LayoutRight, HostSpace, More...>;
using HostDevice = HostSpace::device_type;

static_assert(View<int[]>::rank_dynamic() == 1 && View<int[][3]>::static_extent(1) == 3);
static_assert(!MemoryRandomAccess::is_unmanaged);
static_assert(std::is_same_v<Host<int[3], MemoryUnmanaged>::uniform_runtime_const_type,
                             View<const int*, LayoutLeft, HostDevice, MemoryTraits<>>>);
static_assert(
    std::is_same_v<Host<int* [3]>::uniform_nomemspace_type::memory_space, AnonymousSpace>);
static_assert(std::is_same_v<
              decltype(common_view_alloc_prop(Host<int*>(), Host<float>()))::value_type, float>);

static_assert(is_always_assignable_v<Host<const int**>&, const Host<int* [3]>&>);
static_assert(!is_always_assignable_v<Host<int* [3]>, Host<int**>>);
static_assert(!is_always_assignable_v<Host<int*>, Host<const int*>>);
static_assert(!is_always_assignable_v<const Host<int*>, Host<int*>>);

TEST(ViewTypes, AssignabilityFollowsTheExtents) {
  Host<int* [3]> target;
  EXPECT_TRUE(is_assignable(target, Host<int**>("fits", 5, 3)));
  EXPECT_FALSE(is_assignable(target, Host<int**>("too wide", 5, 4)));
  EXPECT_FALSE(is_assignable(target, Host<int*>("of another rank", 3)));
}

TEST(ViewTypes, AMirrorCopyWithoutASpaceIsOnTheHost) {
  EXPECT_EQ(create_mirror_view_and_copy(to_view<int>({4, 5, 6}))(2), 6);
}

TEST(ViewTypes, ASizeThatOverflowsIsAFailedAllocation) {
  EXPECT_THAT(
      [] { return View<double*>("vast", std::size_t{1} << 62); },
      testing::Throws<OutOfMemoryError>(testing::Property(&OutOfMemoryError::label, "vast")));
}

struct Recorder {
  using Watched = Host<int*, SubscribableViewHooks<Recorder>>;
  using Call = std::tuple<char, const void*, const void*>;
  static inline std::vector<Call> calls;

  static void copy_constructed(Watched& to, const Watched& from) {
    calls.emplace_back('c', &to, &from);
  }
  static void move_constructed(Watched& to, const Watched& from) {
    calls.emplace_back('m', &to, &from);
  }
  static void copy_assigned(Watched& to, const Watched& from) {
    calls.emplace_back('C', &to, &from);
  }
  static void move_assigned(Watched& to, const Watched& from) {
    calls.emplace_back('M', &to, &from);
  }
};

TEST(ViewTypes, HooksHearOfEachCopyAndMoveAndOfNothingElse) {
  using Call = Recorder::Call;
  Recorder::calls.clear();
  Recorder::Watched a("a", 3);
  Recorder::Watched b(a);
  Recorder::Watched c(std::move(b));
  const void* const third = &c;
  b = a;
  a = std::move(c);
  EXPECT_THAT(Recorder::calls, testing::ElementsAre(Call('c', &b, &a), Call('m', third, &b),
                                                    Call('C', &b, &a), Call('M', &a, third)));
  EXPECT_EQ(a.use_count(), 2);
}

KERNEL_TEST(ViewTypes, ALayoutMayBeAViewOffset) {
  const View<int* [3], Banded> banded("banded", 4);
  const View<int* [3], Banded, MemoryTraits<Atomic | Unmanaged>> atomic = banded;
  parallel_for(12, COHORT_LAMBDA(int n) { atomic(n / 3, n % 3) += n; });
  const auto host = create_mirror_view_and_copy(banded);
  EXPECT_EQ(host.span(), 40U);
  EXPECT_EQ(host.data()[32], 11);
  EXPECT_EQ(subview(host, ALL, 1)(2), 7);
  const View<int**, LayoutStride, HostSpace> strided = host;
  EXPECT_EQ(&strided(3, 2), &host(3, 2));
}

}  // namespace view_types_test
}  // namespace cohort::test
