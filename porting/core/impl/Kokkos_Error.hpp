// How libraries that are written for Kokkos raise errors.
#pragma once

#include <Kokkos_Macros.hpp>
#include <cohort/core/abort.hpp>
#include <cohort/core/base/error.hpp>
#include <cohort/core/environment.hpp>

#include <string>

namespace cohort::detail {

/// `status` is what a call of the GPU's runtime returned, and `describe` gives its text.
template <class Code, class Describe>
void require_success(Code status, Describe* describe, const char* call, const char* file,
                     int line) {
  if (status != Code{}) fail("%s:%d: %s failed: %s.", file, line, call, describe(status));
}

}  // namespace cohort::detail

namespace Kokkos {

using namespace cohort;

namespace Experimental {
using BadAlloc = cohort::OutOfMemoryError;
}  // namespace Experimental

namespace Impl {

[[noreturn]] inline void throw_runtime_exception(const std::string& message) {
  throw cohort::Error(message);
}

inline void log_warning(const std::string& message) { cohort::detail::warn(message); }

}  // namespace Impl
}  // namespace Kokkos
