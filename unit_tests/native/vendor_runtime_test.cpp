// What a program sees when it calls the vendor's runtime beside Cohort.
#include "support.hpp"

#include <cohort/algorithms/std_algorithms.hpp>
#include <cohort/core/backend/runtime.hpp>

#include COHORT_VENDOR_API_HEADER

namespace cohort::test {
namespace vendor_runtime_test {

constexpr std::size_t mib = std::size_t{1} << 20;

TEST(KeptMemory, FreedViewsAreFreeForTheProgramToo) {
  if (!detail::environment_text("COHORT_MEMORY_CACHE").empty()) GTEST_SKIP() << "A cache is set.";
  const auto make_views = [] {
    std::vector<View<char*>> views(40);
    for (std::size_t i = 0; i < views.size(); ++i) {
      views[i] = View<char*>(view_alloc("freed", WithoutInitializing), (i + 1) * mib / 2);
    }
    return detail::vendor::free_bytes(detail::gpu_id());
  };
  const std::size_t free_with_views = make_views();
  EXPECT_GT(detail::vendor::free_bytes(detail::gpu_id()),
            free_with_views + 380 * mib);  // They took 410 MiB.
}

TEST(KeptMemory, AManagedViewInheritsNoAdvice) {
  const auto is_read_mostly = [](const View<char*, SharedSpace>& view) {
    int answer = -1;
    EXPECT_EQ(COHORT_API(MemRangeGetAttribute)(&answer, sizeof answer,
                                               COHORT_API(MemRangeAttributeReadMostly), view.data(),
                                               view.size()),
              0);
    return answer;
  };
  {
    const View<char*, SharedSpace> advised("advised", 2 * mib);
    // The last argument is the device's number, or from CUDA 13 a struct. This advice ignores it.
    if (COHORT_API(MemAdvise)(advised.data(), advised.size(), COHORT_API(MemAdviseSetReadMostly),
                              {}) != 0) {
      static_cast<void>(COHORT_API(GetLastError)());
      GTEST_SKIP() << "The runtime takes no advice.";
    }
    ASSERT_EQ(is_read_mostly(advised), 1);
  }
  EXPECT_EQ(is_read_mostly(View<char*, SharedSpace>("new", 2 * mib)), 0);
}

/// Too large for any atomic instruction.
struct Wide {
  double parts[4];
  COHORT_FUNCTION Wide operator+(const Wide& other) const {
    return {{parts[0] + other.parts[0], 0, 0, parts[3] + other.parts[3]}};
  }
};

struct AddWide {
  View<Wide> sum;
  COHORT_FUNCTION void operator()(int /*i*/) const { atomic_add(&sum(), Wide{{1, 0, 0, 2}}); }
};

/// Exits with 0 if the graph adds what it should.
void wrap_and_launch_under_capture() {
  const AddWide kernel{View<Wide>("sum")};
  COHORT_API(Stream_t) stream = nullptr;
  COHORT_API(Graph_t) graph = nullptr;
  COHORT_API(GraphExec_t) runnable = nullptr;
  if (COHORT_API(StreamCreate)(&stream) != 0) _exit(1);
  if (COHORT_API(StreamBeginCapture)(stream, COHORT_API(StreamCaptureModeGlobal)) != 0) _exit(2);
  parallel_for(RangePolicy<>(Space(stream), 0, 100), kernel);
  if (COHORT_API(StreamEndCapture)(stream, &graph) != 0) _exit(3);
  if (COHORT_API(GraphInstantiateWithFlags)(&runnable, graph, 0) != 0) _exit(4);
  for (int replay = 0; replay < 3; ++replay) {
    if (COHORT_API(GraphLaunch)(runnable, stream) != 0) _exit(5);
  }
  fence();
  const Wide sum = value_of(kernel.sum);
  _exit(sum.parts[0] == 300 && sum.parts[3] == 600 ? 0 : 6);
}

// In a process of its own, which has made no instance yet.
TEST(StreamDeathTest, TheFirstInstanceMayWrapAStreamThatIsBeingCaptured) {
  EXPECT_EXIT(wrap_and_launch_under_capture(), testing::ExitedWithCode(0), "");
}

struct Count {
  COHORT_FUNCTION void operator()(int i, std::int64_t& sum) const { sum += i; }
  COHORT_FUNCTION void operator()(int i, std::int64_t& sum, bool /*final*/) const { sum += i; }
};

TEST(Waiting, AHostThreadSpinsOnlyIfTheDevicesFlagsAllow) {
  unsigned usual = 0;
  ASSERT_EQ(COHORT_API(GetDeviceFlags)(&usual), 0);
  EXPECT_TRUE(detail::vendor::may_spin(detail::gpu_id()));
  for (const unsigned flag :
       {COHORT_API(DeviceScheduleBlockingSync), COHORT_API(DeviceScheduleYield)}) {
    EXPECT_EQ(COHORT_API(SetDeviceFlags)(flag), 0);
    EXPECT_FALSE(detail::vendor::may_spin(detail::gpu_id()));
    for (const int n : {1000, 3'000'000}) {
      std::int64_t sum = 0;
      std::int64_t total = 0;
      parallel_reduce(n, Count{}, sum);
      parallel_scan(n, Count{}, total);
      EXPECT_EQ(sum, sum_below(n));
      EXPECT_EQ(total, sum_below(n));
    }
  }
  EXPECT_EQ(COHORT_API(SetDeviceFlags)(usual & COHORT_API(DeviceScheduleMask)), 0);
}

struct IsNotZero {
  COHORT_FUNCTION bool operator()(char value) const { return value != 0; }
};

TEST(SelectionLarge, KeepsElementsPast2To32InOrder) {
  constexpr std::int64_t size = (std::int64_t{1} << 32) + 10;
  if (detail::vendor::free_bytes(detail::gpu_id()) < std::size_t{9} << 30)
    GTEST_SKIP() << "It needs 9 GiB.";
  const View<char*> from("from", size);
  const View<char*> to("to", size);
  const auto first = [&](std::int64_t count) {
    return to_vector(subview(to, make_pair(std::int64_t{0}, count)));
  };
  deep_copy(subview(from, 5), char{1});
  deep_copy(subview(from, size / 2), char{2});
  deep_copy(subview(from, size - 2), char{3});
  EXPECT_EQ(copy_if(Space(), from, to, IsNotZero{}) - cohort::begin(to), 3);
  EXPECT_THAT(first(3), testing::ElementsAre(1, 2, 3));
  EXPECT_EQ(unique_copy(Space(), from, to) - cohort::begin(to), 7);
  EXPECT_THAT(first(7), testing::ElementsAre(0, 1, 0, 2, 0, 3, 0));

  deep_copy(from, char{4});
  EXPECT_EQ(copy_if(Space(), from, to, IsNotZero{}) - cohort::begin(to), size);
  EXPECT_EQ(value_of(subview(to, size - 1)), 4);
}

}  // namespace vendor_runtime_test
}  // namespace cohort::test
