// Starting, stopping and waiting for the library.
#pragma once

#include <cohort/core/base/error.hpp>
#include <cohort/core/runtime/settings.hpp>

#include <iosfwd>
#include <string_view>

namespace cohort {

/// Once in a program. After an Error from it, it can be called again.
void initialize(const InitializationSettings& settings = {});

/// Takes the --cohort-* flags out of `argv`.
void initialize(int& argc, char** argv);

void finalize();

/// True from initialize to finalize.
bool is_initialized() noexcept;
bool is_finalized() noexcept;

/// Waits for all work on all instances.
void fence(std::string_view label = {});

void print_configuration(std::ostream& out, bool verbose = false);

/// Initializes for as long as it lives.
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

/// Throws unless the library is initialized. `action` and `label` say what was tried.
void require_initialized(const char* action, std::string_view label = {});

/// How messages refer to a kernel or allocation: its label in quotes, or "(unlabelled)".
std::string in_quotes(std::string_view label);

}  // namespace detail
}  // namespace cohort
