// A kernel compiled from a source string. Users include <cohort/rtc.hpp>.
#pragma once

#include <cohort/backends/gpu/rtc/signature.hpp>
#include <cohort/core/base/error.hpp>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cohort {

/// Its message ends with the compiler's log.
class CompileError : public Error {
 public:
  using Error::Error;
};

struct KernelProperties {
  struct Define {
    std::string name;
    std::string value = "1";
  };

  std::vector<Define> defines{};
  /// One word each, for NVRTC or hipRTC.
  std::vector<std::string> options{};
  /// The dynamic shared memory of each launch whose policy has no SharedMemBytes.
  std::size_t shared_bytes = 0;
  /// Such as "sm_90a" or "gfx90a", in place of the device's. Compiling then needs no device.
  std::string architecture{};
};

namespace detail {

struct NativeKernel;

[[noreturn]] void refuse_strided_view(std::string_view label);

}  // namespace detail

/// Copies share the code, which the first launch or query loads. The last waits for the device.
class RuntimeKernel {
 public:
  /// Compiles the __global__ function `name`, which may be like "ns::scale<float>".
  RuntimeKernel(std::string_view source, std::string_view name,
                const KernelProperties& properties = {});

  // A move copies, so that no RuntimeKernel is ever empty.
  RuntimeKernel(const RuntimeKernel&) = default;
  RuntimeKernel& operator=(const RuntimeKernel&) = default;

  /// The compiler's warnings.
  const std::string& log() const;

  friend const detail::NativeKernel& loaded_kernel(const RuntimeKernel& kernel, int device);
  friend void check_arguments(const RuntimeKernel& kernel, std::string_view label,
                              std::initializer_list<detail::Parameter> arguments);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace cohort
