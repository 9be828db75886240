#include <cohort/containers/graph/idle.hpp>

#include <thread>

namespace cohort::detail {

void idle_on_host(unsigned times) {
  // Spinning is quickest while each thread has a core. Beyond that it only delays the others.
  constexpr unsigned spins_before_yielding = 2000;
  if (times > spins_before_yielding) std::this_thread::yield();
}

}  // namespace cohort::detail
