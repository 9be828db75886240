// How an algorithm runs when it is given no execution space instance.
#pragma once

#include <cohort/core/base/spaces.hpp>
#include <cohort/core/runtime/runtime.hpp>

namespace cohort::detail {

/// Waits for all earlier work, calls `enqueue(instance)`, and waits for that. The instance is on
/// the GPU that holds `data`.
template <class Execution, class Enqueue>
void run_fenced(const Enqueue& enqueue, const void* data = nullptr) {
  cohort::fence();
  const auto instance = instance_near<Execution>(data);
  enqueue(instance);
  instance.fence();
}

}  // namespace cohort::detail
