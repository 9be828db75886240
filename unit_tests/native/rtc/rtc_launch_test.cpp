// Kernels that are compiled at run time, on a device.
#include "native/shared_bytes.hpp"

#include <cohort/rtc.hpp>

namespace cohort::test {
namespace {

/// The kernel that shared_bytes.hpp describes.
constexpr const char* mirror_source = R"(
extern "C" __global__ void mirror(unsigned long long* right, unsigned bytes) {
  extern __shared__ unsigned char dynamic[];
  for (unsigned i = threadIdx.x; i < bytes; i += blockDim.x) dynamic[i] = (i + blockIdx.x) % 251;
  bool intact = true;
#ifdef WORDS
  __shared__ volatile unsigned fixed[WORDS];
  for (unsigned i = threadIdx.x; i < WORDS; i += blockDim.x) fixed[i] = ~i;
  __syncthreads();
  for (unsigned i = 0; i < WORDS; ++i) intact = intact && fixed[i] == ~i;
#endif
  __syncthreads();
  unsigned long long count = 0;
  for (unsigned i = bytes - 1 - threadIdx.x; i < bytes; i -= blockDim.x) {
    if (intact && dynamic[i] == (i + blockIdx.x) % 251) ++count;
  }
  atomicAdd(right, count);
})";

constexpr const char* scale_source = R"(
template <class Real>
__global__ void __launch_bounds__(64) scale(Real* x, Real factor) {
  x[threadIdx.x] = x[threadIdx.x] * factor + OFFSET;
})";

TEST(RuntimeKernel, Uses200KBOfDynamicSharedMemory) {
  expect_200_kb_to_work(RuntimeKernel(mirror_source, "mirror"));
}

TEST(RuntimeKernel, TheMaximumIsUsableAndOneByteMoreIsRefused) {
  expect_an_exact_maximum(RuntimeKernel(mirror_source, "mirror"), 0);
}

TEST(RuntimeKernel, StaticSharedMemoryCountsAgainstTheMaximum) {
  const KernelProperties properties{.defines = {{"WORDS", std::to_string(static_test_bytes / 4)}}};
  expect_an_exact_maximum(RuntimeKernel(mirror_source, "mirror", properties), static_test_bytes);
}

TEST(RuntimeKernel, ItsSharedBytesHoldUnlessThePolicyHasSome) {
  const RuntimeKernel kernel(mirror_source, "mirror", {.shared_bytes = 60'000});
  EXPECT_EQ(plan(NativePolicy(2, 64), kernel).dynamic_bytes, 60'000U);
  EXPECT_EQ(plan(NativePolicy(2, 64, SharedMemBytes{0}), kernel).dynamic_bytes, 0U);
  expect_right_bytes(kernel, NativePolicy(2, 64), 60'000);
}

TEST(RuntimeKernel, ATemplateTakesAViewOnItsOwnInstanceAndMayBeDroppedAtOnce) {
  const View<double*> x = to_view<double>({1, 2, 3});
  const Space instance = Space::create();
  launch("scale", NativePolicy(instance, 1, 3),
         RuntimeKernel(scale_source, "scale<double>", {.defines = {{"OFFSET", "0.5"}}}), x, 10.0);
  instance.fence();
  EXPECT_EQ(to_vector(x), (std::vector{10.5, 20.5, 30.5}));
}

TEST(RuntimeKernel, ItsLaunchBoundsLimitTheBlock) {
  const RuntimeKernel kernel(scale_source, "scale<float>", {.defines = {{"OFFSET"}}});
  EXPECT_EQ(NativePolicy(1, AUTO).block_size_max(kernel), 64);
  EXPECT_THAT([&] { launch("wide", NativePolicy(1, 65), kernel, View<float*>("x", 65), 1.0F); },
              throws_error_with("wide", "65", "64"));
}

}  // namespace
}  // namespace cohort::test
