// What initialize has chosen, and work for finalize to do.
#pragma once

#include <string_view>

namespace cohort {

class InitializationSettings;

namespace detail {

// For initialize and finalize.
void keep_settings(const InitializationSettings& settings);
void run_finalize_hooks();

/// `run_once` calls the hook, and then deletes it.
void push_finalize_hook(void* hook, void (*run_once)(void* hook) noexcept);

/// Writes `message` to standard error as it is, unless warnings are disabled.
void warn(std::string_view message);

}  // namespace detail

/// The threads of DefaultHostExecutionSpace. Throws Error outside initialize and finalize.
[[nodiscard]] int num_threads();

/// The GPU in use, or -1 in a build without one. With one, it throws as num_threads does.
[[nodiscard]] int device_id();

/// The GPUs that the vendor's runtime sees, or -1 in a build without any. It needs no initialize.
[[nodiscard]] int num_devices();

/// False under the setting disable_warnings.
bool show_warnings() noexcept;

/// The setting tune_internals.
bool tune_internals() noexcept;

/// Has finalize call `hook()` while Views and launches still work, the last hook first. It may be
/// called before initialize, and from any thread. A hook that throws ends the program.
template <class Hook>
void push_finalize_hook(Hook hook) {
  detail::push_finalize_hook(new Hook(static_cast<Hook&&>(hook)), [](void* kept) noexcept {
    auto* const typed = static_cast<Hook*>(kept);
    (*typed)();
    delete typed;
  });
}

}  // namespace cohort
