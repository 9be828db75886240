// Starting, stopping and waiting for the library.
#pragma once

#include <cohort/core/base/error.hpp>
#include <cohort/core/runtime/settings.hpp>

#include <iosfwd>
#include <string_view>

namespace cohort {

/// Starts the backends. Call it once, before any View or launch. What `settings` leaves unset comes
/// from the COHORT_* variables. Throws NoDeviceError if a GPU build finds no GPU, and Error for a
/// bad setting or a second start. If it fails, it may be called again.
void initialize(const InitializationSettings& settings = {});

/// The same, with settings from the --cohort-* flags, which it removes from `argv`.
void initialize(int& argc, char** argv);

/// Runs the finalize hooks, waits for all work, stops the backends and writes the tuning file.
/// Views may outlive it, but the library cannot be started again. Throws Error unless it is
/// initialized.
void finalize();

/// True from initialize to finalize.
bool is_initialized() noexcept;
bool is_finalized() noexcept;

/// Waits for all work on all instances; inside a host kernel, only for the GPU. Throws Error if a
/// GPU kernel has failed. Does nothing unless the library is initialized. Tools see the label.
void fence(std::string_view label = {});

/// Writes the version, and what each backend runs on. Throws Error outside initialize and finalize.
void print_configuration(std::ostream& out, bool verbose = false);

/// Calls initialize, and finalize when it is destroyed. If that fails, it ends the program.
class [[nodiscard]] ScopeGuard {
 public:
  explicit ScopeGuard(const InitializationSettings& settings = {}) { initialize(settings); }
  ScopeGuard(int& argc, char** argv) { initialize(argc, argv); }
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
  ~ScopeGuard();
};

namespace detail {

/// For a layer over Cohort: initialize also reads flags and variables with these prefixes, where
/// Cohort's own leave a setting open. Returns true, so that a variable's initializer can call it.
bool accept_prefixes(const char* flags, const char* variables) noexcept;

/// A fence that tools do not hear of.
void fence_unreported();

/// Throws unless the library is initialized. `action` and `label` say what was tried.
void require_initialized(const char* action, std::string_view label = {});

/// How messages refer to a kernel or allocation: its label in quotes, or "(unlabelled)".
std::string in_quotes(std::string_view label);

}  // namespace detail
}  // namespace cohort
