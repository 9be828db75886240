#include <cohort/core/environment.hpp>

#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <atomic>
#include <cstdio>
#include <mutex>
#include <vector>

namespace cohort {
namespace {

struct FinalizeHook {
  void* hook;
  void (*run_once)(void* hook) noexcept;
};

struct FinalizeHooks {
  std::mutex mutex;
  std::vector<FinalizeHook> stack;
};

FinalizeHooks& finalize_hooks() {
  static auto& kept = *new FinalizeHooks;  // Never destroyed, since a static may call finalize.
  return kept;
}

constinit std::atomic<bool> warnings_are_shown = true;
constinit std::atomic<bool> internals_are_tuned = false;

}  // namespace

void detail::push_finalize_hook(void* hook, void (*run_once)(void* hook) noexcept) {
  const std::scoped_lock lock(finalize_hooks().mutex);
  finalize_hooks().stack.push_back({hook, run_once});
}

void detail::run_finalize_hooks() {
  std::unique_lock lock(finalize_hooks().mutex);
  while (!finalize_hooks().stack.empty()) {
    const FinalizeHook last = finalize_hooks().stack.back();
    finalize_hooks().stack.pop_back();
    lock.unlock();  // A hook may push another.
    last.run_once(last.hook);
    lock.lock();
  }
}

void detail::keep_settings(const InitializationSettings& settings) {
  warnings_are_shown = !settings.get_disable_warnings();
  internals_are_tuned = settings.get_tune_internals();
}

void detail::warn(std::string_view message) {
  if (show_warnings()) std::fwrite(message.data(), 1, message.size(), stderr);
}

int num_threads() {
  detail::require_initialized("num_threads");
  const detail::Runtime* const openmp = detail::openmp_runtime();
  return (openmp != nullptr ? openmp : detail::host_runtime())->thread_count();
}

int device_id() {
  if (detail::gpu_runtime() == nullptr) return -1;
  detail::require_initialized("device_id");
  return detail::gpu_runtime()->device_id();
}

int num_devices() {
  if (detail::gpu_runtime() == nullptr) return -1;
  try {
    return detail::gpu_runtime()->device_count();
  } catch (const NoDeviceError&) {
    return 0;
  }
}

bool show_warnings() noexcept { return warnings_are_shown; }
bool tune_internals() noexcept { return internals_are_tuned; }

}  // namespace cohort
