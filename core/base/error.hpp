// The one exception type, and how the library raises it.
#pragma once

#include <cohort/core/macros.hpp>

#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>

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
  /// `remark` is a sentence to add to the message.
  OutOfMemoryError(std::string_view space, std::size_t bytes, std::string_view label,
                   std::string_view remark = {});

  // What was asked for. They are empty if the GPU's runtime lacked memory for its own needs.
  const std::string& memory_space_name() const noexcept { return space_; }
  std::size_t allocation_size() const noexcept { return bytes_; }
  const std::string& label() const noexcept { return label_; }

 private:
  std::string space_;
  std::size_t bytes_ = 0;
  std::string label_;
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
