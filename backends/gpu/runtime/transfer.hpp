// Copies that a GPU makes, within its memory or to and from the host's.
#pragma once

#include <cohort/backends/gpu/runtime/launch.hpp>

namespace cohort::detail {

/// Ordered on the instance. An end in the host's ordinary memory is finished with on return.
void transfer(GpuInstance* instance, void* to, const void* from, std::size_t bytes);

void fill_on_gpu(GpuInstance* instance, void* to, unsigned char byte, std::size_t bytes);

/// Frees the pinned memory that transfers keep, unless one is under way.
void give_back_transfer_memory();

}  // namespace cohort::detail
