// The number by which an event says where it happened: a kind of space, a GPU and an instance.
#pragma once

#include <cohort/core/environment.hpp>
#include <cohort/core/macros.hpp>

#include <cstdint>
#include <string_view>

namespace cohort::kokkos_tools::experimental {

/// Tools know more kinds of space than Cohort has.
enum class DeviceType {
  Serial,
  OpenMP,
  Cuda,
  HIP,
  OpenMPTarget,
  HPX,
  Threads,
  SYCL,
  OpenACC,
  NextSilicon,
  Unknown
};

/// Instance 0 stands for all of a space's instances, and 1 for its default one.
struct ExecutionSpaceIdentifier {
  DeviceType type;
  std::uint32_t device_id;
  std::uint32_t instance_id;
};

// From the highest bits down.
inline constexpr std::uint32_t num_type_bits = 8;
inline constexpr std::uint32_t num_device_bits = 7;
inline constexpr std::uint32_t num_instance_bits = 17;

}  // namespace cohort::kokkos_tools::experimental

namespace cohort::detail {

/// The emulated GPU appears as CUDA, since tools stop at a space that is new to them.
constexpr kokkos_tools::experimental::DeviceType device_type_of(std::string_view space) {
  using Type = kokkos_tools::experimental::DeviceType;
  return space == "Serial"   ? Type::Serial
         : space == "OpenMP" ? Type::OpenMP
         : space == "HIP"    ? Type::HIP
                             : Type::Cuda;
}

/// `space` is an execution space's name.
std::uint32_t tools_device_id(std::string_view space, std::uint32_t instance);

}  // namespace cohort::detail

namespace cohort::kokkos_tools::experimental {

template <class Space>
struct DeviceTypeTraits {
  static constexpr DeviceType id = detail::device_type_of(Space::name());
  static int device_id(const Space& /*instance*/) {
    return detail::runs_on_gpu<Space> ? cohort::device_id() : 0;
  }
};

/// The bits that give the kind of space.
template <class Space>
constexpr std::uint32_t device_id_root() {
  return static_cast<std::uint32_t>(DeviceTypeTraits<Space>::id)
         << (num_device_bits + num_instance_bits);
}

/// The number that the instance's events carry.
template <class Space>
std::uint32_t device_id(const Space& instance) {
  return detail::tools_device_id(Space::name(), instance.impl_instance_id());
}

/// The parts of such a number.
ExecutionSpaceIdentifier identifier_from_devid(std::uint32_t id);
DeviceType devicetype_from_uint32t(std::uint32_t type);

}  // namespace cohort::kokkos_tools::experimental
