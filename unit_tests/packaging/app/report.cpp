#include "report.hpp"

#include <cstdio>

#define SPELLING(...) #__VA_ARGS__
#define EXPANSION(...) SPELLING(__VA_ARGS__)

void report() {
  // A macro that is not defined expands to its own name, which starts with an underscore.
  const bool gpu = *EXPANSION(__NVCC__) != '_' || *EXPANSION(__HIP__) != '_';
  std::printf("compiler: %s\n", gpu ? "gpu" : "host");
  std::printf("flags: %s|%s|%d|%d|%d\n", TEXT, EXPANSION(PAIR), FIRST, SECOND, FROM_CXX_FLAGS);
  std::printf("revision: %d\n", revision);
}
