// Each mistake in a native launch's arguments ends in one message.
// backends: cuda hip
#include <cohort/cohort.hpp>

__global__ void kernel(cohort::View<float*> /*x*/, int /*n*/) {}
__global__ void host_kernel(cohort::View<float*, cohort::HostSpace> /*x*/) {}

void use(const cohort::NativePolicy<>& policy) {
  // error: the arguments do not match the native kernel
  cohort::launch("too few", policy, kernel, cohort::View<float*>());
  // error: the arguments do not match the native kernel
  cohort::launch("wrong element", policy, kernel, cohort::View<double*>(), 1);
  // error: a native kernel cannot read a View in host memory
  cohort::launch("host memory", policy, host_kernel, cohort::View<float*, cohort::HostSpace>());
}
