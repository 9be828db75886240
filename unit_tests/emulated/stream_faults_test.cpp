// Views on the wrong GPU. Real GPUs may reach each other's memory, and end at a fault.
#include "runtime/stream_support.hpp"

#include <cohort/algorithms/sort.hpp>
#include <cohort/containers/bitset.hpp>
#include <cohort/containers/memory_pool.hpp>
#include <cohort/containers/scatter_view.hpp>
#include <cohort/containers/unique_token.hpp>
#include <cohort/containers/unordered_map.hpp>

namespace cohort::test {
namespace stream_faults_test {

using namespace stream_support;
using Memory = Space::memory_space;

TEST_F(StreamDevices, EachHasItsOwnLimitsAndMemory) {
  const bool is_amd = detail::environment_text("COHORT_EMULATED_DEVICE").starts_with("h100,mi250x");
  if (!is_amd) GTEST_SKIP() << "It needs an H100 and then an MI250X.";
  EXPECT_GT(Teams(1, 1).team_scratch_max(0), 200'000U);
  EXPECT_LT(Teams(far, 1, 1).team_scratch_max(0), 65'536U);
  const auto widest = [](const Space& on) {
    return plan(Teams(on, 1, 1, 64), stream_model::StepTeamKernel{}, ParallelForTag())
        .vector_length;
  };
  EXPECT_EQ(widest(Space()), 32);
  EXPECT_EQ(widest(far), 64);
  const std::size_t free_here = detail::vendor::free_bytes(device_id());
  const auto take = [&](std::size_t gib) {
    return View<char*>(view_alloc(far, WithoutInitializing, "large"), gib << 30);
  };
  const View<char*> taken = take(60);
  EXPECT_EQ(detail::vendor::free_bytes(device_id()), free_here);
  EXPECT_THAT([&] { take(10); }, throws_error_with("\"large\"", "GPU 1 has"));
}

TEST_F(StreamDevices, AKernelThatUsesAViewOfAnotherNamesItAndOneThatOnlyHoldsItRuns) {
  const View<unsigned*> near("near", n);
  const View<unsigned*> own(view_alloc(far, "own"), n);
  unsigned sum = 1;
  parallel_reduce("holds", RangePolicy<>(far, 0, n), StepKernel{near, own, 0}, sum);
  EXPECT_EQ(sum, 0U);
  const auto launch = [&] {
    parallel_for("uses", RangePolicy<>(far, 0, n), StepKernel{own, near, 0});
    far.fence();
  };
  EXPECT_THAT(launch,
              throws_error_with("\"uses\"", "runs on GPU 1", "\"near\", which is on GPU 0"));
  // A real GPU reports only that some kernel failed, to which this is added.
  EXPECT_THAT(detail::suspected_cause(), testing::HasSubstr("\"uses\", which ran on GPU 1 and "
                                                            "holds the View \"near\" of GPU 0"));
}

TEST_F(StreamDevices, CallsThatWouldUseAViewOfAnotherThrowAtOnce) {
  const View<unsigned*> near("near", n);
  const View<unsigned*> own(view_alloc(far, "own"), n);
  const auto refused = throws_error_with("runs on GPU 1", "\"near\" is on GPU 0");
  EXPECT_THAT([&] { deep_copy(far, near, 1U); }, refused);
  EXPECT_THAT([&] { cohort::sort(far, near); }, refused);
  EXPECT_THAT(
      [&] { parallel_reduce(RangePolicy<>(far, 0, n), StepKernel{own, own, 0}, subview(near, 0)); },
      refused);
}

/// Its constructor and destructor run in kernels.
struct Counted {
  int value = 3;
  Counted() = default;
  Counted(const Counted&) = default;
  Counted& operator=(const Counted&) = default;
  ~Counted() { *static_cast<volatile int*>(&value) = 0; }
};

TEST_F(StreamDevices, TheLibrarysOwnKernelsAndMemoryFollowTheView) {
  const View<unsigned*> keys(view_alloc(Memory::on_device(other), "keys"), 3);
  deep_copy(keys, to_view<unsigned>({3, 1, 2}));
  cohort::sort(keys);
  EXPECT_THAT(to_vector(keys), testing::ElementsAre(1, 2, 3));
  const UniqueToken<Space, UniqueTokenScope::Global> first_made_here;
  const UniqueToken<Space, UniqueTokenScope::Global> tokens(far);
  {
    const View<Counted*> counted(view_alloc(Memory::on_device(other), "counted"), 3);
    parallel_for(RangePolicy<>(far, 0, 3), [=](int i) {
      const int token = tokens.acquire();
      keys(i) *= counted(i).value;
      tokens.release(token);
    });
  }
  EXPECT_THAT(to_vector(keys), testing::ElementsAre(3, 6, 9));
}

TEST_F(StreamDevices, ContainersStayOnTheDeviceThatTheyWereMadeFor) {
  const Bitset<> bits(view_alloc(far), 40);
  UnorderedMap<int, int> map(view_alloc(far), 10);
  ScatterView<unsigned*> counts(view_alloc(far, "counts"), 2);
  const MemoryPool<Space> pool(Memory::on_device(other), 4096);
  const View<unsigned*> total(view_alloc(far, "total"), 3);
  const auto fill = [&] {
    parallel_for(RangePolicy<>(far, 0, 5), [=](int i) {
      bits.set(i);
      map.insert(i, i);
      counts.access()(i % 2) += pool.allocate(64) != nullptr ? 1U : 0U;
    });
    far.fence();
  };
  fill();
  EXPECT_EQ(bits.count(), 5U);
  map.rehash(100);
  EXPECT_EQ(map.size(), 5U);
  map.clear();
  counts.reset();
  fence();
  fill();
  EXPECT_EQ(map.size(), 5U);
  counts.resize(far, 3);
  contribute(total, counts);
  EXPECT_THAT(to_vector(total), testing::ElementsAre(3, 2, 0));
  EXPECT_THAT([&] { counts.resize(4); }, throws_error_with("resize runs on GPU 0", "\"counts\""));
}

}  // namespace stream_faults_test
}  // namespace cohort::test
