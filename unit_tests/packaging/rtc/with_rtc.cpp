// Reaches the run-time compiler's library, in a way that needs no device.
#include <cohort/rtc.hpp>

#include <cstdio>

int main() {
  try {
    const cohort::RuntimeKernel kernel("", "absent", {.architecture = "none"});
  } catch (const cohort::CompileError& error) {
    std::puts(error.what());
  }
}
