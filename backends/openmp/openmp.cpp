#include <cohort/backends/openmp/openmp.hpp>

#include <cohort/core/backend/runtime.hpp>

#include <omp.h>

#include <algorithm>
#include <ostream>

namespace cohort {
namespace {

int pool_size = 1;

bool run_in_parallel(int ranks, int team_size, const detail::ThreadTask* work) {
  const int was_dynamic = omp_get_dynamic();
  if (was_dynamic != 0) omp_set_dynamic(0);
  bool enough = true;
  // The whole pool starts, since libgomp ends the threads that a smaller region leaves out.
#pragma omp parallel num_threads(pool_size)
  {
    // The runtime may still give fewer threads than were asked for. Each then runs several ranks.
    const int usable = omp_get_num_threads() / team_size * team_size;
    const int thread = omp_get_thread_num();
    if (usable == 0 && thread == 0) enough = false;
    for (int rank = thread; rank < ranks && thread < usable; rank += usable) (*work)(rank);
  }
  if (was_dynamic != 0) omp_set_dynamic(1);
  return enough;
}

struct OpenMPRuntime final : detail::PoolRuntime {
  void start(const InitializationSettings& settings) override {
    // The program's own parallel regions follow the choice too.
    if (settings.has_num_threads()) omp_set_num_threads(settings.get_num_threads());
    pool_size = omp_get_max_active_levels() == 0
                    ? 1
                    : std::min(omp_get_max_threads(), omp_get_thread_limit());
    // The runtime ends the program if it cannot start a thread, so start them while there is
    // memory.
    run_in_parallel(0, 1, nullptr);
  }

  int thread_count() const override { return pool_size; }

  int copying_threads() const override { return thread_pool(OpenMP()).size; }

  void on_each_thread(detail::FunctionRef<void(int)> work) const override {
    static const OpenMP own_instance = OpenMP::create();
    const detail::HostLaunch launch("deep_copy", thread_pool(own_instance));
    detail::run_chunks(launch, detail::Partition(launch.pool.size, launch.pool.size),
                       [&](detail::Chunk chunk) { work(static_cast<int>(chunk.index)); });
  }

  void describe(std::ostream& out) const override {
    out << "OpenMP: " << pool_size << " threads\n";
  }
};

constinit OpenMPRuntime the_openmp_runtime;

}  // namespace

detail::ThreadPool thread_pool(const OpenMP& space) {
  const detail::ThreadPool* const replay = detail::replay_pool;
  const int level = replay != nullptr ? 0 : omp_get_active_level();
  if (detail::inside_kernel || (level > 0 && level >= omp_get_max_active_levels())) {
    return {space.instance_};
  }
  const int most = detail::most_threads_of(space.instance_);
  return {space.instance_, most != 0 ? std::min(most, pool_size) : pool_size,
          replay != nullptr ? replay->run : run_in_parallel};
}

OpenMP::OpenMP(int threads) {
  if (threads < 1) {
    detail::fail("cohort: an OpenMP instance was asked for %d threads, but needs at least 1.",
                 threads);
  }
  instance_ = detail::new_host_instance(threads);
}

int OpenMP::concurrency() {
  detail::require_initialized("a query of the thread count");
  if (omp_in_parallel() == 0) return pool_size;
  return std::max(thread_pool(OpenMP()).size, omp_get_num_threads());
}

unsigned detail::Backend<OpenMP>::thread_number() { return omp_get_thread_num(); }

detail::PoolRuntime* detail::openmp_runtime() { return &the_openmp_runtime; }

}  // namespace cohort
