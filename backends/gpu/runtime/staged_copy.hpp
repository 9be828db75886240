// One copy between a GPU and ordinary host memory, through a ring of pinned slots.
#pragma once

#include <cohort/backends/gpu/vendor/runtime.hpp>

namespace cohort::detail {

inline constexpr std::size_t staging_bytes = std::size_t{16} << 20;

/// Uses all the host's threads, and returns when the copy is done. The stream must be idle, and
/// `ring` has `staging_bytes` of pinned memory.
void staged_copy(vendor::Stream stream, char* ring, void* to, const void* from, std::size_t bytes,
                 bool to_host);

}  // namespace cohort::detail
