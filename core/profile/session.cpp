// Starts and ends the profiler.
#include <cohort/core/profile/session.hpp>

#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/environment.hpp>
#include <cohort/core/profile/gpu_times.hpp>
#include <cohort/core/profile/report.hpp>
#include <cohort/core/profile/text.hpp>
#include <cohort/core/runtime/runtime.hpp>
#include <cohort/core/tools/listeners.hpp>

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <thread>

namespace cohort::detail::profile {
namespace {

struct Job {
  bool wants_profile = false;
  int rank = -1;
  int process = 0;
  std::string hardware;
};

Job& this_job() {
  static Job& kept = *new Job;  // Never destroyed, since it is read at exit.
  return kept;
}

/// The process's rank in its job, or -1 if it is alone. The schedulers' variables are last, since
/// under mpirun in a batch job every rank inherits the same value.
int rank_in_job() {
  struct Launcher {
    const char* rank;
    const char* size;
  };
  constexpr Launcher launchers[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                                    {"PMI_RANK", "PMI_SIZE"},
                                    {"PALS_RANKID", nullptr},
                                    {"JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE"},
                                    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
                                    {"PMIX_RANK", nullptr},
                                    {"SLURM_PROCID", "SLURM_NTASKS"}};
  for (const auto& [rank, size] : launchers) {
    const std::string text = environment_text(rank);
    if (text.empty()) continue;
    return size != nullptr && environment_text(size) == "1" ? -1 : parse_integer(rank, text);
  }
  return -1;
}

void set_running(bool runs) {
  const std::scoped_lock lock(listeners().mutex);
  __atomic_store_n(&is_running, runs, __ATOMIC_RELAXED);
  listeners().publish();
}

/// After finalize the GPU is idle. A program that exits without it may have left a kernel that
/// never ends, so this wait has a limit.
bool wait_for_gpu_times() {
  constexpr double longest_seconds = 2;
  for (const Stopwatch waited; !collect_gpu_times();) {
    if (waited.seconds() > longest_seconds) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

}  // namespace

constinit bool is_running = false;

Session& session() {
  static Session& kept = *new Session;  // Never destroyed, since static objects end calls too.
  return kept;
}

void configure(std::string_view setting) {
  constexpr std::string_view extension = ".json";
  const std::string parsed = parse_profile("set_profile's argument", setting);
  this_job().wants_profile = parsed != "0";
  if (!this_job().wants_profile) return;
  session().trace.reset();  // An earlier initialize may have failed.
  this_job().rank = rank_in_job();
  if (parsed == "1") return;
  std::string path = parsed;
  if (this_job().rank >= 0) {
    path.insert(path.size() - extension.size(), "." + std::to_string(this_job().rank));
  }
  session().trace = std::make_unique<Trace>(path, this_job().rank);
}

void start() {
  Job& job = this_job();
  if (!job.wants_profile) return;
  job.process = getpid();
  job.hardware = format_text("%d host thread%s", num_threads(), num_threads() == 1 ? "" : "s");
  if (gpu_runtime() != nullptr) {
    job.hardware = std::string(gpu_runtime()->device_name()) + " and " + job.hardware;
  }
  thread_number();
  // It runs before the handlers of the GPU's runtime, which were added earlier.
  std::atexit(finish);
  session().clock.reset();
  set_running(true);
}

void finish() noexcept {
  const Job& job = this_job();
  if (!is_on() || getpid() != job.process) return;
  set_running(false);
  while (innermost_call() != nullptr) end_call();
  while (pop_region()) {
  }
  const bool has_all_times = wait_for_gpu_times();

  const std::scoped_lock lock(session().mutex);
  Records& records = session().records;
  records.end_run(session().clock.seconds());
  std::string text = "\nCohort profile";
  if (job.rank >= 0) text += format_text(" of rank %d", job.rank);
  text += ": " + time_text(records.run_seconds) + " from initialize to " +
          (is_finalized() ? "finalize" : "exit") + ", on " + job.hardware + "\n";
  if (!has_all_times) text += "The GPU had not finished, so its last times are missing.\n";
  if (session().trace) {
    session().trace->close();
    text += session().trace->summary() + "\n";
  }
  text += report(records, gpu_runtime() != nullptr);
  std::fflush(stdout);  // In a log of both streams, the report then follows the program's output.
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace cohort::detail::profile
