// The user's own __global__ functions: shapes, dynamic shared memory, layouts and instances.
#include "native/shared_bytes.hpp"

#include <numeric>

namespace cohort::test {
namespace launch_test {

/// Each thread writes its own place in the whole grid there.
__global__ void number_threads(View<int*> places, long first) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned place = block * blockDim.x * blockDim.y * blockDim.z + thread;
  places(place) = static_cast<int>(first + place);
}

__global__ void __launch_bounds__(128) at_most_128(View<int> threads) {
  threads() = static_cast<int>(blockDim.x);
}

/// The kernel that shared_bytes.hpp describes.
template <int StaticWords>
__global__ void mirror_bytes(unsigned long long* right, unsigned bytes) {
  extern __shared__ unsigned char dynamic[];
  for (unsigned i = threadIdx.x; i < bytes; i += blockDim.x) dynamic[i] = (i + blockIdx.x) % 251;
  bool intact = true;
  if constexpr (StaticWords > 0) {
    __shared__ volatile unsigned fixed[StaticWords];
    for (unsigned i = threadIdx.x; i < StaticWords; i += blockDim.x) fixed[i] = ~i;
    __syncthreads();
    for (unsigned i = 0; i < StaticWords; ++i) intact = intact && fixed[i] == ~i;
  }
  __syncthreads();
  unsigned long long count = 0;
  for (unsigned i = threadIdx.x; i < bytes; i += blockDim.x) {
    const unsigned from = bytes - 1 - i;
    if (intact && dynamic[from] == (from + blockIdx.x) % 251) ++count;
  }
  atomicAdd(right, count);
}

std::vector<int> counting(int count, int first) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

TEST(Native, RunsEachThreadOfAThreeDimensionalGrid) {
  const View<int*> places("places", 2 * 3 * 4 * 5 * 6 * 7);
  launch("numbers", NativePolicy({2, 3, 4}, {5, 6, 7}), number_threads, places, 10);
  EXPECT_EQ(to_vector(places), counting(5040, 10));
  launch("numbers", NativePolicy(dim3(24), dim3(30, 7)), number_threads, places, 20);
  EXPECT_EQ(to_vector(places), counting(5040, 20));
}

TEST(Native, AnEmptyGridRunsNothing) {
  const View<int*> places("places", 1);
  launch("empty", NativePolicy({4, 0}, 1), number_threads, places, 7);
  EXPECT_EQ(to_vector(places), std::vector{0});
}

TEST(Native, Uses200KBOfDynamicSharedMemory) { expect_200_kb_to_work(mirror_bytes<0>); }

TEST(Native, TheMaximumIsUsableAndOneByteMoreIsRefused) {
  expect_an_exact_maximum(mirror_bytes<0>, 0);
}

TEST(Native, StaticSharedMemoryCountsAgainstTheMaximum) {
  expect_an_exact_maximum(mirror_bytes<static_test_bytes / 4>, static_test_bytes);
}

TEST(Native, TheMaximumForResidentTeamsKeepsThemResident) {
  NativePolicy policy(1000, 128);
  const std::size_t bytes = policy.shared_mem_max(mirror_bytes<0>, ResidentTeams{3});
  EXPECT_GT(bytes, device_shared_bytes() / 4);
  EXPECT_EQ(plan(policy.set_scratch(SharedMemBytes{bytes}), mirror_bytes<0>).resident_teams, 3);
  EXPECT_EQ(plan(policy.set_scratch(SharedMemBytes{bytes + 1}), mirror_bytes<0>).resident_teams, 2);
  EXPECT_EQ(policy.shared_mem_max(mirror_bytes<0>, ResidentTeams{1000}), 0U);
}

TEST(Native, AutoRunsThePlannedBlockWithinTheLaunchBounds) {
  const View<int> threads("threads");
  for (const int blocks : {1, 100'000}) {
    const NativePolicy policy(blocks, AUTO);
    launch("auto", policy, at_most_128, threads);
    EXPECT_EQ(value_of(threads), plan(policy, at_most_128).team_size);
    EXPECT_THAT(value_of(threads), testing::AnyOf(32, 64, 128));
    EXPECT_EQ(policy.block_size_max(at_most_128), 128);
  }
}

TEST(Native, BadShapesAreRefusedBeforeAnythingRuns) {
  const View<int> threads("threads");
  const auto with = [&](const NativePolicy<>& policy) {
    return [=] { launch("shape", policy, at_most_128, threads); };
  };
  EXPECT_THAT(with({1, {43, 3}}), throws_error_with("shape", "129", "128", "__launch_bounds__"));
  EXPECT_THAT(with({1, 0}), throws_error_with("block is 0 x 1 x 1"));
  EXPECT_THAT(with({{1, 70'000}, 1}), throws_error_with("grid is 1 x 70000 x 1", "y extent"));
  EXPECT_EQ(value_of(threads), 0);
  with({{1, 65'535}, 128})();
  EXPECT_EQ(value_of(threads), 128);
}

TEST(Native, LaunchesAreOrderedOnTheirOwnInstance) {
  const Space instances[] = {Space::create(), Space::create()};
  const View<int*, SharedHostPinnedSpace> results[] = {
      View<int*, SharedHostPinnedSpace>("a", 4096), View<int*, SharedHostPinnedSpace>("b", 4096)};
  const View<int*> places[] = {View<int*>("a", 4096), View<int*>("b", 4096)};
  for (const int i : {0, 1}) {
    deep_copy(instances[i], places[i], 0);
    launch("own stream", NativePolicy(instances[i], 64, 64), number_threads, places[i], 5 + i);
    deep_copy(instances[i], results[i], places[i]);
  }
  for (const int i : {0, 1}) {
    instances[i].fence();
    EXPECT_EQ(std::vector(results[i].data(), results[i].data() + 4096), counting(4096, 5 + i));
  }
}

struct Buffers {
  ScratchBuffer<char*, AtLevel0> early;
  ScratchBuffer<double*, AtLevel0> late;
  ScratchBuffer<int*, AtLevel0> own;
  ScratchBuffer<int*> spare;
  ScratchPhase second;
};

/// Fills each buffer with marks of its block, and reads them back through other threads.
template <class Buffer>
__device__ void fill_and_check(const NativeBlock& block, const Buffer& buffer, int salt,
                               const Checks& checks) {
  const int length = buffer.extent_int(0);
  const auto mark = [&](int i) { return mix(i, block.league_rank() + salt) % 100; };
  for (int i = block.team_rank(); i < length; i += block.team_size()) buffer(i) = mark(i);
  block.team_barrier();  // The buffer is full.
  for (int i = block.team_rank(); i < length; i += block.team_size()) {
    checks.equal(static_cast<int>(buffer(length - 1 - i)), mark(length - 1 - i));
  }
}

__global__ void use_layout(NativeBlock block, Buffers buffers, Checks checks) {
  extern __shared__ unsigned char dynamic[];
  if (block.team_rank() < 5) dynamic[block.team_rank()] = 200;
  const auto own = buffers.own(block);
  for (int i = 0; i < 3; ++i) own(i) = 3 * block.team_rank() + i;

  fill_and_check(block, buffers.early(block), 1, checks);
  buffers.second.enter(block);
  fill_and_check(block, buffers.late(block), 2, checks);
  fill_and_check(block, buffers.spare(block), 3, checks);

  checks.equal(reinterpret_cast<std::uintptr_t>(buffers.late(block).data()) % 256, 0);
  for (int i = 0; i < 3; ++i) checks.equal(own(i), 3 * block.team_rank() + i);
  for (int i = 0; i < 5; ++i) checks.equal(dynamic[i], 200);
}

TEST(Native, ALayoutsBuffersAreApartAtBothLevelsAndBesideRawBytes) {
  struct Case {
    int level;
    int length;
    bool in_device_memory;
  };
  for (const Case spare : {Case{1, 7, false}, Case{1, 100'001, true},
                           Case{prefer_level0, 501, false}, Case{prefer_level0, 100'001, true}}) {
    ScratchLayout layout;
    const ScratchPhase second = layout.phase();
    const Buffers buffers{layout.in(layout.phase()).per_team<char*>(0, 1001),
                          layout.in(second).aligned(256).per_team<double*>(0, 333),
                          layout.per_thread<int*>(0, 3),
                          layout.per_team<int*>(spare.level, spare.length), second};
    const NativePolicy policy({3, 2, 2}, {16, 5, 3}, SharedMemBytes{5}, layout);
    EXPECT_EQ(plan(policy, use_layout).level1_total_bytes > 0, spare.in_device_memory);
    const Checks checks;
    launch("layout", policy, use_layout, buffers, checks);
    EXPECT_TRUE(checks.passed()) << plan(policy, use_layout);
  }
}

TEST(Native, ALayoutNeedsAKernelThatTakesABlock) {
  ScratchLayout layout;
  layout.per_team<int*>(0, 4);
  const NativePolicy policy(1, 1, layout);
  EXPECT_THAT([&] { launch("no block", policy, at_most_128, View<int>()); },
              throws_error_with("no block", "NativeBlock"));
}

}  // namespace launch_test
}  // namespace cohort::test
