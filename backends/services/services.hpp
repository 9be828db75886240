// What algorithms and containers may ask of a backend, beyond the public API. They include nothing
// else of backends/ than this folder. A vendor's library is slow to compile, so the two services
// that need one are apart: sort.hpp and select.hpp.
//
// Besides what is defined here, backends/host/thread_claims.hpp provides and describes:
//
//     exclusive_thread_rank(claim, count, choice)   lets a host thread use data without atomics
//     cached_thread_rank(claim, count)              the same, with an inline fast path
//     acquire_host_token(flags, count)              the host's side of a UniqueToken
//     padded_words, padded_word_stride(count)       keep threads' words on separate cache lines
#pragma once

#include <cohort/backends/api.hpp>
#include <cohort/backends/host/thread_claims.hpp>

namespace cohort::detail {

/// A number that running threads seldom share. It is the same on every run of a kernel.
COHORT_FORCEINLINE unsigned repeatable_thread_number() {
#if COHORT_DEVICE_PASS
  // A warp's threads get consecutive numbers, in flat kernels and in teams.
  const vendor::Dim3 index = vendor::thread_index();
  return vendor::block_index() * 256 + index.x + index.y + index.z * vendor::warp_size();
#elif defined(COHORT_ENABLE_OPENMP)
  return Backend<OpenMP>::thread_number();
#else
  return 0;
#endif
}

// For GPU kernels alone: a small number that running threads seldom share, and the call that a
// thread makes each time that it must wait for another.
#ifdef COHORT_ENABLE_GPU
using vendor::let_others_run;
using vendor::thread_slot;
#else
unsigned thread_slot();
void let_others_run(unsigned times);
#endif

/// The condition of a loop in which lanes wait for each other. Where a warp runs in lockstep, all
/// its lanes stay in the loop until none waits. So release a lock in the iteration that took it.
template <class Dependent = void>
COHORT_FORCEINLINE bool anyone_waits(bool waiting) {
  COHORT_IF_ON_DEVICE((return Atomics<Dependent>::keep_waiting(waiting);))
  COHORT_IF_ON_HOST((return waiting;))
}

}  // namespace cohort::detail
