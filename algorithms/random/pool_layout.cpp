#include <cohort/algorithms/random/pool_layout.hpp>

#include <cohort/backends/host/arena.hpp>
#include <cohort/core/base/error.hpp>

#include <bit>
#include <climits>

#ifdef COHORT_ENABLE_OPENMP
#include <omp.h>
#endif

namespace cohort::detail {

unsigned openmp_thread_number() {
#ifdef COHORT_ENABLE_OPENMP
  return omp_get_thread_num();
#else
  return 0;
#endif
}

PoolLayout PoolLayout::of(bool on_gpu, int concurrency, std::uint64_t states) {
  if (states < 1 || states > INT_MAX) {
    fail("cohort: a random pool was asked for %td states, but must have from 1 to %d.",
         static_cast<std::ptrdiff_t>(states), INT_MAX);
  }
  if (on_gpu) return {gpu_pool_threads - 1, 1, 1, states};
  constexpr unsigned apart = false_sharing_bytes / sizeof(std::uint64_t);
  // Very many states belong to items, not threads, and would take too much memory if spread.
  return {std::bit_ceil<unsigned>(concurrency) - 1, apart, states <= 4096 ? apart : 1, states};
}

}  // namespace cohort::detail
