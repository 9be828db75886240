#include <cohort/core/runtime/runtime.hpp>

#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/environment.hpp>
#include <cohort/core/graph/recording.hpp>
#include <cohort/core/tools/events.hpp>
#include <cohort/core/tools/library.hpp>
#include <cohort/core/tools/listeners.hpp>
#include <cohort/core/tuning/tuning.hpp>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <sstream>

namespace cohort {
namespace {

enum class Stage : std::uint8_t { before, running, after };
constinit std::atomic<Stage> stage{Stage::before};

constinit const char* other_flags = nullptr;
constinit const char* other_variables = nullptr;

template <class Visit>
void for_each_runtime(const Visit& visit) {
  using namespace detail;
  Runtime* const all[] = {host_runtime(), openmp_runtime(), gpu_runtime()};
  for (Runtime* const runtime : all) {
    if (runtime != nullptr) visit(*runtime);
  }
}

void find_gpu_profiler() {
  if (detail::gpu_runtime() == nullptr) return;
  const std::scoped_lock lock(detail::listeners().mutex);
  detail::listeners().gpu = detail::gpu_runtime()->profiler();
  detail::listeners().publish();
}

/// The flags that are left with the other prefix are most likely mistyped.
void warn_of_unknown_flags(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    if (!detail::normalized(argv[i]).starts_with(other_flags)) continue;
    detail::warn(detail::format_text(
        "cohort: ignoring the unknown flag %s. %shelp lists them all.\n", argv[i], other_flags));
  }
}

}  // namespace

#ifndef COHORT_ENABLE_OPENMP
detail::PoolRuntime* detail::openmp_runtime() { return nullptr; }
#endif
#ifndef COHORT_ENABLE_GPU
detail::GpuRuntime* detail::gpu_runtime() { return nullptr; }
#endif

constinit thread_local bool detail::inside_kernel = false;
constinit thread_local bool detail::views_are_bytes = false;

void initialize(const InitializationSettings& settings) {
  if (stage != Stage::before) {
    detail::fail("cohort: initialize was called %s. Call it once in a program.",
                 stage == Stage::running ? "twice" : "after finalize");
  }
  InitializationSettings all = settings;
  detail::take_environment("COHORT_", all);
  if (other_variables != nullptr) detail::take_environment(other_variables, all);
  detail::take_tools_variables(all);
  if (all.has_num_threads() && all.get_num_threads() < 1) {
    detail::fail(
        "cohort: the thread count (--cohort-num-threads, COHORT_NUM_THREADS) is %d, but must be at "
        "least 1.",
        all.get_num_threads());
  }
  if (all.has_map_device_id_by()) {
    all.set_map_device_id_by(detail::parse_device_mapping("set_map_device_id_by's argument",
                                                          all.get_map_device_id_by()));
  }
  // These come first, so that a bad path leaves nothing started.
  detail::start_tuning(all.get_tune(), all.get_tune() || !all.has_tune(), all.get_tune_file());
  detail::profile::configure(all.get_profile());
  void* const tool = detail::open_tool_library(all.get_tools_libs());
  for_each_runtime([&](detail::Runtime& runtime) { runtime.start(all); });
  stage = Stage::running;
  detail::keep_settings(all);
  find_gpu_profiler();
  if (all.get_print_configuration()) {
    std::ostringstream text;
    print_configuration(text);
    std::fputs(text.str().c_str(), stdout);
  }
  if (!detail::start_tool(tool, all)) {
    finalize();
    std::exit(EXIT_SUCCESS);
  }
  kokkos_tools::declareMetadata("Cohort Version", COHORT_VERSION_STRING);
  kokkos_tools::declareMetadata("Default Device", detail::default_space_name);
  detail::profile::start();
}

void initialize(int& argc, char** argv) {
  InitializationSettings settings;
  if (other_flags != nullptr) detail::take_flags(argc, argv, other_flags, settings);
  detail::take_flags(argc, argv, "--cohort-", settings);
  initialize(settings);
  if (other_flags != nullptr) warn_of_unknown_flags(argc, argv);
}

void finalize() {
  detail::require_initialized("finalize");
  detail::run_finalize_hooks();
  detail::host_runtime()->fence();
  kokkos_tools::finalize();
  stage = Stage::after;
  {
    const detail::profile::Call wait(detail::profile::Activity::wait, "finalize");
    for_each_runtime([](detail::Runtime& runtime) { runtime.stop(); });
  }
  detail::profile::finish();
  detail::stop_tuning();
}

bool is_initialized() noexcept { return stage == Stage::running; }
bool is_finalized() noexcept { return stage == Stage::after; }

void fence(std::string_view label) {
  detail::refuse_recorded_fence(label);
  const detail::FenceEvent event(label, nullptr, 0);
  detail::fence_unreported();
}

void detail::fence_unreported() {
  for_each_runtime([](Runtime& runtime) { runtime.fence(); });
}

void print_configuration(std::ostream& out, bool /*verbose*/) {
  detail::require_initialized("print_configuration");
  out << "Cohort " COHORT_VERSION_STRING "\n";
  for_each_runtime([&](const detail::Runtime& runtime) { runtime.describe(out); });
}

ScopeGuard::~ScopeGuard() {
  try {
    if (is_initialized()) finalize();
  } catch (const std::exception& error) {
    // A kernel failed and no call has reported it, so the program must not end as a success.
    std::fprintf(stderr, "%s\n", error.what());
    if (std::uncaught_exceptions() == 0) std::terminate();
  }
}

bool detail::accept_prefixes(const char* flags, const char* variables) noexcept {
  other_flags = flags;
  other_variables = variables;
  return true;
}

void detail::require_initialized(const char* action, std::string_view label) {
  if (stage == Stage::running) return;
  fail("cohort: %s%s%s came %s. Use Cohort between cohort::initialize and cohort::finalize.",
       action, label.empty() ? "" : " ", label.empty() ? "" : in_quotes(label).c_str(),
       is_finalized() ? "after finalize" : "before initialize");
}

std::string detail::in_quotes(std::string_view label) {
  return label.empty() ? "(unlabelled)" : '"' + std::string(label) + '"';
}

}  // namespace cohort
