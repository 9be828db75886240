// Traits that tell spaces, devices and policies from other types.
#pragma once

#include <cohort/core/base/spaces.hpp>

#include <type_traits>

namespace cohort {
namespace detail {

template <class T>
concept AnyDevice = std::same_as<std::remove_cv_t<T>, typename T::device_type>;

/// A class that derives from a policy is one too.
template <class T>
concept AnyPolicy = std::is_base_of_v<typename T::execution_policy, T>;

template <class T>
struct SpacesOf {
  using execution_space = void;
  using memory_space = void;
};

template <class T>
  requires requires {
    typename T::execution_space;
    typename T::memory_space;
  }
struct SpacesOf<T> {
  using execution_space = typename T::execution_space;
  using memory_space = typename T::memory_space;
};

}  // namespace detail

/// True for a Device, with or without const.
template <class T>
inline constexpr bool is_device_v = detail::AnyDevice<T>;
template <class T>
struct is_device : std::bool_constant<is_device_v<T>> {};

/// True for an execution space, a memory space or a Device. Its members `execution_space` and
/// `memory_space` are those of `T`, or void.
template <class T>
struct is_space : std::bool_constant<AnyExecutionSpace<T> || AnyMemorySpace<T> || is_device_v<T>>,
                  detail::SpacesOf<T> {};

/// True for a policy that parallel_for takes.
template <class T>
inline constexpr bool is_execution_policy_v = detail::AnyPolicy<T>;
template <class T>
struct is_execution_policy : std::bool_constant<is_execution_policy_v<T>> {};

/// Every build has a SharedSpace and a SharedHostPinnedSpace.
inline constexpr bool has_shared_space = true;
inline constexpr bool has_shared_host_pinned_space = true;

}  // namespace cohort
