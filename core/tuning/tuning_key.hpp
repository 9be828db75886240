// The digests that identify a tuning result. They are part of the tuning file's format.
#pragma once

#include <cohort/core/plan/inputs.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace cohort::detail {

/// FNV-1a. Unlike std::hash, it does not change with the standard library.
class Digest {
 public:
  Digest& add(std::uint64_t number) {
    value_ = (value_ ^ number) * 0x100000001b3;
    return *this;
  }
  Digest& add(std::string_view text) {
    for (const unsigned char letter : text) add(letter);
    return add(text.size());
  }
  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0xcbf29ce484222325;
};

/// Sizes that are tuned together have one class. There are two classes to each power of two.
std::uint64_t size_class(std::uint64_t size);

/// The program or shared library that holds some code.
struct Binary {
  std::string name;
  /// A digest of the whole file.
  std::uint64_t build;
};

/// Reads each file once. The caller serialises its calls.
const Binary& binary_holding(const void* code);

/// The model of the GPU or CPU, and its number of threads.
std::uint64_t device_digest(const DeviceLimits& device);

}  // namespace cohort::detail
