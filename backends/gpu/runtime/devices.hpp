// What the GPU's spaces ask of the compiled library about several instances and devices.
#pragma once

#include <cohort/backends/gpu/runtime/launch.hpp>
#include <cohort/core/runtime/event.hpp>

#include <string_view>

namespace cohort::detail {

InstanceEvent gpu_event(GpuInstance* instance);
void wait_on_gpu(GpuInstance* instance, const InstanceEvent& event);

/// Returns `device`, or throws if the machine has none with that number.
int checked_gpu_id(int device);

/// The default instance of the device that holds `first`, or failing that `second`, with a new
/// reference. Null for the default device, and for memory that is no device's own.
GpuInstance* gpu_instance_near(const void* first, const void* second);

/// False if the address is in another device's memory, which the instance's kernels cannot use.
bool gpu_reaches(GpuInstance* instance, const void* address);

/// Throws unless gpu_reaches. `action` and `label` say what was tried.
void require_reach(GpuInstance* instance, const void* address, const char* action,
                   std::string_view label = {});

void set_orders_memory(GpuInstance* instance, bool orders);

}  // namespace cohort::detail
