// Reaches the run-time compiler's library, in a way that needs no device.
#include <cohort/rtc.hpp>

#include <cstdio>

int main(int argc, char** argv) {
  try {
    const cohort::RuntimeKernel kernel("", "absent", {.architecture = argv[argc - 1]});
  } catch (const cohort::CompileError& error) {
    std::puts(error.what());
  }
}
