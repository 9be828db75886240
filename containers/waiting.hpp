// How a thread waits for another without stopping that one too.
#pragma once

#include <cohort/core/atomics/atomic_update.hpp>

namespace cohort::detail {

/// The condition of a loop in which lanes wait for each other. Where a warp moves in lockstep, it
/// keeps all lanes inside until none waits, so do all that others wait for within one pass.
template <class Dependent = void>
COHORT_FORCEINLINE bool anyone_waits(bool waiting) {
  if constexpr (COHORT_DEVICE_PASS != 0) {
    return Atomics<Dependent>::keep_waiting(waiting);
  } else {
    return waiting;
  }
}

}  // namespace cohort::detail
