#include <cohort/core/tools/device_id.hpp>

#include <cohort/core/backend/runtime.hpp>
#include <cohort/core/runtime/runtime.hpp>

#include <algorithm>

namespace cohort {

std::uint32_t detail::tools_device_id(std::string_view space, std::uint32_t instance) {
  using namespace kokkos_tools::experimental;
  const DeviceType type = device_type_of(space);
  const bool on_gpu = type >= DeviceType::Cuda && is_initialized();
  const std::uint32_t gpu = on_gpu ? gpu_runtime()->device_of_instance(instance) : 0;
  // Numbers that no longer fit start again, above those of all instances and of the default one.
  constexpr std::uint32_t created = (1U << num_instance_bits) - 2;
  if (instance >= 2) instance = 2 + (instance - 2) % created;
  return (static_cast<std::uint32_t>(type) << num_device_bits | gpu) << num_instance_bits |
         instance;
}

namespace kokkos_tools::experimental {

DeviceType devicetype_from_uint32t(std::uint32_t type) {
  return static_cast<DeviceType>(std::min(type, static_cast<std::uint32_t>(DeviceType::Unknown)));
}

ExecutionSpaceIdentifier identifier_from_devid(std::uint32_t id) {
  const std::uint32_t above_instance = id >> num_instance_bits;
  return {devicetype_from_uint32t(above_instance >> num_device_bits),
          above_instance % (1U << num_device_bits), id % (1U << num_instance_bits)};
}

}  // namespace kokkos_tools::experimental
}  // namespace cohort
