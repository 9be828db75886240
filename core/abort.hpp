// Printing, stopping and asserting, in kernels and on the host.
#pragma once

#include <cohort/core/macros.hpp>
#include <cohort/core/numerics/number_traits.hpp>

#include <cstdio>
#include <cstdlib>
#include <type_traits>

namespace cohort {

/// A GPU's output appears at the next fence.
using ::printf;

/// Passes halves as doubles, as C does floats, so that `%f` prints them.
template <class... Arguments>
  requires(detail::is_half<Arguments> || ...)
COHORT_INLINE int printf(const char* format, Arguments... arguments) {
  return ::printf(
      format,
      static_cast<std::conditional_t<detail::is_half<Arguments>, double, Arguments>>(arguments)...);
}

/// Prints `message`. Ends the process on the host, and on a GPU the kernel, whose fence throws.
[[noreturn]] COHORT_INLINE void abort(const char* message) {
#if COHORT_DEVICE_PASS
  COHORT_STOP_KERNEL("%s\n", message);
  __builtin_unreachable();  // nvcc misses the one inside the macro.
#else
  std::fprintf(stderr, "%s\n", message);
  std::abort();
#endif
}

}  // namespace cohort

#define COHORT_TEXT_OF(tokens) #tokens
#define COHORT_TEXT_OF_VALUE(macro) COHORT_TEXT_OF(macro)

/// Calls cohort::abort unless the condition holds. NDEBUG turns it off.
#ifdef NDEBUG
#define COHORT_ASSERT(...) static_cast<void>(0)
#else
#define COHORT_ASSERT(...)                                                             \
  (static_cast<bool>(__VA_ARGS__) ? static_cast<void>(0)                               \
                                  : ::cohort::abort(__FILE__ ":" COHORT_TEXT_OF_VALUE( \
                                        __LINE__) ": assertion failed: " #__VA_ARGS__))
#endif
