// Native kernels that are compiled at run time, by NVRTC or hipRTC. Link cohort::rtc.
#pragma once

#include <cohort/cohort.hpp>

#include <cohort/backends/gpu/rtc/runtime_kernel.hpp>

#include <string_view>
#include <type_traits>

static_assert(cohort::HasNativeKernels<cohort::DefaultExecutionSpace>,
              "cohort: this backend has no native kernels to compile at run time. They need "
              "-DCOHORT_BACKEND=cuda or hip");

namespace cohort {
namespace detail {

/// The source cannot name a View's type, so it gets the pointer.
template <class T>
auto runtime_argument([[maybe_unused]] std::string_view label, const T& argument) {
  if constexpr (is_view_v<T>) {
    if (!argument.span_is_contiguous()) refuse_strided_view(label);
    keep_views_of(argument);
    return argument.data();
  } else {
    return argument;
  }
}

template <class T>
constexpr Parameter parameter_of() {
  return {std::is_pointer_v<T> || std::is_null_pointer_v<T> ? ParameterKind::pointer
          : std::is_floating_point_v<T>                     ? ParameterKind::floating
          : std::is_integral_v<T> || std::is_enum_v<T>      ? ParameterKind::integer
                                                            : ParameterKind::other,
          sizeof(T)};
}

}  // namespace detail

/// Enqueues `kernel` on the policy's instance, and does not wait for it. Arguments are not
/// converted: each must have its parameter's size and kind. A contiguous View stands for its
/// data(). Throws Error, before anything runs, for any other argument or a launch that is over a
/// limit.
template <class Space, class... Arguments>
void launch(std::string_view label, const NativePolicy<Space>& policy, const RuntimeKernel& kernel,
            const Arguments&... arguments) {
  detail::require_reachable_views<Space, Arguments...>();
  [&]<class... Passed>(Passed... passed) {
    check_arguments(kernel, label, {detail::parameter_of<Passed>()...});
    void* addresses[] = {nullptr, static_cast<void*>(__builtin_addressof(passed))...};
    detail::launch_native(label, policy, kernel, false, addresses);
  }(detail::runtime_argument(label, arguments)...);
}

}  // namespace cohort
