// The one exception type, and how the library raises it.
#pragma once

#include <cohort/core/macros.hpp>

#include <cstdio>
#include <stdexcept>
#include <string>

namespace cohort {

/// Thrown for a request that cannot be met. The library stays usable afterwards.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown when device or host memory has run out, even with all that was cached given back.
class OutOfMemoryError : public Error {
 public:
  using Error::Error;
};

/// Thrown by initialize when a GPU build finds no GPU.
class NoDeviceError : public Error {
 public:
  using Error::Error;
};

namespace detail {

/// Throws an Error with a printf-style message, and keeps that code out of users' objects.
[[noreturn, gnu::cold, gnu::format(printf, 1, 2)]] void fail(const char* format, ...);

[[gnu::format(printf, 1, 2)]] std::string format_text(const char* format, ...);

}  // namespace detail
}  // namespace cohort
