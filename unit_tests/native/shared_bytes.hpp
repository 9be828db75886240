// Expectations that hold for native kernels, whenever they were compiled.
//
// Each takes a kernel `(unsigned long long* right, unsigned bytes)` whose blocks fill `bytes` of
// dynamic shared memory, read them back through other threads, and count the right ones.
#pragma once

#include "support.hpp"

namespace cohort::test {

/// Not a multiple of 16.
inline constexpr int static_test_bytes = 3004;

/// As the runtime reports it, and not through the planner.
inline std::size_t device_shared_bytes() { return detail::gpu_limits().shared_per_block; }

template <class Kernel>
void expect_right_bytes(const Kernel& kernel, const NativePolicy<>& policy, std::size_t bytes) {
  const View<unsigned long long> right("right");
  launch("mirror", policy, kernel, right.data(), static_cast<unsigned>(bytes));
  EXPECT_EQ(value_of(right), bytes * plan(policy, kernel).league_size);
}

template <class Kernel>
void expect_200_kb_to_work(const Kernel& kernel) {
  constexpr std::size_t bytes = 200 * 1024;
  if (device_shared_bytes() < bytes) GTEST_SKIP() << "This device has less shared memory.";
  expect_right_bytes(kernel, NativePolicy(300, 256, SharedMemBytes{bytes}), bytes);
  expect_right_bytes(kernel, NativePolicy(300, AUTO, SharedMemBytes{bytes}), bytes);
}

template <class Kernel>
void expect_an_exact_maximum(const Kernel& kernel, std::size_t static_bytes) {
  NativePolicy policy(3, 256);
  const std::size_t most = policy.shared_mem_max(kernel);
  EXPECT_EQ(most, (device_shared_bytes() - static_bytes) / 16 * 16);

  policy.set_scratch(SharedMemBytes{most + 1});
  EXPECT_FALSE(plan(policy, kernel).fits());
  EXPECT_THAT([&] { expect_right_bytes(kernel, policy, 0); },
              throws_error_with("mirror", std::to_string(most + 1) + " bytes",
                                "limit is " + std::to_string(most),
                                std::to_string(device_shared_bytes() - most) + " bytes of static",
                                "shared_mem_max"));

  expect_right_bytes(kernel, policy.set_scratch(SharedMemBytes{most}), most);
}

}  // namespace cohort::test
