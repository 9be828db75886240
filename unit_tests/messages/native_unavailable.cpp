// A backend with no native kernels says so, once, however much of their interface is used.
// backends: serial openmp emulated

// error: this backend has no native kernels to compile at run time
#include <cohort/rtc.hpp>

void kernel(int /*n*/) {}

void use() {
  // error: this execution space has no native kernels. They need Cuda or HIP
  const cohort::NativePolicy<> policy(1, 32, cohort::SharedMemBytes{64});
  cohort::launch("kernel", policy, kernel, policy.block_size_max(kernel));
  cohort::plan(policy, kernel);
}
