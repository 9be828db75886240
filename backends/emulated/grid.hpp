// Runs a kernel's blocks one after another, with a fibre for each thread of a block.
#pragma once

#include <cohort/backends/gpu/vendor/runtime.hpp>

#include <cstdint>
#include <string>

namespace cohort::detail::emulated {

/// The order in which blocks, warps and lanes run.
struct Order {
  enum class Kind : std::uint8_t { forward, reverse, seeded };
  Kind kind = Kind::forward;
  unsigned seed = 0;
};

void configure_grids(int device, const DeviceLimits& limits, Order order);

/// `call.kernel` is a KernelEntry. Throws an Error for a fault that it finds, and passes on what
/// the kernel throws.
void run_grid(int device, const vendor::KernelCall& call, void** arguments);

/// For messages: the kernel, team and thread that the caller is, or that it is host code.
std::string who_is_running();

}  // namespace cohort::detail::emulated
