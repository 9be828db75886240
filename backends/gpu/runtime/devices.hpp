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

/// The device whose own memory holds `first`, or failing that `second`. Otherwise the default one.
int gpu_holding(const void* first, const void* second);

/// A device's default instance, with a new reference. Null for the default device, or a negative
/// number.
GpuInstance* default_gpu_instance(int device);

/// False if the address is in another device's memory, which the instance's kernels may not reach.
bool gpu_reaches(GpuInstance* instance, const void* address);

/// Throws if they certainly cannot. `action` and `label` say what was tried.
void require_reach(GpuInstance* instance, const void* address, const char* action,
                   std::string_view label = {});

void set_orders_memory(GpuInstance* instance, bool orders);

}  // namespace cohort::detail
