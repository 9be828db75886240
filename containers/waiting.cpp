#include <cohort/containers/waiting.hpp>

#include <numeric>
#include <thread>

namespace cohort::detail {

unsigned token_step(unsigned count) {
  unsigned step = 65;
  while (std::gcd(step, count) != 1) ++step;
  return step % count;
}

void yield_host_thread() { std::this_thread::yield(); }

}  // namespace cohort::detail
