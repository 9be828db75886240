// How an algorithm runs when it is given no execution space instance.
#pragma once

#include <cohort/core/runtime/runtime.hpp>

namespace cohort::detail {

/// Waits for all earlier work, calls `enqueue(instance)`, and waits for that.
template <class Execution, class Enqueue>
void run_fenced(const Enqueue& enqueue) {
  cohort::fence();
  const Execution instance{};
  enqueue(instance);
  instance.fence();
}

}  // namespace cohort::detail
